/* A stream that writes into memory. The C library's own would cut the text short when memory runs
 * out, and would hide its buffer from the guards.
 *
 * The stream is held for a guard. An object that keeps a builder and ends it when it is freed must
 * therefore `guard_let_go` of the stream. */
#include <stdio_ext.h>
#include <string.h>

#include "entente/base/guard.h"
#include "entente/base/memory.h"
#include "entente/base/text.h"

/* It repeats what the builder has, since that is on a stack which a guard may leave. */
struct sink {
    struct text_builder *builder;
    char *text;
    size_t capacity;
    char buffer[1024];
};

static bool is_discarding;

static ssize_t append(void *cookie, const char *bytes, size_t count)
{
    struct sink *sink = cookie;
    struct text_builder *builder = sink->builder;
    guard_check();
    const size_t size = builder->size + count;
    if (size >= sink->capacity) {
        const size_t capacity = size < 2 * sink->capacity ? 2 * sink->capacity : size + 1;
        builder->text = sink->text = memory_resize(sink->text, capacity, 1);
        sink->capacity = capacity;
    }
    memcpy(sink->text + builder->size, bytes, count);
    sink->text[size] = 0;
    builder->size = size;
    return (ssize_t)count;
}

/* Enough for `ftell`. */
static int tell(void *cookie, off64_t *offset, int whence)
{
    const struct sink *sink = cookie;
    if (*offset != 0 || whence == SEEK_SET)
        return -1;
    *offset = (off64_t)sink->builder->size;
    return 0;
}

static int close_sink(void *cookie)
{
    struct sink *sink = cookie;
    if (is_discarding)
        free(sink->text);
    free(sink);
    return 0;
}

static void discard(void *stream)
{
    __fpurge(stream);
    is_discarding = true;
    fclose(stream);
    is_discarding = false;
}

FILE *text_begin(struct text_builder *builder)
{
    struct sink *sink = memory_new(1, sizeof(*sink));
    sink->builder = builder;
    FILE *stream = memory_checked(fopencookie(
        sink, "w", (cookie_io_functions_t){.write = append, .seek = tell, .close = close_sink}));
    setvbuf(stream, sink->buffer, _IOFBF, sizeof(sink->buffer));
    guard_hold(discard, stream);
    *builder = (struct text_builder){.stream = stream};
    return builder->stream;
}

char *text_end(struct text_builder *builder)
{
    /* Work may be abandoned in the flush, but not while the stream is half closed. */
    fflush(builder->stream);
    guard_let_go(builder->stream);
    fclose(builder->stream);
    builder->text = builder->text ? builder->text : text_copy("");
    return builder->text;
}
