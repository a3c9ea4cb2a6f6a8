/* Defines every interface id, since older MinGW libraries lack the newer ones. */
#include <windows.h>

#include <initguid.h>

#include <d3d11_4.h>

#include "dxgi/back_buffers.h"
#include "dxgi/services.h"
