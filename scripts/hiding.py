"""The optional parts of Vulkan, and which tests can do without each."""

import os
import random
import re

from project import TOP

# The entries of the two tables of what is optional.
PARTS: list[str] = ["".join(names) for names in re.findall(r'^ +WELCOME\(\S+ (\w+)\)|^ +\[GPU_\w+\] = [^"]+"(\w+)"',
                                                           (TOP / "src/vk/extensions.c").read_text(), re.MULTILINE)]

# Without any of these there is no feature level 11_0, which the Direct3D 10 and 11 fixtures ask for.
# d3d11/faults checks which level remains, and that it draws.
FOR_LEVEL_11 = {
    "VK_EXT_transform_feedback", "drawIndirectFirstInstance", "dualSrcBlend", "fragmentStoresAndAtomics",
    "fullDrawIndexUint32", "geometryShader", "imageCubeArray", "multiViewport", "sampleRateShading",
    "shaderCullDistance", "shaderImageGatherExtended", "shaderTessellationAndGeometryPointSize", "tessellationShader"}

# The tests of what docs/compatibility.md says is absent or different without a part.
NEEDED_BY = {
    "VK_EXT_border_color_swizzle": "/borders/",
    "VK_EXT_custom_border_color": "/borders/",
    "VK_EXT_line_rasterization": "three_kinds_of_line|/lastpixel_",
    "VK_EXT_transform_feedback": "processed_vertices",
    "fillModeNonSolid": "wireframe",
    "geometryShader": "/texcoord_wrap/|/lines_and_points/",
    "largePoints": "the_sprite_coordinate|a_point_sprite_is_clamped",
    "logicOp": "each_feature_level_has",
    "pipelineStatisticsQuery": "statistics_(count|come)",
    "samplerAnisotropy": "/anisotropy_",
    "samplerFilterMinmax": "a_filter_takes_the_nearest_integer",
    "shaderTessellationAndGeometryPointSize": "/texcoord_wrap/|/lines_and_points/",
    "vertexPipelineStoresAndAtomics": "each_feature_level_has",
    "wideLines": "three_kinds_of_line",
}

# The Direct3D 9 tests of what the minimal GPU has no formats, timestamps or room for.
PAST_THE_MINIMUM = "d3d9/.*(" + "|".join([
    "processed_vertices", "every_declaration_type", "three_times_ten_bits", "that_the_vertex_names", "depth_bias_is",
    "_gamma_ramp", "queries_finish", "8192_constants", "bump_stage", "texcoord_shaders/texbem",
    "a_shader_wraps", "each_format_samples", "srgb_is_decoded"]) + ")"

assert FOR_LEVEL_11 | NEEDED_BY.keys() <= set(PARTS), "a part has left src/vk/extensions.c"
assert len(" ".join(PARTS)) < 2048, "a setting cannot hold them all"


def spared_by(test: str) -> list[str]:
    """The parts that a test, named SUITE/FILE/CLAIM, must pass without."""
    return [part for part in PARTS if not (part in FOR_LEVEL_11 and test.startswith("d3d1"))
            and not (part in NEEDED_BY and re.search(NEEDED_BY[part], test))]


def one_spared_by(test: str) -> list[str]:
    return [random.Random(test + os.environ.get("TEST_SEED", "1")).choice(spared_by(test))]
