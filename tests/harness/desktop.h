/* What the Direct3D fixtures share: a window, objects that live as long as the test, and shaders from source. */
#pragma once

#include <windows.h>

#include <unknwn.h>

#include "harness/test.h"

#define EXPECT_HR(call, expected) EXPECT_EQ((uint32_t)(call), (uint32_t)(expected))
#define REQUIRE_OK(call) (EXPECT_HR(call, S_OK) ? (void)0 : test_abandon())

/* Has the fixture release a COM object when the test ends, and gives the object. */
#define KEEP(object) ((typeof(object))keep_object(object))
void *keep_object(void *object);
void release_kept_objects(void);

/* Releases the object in a variable, if it has one, and empties that. */
#define RELEASE(variable) ((variable) ? IUnknown_Release((IUnknown *)(variable)) : 0, (void)((variable) = nullptr))

/* A visible window with no frame, so that all of it is client area. */
HWND create_window(int width, int height);

struct bytecode {
    const void *data;
    SIZE_T size;
};

/* The result lasts as long as the test. Both end the test with the compiler's message if the source is wrong. */
struct bytecode compile_hlsl(const char *source, const char *profile);
struct bytecode assemble_shader(const char *source);

/* Ends a capture of the log, which must be one error line. */
void expect_one_logged_error(const char *subject);
