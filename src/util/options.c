#include "util/options.h"

#include <stdarg.h>
#include <strings.h>

#include "util/file.h"
#include "util/option_sources.h"
#include "util/option_values.h"
#include "util/text.h"
#include "util/thread.h"

enum { MOST_COMPLAINTS = 20, LINE_BYTES = 480 };

struct option_loader {
    struct option_value values[OPTION_COUNT];
    char complaints[MOST_COMPLAINTS][LINE_BYTES];
    int complaint_count;
};

static struct mutex lock;
static atomic_bool is_loaded;
static struct option_value values[OPTION_COUNT];

void options_complain(struct option_loader *loader, const char *format, ...)
{
    if (loader->complaint_count == MOST_COMPLAINTS)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(loader->complaints[loader->complaint_count++], LINE_BYTES, format, arguments);
    va_end(arguments);
}

static void take_value(struct option_loader *loader, const char *source, const char *name, enum option option,
                       const char *text)
{
    struct option_value value = {};
    char nearest[80];
    char allowed[80];
    if (snprintf(value.text, sizeof(value.text), "%s", text) >= (int)sizeof(value.text)) {
        options_complain(loader, "%s: %s is longer than %d bytes", source, name, MOST_VALUE_BYTES - 1);
    } else if (!option_parse(option, &value, nearest, sizeof(nearest))) {
        option_describe_values(option, allowed, sizeof(allowed));
        options_complain(loader, "%s: %s is \"%.80s\", but takes %s; the nearest is %s", source, name, text, allowed,
                         nearest);
    } else {
        loader->values[option] = value;
    }
}

void options_take(struct option_loader *loader, const char *source, const char *name, const char *value)
{
    enum option option = 0;
    if (!option_find(name, &option)) {
        options_complain(loader, "%s: there is no setting %.80s; the nearest is %s", source, name,
                         option_table[option].name);
    } else if (*value) {
        char *text = option_table[option].type == VALUE_PATH ? file_resolve(value) : text_format("%s", value);
        take_value(loader, source, name, option, text);
        free(text);
    }
}

void options_take_variable(struct option_loader *loader, char *entry)
{
    static const char prefix[] = "DECANT_";
    char *equals = strchr(entry, '=');
    if (!equals || strncasecmp(entry, prefix, strlen(prefix)) != 0)
        return;
    *equals = '\0';
    options_take(loader, "environment", entry, text_trim(equals + 1));
}

static void report(const struct option_loader *loader)
{
    for (int i = 0; i < loader->complaint_count; i++) {
        if (options_line_is_new(loader->complaints[i]))
            log_warn("%s", loader->complaints[i]);
    }
    for (enum option i = 0; i < OPTION_COUNT; i++) {
        char line[LINE_BYTES];
        snprintf(line, sizeof(line), "%s is %.400s", option_table[i].name, loader->values[i].text);
        if (strcmp(loader->values[i].text, option_table[i].fallback) != 0 && options_line_is_new(line))
            log_info("%s", line);
    }
}

void options_load(void)
{
    struct option_loader *loader = allocate(sizeof(*loader));
    for (enum option i = 0; i < OPTION_COUNT; i++)
        options_take(loader, "default", option_table[i].name, option_table[i].fallback);
    options_read_sources(loader);
    mutex_lock(&lock);
    if (memcmp((char *)values, (char *)loader->values, sizeof(values)) != 0)
        memcpy(values, loader->values, sizeof(values));
    is_loaded = true;
    mutex_unlock(&lock);
    report(loader);
    free(loader);
}

static const struct option_value *value_of(enum option option)
{
    if (!is_loaded)
        options_load();
    return &values[option];
}

const char *option_text(enum option option)
{
    return value_of(option)->text;
}

float option_number(enum option option)
{
    return value_of(option)->number;
}

int option_integer(enum option option)
{
    return value_of(option)->integer;
}
