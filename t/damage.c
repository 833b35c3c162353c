/* A saved session whose content is wrong, but whose checksum fits, is refused or opened. It never
 * ends the program. The tests run from the top of the source. */
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "entente/base/file.h"
#include "support/bench.h"
#include "support/tap.h"

static const char *const SAVED[] = {"version1-trees", "version1", "version1-models",
                                    "version1-worlds"};
static const char *const REPLACEMENTS[] = {"null", "\"?\"", "-1", "1000000000", "[]", "{}", "0"};

static int refusals;

/* A value, by where it stands. The key is NULL in an array. */
struct slot {
    json_t *parent;
    const char *key;
    size_t index;
};

typedef LIST(struct slot) slot_list;

static void gather(json_t *parent, slot_list *slots)
{
    for (size_t i = 0; i < json_array_size(parent); i++) {
        LIST_PUSH(*slots, (struct slot){parent, NULL, i});
        gather(json_array_get(parent, i), slots);
    }
    for (void *at = json_object_iter(parent); at; at = json_object_iter_next(parent, at)) {
        LIST_PUSH(*slots, (struct slot){.parent = parent, .key = json_object_iter_key(at)});
        gather(json_object_iter_value(at), slots);
    }
}

static json_t *value_in(struct slot slot)
{
    return slot.key ? json_object_get(slot.parent, slot.key)
                    : json_array_get(slot.parent, slot.index);
}

static void replace(struct slot slot, const char *text)
{
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    if (slot.key)
        json_object_set_new(slot.parent, slot.key, value);
    else
        json_array_set_new(slot.parent, slot.index, value);
}

static json_t *read_content(const char *name)
{
    char *path = text_format("t/sessions/%s.session", name);
    char *text = memory_checked(file_read(path, &(struct error){0}));
    json_t *content = json_loads(text + strcspn(text, "\n"), 0, NULL);
    free(text);
    free(path);
    return content;
}

static void write_session(const char *path, const json_t *content)
{
    char *line = memory_checked(json_dumps(content, JSON_COMPACT));
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (const char *at = line; *at; at++)
        hash = (hash ^ (unsigned char)*at) * UINT64_C(0x100000001b3);
    FILE *out = memory_checked(fopen(path, "w"));
    fprintf(out, "{\"format\":\"entente session\",\"version\":1,\"checksum\":\"%016" PRIx64 "\"}\n",
            hash);
    fprintf(out, "%s\n", line);
    fclose(out);
    free(line);
}

/* Returns whether it opens. A refusal must leave the bench's game there. */
static bool opens(struct bench *bench, const json_t *content)
{
    char *path = text_format("%s/damaged.session", bench->folder);
    char *line = text_format("open %s", path);
    write_session(path, content);
    ask(bench, "set timeout 0.5");
    const bool opened = bench_try(bench, line);
    ask(bench, opened ? "list" : "info game");
    if (opened) {
        bench_try(bench, "view");
        bench_try(bench, "step");
        bench_try(bench, "move");
    }
    unlink(path);
    free(line);
    free(path);
    return opened;
}

static void whole_ones_open(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    json_t *content = read_content(SAVED[seed % COUNT_OF(SAVED)]);
    EXPECT(opens(&bench, content));
    json_decref(content);
    bench_free(&bench);
}

static void any_value_is_wrong(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    json_t *content = read_content(SAVED[seed % COUNT_OF(SAVED)]);
    slot_list slots = {0};
    gather(content, &slots);
    if (EXPECT(slots.count > 0) && slots.items) {
        const struct slot slot = slots.items[random_below(&bench.random, slots.count)];
        replace(slot, REPLACEMENTS[random_below(&bench.random, COUNT_OF(REPLACEMENTS))]);
        refusals += !opens(&bench, content);
    }
    free(slots.items);
    json_decref(content);
    bench_free(&bench);
}

/* The values within those objects of a session that have this text in a field. */
static slot_list slots_of_objects(const json_t *content, const char *field, const char *text)
{
    const json_t *objects = json_object_get(content, "objects");
    slot_list slots = {0};
    for (size_t i = 0; i < json_array_size(objects); i++)
        if (text_equal(result_get_text(json_array_get(objects, i), field), text))
            gather(json_array_get(objects, i), &slots);
    return slots;
}

static void machine_of_a_run_is_wrong(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    json_t *content = read_content("version1-trees");
    const slot_list slots = slots_of_objects(content, "name", "shrinking");
    for (int i = 0; i < slots.count; i++) {
        const char *text = json_string_value(value_in(slots.items[i]));
        if (text && strchr(text, '\n'))
            replace(slots.items[i], "\"?\"");
    }
    EXPECT(!opens(&bench, content));
    free(slots.items);
    json_decref(content);
    bench_free(&bench);
}

/* In version 1, a play without `moves` is one of simultaneous steps. */
static void play_of_turns_is_called_concurrent(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    json_t *content = read_content("version1");
    const slot_list slots = slots_of_objects(content, "kind", "play");
    int removed = 0;
    for (int i = 0; i < slots.count && !removed; i++)
        if (slots.items[i].key && text_equal(slots.items[i].key, "moves"))
            removed += json_object_del(slots.items[i].parent, "moves") == 0;
    EXPECT(removed == 1 && !opens(&bench, content));
    free(slots.items);
    json_decref(content);
    bench_free(&bench);
}

int main(void)
{
    tap_property("the sessions open when nothing is changed", whole_ones_open, COUNT_OF(SAVED));
    tap_property("a session with one wrong value does no harm", any_value_is_wrong, 600);
    tap_tally("many of those were refused", refusals >= 50);
    tap_property("a paused `minimize` whose machine is bad is refused", machine_of_a_run_is_wrong,
                 1);
    tap_property("so is a play of simultaneous steps in a game of turns",
                 play_of_turns_is_called_concurrent, 1);
    return tap_done();
}
