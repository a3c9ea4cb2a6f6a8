/* decant-bench: measures whichever Direct3D the program finds. */
#include <getopt.h>
#include <stdio.h>

#include "bench.h"

enum { WIDTH = 640, HEIGHT = 480, TINY_WIDTH = 64, TINY_HEIGHT = 48, MOST_DRAWS = 1000000 };

static const char usage[] = "Usage: decant-bench [OPTION...] [SCENE]\n"
                            "\n"
                            "Measures SCENE, or else every scene into decant-bench.json.\n"
                            "\n"
                            "  --list             name the scenes\n"
                            "  --size N           draws in a frame; may be repeated (100, 6000 and 60000)\n"
                            "  --working-set SET  small or large (small; without SCENE, both)\n"
                            "  --seed N           of the workload (1)\n"
                            "  --seconds S        how long to time each size (1)\n"
                            "  --picture FILE     instead, save a frame of SCENE as a PNG\n"
                            "  --layer NAME       what the result file calls this Direct3D (native)\n"
                            "  --ask-clocks       read the CPU clocks from standard input, for ./dev bench\n";

static const struct {
    const struct api *api;
    const struct scene *scenes;
} groups[] = {
    { &direct3d8, draws8 },      { &direct3d9, draws9 },  { &direct3d11, draws11 },  { &direct3d9, features9 },
    { &direct3d11, features11 }, { &direct3d9, probes9 }, { &direct3d11, probes11 }, { &vulkan, floors },
};

static const struct working_set small = { "small", 200, 300, 300, 12, 0 };
static const struct working_set large = { "large", 8000, 8000, 30000, 48, 60000 };

static struct {
    ARRAY(int) sizes;
    const struct working_set *set;
    uint32_t seed;
    double seconds;
    const char *picture, *layer;
    bool list;
} options = { .seed = 1, .seconds = 1, .layer = "native" };

static void require(bool holds, const char *problem, const char *text)
{
    if (!holds) {
        fprintf(stderr, "decant-bench: %s: %s\n", problem, text);
        exit(2);
    }
}

static double parse_number(const char *text, double least, double most, bool whole)
{
    char *end;
    double value = strtod(text, &end);
    char problem[100];
    snprintf(problem, sizeof(problem), "not a %snumber from %.10g to %.10g", whole ? "whole " : "", least, most);
    require(end > text && !*end && value >= least && value <= most && (!whole || value == floor(value)), problem, text);
    return value;
}

static void parse_options(int count, char **arguments)
{
    static const struct option names[] = {
        { "list", no_argument, nullptr, 'l' },
        { "size", required_argument, nullptr, 'n' },
        { "working-set", required_argument, nullptr, 'w' },
        { "seed", required_argument, nullptr, 'r' },
        { "seconds", required_argument, nullptr, 's' },
        { "picture", required_argument, nullptr, 'p' },
        { "layer", required_argument, nullptr, 'y' },
        { "ask-clocks", no_argument, nullptr, 'c' },
        { "help", no_argument, nullptr, 'h' },
        { 0 },
    };
    for (int option; (option = getopt_long(count, arguments, "h", names, nullptr)) != -1;) {
        switch (option) {
        case 'l':
            options.list = true;
            break;
        case 'n':
            ARRAY_PUSH(options.sizes, parse_number(optarg, 1, MOST_DRAWS, true));
            break;
        case 'w':
            options.set = strcmp(optarg, large.name) ? &small : &large;
            require(!strcmp(optarg, options.set->name), "the working set is small or large, not", optarg);
            break;
        case 'r':
            options.seed = parse_number(optarg, 0, UINT32_MAX, true);
            break;
        case 's':
            options.seconds = parse_number(optarg, 0, 3600, false);
            break;
        case 'p':
            options.picture = optarg;
            break;
        case 'y':
            require(*optarg && !optarg[strspn(optarg, "abcdefghijklmnopqrstuvwxyz0123456789.-")],
                    "a layer's name has only lower-case letters, digits, dots and dashes", optarg);
            options.layer = optarg;
            break;
        case 'c':
            clocks_come_from_input = true;
            break;
        default:
            fputs(usage, option == 'h' ? stdout : stderr);
            exit(option == 'h' ? EXIT_SUCCESS : 2);
        }
    }
    static int usual_sizes[] = { 100, 6000, 60000 };
    if (!options.sizes.count) {
        options.sizes.items = usual_sizes;
        options.sizes.count = COUNT_OF(usual_sizes);
    }
}

static void describe(const struct scene *scene)
{
    printf("%s%s%s%s%s%s\n", scene->name, scene->probe ? " once" : "", scene->flags & SCENE_LARGE_TOO ? " large" : "",
           scene->flags & SCENE_WAITS_FOR_GPU ? " waits" : "", scene->floor ? " floor=" : "",
           scene->floor ? scene->floor : "");
}

static void run_scene(const struct api *api, const struct scene *scene)
{
    int largest = 0;
    FOR_EACH_ITEM (size, options.sizes)
        largest = MAX(largest, *size);
    bool tiny = scene->flags & SCENE_WAITS_FOR_GPU && !options.picture;
    workload_make(options.set ? *options.set : small, options.seed, scene->probe ? PROBE_DRAWS : largest,
                  tiny ? TINY_WIDTH : WIDTH, tiny ? TINY_HEIGHT : HEIGHT);
    if (scene->probe) {
        require(!options.picture, "this scene has no picture", scene->name);
        struct figure figure = scene->probe();
        print_result(scene->name, 0, &figure, 1);
        return;
    }
    api->open(scene->flags);
    if (scene->prepare)
        scene->prepare();
    /* The second frame shows what the first one left behind, too. */
    for (int i = 0; options.picture && i < 2; i++)
        draw_scene(api, scene, largest, i ? options.picture : nullptr);
    for (size_t i = 0; !options.picture && i < options.sizes.count; i++)
        measure_scene(api, scene, options.sizes.items[i], options.seconds);
}

static void survey_scene(const struct scene *scene)
{
    if (options.set != &large)
        survey_run(scene->name, small.name);
    if (options.set == &large ? !scene->probe : !options.set && scene->flags & SCENE_LARGE_TOO)
        survey_run(scene->name, large.name);
}

int main(int count, char **arguments)
{
    parse_options(count, arguments);
    require(optind + 1 >= count, "one scene at a time, not also", arguments[count - 1]);
    const char *name = arguments[optind];
    require(name || !options.picture, "name a scene for the picture", options.picture);
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (const struct scene *scene = groups[i].scenes; scene->name; scene++) {
            if (scene->flags & SCENE_ONLY_32_BIT && !IS_32_BIT)
                continue;
            if (options.list) {
                describe(scene);
            } else if (!name) {
                survey_scene(scene);
            } else if (!strcmp(name, scene->name)) {
                run_scene(groups[i].api, scene);
                report_finished();
                return EXIT_SUCCESS;
            }
        }
    }
    require(options.list || !name, "--list does not name this scene", name);
    return options.list || survey_save("decant-bench.json", options.layer) ? EXIT_SUCCESS : EXIT_FAILURE;
}
