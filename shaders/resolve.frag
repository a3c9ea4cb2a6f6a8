#version 450
#extension GL_EXT_samplerless_texture_functions : require
// Averages the samples of a source that has the attachment's size.

layout(set = 1, binding = 0) uniform texture2DMS source;
layout(location = 0) in vec2 coordinates;
layout(location = 0) out vec4 color;

void main()
{
    ivec2 texel = ivec2(coordinates * vec2(textureSize(source)));
    int sample_count = textureSamples(source);
    color = vec4(0.0);
    for (int i = 0; i < sample_count; i++)
        color += texelFetch(source, texel, i);
    color /= float(sample_count);
}
