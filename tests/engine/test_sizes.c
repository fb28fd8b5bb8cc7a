/*
 * Usage: test_sizes TABLE [--update]
 * Checks the tracked table of sizes, or writes it anew, so that any change of output shows in
 * review.
 */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "packed.h"

enum { HARD_BYTES = 48 << 10, MOST_ROWS = 64, NAME_BYTES = 32 };

static const char heading[] =
    "# Bytes of raw deflate data at each level, and a CRC-32 of them all.\n"
    "# A family of hard inputs is the sum over the first 48 KiB of its files.\n"
    "# After a change that is meant to alter them: ninja -C build update-sizes\n";

static struct row {
    char name[NAME_BYTES];
    size_t bytes[CLZIP_MAX_LEVEL + 1]; /* the input's, then by level */
    uint32_t crc;
} rows[MOST_ROWS];
static size_t row_count;

static const char *table_path;

/* To the row named by the first `name_length` bytes of `name`. */
static void add(const char *name, size_t name_length, const uint8_t *data, size_t size)
{
    struct row *row = &rows[row_count];
    assert_true(row_count < MOST_ROWS);
    snprintf(row->name, sizeof row->name, "%.*s", (int)name_length, name);
    if (row_count && !strcmp(row[-1].name, row->name))
        row--;
    else
        row_count++;
    row->bytes[0] += size;
    for (int level = 1; level <= CLZIP_MAX_LEVEL; level++)
        row->bytes[level] += packed_size(name, level, data, size, &row->crc);
}

static void add_sample(const char *name, const uint8_t *data, size_t size, void *joined)
{
    add(name, strlen(name), data, size);
    assert_int_equal(fwrite(data, 1, size, joined), size);
}

static void add_hard_input(const char *name, const uint8_t *data, size_t size, void *user)
{
    (void)user;
    /* The longer files of this family all start alike. */
    if (size <= HARD_BYTES || strncmp(name, "size_", 5) != 0)
        add(name, strcspn(name, "_"), data, MIN(size, HARD_BYTES));
}

static void print_table(FILE *out)
{
    char *joined;
    size_t joined_size;
    FILE *joining = open_memstream(&joined, &joined_size);
    assert_non_null(joining);
    corpus_each(CORPUS_SAMPLES, "*", SIZE_MAX, add_sample, joining);
    assert_int_equal(fclose(joining), 0);
    add("samples-joined", NAME_BYTES, (const uint8_t *)joined, joined_size);
    free(joined);
    corpus_each(CORPUS_HARD, "*", SIZE_MAX, add_hard_input, NULL);

    fprintf(out, "%s%-15s%7s", heading, "#", "input");
    for (int level = 1; level <= CLZIP_MAX_LEVEL; level++)
        fprintf(out, "%7d", level);
    fprintf(out, "%9s\n", "crc");
    for (const struct row *row = rows; row < rows + row_count; row++) {
        fprintf(out, "%-15s", row->name);
        for (int level = 0; level <= CLZIP_MAX_LEVEL; level++)
            fprintf(out, " %6zu", row->bytes[level]);
        fprintf(out, " %08x\n", row->crc);
    }
}

static char *make_table(size_t *size)
{
    char *table;
    FILE *out = open_memstream(&table, size);
    assert_non_null(out);
    print_table(out);
    assert_int_equal(fclose(out), 0);
    return table;
}

static void the_table_is_up_to_date(void **state)
{
    (void)state;
    size_t size, tracked_size;
    char *table = make_table(&size);
    uint8_t *tracked = support_read_file(table_path, &tracked_size);
    const bool same = size == tracked_size && !memcmp(table, tracked, size);
    if (!same)
        fprintf(stderr, "%s should now read:\n%s", table_path, table);
    free(tracked);
    free(table);
    assert_true(same);
}

static void update_the_table(void **state)
{
    (void)state;
    size_t size;
    char *table = make_table(&size);
    FILE *file = fopen(table_path, "w");
    assert_true(file && fwrite(table, 1, size, file) == size && fclose(file) == 0);
    free(table);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest check[] = {cmocka_unit_test(the_table_is_up_to_date)};
    const struct CMUnitTest update[] = {cmocka_unit_test(update_the_table)};
    table_path = argv[1];
    if (argc == 3 && !strcmp(argv[2], "--update"))
        return cmocka_run_group_tests(update, NULL, NULL);
    return argc == 2 ? cmocka_run_group_tests(check, NULL, NULL) : EXIT_FAILURE;
}
