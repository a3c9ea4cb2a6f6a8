/* The lock that an application can ask the immediate context to take. ID3D10Multithread is the same interface. */
#include "d3d11/context.h"

static struct context *context_of(ID3D11Multithread *iface)
{
    struct com_object *owner = com_owner(iface);
    return device_from(owner->parent ? owner->parent : owner)->immediate;
}

static void WINAPI multithread_Enter(ID3D11Multithread *iface)
{
    EnterCriticalSection(&context_of(iface)->lock);
}

static void WINAPI multithread_Leave(ID3D11Multithread *iface)
{
    LeaveCriticalSection(&context_of(iface)->lock);
}

static BOOL WINAPI multithread_GetMultithreadProtected(ID3D11Multithread *iface)
{
    return context_of(iface)->is_protected;
}

static BOOL WINAPI multithread_SetMultithreadProtected(ID3D11Multithread *iface, BOOL enable)
{
    BOOL before = context_of(iface)->is_protected;
    context_of(iface)->is_protected = enable;
    return before;
}

static ID3D11MultithreadVtbl multithread_vtbl = {
    UNKNOWN_METHODS,
    .Enter = multithread_Enter,
    .Leave = multithread_Leave,
    .SetMultithreadProtected = multithread_SetMultithreadProtected,
    .GetMultithreadProtected = multithread_GetMultithreadProtected,
};
COM_ENTRY_POINTS(multithread_vtbl)

void *context_multithread(struct context *context, struct com_object *owner)
{
    return com_attach(owner->parent ? &context->multithread : &context->device_multithread, &multithread_vtbl, owner);
}
