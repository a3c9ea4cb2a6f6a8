#version 450
// One triangle over the whole viewport. The push constants say which part of the source that shows.

layout(push_constant) uniform Source { vec2 scale, offset; } source;
layout(location = 0) out vec2 coordinates;

void main()
{
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0;
    coordinates = corner * source.scale + source.offset;
    gl_Position = vec4(corner.x * 2.0 - 1.0, 1.0 - corner.y * 2.0, 0.0, 1.0);
}
