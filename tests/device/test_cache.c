/* The cache gives back exactly what was stored under a key, or nothing, whatever befalls it. */
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "opencl/cache.h"
#include "scratch.h"

static const uint8_t binary[] = "not\0really\0a program";

static int enter_scratch(void **state)
{
    (void)state;
    return setenv("XDG_CACHE_HOME", scratch_new(), 1);
}

static int leave_scratch(void **state)
{
    (void)state;
    scratch_remove();
    return 0;
}

static bool hits(const char *key)
{
    size_t size = 0;
    uint8_t *found = clz_cache_load(key, &size);
    if (!found)
        return false;
    assert_int_equal(size, sizeof binary);
    assert_memory_equal(found, binary, size);
    free(found);
    return true;
}

static const char *store(const char *key)
{
    clz_cache_store(key, binary, sizeof binary);
    assert_true(hits(key));
    return scratch_only_match("clzip/*");
}

static void only_the_same_key_hits(void **state)
{
    (void)state;
    assert_false(hits("key"));
    char other[PATH_MAX];
    snprintf(other, sizeof other, "%s", store("ey"));
    assert_int_equal(unlink(other), 0);
    const char *path = store("key");
    assert_false(hits("key2"));
    /* As if the two keys' hashes had collided. */
    assert_int_equal(rename(path, other), 0);
    assert_false(hits("ey"));
}

static void any_damage_is_a_miss(void **state)
{
    (void)state;
    const char *path = store("key");
    size_t size;
    uint8_t *entry = support_read_file(path, &size);
    const int fd = open(path, O_WRONLY);
    assert_true(fd >= 0);
    for (size_t i = 0; i < size; i++) {
        entry[i] ^= 0x10;
        assert_int_equal(pwrite(fd, entry, size, 0), size);
        assert_false(hits("key"));
        entry[i] ^= 0x10;
        assert_int_equal(pwrite(fd, entry, size, 0), size);
        assert_true(hits("key"));
        assert_int_equal(ftruncate(fd, (off_t)i), 0);
        assert_false(hits("key"));
    }
    close(fd);
    free(entry);
    store("key");
}

static void strange_entries_are_passed_over(void **state)
{
    (void)state;
    const char *path = store("key");
    assert_int_equal(chmod(path, 0666), 0);
    assert_false(hits("key"));
    assert_int_equal(unlink(path), 0);
    assert_int_equal(mkfifo(path, 0600), 0);
    assert_false(hits("key"));
    assert_int_equal(unlink(path), 0);
    assert_int_equal(mkdir(path, 0700), 0);
    clz_cache_store("key", binary, sizeof binary);
    assert_false(hits("key"));
    scratch_only_match("clzip/*"); /* no draft is left */
}

static void the_place_follows_the_xdg_rules(void **state)
{
    (void)state;
    setenv("HOME", scratch_path(), 1);
    setenv("XDG_CACHE_HOME", "relative", 1);
    clz_cache_store("key", binary, sizeof binary);
    scratch_only_match(".cache/clzip/*");
    unsetenv("XDG_CACHE_HOME");
    assert_true(hits("key"));

    unsetenv("HOME");
    clz_cache_store("key", binary, sizeof binary);
    assert_false(hits("key"));
    setenv("XDG_CACHE_HOME", "/dev/null/cache", 1);
    clz_cache_store("key", binary, sizeof binary);
    assert_false(hits("key"));
}

/* Each writer's binary is its own number, repeated to a length of its own. */
static void *store_and_load(void *argument)
{
    enum { UNIT = 20000 };
    const uint8_t number = *(const uint8_t *)argument;
    uint8_t own[4 * UNIT];
    memset(own, number, sizeof own);
    for (int i = 0; i < 50; i++) {
        size_t size = 0;
        clz_cache_store("key", own, (size_t)number * UNIT);
        uint8_t *found = clz_cache_load("key", &size);
        const bool whole =
            found && size == (size_t)found[0] * UNIT && memcmp(found, found + 1, size - 1) == 0;
        free(found);
        if (!whole)
            return NULL;
    }
    return argument;
}

static void rival_writers_never_tear_an_entry(void **state)
{
    (void)state;
    uint8_t numbers[] = {1, 2, 3, 4};
    pthread_t threads[4];
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, store_and_load, &numbers[i]), 0);
    for (size_t i = 0; i < 4; i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
    scratch_only_match("clzip/*");
}

#define cache_test(name) cmocka_unit_test_setup_teardown(name, enter_scratch, leave_scratch)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cache_test(only_the_same_key_hits),
        cache_test(any_damage_is_a_miss),
        cache_test(strange_entries_are_passed_over),
        cache_test(the_place_follows_the_xdg_rules),
        cache_test(rival_writers_never_tear_an_entry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
