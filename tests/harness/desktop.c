#include "harness/desktop.h"

#include <d3dcompiler.h>

static ARRAY(IUnknown *) kept;

void *keep_object(void *object)
{
    ARRAY_PUSH(kept, object);
    return object;
}

void release_kept_objects(void)
{
    while (kept.count) {
        IUnknown *object = kept.items[--kept.count];
        if (object)
            IUnknown_Release(object);
    }
}

HWND create_window(int width, int height)
{
    HWND window =
        CreateWindowA("static", "test", WS_POPUP | WS_VISIBLE, 0, 0, width, height, nullptr, nullptr, nullptr, nullptr);
    REQUIRE(window);
    return window;
}

static struct bytecode keep_code(ID3DBlob *code, ID3DBlob *messages)
{
    KEEP(messages);
    if (!EXPECT_THAT(code, "%s", messages ? (const char *)ID3D10Blob_GetBufferPointer(messages) : "no code"))
        test_abandon();
    KEEP(code);
    return (struct bytecode){ ID3D10Blob_GetBufferPointer(code), ID3D10Blob_GetBufferSize(code) };
}

struct bytecode compile_hlsl(const char *source, const char *profile)
{
    ID3DBlob *code = nullptr;
    ID3DBlob *messages = nullptr;
    D3DCompile(source, strlen(source), nullptr, nullptr, nullptr, "main", profile, 0, 0, &code, &messages);
    return keep_code(code, messages);
}

struct bytecode assemble_shader(const char *source)
{
    /* Exported, but in no header. */
    HRESULT(WINAPI * assemble)(const void *, SIZE_T, const char *, void *, void *, UINT, ID3DBlob **, ID3DBlob **);
    assemble = (void *)GetProcAddress(GetModuleHandleA("d3dcompiler_47.dll"), "D3DAssemble");
    REQUIRE(assemble);
    ID3DBlob *code = nullptr;
    ID3DBlob *messages = nullptr;
    assemble(source, strlen(source), nullptr, nullptr, nullptr, 0, &code, &messages);
    return keep_code(code, messages);
}

void expect_one_logged_error(const char *subject)
{
    static const char start[] = "decant: error: ";
    const char *log = test_captured_log();
    const char *end = strchr(log, '\n');
    EXPECT_THAT(!strncmp(log, start, strlen(start)) && strstr(log, subject) && end && !end[1],
                "the log is not one error about %s:\n%s", subject, log);
}
