#version 450

layout(set = 1, binding = 0) uniform sampler filtering;
layout(set = 1, binding = 1) uniform texture2D source;
#ifdef GAMMA
layout(set = 1, binding = 2) uniform texture2D ramp;
#endif

layout(location = 0) in vec2 coordinates;
#ifndef DEPTH
layout(location = 0) out vec4 color;
#endif

void main()
{
    vec4 texel = textureLod(sampler2D(source, filtering), coordinates, 0.0);
#ifdef GAMMA
    // 0 and 1 are the centres of the first and the last entry.
    float entries = float(textureSize(sampler2D(ramp, filtering), 0).x);
    for (int i = 0; i < 3; i++) {
        float at = (clamp(texel[i], 0.0, 1.0) * (entries - 1.0) + 0.5) / entries;
        texel[i] = textureLod(sampler2D(ramp, filtering), vec2(at, 0.5), 0.0)[i];
    }
#endif
#ifdef DEPTH
    gl_FragDepth = texel.r;
#else
    color = texel;
#endif
}
