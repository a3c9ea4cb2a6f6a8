#include "util/journal.h"

#include "util/file.h"
#include "util/log.h"
#include "util/map.h"

static const char mark[4] = { 'D', 'C', 'J', '1' };

struct header {
    char mark[4];
    uint32_t size, checksum;
};

void journal_parse(const char *bytes, size_t size, journal_visitor *visit, void *context)
{
    for (size_t at = 0; size - at >= sizeof(struct header);) {
        struct header header;
        memcpy(&header, bytes + at, sizeof(header));
        const char *record = bytes + at + sizeof(header);
        if (!same_words(header.mark, mark, sizeof(mark)) || header.size > JOURNAL_LONGEST_RECORD ||
            header.size > size - at - sizeof(header) || (uint32_t)hash_stably(record, header.size) != header.checksum) {
            at++;
            continue;
        }
        visit(context, record, header.size);
        at += sizeof(header) + header.size;
    }
}

void journal_open(struct journal *journal, char *path, journal_visitor *visit, void *context)
{
    *journal = (struct journal){ .path = path };
    FILE *file = file_open(path, "rb");
    if (!file)
        return;
    long length = fseek(file, 0, SEEK_END) ? 0 : ftell(file);
    journal->size = CLAMP(length, 0, JOURNAL_MOST_BYTES);
    char *bytes = malloc(journal->size + 1);
    if (bytes && !fseek(file, 0, SEEK_SET))
        journal_parse(bytes, fread(bytes, 1, journal->size, file), visit, context);
    free(bytes);
    fclose(file);
}

static void give_up(struct journal *journal, const char *cause)
{
    log_warn("nothing more is added to %s: %s", journal->path, cause);
    journal_close(journal);
}

void journal_append(struct journal *journal, const void *record, size_t size)
{
    if (!journal->path)
        return;
    struct {
        struct header header;
        char record[JOURNAL_LONGEST_RECORD];
    } framed = { .header = { .size = size, .checksum = (uint32_t)hash_stably(record, size) } };
    memcpy(framed.header.mark, mark, sizeof(mark));
    memcpy(framed.record, record, size);
    size += sizeof(framed.header);
    journal->size += size;
    if (journal->size > JOURNAL_MOST_BYTES) {
        give_up(journal, "it has reached its limit of 16 MiB");
        return;
    }
    if (!journal->file) {
        file_make_folders(journal->path);
        journal->file = file_open(journal->path, "ab");
    }
    /* Games are often killed, or exit with the device alive, so nothing may wait in a buffer. */
    if (!journal->file || fwrite(&framed, 1, size, journal->file) != size || fflush(journal->file))
        give_up(journal, "it cannot be written");
}

void journal_close(struct journal *journal)
{
    if (journal->file)
        fclose(journal->file);
    free(journal->path);
    *journal = (struct journal){};
}
