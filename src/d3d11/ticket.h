/* The NT handles of shared textures and fences. Each stands for an id, which means something in this process only. */
#pragma once

#include "dxgi/object.h"

uint32_t ticket_new_id(void);
HRESULT ticket_create(uint32_t id, const SECURITY_ATTRIBUTES *attributes, const WCHAR *name, HANDLE *handle);

/* 0 for any other handle. */
uint32_t ticket_read(HANDLE handle);
