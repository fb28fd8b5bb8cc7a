/*
 * The library as a guest: the threads and memory that it takes, and doing without them. The linker
 * sends the library's allocations and thread creation through the counters here.
 */
#include <errno.h>
#include <ftw.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common.h"
#include "pipeline/resources.h"

static atomic_long threads_started, allocations, allocated_bytes;
static atomic_long failing_allocation = -1; /* the one with this number fails */
static atomic_long thread_limit = CLZIP_MAX_THREADS;

static bool may_allocate(size_t size)
{
    allocated_bytes += (long)size;
    return allocations++ != failing_allocation;
}

#define WRAP(type, name, ...)                                                                      \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

WRAP(void *, malloc, size_t size)
{
    return may_allocate(size) ? __real_malloc(size) : NULL;
}

WRAP(void *, calloc, size_t count, size_t size)
{
    return may_allocate(count * size) ? __real_calloc(count, size) : NULL;
}

WRAP(void *, realloc, void *old, size_t size)
{
    return may_allocate(size) ? __real_realloc(old, size) : NULL;
}

WRAP(int, pthread_create, pthread_t *id, const pthread_attr_t *attr, void *(*run)(void *),
     void *arg)
{
    return threads_started++ < thread_limit ? __real_pthread_create(id, attr, run, arg) : EAGAIN;
}

static void one_chunk_starts_no_thread(void **state)
{
    clzip_context *ctx = context_new(1, CLZIP_FORMAT_GZIP, 8);
    assert_ok(clzip_set_device(ctx, "auto"));
    threads_started = 0;
    for (size_t size = 4 * KIB; size <= CHUNK; size *= 8) {
        const struct bytes in = {*state, size};
        free(pack_memory(ctx, in).data);
        free(pack_file(ctx, in).data);
        free(pack_encoder(ctx, in, 1000).data);
    }
    assert_int_equal(threads_started, 0);
    clzip_context_free(ctx);
}

static void threads_and_buffers_are_kept(void **state)
{
    const struct bytes in = {*state, MIB};
    clzip_context *ctx = context_new(1, CLZIP_FORMAT_GZIP, 3);
    threads_started = 0;
    for (int i = 0; i < 5; i++)
        free(pack_memory(ctx, in).data);
    assert_in_range(threads_started, 3, 4); /* the writer, and more than one worker */

    set_option(ctx, THREADS, 1);
    const struct bytes out = pack_memory(ctx, in);
    size_t size = 0;
    allocated_bytes = 0;
    assert_ok(clzip_compress_buffer(ctx, in.data, in.size, out.data, out.size, &size));
    assert_in_range(allocated_bytes, 0, KIB);
    free(out.data);
    clzip_context_free(ctx);
}

static void any_number_of_threads_will_do(void **state)
{
    const struct bytes in = {*state, 2 * MIB};
    struct bytes expected = {0};
    for (long limit = 0; limit <= 3; limit++) {
        clzip_context *ctx = context_new(0, CLZIP_FORMAT_GZIP, 4);
        threads_started = 0;
        thread_limit = limit;
        if (!limit)
            expected = pack_memory(ctx, in);
        assert_same_bytes("few threads", expected, pack_file(ctx, in));
        assert_true(threads_started > limit);
        clzip_context_free(ctx);
    }
    thread_limit = CLZIP_MAX_THREADS;
    free(expected.data);
}

enum way { BY_MEMORY, BY_FILE, BY_ENCODER, WAYS };

/* Allocates nothing itself. `out->size` is the room at first, and then the result's size. */
static clzip_status pack_by(enum way way, clzip_context *ctx, struct bytes in, const int fds[2],
                            struct bytes *out)
{
    if (way == BY_MEMORY)
        return clzip_compress_buffer(ctx, in.data, in.size, out->data, out->size, &out->size);
    if (way == BY_FILE) {
        lseek(fds[0], 0, SEEK_SET);
        lseek(fds[1], 0, SEEK_SET);
        const clzip_status status = clzip_compress_fd(ctx, fds[0], fds[1]);
        out->size = (size_t)pread(fds[1], out->data, (size_t)lseek(fds[1], 0, SEEK_CUR), 0);
        return status;
    }
    clzip_encoder *encoder = NULL;
    clzip_cursor cursor = {in.data, in.size, out->data, out->size};
    int done = 0;
    clzip_status status = clzip_encoder_new(ctx, &encoder);
    if (!status)
        status = clzip_encoder_run(encoder, &cursor, CLZIP_FLUSH_FINISH, &done);
    clzip_encoder_free(encoder);
    out->size -= cursor.out_size;
    return status;
}

static void each_allocation_may_fail(void **state)
{
    const struct bytes in = {*state, 5 * CHUNK};
    const int fds[] = {file_with(in), file_with((struct bytes){0})};
    clzip_context *ctx = context_new(0, CLZIP_FORMAT_BGZF, 1);
    const struct bytes expected = pack_memory(ctx, in);
    clzip_context_free(ctx);

    for (enum way way = 0; way < WAYS; way++) {
        int refusals = 0;
        for (long failing = 0, reached = 1; failing < reached; failing++) {
            struct bytes out = {support_alloc(expected.size), expected.size};
            ctx = context_new(0, CLZIP_FORMAT_BGZF, 2);
            set_option(ctx, VERIFY, 1);
            set_option(ctx, BGZF_INDEX, 1);
            allocations = 0;
            failing_allocation = failing;
            const clzip_status status = pack_by(way, ctx, in, fds, &out);
            failing_allocation = -1;
            reached = allocations + (allocations > failing);
            if (status) {
                assert_int_equal(status, CLZIP_ERROR_MEMORY);
                refusals++;
                out.size = expected.size;
                assert_ok(pack_by(way, ctx, in, fds, &out));
            }
            assert_same_bytes("short of memory", expected, out);
            clzip_context_free(ctx);
        }
        assert_true(refusals > 5);
    }
    close(fds[0]);
    close(fds[1]);
    free(expected.data);
}

static void *compress_alone(void *argument)
{
    struct bytes *buffers = argument;
    clzip_context *ctx = clzip_context_new();
    clzip_set_device(ctx, "cpu");
    clzip_set_option(ctx, CLZIP_OPTION_LEVEL, 1);
    clzip_set_option(ctx, CLZIP_OPTION_THREADS, 3);
    clzip_set_option(ctx, CLZIP_OPTION_RSYNCABLE, 1);
    clzip_compress_buffer(ctx, buffers[0].data, buffers[0].size, buffers[1].data, buffers[1].size,
                          &buffers[1].size);
    clzip_context_free(ctx);
    return NULL;
}

static void separate_contexts_work_at_once(void **state)
{
    pthread_t threads[4];
    struct bytes buffers[COUNT(threads)][2];
    for (size_t i = 0; i < COUNT(threads); i++) {
        buffers[i][0] = (struct bytes){(uint8_t *)*state + i, CHUNK};
        buffers[i][1] = (struct bytes){support_alloc(2 * MIB), 2 * MIB};
        assert_int_equal(pthread_create(&threads[i], NULL, compress_alone, buffers[i]), 0);
    }
    for (size_t i = 0; i < COUNT(threads); i++) {
        pthread_join(threads[i], NULL);
        assert_round_trip("thread", CLZIP_FORMAT_GZIP, buffers[i][1].data, buffers[i][1].size,
                          buffers[i][0].data, buffers[i][0].size);
        free(buffers[i][1].data);
    }
}

static void default_threads_follow_the_affinity_mask(void **state)
{
    (void)state;
    cpu_set_t all;
    cpu_set_t one;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    assert_in_range(clz_default_threads(), 1, CPU_COUNT(&all));
    CPU_ZERO(&one);
    for (int cpu = 0; !CPU_COUNT(&one); cpu++)
        if (CPU_ISSET(cpu, &all))
            CPU_SET(cpu, &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(clzip_get_stat(NULL, CLZIP_STAT_THREADS), 1);
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
}

static void stats_say_what_threads_and_memory_come_to(void **state)
{
    (void)state;
    const uint64_t cap = clz_default_memory() == UINT64_MAX ? 0 : clz_default_memory();
    clzip_context *ctx = clzip_context_new();
    set_option(ctx, THREADS, 77);
    set_option(ctx, MEMORY, 99 * MIB);
    clzip_reset_stats(ctx);
    assert_int_equal(clzip_get_stat(ctx, CLZIP_STAT_THREADS), 77);
    assert_int_equal(clzip_get_stat(ctx, CLZIP_STAT_MEMORY), 99 * MIB);
    set_option(ctx, THREADS, 0);
    set_option(ctx, MEMORY, 0);
    assert_int_equal(clzip_get_stat(ctx, CLZIP_STAT_THREADS), clz_default_threads());
    assert_int_equal(clzip_get_stat(ctx, CLZIP_STAT_MEMORY), cap);
    assert_int_equal(clzip_get_stat(NULL, CLZIP_STAT_MEMORY), cap);
    set_option(ctx, MEMORY, UINT64_MAX);
    assert_int_equal(clzip_get_stat(ctx, CLZIP_STAT_MEMORY), 0);
    clzip_context_free(ctx);
}

static void put_file(const char *root, const char *name, const char *text)
{
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    if (!file)
        support_fail("cannot write %s", path);
    fputs(text, file);
    fclose(file);
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

static void cgroup_limits_are_found(void **state)
{
    (void)state;
    char root[] = "/tmp/clzip-cgroup-XXXXXX";
    char self[64];
    assert_non_null(mkdtemp(root));
    snprintf(self, sizeof self, "%s/self", root);
    assert_true(clz_cgroup_cores(self, root) == UINT64_MAX);

    put_file(root, "self", "0::/a/b\n");
    put_file(root, "a/b/cpu.max", "max 100000\n");
    put_file(root, "a/b/memory.max", "max\n");
    assert_true(clz_cgroup_cores(self, root) == UINT64_MAX);
    assert_true(clz_cgroup_memory(self, root) == UINT64_MAX);
    put_file(root, "a/b/cpu.max", "800000 100000\n");
    put_file(root, "a/cpu.max", "250000 100000\n");
    put_file(root, "memory.max", "8589934592\n");
    assert_int_equal(clz_cgroup_cores(self, root), 3);
    assert_true(clz_cgroup_memory(self, root) == 8589934592);

    /* Version 1 in a container: the host's path, with the group itself mounted at the root. */
    put_file(root, "self", "5:cpuset:/x\n4:cpu,cpuacct:/docker/1\n3:memory:/docker/1\n\n");
    put_file(root, "cpu/cpu.cfs_quota_us", "-1\n");
    put_file(root, "cpu/cpu.cfs_period_us", "100000\n");
    put_file(root, "memory/memory.limit_in_bytes", "9223372036854771712\n");
    assert_true(clz_cgroup_cores(self, root) == UINT64_MAX);
    assert_true(clz_cgroup_memory(self, root) == UINT64_MAX);
    put_file(root, "cpu/cpu.cfs_quota_us", "50000\n");
    put_file(root, "memory/memory.limit_in_bytes", "268435456\n");
    assert_int_equal(clz_cgroup_cores(self, root), 1);
    assert_int_equal(clz_cgroup_memory(self, root), 256 * MIB);
    assert_int_equal(nftw(root, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
}

static int set_up(void **state)
{
    *state = data_new(1, DATA_MIXED, 2 * MIB);
    return 0;
}

static int tear_down(void **state)
{
    free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_chunk_starts_no_thread),
        cmocka_unit_test(threads_and_buffers_are_kept),
        cmocka_unit_test(any_number_of_threads_will_do),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(separate_contexts_work_at_once),
        cmocka_unit_test(default_threads_follow_the_affinity_mask),
        cmocka_unit_test(stats_say_what_threads_and_memory_come_to),
        cmocka_unit_test(cgroup_limits_are_found),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
