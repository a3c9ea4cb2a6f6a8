/* decant-corpus STAGE FILE..., for ./dev bench: has the driver compile each shader. STAGE is vs, hs, ds, gs, ps or cs.
 * The files are all of one version of Direct3D. */
#include <stdio.h>

#include "corpus.h"

void append(struct text *text, const char *format, ...)
{
    size_t length = strlen(text->characters);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text->characters + length, sizeof(text->characters) - length, format, arguments);
    va_end(arguments);
}

static struct bytecode read_shader(const char *path)
{
    static uint32_t words[MIB];
    FILE *file = fopen(path, "rb");
    check_result(file ? S_OK : E_FAIL, path);
    size_t size = fread(words, 1, sizeof(words), file);
    fclose(file);
    return (struct bytecode){ words, size };
}

int main(int count, char **arguments)
{
    clocks_come_from_input = true;
    workload_make((struct working_set){ "corpus", 200, 2, 2, 1, 0 }, 1, 1, 64, 64);
    for (int i = 2; i < count; i++) {
        struct bytecode code = read_shader(arguments[i]);
        bool is_container = !memcmp(code.data, "DXBC", 4);
        const struct api *api = is_container ? &direct3d11 : &direct3d9;
        if (i == 2) {
            api->open(0);
            /* Whatever the layer compiles for itself comes before the first mark. */
            api->begin_frame();
            api->end_frame(nullptr);
            api->finish();
            wait_until_idle();
        }
        puts("begin");
        fflush(stdout);
        api->begin_frame();
        char stage = arguments[1][0];
        bool drawn = is_container ? draw_with_container(code, stage) : draw_with_tokens(code, stage == 'v');
        api->finish();
        puts(drawn ? "drawn" : "refused");
        fflush(stdout);
        api->end_frame(nullptr);
        api->finish();
    }
    return EXIT_SUCCESS;
}
