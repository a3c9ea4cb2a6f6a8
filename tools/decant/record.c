#include "record.h"

#include <ctype.h>
#include <stdio.h>

#define TITLE "decant-record"
#define VERSION "1"

static bool unescape(char *field)
{
    char *end = field;
    for (; *field; field++) {
        if (*field != '%') {
            *end++ = *field;
            continue;
        }
        if (!isxdigit((unsigned char)field[1]) || !isxdigit((unsigned char)field[2]))
            return false;
        if (!(*end++ = (char)strtol((char[]){ field[1], field[2], 0 }, nullptr, 16)))
            return false;
        field += 2;
    }
    *end = 0;
    return true;
}

static struct row *append_row(struct record *record, const char *const *fields)
{
    struct row *row = allocate(sizeof(*row));
    for (int i = 0; i < RECORD_FIELD_LIMIT; i++)
        row->fields[i] = strdup(*fields ? *fields++ : "");
    ARRAY_PUSH(record->rows, row);
    return row;
}

static const char *parse_row(char *line, struct record *record)
{
    const char *fields[RECORD_FIELD_LIMIT + 1] = {};
    for (int i = 0; line; i++) {
        char *field = strsep(&line, "\t");
        if (i == RECORD_FIELD_LIMIT || !unescape(field))
            return "it is damaged";
        fields[i] = field;
    }
    if (record->rows.count == RECORD_ROW_LIMIT)
        return "it has too many rows";
    append_row(record, fields);
    return nullptr;
}

static const char *parse_lines(char *text, struct record *record)
{
    char *rest;
    char *line = strtok_r(text, "\r\n", &rest);
    if (!line || strncmp(line, TITLE "\t", strlen(TITLE "\t")) != 0)
        return "it is not an install record";
    if (strcmp(line, TITLE "\t" VERSION) != 0)
        return "a later version of Decant wrote it";
    while ((line = strtok_r(nullptr, "\r\n", &rest))) {
        if (!strcmp(line, "end"))
            return nullptr;
        const char *problem = parse_row(line, record);
        if (problem)
            return problem;
    }
    return "it is cut off";
}

const char *record_parse(struct bytes text, struct record *record)
{
    *record = (struct record){};
    if (text.size > RECORD_SIZE_LIMIT)
        return "it is too large";
    char *copy = strndup(text.data, text.size);
    const char *problem = parse_lines(strncmp(copy, "\xef\xbb\xbf", 3) != 0 ? copy : copy + 3, record);
    free(copy);
    return problem;
}

static void print_row(FILE *stream, const struct row *row)
{
    int count = RECORD_FIELD_LIMIT;
    /* Without its tab, such a row would read as a blank line or as the record's end. */
    int least = !*row->fields[0] || !strcmp(row->fields[0], "end") ? 2 : 1;
    while (count > least && !*row->fields[count - 1])
        count--;
    for (int i = 0; i < count; i++) {
        for (const unsigned char *at = (unsigned char *)row->fields[i]; *at; at++)
            fprintf(stream, *at < ' ' || *at == '%' ? "%%%02x" : "%c", *at);
        fputc(i + 1 < count ? '\t' : '\n', stream);
    }
}

struct bytes record_print(const struct record *record)
{
    struct bytes text;
    FILE *stream = open_memstream(&text.data, &text.size);
    fputs(TITLE "\t" VERSION "\n", stream);
    FOR_EACH_ITEM (row, record->rows) {
        if (!(*row)->is_dropped)
            print_row(stream, *row);
    }
    fputs("end\n", stream);
    fclose(stream);
    return text;
}

void record_free(struct record *record)
{
    FOR_EACH_ITEM (row, record->rows) {
        for (int i = 0; i < RECORD_FIELD_LIMIT; i++)
            free((*row)->fields[i]);
        free(*row);
    }
    free(record->rows.items);
}

bool row_begins(const struct row *row, const char *const *fields)
{
    for (int i = 0; fields[i]; i++) {
        if (strcmp(row->fields[i], fields[i]) != 0)
            return false;
    }
    return !row->is_dropped;
}

struct row *record_find(const struct record *record, const char *const *fields)
{
    FOR_EACH_ITEM (row, record->rows) {
        if (row_begins(*row, fields))
            return *row;
    }
    return nullptr;
}

struct row *record_add(struct record *record, const char *const *fields)
{
    struct row *row = record_find(record, fields);
    return row ? row : append_row(record, fields);
}
