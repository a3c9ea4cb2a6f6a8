/* A file of records that only grows. Each record has a mark, a size and a checksum, so a torn write, a damaged sector
 * or a second writer loses only the records that it touches. The caller does any locking. */
#pragma once

#include <stdio.h>

#include "util/base.h"

enum { JOURNAL_LONGEST_RECORD = 4 * KIB, JOURNAL_MOST_BYTES = 16 * MIB };

struct journal {
    char *path; /* owned; null once it turns out that the file cannot be written */
    FILE *file;
    size_t size;
};

typedef void journal_visitor(void *context, const void *record, size_t size);

/* Visits each whole record. Records are not aligned. */
void journal_parse(const char *bytes, size_t size, journal_visitor *visit, void *context);

/* Takes over `path`, and visits the records there. The file and its folders are made at the first append. */
void journal_open(struct journal *journal, char *path, journal_visitor *visit, void *context);
void journal_append(struct journal *journal, const void *record, size_t size);
void journal_close(struct journal *journal);
