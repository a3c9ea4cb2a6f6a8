/* `decant options`. */
#include <stdio.h>

#include "commands.h"
#include "util/options.h"

#define INDENT "    "
constexpr int TEXT_WIDTH = 75;

static void print_wrapped(const char *text)
{
    while (*text) {
        int length = strlen(text);
        const char *space = length > TEXT_WIDTH ? memrchr(text, ' ', TEXT_WIDTH + 1) : nullptr;
        if (space)
            length = space - text;
        printf(INDENT "%.*s\n", length, text);
        text += length + (space != nullptr);
    }
}

int list_options(const struct request *request)
{
    puts("Set each as a variable, DECANT_NAME=value, or as NAME = value in a file called\n"
         "decant.conf beside the game.");
    for (enum option i = 0; i < OPTION_COUNT; i++) {
        char values[256];
        option_describe_values(i, values, sizeof(values));
        printf("\nDECANT_%s\n", option_table[i].name);
        print_wrapped(option_table[i].help);
        printf(INDENT "Takes %s. Default: %s.\n", values,
               *option_table[i].fallback ? option_table[i].fallback : "empty");
    }
    return EXIT_SUCCESS;
}
