/* What an adapter says about itself. */
#include "d3d9/device.h"

#include <stdio.h>

enum { VENDOR_AMD = 0x1002, VENDOR_NVIDIA = 0x10de, VENDOR_INTEL = 0x8086 };

/* Games look at the driver's name, and refuse a version that seems old. */
static const char *driver_name(uint32_t vendor)
{
    switch (vendor) {
    case VENDOR_AMD:
        return IS_32_BIT ? "aticfx32.dll" : "aticfx64.dll";
    case VENDOR_NVIDIA:
        return IS_32_BIT ? "nvd3dum.dll" : "nvd3dumx.dll";
    case VENDOR_INTEL:
        return IS_32_BIT ? "igdumdim32.dll" : "igdumdim64.dll";
    default:
        return "d3d9.dll";
    }
}

void caps_identify(const struct gpu_adapter *gpu, UINT adapter, D3DADAPTER_IDENTIFIER9 *identifier)
{
    *identifier = (D3DADAPTER_IDENTIFIER9){
        .DriverVersion = { .HighPart = MAKELONG(0, 32), .LowPart = MAKELONG(9999, 101) },
        .VendorId = gpu_reported_vendor(gpu),
        .DeviceId = gpu_reported_device(gpu),
    };
    snprintf(identifier->Driver, sizeof(identifier->Driver), "%s", driver_name(gpu_reported_vendor(gpu)));
    snprintf(identifier->Description, sizeof(identifier->Description), "%s", gpu->properties.deviceName);
    memcpy(&identifier->DeviceIdentifier, gpu->uuid, sizeof(GUID));
    MONITORINFOEXW monitor;
    if (monitor_describe(monitor_at(adapter), &monitor))
        WideCharToMultiByte(CP_ACP, 0, monitor.szDevice, -1, identifier->DeviceName, sizeof(identifier->DeviceName),
                            nullptr, nullptr);
}

float caps_max_point_size(const struct gpu_adapter *gpu)
{
    return gpu->features.largePoints ? MIN(gpu->properties.limits.pointSizeRange[1], 256.0f) : 1;
}

enum {
    EVERY_COMPARISON = D3DPCMPCAPS_ALWAYS * 2 - 1,
    EVERY_BLEND_FACTOR = D3DPBLENDCAPS_BLENDFACTOR * 2 - 1,
    EVERY_ADDRESS_MODE = D3DPTADDRESSCAPS_MIRRORONCE * 2 - 1,
    EVERY_STENCIL_OP = D3DSTENCILCAPS_TWOSIDED * 2 - 1,
    EVERY_TEXTURE_OP = D3DTEXOPCAPS_LERP * 2 - 1,
    FLAT_FILTERS =
        D3DPTFILTERCAPS_MINFPOINT | D3DPTFILTERCAPS_MINFLINEAR | D3DPTFILTERCAPS_MAGFPOINT | D3DPTFILTERCAPS_MAGFLINEAR,
    FILTERS = FLAT_FILTERS | D3DPTFILTERCAPS_MIPFPOINT | D3DPTFILTERCAPS_MIPFLINEAR,
};

static const D3DCAPS9 common_caps = {
    .Caps = D3DCAPS_READ_SCANLINE,
    .Caps2 = D3DCAPS2_FULLSCREENGAMMA | D3DCAPS2_DYNAMICTEXTURES | D3DCAPS2_CANAUTOGENMIPMAP,
    .Caps3 = D3DCAPS3_ALPHA_FULLSCREEN_FLIP_OR_DISCARD | D3DCAPS3_COPY_TO_VIDMEM | D3DCAPS3_COPY_TO_SYSTEMMEM,
    .PresentationIntervals = D3DPRESENT_INTERVAL_IMMEDIATE | D3DPRESENT_INTERVAL_ONE | D3DPRESENT_INTERVAL_TWO |
                             D3DPRESENT_INTERVAL_THREE | D3DPRESENT_INTERVAL_FOUR,
    .CursorCaps = D3DCURSORCAPS_COLOR | D3DCURSORCAPS_LOWRES,
    .DevCaps = D3DDEVCAPS_EXECUTESYSTEMMEMORY | D3DDEVCAPS_EXECUTEVIDEOMEMORY | D3DDEVCAPS_TLVERTEXSYSTEMMEMORY |
               D3DDEVCAPS_TLVERTEXVIDEOMEMORY | D3DDEVCAPS_TEXTUREVIDEOMEMORY | D3DDEVCAPS_DRAWPRIMTLVERTEX |
               D3DDEVCAPS_CANRENDERAFTERFLIP | D3DDEVCAPS_TEXTURENONLOCALVIDMEM | D3DDEVCAPS_DRAWPRIMITIVES2 |
               D3DDEVCAPS_DRAWPRIMITIVES2EX | D3DDEVCAPS_HWTRANSFORMANDLIGHT | D3DDEVCAPS_CANBLTSYSTONONLOCAL |
               D3DDEVCAPS_HWRASTERIZATION | D3DDEVCAPS_PUREDEVICE,
    .PrimitiveMiscCaps = D3DPMISCCAPS_MASKZ | D3DPMISCCAPS_CULLNONE | D3DPMISCCAPS_CULLCW | D3DPMISCCAPS_CULLCCW |
                         D3DPMISCCAPS_COLORWRITEENABLE | D3DPMISCCAPS_CLIPTLVERTS | D3DPMISCCAPS_TSSARGTEMP |
                         D3DPMISCCAPS_BLENDOP | D3DPMISCCAPS_INDEPENDENTWRITEMASKS | D3DPMISCCAPS_PERSTAGECONSTANT |
                         D3DPMISCCAPS_FOGANDSPECULARALPHA | D3DPMISCCAPS_SEPARATEALPHABLEND |
                         D3DPMISCCAPS_MRTINDEPENDENTBITDEPTHS | D3DPMISCCAPS_MRTPOSTPIXELSHADERBLENDING |
                         D3DPMISCCAPS_POSTBLENDSRGBCONVERT,
    .RasterCaps = D3DPRASTERCAPS_DITHER | D3DPRASTERCAPS_ZTEST | D3DPRASTERCAPS_FOGVERTEX | D3DPRASTERCAPS_FOGTABLE |
                  D3DPRASTERCAPS_MIPMAPLODBIAS | D3DPRASTERCAPS_FOGRANGE | D3DPRASTERCAPS_WFOG | D3DPRASTERCAPS_ZFOG |
                  D3DPRASTERCAPS_COLORPERSPECTIVE | D3DPRASTERCAPS_SCISSORTEST | D3DPRASTERCAPS_SLOPESCALEDEPTHBIAS |
                  D3DPRASTERCAPS_DEPTHBIAS,
    .ZCmpCaps = EVERY_COMPARISON,
    .SrcBlendCaps = EVERY_BLEND_FACTOR,
    .DestBlendCaps = EVERY_BLEND_FACTOR,
    .AlphaCmpCaps = EVERY_COMPARISON,
    .ShadeCaps = D3DPSHADECAPS_COLORGOURAUDRGB | D3DPSHADECAPS_SPECULARGOURAUDRGB | D3DPSHADECAPS_ALPHAGOURAUDBLEND |
                 D3DPSHADECAPS_FOGGOURAUD,
    .TextureCaps = D3DPTEXTURECAPS_PERSPECTIVE | D3DPTEXTURECAPS_ALPHA | D3DPTEXTURECAPS_ALPHAPALETTE |
                   D3DPTEXTURECAPS_TEXREPEATNOTSCALEDBYSIZE | D3DPTEXTURECAPS_PROJECTED | D3DPTEXTURECAPS_CUBEMAP |
                   D3DPTEXTURECAPS_VOLUMEMAP | D3DPTEXTURECAPS_MIPMAP | D3DPTEXTURECAPS_MIPVOLUMEMAP |
                   D3DPTEXTURECAPS_MIPCUBEMAP,
    .TextureFilterCaps = FILTERS,
    .CubeTextureFilterCaps = FILTERS,
    .VolumeTextureFilterCaps = FILTERS,
    .TextureAddressCaps = EVERY_ADDRESS_MODE,
    .VolumeTextureAddressCaps = EVERY_ADDRESS_MODE,
    .LineCaps = D3DLINECAPS_TEXTURE | D3DLINECAPS_ZTEST | D3DLINECAPS_BLEND | D3DLINECAPS_ALPHACMP | D3DLINECAPS_FOG,
    .MaxTextureRepeat = 8192,
    .MaxAnisotropy = 1,
    .MaxVertexW = 1e10f,
    .GuardBandLeft = -32768,
    .GuardBandTop = -32768,
    .GuardBandRight = 32768,
    .GuardBandBottom = 32768,
    .StencilCaps = EVERY_STENCIL_OP,
    .FVFCaps = D3DFVFCAPS_PSIZE | LEGACY_STAGES,
    .TextureOpCaps = EVERY_TEXTURE_OP,
    .MaxTextureBlendStages = LEGACY_STAGES,
    .MaxSimultaneousTextures = LEGACY_STAGES,
    .VertexProcessingCaps = D3DVTXPCAPS_TEXGEN | D3DVTXPCAPS_MATERIALSOURCE7 | D3DVTXPCAPS_DIRECTIONALLIGHTS |
                            D3DVTXPCAPS_POSITIONALLIGHTS | D3DVTXPCAPS_LOCALVIEWER | D3DVTXPCAPS_TWEENING |
                            D3DVTXPCAPS_TEXGEN_SPHEREMAP,
    .MaxActiveLights = LEGACY_LIGHTS,
    .MaxUserClipPlanes = LEGACY_CLIP_PLANES,
    .MaxVertexBlendMatrices = 4,
    .MaxVertexBlendMatrixIndex = WORLD_MATRICES - 1,
    .MaxPrimitiveCount = 0x555555,
    .MaxVertexIndex = 0xffffff,
    .MaxStreams = STREAMS,
    .MaxStreamStride = 508,
    .VertexShaderVersion = D3DVS_VERSION(3, 0),
    .MaxVertexShaderConst = VERTEX_FLOATS,
    .PixelShaderVersion = D3DPS_VERSION(3, 0),
    .PixelShader1xMaxValue = 65504,
    .DevCaps2 = D3DDEVCAPS2_STREAMOFFSET | D3DDEVCAPS2_CAN_STRETCHRECT_FROM_TEXTURES |
                D3DDEVCAPS2_VERTEXELEMENTSCANSHARESTREAMOFFSET,
    .NumberOfAdaptersInGroup = 1,
    .DeclTypes = D3DDTCAPS_UBYTE4 | D3DDTCAPS_UBYTE4N | D3DDTCAPS_SHORT2N | D3DDTCAPS_SHORT4N | D3DDTCAPS_USHORT2N |
                 D3DDTCAPS_USHORT4N | D3DDTCAPS_UDEC3 | D3DDTCAPS_DEC3N | D3DDTCAPS_FLOAT16_2 | D3DDTCAPS_FLOAT16_4,
    .NumSimultaneousRTs = TARGETS,
    .StretchRectFilterCaps = FLAT_FILTERS,
    .VS20Caps = { D3DVS20CAPS_PREDICATION, D3DVS20_MAX_DYNAMICFLOWCONTROLDEPTH, D3DVS20_MAX_NUMTEMPS,
                  D3DVS20_MAX_STATICFLOWCONTROLDEPTH },
    .PS20Caps = { D3DPS20CAPS_ARBITRARYSWIZZLE | D3DPS20CAPS_GRADIENTINSTRUCTIONS | D3DPS20CAPS_PREDICATION |
                      D3DPS20CAPS_NODEPENDENTREADLIMIT | D3DPS20CAPS_NOTEXINSTRUCTIONLIMIT,
                  D3DPS20_MAX_DYNAMICFLOWCONTROLDEPTH, D3DPS20_MAX_NUMTEMPS, D3DPS20_MAX_STATICFLOWCONTROLDEPTH,
                  D3DPS20_MAX_NUMINSTRUCTIONSLOTS },
    .VertexTextureFilterCaps = FILTERS,
    .MaxVShaderInstructionsExecuted = UINT_MAX,
    .MaxPShaderInstructionsExecuted = UINT_MAX,
    .MaxVertexShader30InstructionSlots = D3DMAX30SHADERINSTRUCTIONS,
    .MaxPixelShader30InstructionSlots = D3DMAX30SHADERINSTRUCTIONS,
};

/* Vulkan promises none of these formats, and room for only some of shader model 3's outputs. */
static void remove_what_is_lacking(const struct gpu_adapter *gpu, D3DCAPS9 *caps)
{
    enum { BUILT_IN_COMPONENTS = 4 + 1 + LEGACY_CLIP_PLANES };
    const VkPhysicalDeviceLimits *limits = &gpu->properties.limits;
    if (!declaration_type_is_supported(gpu, D3DDECLTYPE_UBYTE4)) {
        caps->DeclTypes &= ~D3DDTCAPS_UBYTE4;
        caps->MaxVertexBlendMatrixIndex = 0;
    }
    if (!declaration_type_is_supported(gpu, D3DDECLTYPE_UDEC3))
        caps->DeclTypes &= ~D3DDTCAPS_UDEC3;
    if (!declaration_type_is_supported(gpu, D3DDECLTYPE_DEC3N))
        caps->DeclTypes &= ~D3DDTCAPS_DEC3N;
    if (!gpu_format_features(gpu, VK_FORMAT_R16G16B16A16_UNORM).optimalTilingFeatures)
        caps->Caps2 &= ~D3DCAPS2_FULLSCREENGAMMA;
    if (!gpu->features12.samplerMirrorClampToEdge) {
        caps->TextureAddressCaps &= ~D3DPTADDRESSCAPS_MIRRORONCE;
        caps->VolumeTextureAddressCaps = caps->TextureAddressCaps;
    }
    if (limits->maxVertexOutputComponents < 4 * LEGACY_LOCATIONS + BUILT_IN_COMPONENTS ||
        limits->maxFragmentInputComponents < 4 * LEGACY_LOCATIONS) {
        caps->VertexShaderVersion = D3DVS_VERSION(2, 0);
        caps->PixelShaderVersion = D3DPS_VERSION(2, 0);
        caps->MaxVertexShader30InstructionSlots = 0;
        caps->MaxPixelShader30InstructionSlots = 0;
    }
}

void caps_fill(const struct gpu_adapter *gpu, UINT adapter, D3DDEVTYPE type, D3DCAPS9 *caps)
{
    const VkPhysicalDeviceLimits *limits = &gpu->properties.limits;
    *caps = common_caps;
    caps->DeviceType = type;
    caps->AdapterOrdinal = adapter;
    caps->MasterAdapterOrdinal = adapter;
    caps->MaxTextureWidth = MIN(limits->maxImageDimension2D, 16384);
    caps->MaxTextureHeight = caps->MaxTextureWidth;
    caps->MaxTextureAspectRatio = caps->MaxTextureWidth;
    caps->MaxVolumeExtent = MIN(limits->maxImageDimension3D, 2048);
    remove_what_is_lacking(gpu, caps);
    caps->MaxPointSize = caps_max_point_size(gpu);
    if (gpu->has[GPU_LINE_RASTERIZATION])
        caps->LineCaps |= D3DLINECAPS_ANTIALIAS;
    if (gpu->features.samplerAnisotropy) {
        caps->MaxAnisotropy = (DWORD)limits->maxSamplerAnisotropy;
        caps->RasterCaps |= D3DPRASTERCAPS_ANISOTROPY;
        caps->TextureFilterCaps |= D3DPTFILTERCAPS_MINFANISOTROPIC | D3DPTFILTERCAPS_MAGFANISOTROPIC;
        caps->CubeTextureFilterCaps = caps->TextureFilterCaps;
    }
}
