/* Direct3D 10 and 10.1 are further interfaces on the Direct3D 11 objects. These find them, for QueryInterface. */
#pragma once

#include "com/com.h"

struct device;

void *d3d10_find_device(struct device *device, REFIID iid);
void *d3d10_find_child(struct com_object *object, REFIID iid);
