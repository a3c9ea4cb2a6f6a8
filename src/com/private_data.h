#pragma once

#include "com/com.h"

void private_data_clear(struct com_object *object);
