/* The command line of `decant`. */
#include <getopt.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>

#include "commands.h"
#include "message.h"

static const char usage[] = "Usage: decant COMMAND [OPTION...] [ARGUMENT...]\n"
                            "Runs Direct3D 8, 9, 10 and 11 games on Vulkan, under Wine.\n"
                            "\n"
                            "  run GAME.exe [ARGUMENT...]  put the DLLs beside a game, and start it\n"
                            "  install GAME.exe            put the DLLs beside a game, and set its overrides\n"
                            "  uninstall GAME.exe          undo either, and put back what was there\n"
                            "  status GAME.exe             show what is installed\n"
                            "  doctor                      check the GPU, its driver and Wine\n"
                            "  report LOG.csv...           summarise frame logs, and chart them\n"
                            "  options                     list the settings\n"
                            "\n"
                            "  --prefix DIR       install, uninstall, status: a whole Wine prefix, not a game\n"
                            "  --no-overrides     install: leave Wine alone, as for Steam or another launcher\n"
                            "  -o, --output FILE  report: where the chart goes (decant-report.svg)\n"
                            "  -h, --help         show this help\n"
                            "  --version          show the version\n"
                            "\n"
                            "WINEPREFIX and WINE choose the prefix and the Wine. The exit status is 0 on\n"
                            "success, 1 on failure and 2 for a wrong command line; run gives the game's.\n";

enum { HELP = 'h', OUTPUT = 'o', PREFIX = 'p', NO_OVERRIDES = 'n', VERSION = 'v' };

static const struct command {
    const char *name;
    int (*act)(const struct request *request);
    int (*act_on_prefix)(const struct request *request);
    const char *operand; /* null if it takes none */
    bool takes_more;
} commands[] = {
    { "run", game_run, nullptr, "GAME.exe", true },
    { "install", game_install, prefix_install, "GAME.exe or --prefix DIR", false },
    { "uninstall", game_uninstall, prefix_uninstall, "GAME.exe or --prefix DIR", false },
    { "status", game_status, prefix_status, "GAME.exe or --prefix DIR", false },
    { "doctor", doctor, nullptr, nullptr, false },
    { "report", report, nullptr, "LOG.csv", true },
    { "options", list_options, nullptr, nullptr, false },
};

static int finish(int status)
{
    if (fflush(stdout) || ferror(stdout))
        fail_on("write", "the output");
    return status;
}

static int show(const char *text)
{
    fputs(text, stdout);
    return finish(EXIT_SUCCESS);
}

/* Leaves optind at the first operand. Options may follow operands only if `anywhere`. */
static void read_options(int count, char **words, bool anywhere, struct request *request)
{
    static const struct option options[] = {
        { "help", no_argument, nullptr, HELP },           { "version", no_argument, nullptr, VERSION },
        { "prefix", required_argument, nullptr, PREFIX }, { "no-overrides", no_argument, nullptr, NO_OVERRIDES },
        { "output", required_argument, nullptr, OUTPUT }, { 0 },
    };
    optind = 0;
    for (int option; (option = getopt_long(count, words, anywhere ? ":ho:" : "+:ho:", options, nullptr)) != -1;) {
        switch (option) {
        case HELP:
            exit(show(usage));
        case VERSION:
            exit(show("decant " DECANT_VERSION "\n"));
        case PREFIX:
            request->prefix = optarg;
            break;
        case NO_OVERRIDES:
            request->no_overrides = true;
            break;
        case OUTPUT:
            request->output = optarg;
            break;
        case ':':
            fail_usage("%s needs a value", words[optind - 1]);
        default:
            fail_usage("there is no option %s", optopt ? text_format("-%c", optopt) : words[optind - 1]);
        }
    }
}

static const struct command *find_command(const char *name)
{
    if (!strcmp(name, "help"))
        exit(show(usage));
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (!strcmp(commands[i].name, name))
            return &commands[i];
    }
    fail_usage("there is no command '%s'", name);
}

static void check(const struct command *command, const struct request *request, int operand_count)
{
    if (request->prefix && !command->act_on_prefix)
        fail_usage("--prefix does not go with %s; WINEPREFIX chooses the prefix", command->name);
    if (request->no_overrides && (command->act != game_install || request->prefix))
        fail_usage("--no-overrides goes only with install GAME.exe");
    if (request->output && command->act != report)
        fail_usage("--output goes only with report");
    int wanted = command->operand && !request->prefix;
    if (operand_count < wanted)
        fail_usage("%s needs %s", command->name, command->operand);
    if (operand_count > wanted && request->prefix)
        fail_usage("--prefix installs for a whole prefix. For one game in a prefix, set WINEPREFIX");
    if (operand_count > wanted && !command->takes_more)
        fail_usage("%s was not expecting '%s'%s", command->name, request->operands[wanted],
                   wanted ? "; a path with spaces needs quotes" : "");
}

int main(int count, char **words)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    signal(SIGCHLD, SIG_DFL); /* a launcher that ignores it would hide Wine's exit status */

    struct request request = {};
    read_options(count, words, false, &request);
    if (optind >= count) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    count -= optind;
    words += optind;
    const struct command *command = find_command(words[0]);

    /* What follows a game's name is the game's. */
    read_options(count, words, command->act != game_run, &request);
    request.operands = (const char *const *)words + optind;
    check(command, &request, count - optind);
    return finish(request.prefix ? command->act_on_prefix(&request) : command->act(&request));
}
