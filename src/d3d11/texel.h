/* One texel of a plain colour format, as it lies in memory. */
#pragma once

#include "d3d11/format.h"

/* The bits that a channel holds for `value`, which is clamped to its range. Negative integers are sign-extended. */
uint32_t texel_encode_channel(const struct format *format, uint32_t channel, float value);

/* Packs the low bits of each channel, given in the order red, green, blue, alpha. */
void texel_pack(const struct format *format, const uint32_t channels[4], uint32_t texel[4]);
