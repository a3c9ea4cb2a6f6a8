/* A DLL of the game's own, which calls back from DllMain as its static destructors would. */
#include <windows.h>

__declspec(dllexport) void (*on_detach)(void);

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *is_exiting)
{
    if (reason == DLL_PROCESS_DETACH && on_detach)
        on_detach();
    return TRUE;
}
