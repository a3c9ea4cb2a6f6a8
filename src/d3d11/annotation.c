/* Markers for a graphics debugger. These are Windows' answers when none is attached. */
#include "d3d11/context.h"

enum { NOT_CAPTURING = -1 };

static INT WINAPI annotation_BeginEvent(ID3DUserDefinedAnnotation *iface, const WCHAR *name)
{
    return NOT_CAPTURING;
}

static INT WINAPI annotation_EndEvent(ID3DUserDefinedAnnotation *iface)
{
    return NOT_CAPTURING;
}

static void WINAPI annotation_SetMarker(ID3DUserDefinedAnnotation *iface, const WCHAR *name)
{
}

static BOOL WINAPI annotation_GetStatus(ID3DUserDefinedAnnotation *iface)
{
    return FALSE;
}

static ID3DUserDefinedAnnotationVtbl annotation_vtbl = {
    UNKNOWN_METHODS,
    .BeginEvent = annotation_BeginEvent,
    .EndEvent = annotation_EndEvent,
    .SetMarker = annotation_SetMarker,
    .GetStatus = annotation_GetStatus,
};
COM_ENTRY_POINTS(annotation_vtbl)

void *context_annotation(struct context *context)
{
    return com_attach(&context->annotation, &annotation_vtbl, context);
}

static BOOL WINAPI context_IsAnnotationEnabled(ID3D11DeviceContext4 *iface)
{
    return FALSE;
}

static void WINAPI context_SetMarkerInt(ID3D11DeviceContext4 *iface, const WCHAR *label, int data)
{
}

static void WINAPI context_EndEvent(ID3D11DeviceContext4 *iface)
{
}

void annotation_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl)
{
    CONTEXT_METHOD(IsAnnotationEnabled);
    CONTEXT_METHOD(SetMarkerInt);
    CONTEXT_METHOD(EndEvent);
    vtbl->BeginEventInt = context_SetMarkerInt;
}
