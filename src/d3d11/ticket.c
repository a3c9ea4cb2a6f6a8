#include "d3d11/ticket.h"

/* What an NT handle leads to. It is a section, so that the application can name, duplicate and close it. */
struct ticket {
    DWORD process;
    uint32_t id;
};

uint32_t ticket_new_id(void)
{
    static atomic_uint last_id;
    return atomic_fetch_add(&last_id, 1) + 1;
}

HRESULT ticket_create(uint32_t id, const SECURITY_ATTRIBUTES *attributes, const WCHAR *name, HANDLE *handle)
{
    HANDLE section = CreateFileMappingW(INVALID_HANDLE_VALUE, (SECURITY_ATTRIBUTES *)attributes, PAGE_READWRITE, 0,
                                        sizeof(struct ticket), name);
    bool is_taken = GetLastError() == ERROR_ALREADY_EXISTS;
    struct ticket *ticket = section && !is_taken ? MapViewOfFile(section, FILE_MAP_WRITE, 0, 0, 0) : nullptr;
    if (!ticket) {
        if (section)
            CloseHandle(section);
        return REJECT(is_taken ? DXGI_ERROR_NAME_ALREADY_EXISTS : E_INVALIDARG, "the name cannot be used");
    }
    *ticket = (struct ticket){ GetCurrentProcessId(), id };
    UnmapViewOfFile(ticket);
    *handle = section;
    return S_OK;
}

uint32_t ticket_read(HANDLE handle)
{
    const struct ticket *ticket = MapViewOfFile(handle, FILE_MAP_READ, 0, 0, sizeof(*ticket));
    uint32_t id = ticket && ticket->process == GetCurrentProcessId() ? ticket->id : 0;
    if (ticket)
        UnmapViewOfFile(ticket);
    return id;
}
