// Copies the red of each sample, between a depth image and a colour image of the same size and sample count.
#version 450
#extension GL_EXT_samplerless_texture_functions : require

layout(set = 1, binding = 0) uniform texture2DMS source;
#ifndef DEPTH
layout(location = 0) out vec4 color;
#endif

void main()
{
    float value = texelFetch(source, ivec2(gl_FragCoord.xy), gl_SampleID).r;
#ifdef DEPTH
    gl_FragDepth = value;
#else
    color = vec4(value);
#endif
}
