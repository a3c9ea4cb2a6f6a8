/* Turns a stream-output declaration into registers and byte offsets. */
#include "d3d11/shader.h"

enum { BUFFERS = D3D11_SO_BUFFER_SLOT_COUNT, STREAMS = D3D11_SO_STREAM_COUNT };

struct packing {
    uint32_t ends[BUFFERS];
    uint32_t streams[BUFFERS]; /* masks of those that feed each buffer */
    uint32_t written;          /* mask of the buffers that get more than gaps */
};

static const char *add_output(const D3D11_SO_DECLARATION_ENTRY *entry, uint32_t offset, const struct signature *outputs,
                              struct stream_output *out)
{
    const struct signature_element *element = outputs->elements;
    const struct signature_element *end = element + outputs->count;
    while (element < end && (element->stream != entry->Stream || element->index != entry->SemanticIndex ||
                             _stricmp(element->name, entry->SemanticName) != 0))
        element++;
    if (element == end || !element->mask)
        return "a streamed semantic is not an output of the shader";
    /* The declaration counts components from the semantic's first, which may be inside a register. */
    if (entry->StartComponent + entry->ComponentCount > __builtin_popcount(element->mask))
        return "a streamed semantic has fewer components";
    uint32_t first = __builtin_ctz(element->mask) + entry->StartComponent;
    for (const struct stream_output_entry *other = out->entries; other < out->entries + out->count; other++) {
        if (other->stream == entry->Stream && other->output == element->reg &&
            other->first < first + entry->ComponentCount && first < other->first + other->component_count)
            return "a component is streamed twice";
    }
    if (out->count == COUNT_OF(out->entries))
        return "too many outputs are streamed";
    out->entries[out->count++] =
        (struct stream_output_entry){ entry->Stream, entry->OutputSlot, element->reg, first, entry->ComponentCount, 0,
                                      offset };
    return nullptr;
}

static const char *add_entry(const D3D11_SO_DECLARATION_ENTRY *entry, const struct signature *outputs,
                             struct packing *packing, struct stream_output *out)
{
    if (entry->Stream >= STREAMS || entry->OutputSlot >= BUFFERS || !entry->ComponentCount)
        return "an entry's stream, slot or component count is out of range";
    uint32_t offset = packing->ends[entry->OutputSlot];
    packing->ends[entry->OutputSlot] += entry->ComponentCount * 4;
    packing->streams[entry->OutputSlot] |= 1u << entry->Stream;
    if (!entry->SemanticName)
        return entry->SemanticIndex || entry->StartComponent ? "a gap has no semantic index or first component"
                                                             : nullptr;
    packing->written |= 1u << entry->OutputSlot;
    return add_output(entry, offset, outputs, out);
}

const char *stream_output_convert(const struct device *device, const struct stream_declaration *declaration,
                                  const struct signature *outputs, struct stream_output *out)
{
    bool is_level_11 = device->level >= D3D_FEATURE_LEVEL_11_0;
    bool rasterizes = declaration->rasterized_stream != D3D11_SO_NO_RASTERIZED_STREAM;
    if (device->level < D3D_FEATURE_LEVEL_10_0 || !device->adapter->has[GPU_TRANSFORM_FEEDBACK])
        return "this device has no stream output";
    if (!declaration->entries != !declaration->entry_count ||
        declaration->entry_count > STREAMS * D3D11_SO_OUTPUT_COMPONENT_COUNT)
        return "the entries do not match their count";
    if (declaration->stride_count > (is_level_11 ? BUFFERS : 1) || (declaration->stride_count && !declaration->strides))
        return "the strides do not match their count";
    if (is_level_11 ? rasterizes && declaration->rasterized_stream >= STREAMS : declaration->rasterized_stream)
        return "the rasterized stream is out of range";
    out->rasterized_stream = rasterizes ? (int32_t)declaration->rasterized_stream : -1;

    struct packing packing = {};
    for (UINT i = 0; i < declaration->entry_count; i++) {
        const char *fault = add_entry(&declaration->entries[i], outputs, &packing, out);
        if (fault)
            return fault;
    }
    for (UINT i = 0; i < BUFFERS; i++) {
        if (!packing.streams[i])
            continue;
        if (__builtin_popcount(packing.streams[i]) > 1 || !(packing.written & 1u << i))
            return "a buffer takes outputs from exactly one stream";
        if (declaration->stride_count && i >= declaration->stride_count)
            return "a buffer has no stride";
        out->strides[i] = declaration->stride_count ? declaration->strides[i] : packing.ends[i];
        if (out->strides[i] < packing.ends[i] || out->strides[i] % 4 ||
            out->strides[i] > D3D11_SO_BUFFER_MAX_STRIDE_IN_BYTES)
            return "a stride must hold its entries, and be a multiple of 4 up to 2048";
    }
    gpu_fit_stream_output(device->adapter, out);
    return nullptr;
}
