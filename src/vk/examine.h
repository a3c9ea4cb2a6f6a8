/* What a GPU is good for. The DLLs and `decant doctor` both ask here, so they agree. */
#pragma once

#include "vk/adapter.h"

/* Fills in an adapter from its handle and its place in the driver's list. Returns what the GPU lacks, or null. */
const char *gpu_examine(struct gpu_adapter *adapter, uint32_t index);

/* The highest that a usable GPU reaches, numbered as D3D_FEATURE_LEVEL is: 0xb100 for 11_1. */
uint32_t gpu_feature_level(const struct gpu_adapter *adapter);
