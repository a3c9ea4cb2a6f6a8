/* The message queue of a device that was created with the debug flag. */
#pragma once

#include "d3d11/device.h"

/* Returns ID3D11InfoQueue or ID3D10InfoQueue, which have the same methods and structs. Otherwise null. */
void *info_queue_find_interface(struct device *device, REFIID iid);

void info_queue_destroy(struct info_queue *queue);
