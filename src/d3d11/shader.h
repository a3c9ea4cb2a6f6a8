/* Shaders, and the input layouts that feed them. */
#pragma once

#include "d3d11/device.h"
#include "d3d11/view_mismatch.h"
#include "shader/classes.h"

struct shader {
    struct child child;
    struct gpu_shader *gpu; /* null for a geometry shader that only streams out what the stage before it wrote */
    const struct program_info *info; /* of `gpu` */
    enum stage stage;
    struct classes *classes; /* of a shader with interfaces */
    struct view_conflicts conflicts;

    /* Of a vertex or domain shader: the bytecode, in case such a geometry shader follows it. */
    void *code;
    size_t code_size;

    /* Of such a geometry shader: what it streams, and the last shader that it was joined to. */
    struct stream_output *stream_output;
    struct mutex lock;
    struct gpu_shader *joined_to, *joined;

    /* Of a shader with interfaces. The lock guards the map too. */
    struct map class_tables; /* from an array of struct class_instance to a buffer that holds it */
};

/* The class instances that a shader is bound with. The application never sees this object. */
struct class_binding {
    struct com_object com;
    struct resource *table;
    const struct class_instance *rows; /* what the table holds; the shader owns them */
    UINT count;
    void *instances[MAX_INTERFACES];
};

/* With one reference of our own. Null, after logging why, if the instances do not suit the shader. */
struct class_binding *class_binding_create(struct shader *shader, ID3D11ClassInstance *const *instances, UINT count);

/* `source` with the stream output of `geometry` added. */
struct gpu_shader *shader_join_stream_output(struct shader *geometry, const struct shader *source);

/* The arguments of CreateGeometryShaderWithStreamOutput. */
struct stream_declaration {
    const D3D11_SO_DECLARATION_ENTRY *entries;
    UINT entry_count;
    const UINT *strides;
    UINT stride_count;
    UINT rasterized_stream;
};

/* Fills the zeroed `out`. Returns what is wrong with the declaration, or null. */
const char *stream_output_convert(const struct device *device, const struct stream_declaration *declaration,
                                  const struct signature *outputs, struct stream_output *out);

struct input_layout {
    struct child child;
    const struct gpu_vertex_layout *gpu;
};
