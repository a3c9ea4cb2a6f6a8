/* An install record: rows of text fields, of which the first is the row's kind. docs/install.md has the format. These
 * are pure functions. */
#pragma once

#include "unicode.h"

constexpr size_t RECORD_SIZE_LIMIT = MIB;
constexpr int RECORD_ROW_LIMIT = 4096;
constexpr int RECORD_FIELD_LIMIT = 8;

struct row {
    char *fields[RECORD_FIELD_LIMIT]; /* those past the row's end are "" */
    bool is_dropped;
};

struct record {
    ARRAY(struct row *) rows;
};

/* Returns null, or what is wrong. Either way the record is to be freed. */
const char *record_parse(struct bytes text, struct record *record);
struct bytes record_print(const struct record *record);
void record_free(struct record *record);

/* The first fields of a row. */
#define FIELDS(...) ((const char *const[]){ __VA_ARGS__, nullptr })

/* The first row that begins with these fields, or null. */
struct row *record_find(const struct record *record, const char *const *fields);

/* Gives the row that begins with these fields, and makes it if there is none. */
struct row *record_add(struct record *record, const char *const *fields);

bool row_begins(const struct row *row, const char *const *fields);

/* Rows may be dropped and added on the way; `break` does not end it. */
#define FOR_EACH_ROW(item, record, ...)                                                                         \
    for (size_t item##_at = 0; item##_at < (record)->rows.count; item##_at++)                                   \
        for (struct row *item = (record)->rows.items[item##_at]; item && row_begins(item, FIELDS(__VA_ARGS__)); \
             item = nullptr)
