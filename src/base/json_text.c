/* Jansson's reader and writer, with a point every few bytes at which a guard can end them. */
#include "entente/base/json_text.h"

#include <string.h>

#include "entente/base/guard.h"
#include "entente/base/text.h"
#include "entente/base/watchdog.h"

struct reading {
    const char *rest;
    size_t flags;
    json_error_t *fault;
    json_t *value;
};

static size_t feed(void *buffer, size_t room, void *context)
{
    struct reading *self = context;
    guard_check();
    const size_t length = strnlen(self->rest, room);
    memcpy(buffer, self->rest, length);
    self->rest += length;
    return length;
}

static void parse(void *context)
{
    struct reading *self = context;
    self->value = json_load_callback(feed, self, self->flags, self->fault);
}

json_t *json_text_read(const char *text, size_t flags, json_error_t *fault)
{
    struct reading reading = {.rest = text, .flags = flags, .fault = fault};
    if (!guard_isolate(parse, &reading)) {
        *fault = (json_error_t){0};
        snprintf(fault->text, sizeof(fault->text), "%s", watchdog_reason());
    }
    return reading.value;
}

static int append(const char *bytes, size_t count, void *out)
{
    fwrite_unlocked(bytes, 1, count, out);
    return 0;
}

char *json_text_write(const json_t *value, size_t flags)
{
    struct text_builder builder;
    json_dump_callback(value, append, text_begin(&builder), flags);
    return text_end(&builder);
}
