/* What the shader tests share. */
#pragma once

#include "assembler.h"
#include "harness/test.h"
#include "shader/legacy.h"

/* By SPIRV-Tools, for Vulkan 1.3. */
bool expect_valid(const struct spirv *spirv);

/* Emits a variant, checks that it is valid and that a second run gives the same words. Null options are all zeros. */
void emit_checked(const struct program *program, const struct emit_options *options, struct spirv *spirv);
void expect_emits(const struct program *program, const struct emit_options *options);

/* Ends the test if the shader is refused. */
struct program *decode_assembly(const char *text);

size_t count_instructions(const struct spirv *spirv, uint32_t op);
bool has_binding(const struct spirv *spirv, enum binding_type type, unsigned slot);
