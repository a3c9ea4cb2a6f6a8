/* Translates one Direct3D shader to SPIR-V, or shows it as GLSL. */
#include <errno.h>
#include <getopt.h>
#include <spirv_cross_c.h>
#include <stdio.h>
#include <sys/stat.h>

#include "shader/legacy.h"

enum { EXIT_USAGE = 2, MOST_BYTES = 16 * MIB };

static const char usage[] = "Usage: decant-shader FILE [-o OUT.spv] [--glsl] [--generic]\n"
                            "Translates compiled Direct3D shader bytecode, models 1.1 to 5.0.\n"
                            "\n"
                            "  -o, --output OUT.spv  write SPIR-V for Vulkan 1.3\n"
                            "      --glsl            print the result as GLSL\n"
                            "      --generic         models 1 to 3: read fog, alpha test and the like from a buffer\n"
                            "  -h, --help            show this\n";

struct request {
    const char *input, *output;
    bool glsl, generic;
};

static bool fail(const char *subject, const char *cause)
{
    fprintf(stderr, "decant-shader: %s: %s\n", subject, cause);
    return false;
}

static struct program *decode_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        fail(path, strerror(errno));
        return nullptr;
    }
    char *code = allocate(MOST_BYTES + 1);
    size_t size = fread(code, 1, MOST_BYTES + 1, file);
    struct program *program = nullptr;
    if (ferror(file)) {
        fail(path, strerror(errno));
    } else if (size > MOST_BYTES) {
        fail(path, "larger than 16 MiB");
    } else {
        struct shader_error error;
        program = (memcmp(code, "DXBC", 4) == 0 ? program_decode_dxbc : program_decode_legacy)(code, size, &error);
        if (!program)
            fprintf(stderr, "decant-shader: %s: offset %u: %s\n", path, error.offset, error.cause);
    }
    free(code);
    fclose(file);
    return program;
}

/* Models 1 to 3 depend on device state. This takes the defaults, with the declared kind of texture on each sampler. */
static void emit(const struct program *program, bool generic, struct spirv *spirv)
{
    const struct program_info *info = program_info(program);
    struct legacy_vertex_key vertex = {};
    struct legacy_pixel_key pixel = {};
    struct emit_options options = { .float_controls = FLOAT_PRESERVE_SPECIAL_VALUES_32 };
    if (info->legacy && !generic) {
        for (size_t i = 0; i < COUNT_OF(pixel.samplers); i++)
            pixel.samplers[i] = MAX(info->legacy->sampler_kinds[i], LEGACY_TEXTURE_2D);
        for (size_t i = 0; i < COUNT_OF(pixel.input_locations); i++)
            pixel.input_locations[i] = LEGACY_OTHER_LOCATION + i;
        memcpy(vertex.samplers, pixel.samplers, sizeof(vertex.samplers));
        options.key = info->stage == STAGE_VERTEX ? (const void *)&vertex : &pixel;
    }
    program_emit(program, &options, spirv);
}

static bool write_spirv(const struct spirv *spirv, const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return fail(path, strerror(errno));
    bool written = fwrite(spirv->words.items, sizeof(uint32_t), spirv->words.count, file) == spirv->words.count;
    return (fclose(file) == 0 && written) || fail(path, strerror(errno));
}

static bool print_glsl(const struct spirv *spirv)
{
    spvc_context context;
    if (spvc_context_create(&context) != SPVC_SUCCESS)
        return fail("SPIRV-Cross", "cannot start");
    spvc_parsed_ir parsed;
    spvc_compiler compiler;
    spvc_compiler_options options;
    const char *text = nullptr;
    bool failed =
        spvc_context_parse_spirv(context, spirv->words.items, spirv->words.count, &parsed) ||
        spvc_context_create_compiler(context, SPVC_BACKEND_GLSL, parsed, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler) ||
        spvc_compiler_create_compiler_options(compiler, &options) ||
        spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_VERSION, 460) ||
        spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_VULKAN_SEMANTICS, true) ||
        spvc_compiler_install_compiler_options(compiler, options) || spvc_compiler_compile(compiler, &text);
    bool printed = false;
    if (failed)
        fail("SPIRV-Cross", spvc_context_get_last_error_string(context));
    else
        printed = (fputs(text, stdout) != EOF && fflush(stdout) == 0) || fail("standard output", strerror(errno));
    spvc_context_destroy(context);
    return printed;
}

static bool is_same_file(const char *first_path, const char *second_path)
{
    struct stat first;
    struct stat second;
    return !stat(first_path, &first) && !stat(second_path, &second) && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool translate(const struct request *request)
{
    if (request->output && is_same_file(request->input, request->output))
        return fail(request->output, "the output would overwrite the input");
    struct program *program = decode_file(request->input);
    if (!program)
        return false;
    struct spirv spirv;
    emit(program, request->generic, &spirv);
    bool done = (!request->output || write_spirv(&spirv, request->output)) && (!request->glsl || print_glsl(&spirv));
    spirv_free(&spirv);
    program_free(program);
    return done;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {
        { "output", required_argument, nullptr, 'o' },
        { "glsl", no_argument, nullptr, 'l' },
        { "generic", no_argument, nullptr, 'g' },
        { "help", no_argument, nullptr, 'h' },
        { 0 },
    };
    struct request request = {};
    for (int option; (option = getopt_long(argc, argv, "o:h", options, nullptr)) != -1;) {
        if (option == 'o') {
            request.output = optarg;
        } else if (option == 'l') {
            request.glsl = true;
        } else if (option == 'g') {
            request.generic = true;
        } else {
            fputs(usage, option == 'h' ? stdout : stderr);
            return option == 'h' ? EXIT_SUCCESS : EXIT_USAGE;
        }
    }
    if (optind != argc - 1 || (!request.output && !request.glsl)) {
        fprintf(stderr, "decant-shader: give one file, and -o or --glsl\n%s", usage);
        return EXIT_USAGE;
    }
    request.input = argv[optind];
    return translate(&request) ? EXIT_SUCCESS : EXIT_FAILURE;
}
