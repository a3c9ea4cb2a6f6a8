#include "registry.h"

#include <stdio.h>

#include "disk.h"
#include "message.h"
#include "wine.h"

#define ROOT "HKEY_CURRENT_USER\\Software\\Wine"

/* C: is the one drive that every prefix has. */
#define EXCHANGE "decant-exchange.reg"
constexpr size_t LARGEST_EXPORT = 256 * (size_t)MIB;

static const char exchange_in_wine[] = "C:\\" EXCHANGE;

static const char *exchange_path(const char *prefix)
{
    return path_join(prefix, "drive_c/" EXCHANGE);
}

void registry_tidy(const char *prefix)
{
    disk_unstage(exchange_path(prefix));
    disk_remove(exchange_path(prefix));
}

/* The registry allows half a surrogate pair, and iconv does not. */
static void mend_surrogates(uint16_t *units, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (units[i] >> 10 == 0xd800 >> 10 && i + 1 < count && units[i + 1] >> 10 == 0xdc00 >> 10)
            i++;
        else if (units[i] >> 11 == 0xd800 >> 11 || !units[i])
            units[i] = '?';
    }
}

/* Long binary data goes on over several lines. */
static void join_lines(char *text)
{
    char *end = text;
    while (*text) {
        if (!strncmp(text, ",\\\r\n  ", 6)) {
            *end++ = ',';
            text += 6;
        } else {
            *end++ = *text++;
        }
    }
    *end = 0;
}

static void parse(struct registry *registry, char *text)
{
    const char *key = nullptr;
    char *rest;
    join_lines(text);
    for (char *line = strtok_r(text, "\r\n", &rest); line; line = strtok_r(nullptr, "\r\n", &rest)) {
        char *equals = strstr(line, "\"=");
        if (*line == '[') {
            line[strlen(line) - 1] = 0;
            if ((key = name_after(line, "[" ROOT "\\")))
                ARRAY_PUSH(registry->entries, (struct entry){ key, nullptr, "" });
        } else if (key && *line == '@') {
            ARRAY_PUSH(registry->entries, (struct entry){ key, "@", line + 1 + (line[1] == '=') });
        } else if (key && equals) {
            equals[1] = 0;
            ARRAY_PUSH(registry->entries, (struct entry){ key, line, equals + 2 });
        }
    }
}

struct registry registry_read(const char *prefix)
{
    struct registry registry = { .prefix = prefix };
    registry_tidy(prefix);
    wine_insist(prefix, ARGUMENTS("reg", "export", ROOT, exchange_in_wine, "/y"));
    struct bytes exported = disk_read(exchange_path(prefix), LARGEST_EXPORT);
    registry_tidy(prefix);
    mend_surrogates((uint16_t *)exported.data, exported.size / 2);
    struct bytes text = unicode_convert(exported, "UTF-16LE", "UTF-8");

    /* reg.exe does not notice a full disk. A whole export ends with an empty line. */
    if (!text.data || !strstr(text.data, "[" ROOT "]") || strcmp(text.data + text.size - 4, "\r\n\r\n") != 0)
        fail("Wine did not write out the whole registry of %s. Is the disk full?", prefix);
    parse(&registry, text.data);
    return registry;
}

static struct entry *find(const struct registry *registry, const char *key, const char *name)
{
    FOR_EACH_ITEM (entry, registry->entries) {
        if (!name == !entry->name && (!name || names_match(entry->name, name)) && names_match(entry->key, key))
            return entry;
    }
    return nullptr;
}

const char *registry_get(const struct registry *registry, const char *key, const char *name)
{
    const struct entry *entry = find(registry, key, name);
    return entry ? entry->data : NO_DATA;
}

bool registry_has_key(const struct registry *registry, const char *key)
{
    return strcmp(registry_get(registry, key, nullptr), NO_DATA) != 0;
}

void registry_set(struct registry *registry, const char *key, const char *name, const char *data)
{
    if (!strcmp(registry_get(registry, key, name), data))
        return;
    struct entry change = { key, name, data };
    struct entry *entry = find(registry, key, name);
    if (entry)
        *entry = change;
    else
        ARRAY_PUSH(registry->entries, change);
    ARRAY_PUSH(registry->changes, change);
}

void registry_remove_if_empty(struct registry *registry, const char *key)
{
    FOR_EACH_ITEM (entry, registry->entries) {
        const char *below = name_after(entry->key, key);
        if (below && (*below == '\\' || (!*below && entry->name)) && strcmp(entry->data, NO_DATA) != 0)
            return;
    }
    registry_set(registry, key, nullptr, NO_DATA);
}

void registry_commit(const struct registry *registry)
{
    if (!registry->changes.count)
        return;
    struct bytes script;
    FILE *stream = open_memstream(&script.data, &script.size);
    fputs("\xef\xbb\xbfWindows Registry Editor Version 5.00\r\n", stream);
    FOR_EACH_ITEM (change, registry->changes) {
        if (change->name)
            fprintf(stream, "\r\n[" ROOT "\\%s]\r\n%s=%s\r\n", change->key, change->name, change->data);
        else
            fprintf(stream, "\r\n[-" ROOT "\\%s]\r\n", change->key);
    }
    fclose(stream);
    disk_write(exchange_path(registry->prefix), unicode_convert(script, "UTF-8", "UTF-16LE"));
    wine_insist(registry->prefix, ARGUMENTS("reg", "import", exchange_in_wine));

    /* reg.exe reports success whatever it made of the lines. */
    struct registry after = registry_read(registry->prefix);
    FOR_EACH_ITEM (change, registry->changes) {
        if (strcmp(registry_get(&after, change->key, change->name), change->data) != 0)
            fail("Wine did not change %s in the registry of %s", change->key, registry->prefix);
    }
}
