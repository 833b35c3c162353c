/* A delta between random trees gives the second from the first, and is small if the change is. */
#include <string.h>

#include "entente/base/delta.h"
#include "entente/base/memory.h"
#include "entente/base/random.h"
#include "entente/base/result.h"
#include "support/tap.h"

/* There are few keys and leaves, so that parts often repeat. */
static json_t *sample(struct random *random, int depth)
{
    const int shape = random_below(random, depth > 0 ? 8 : 3);
    if (shape == 0)
        return json_null();
    if (shape == 1)
        return json_integer(random_below(random, 3));
    if (shape == 2)
        return json_sprintf("%d", random_below(random, 3));
    json_t *tree = shape < 6 ? json_array() : json_object();
    for (int count = random_below(random, 7); count > 0; count--) {
        json_t *part = sample(random, depth - 1);
        if (json_is_array(tree))
            json_array_append_new(tree, part);
        else
            result_put(tree, (const char *[]){"a", "add", "items"}[random_below(random, 3)], part);
    }
    return tree;
}

/* Adds, drops and moves parts at every depth. */
static void disturb(struct random *random, json_t *tree)
{
    for (size_t i = 0; i < json_array_size(tree); i++) {
        disturb(random, json_array_get(tree, i));
        if (random_chance(random, 0.1))
            json_array_append_new(tree, json_deep_copy(json_array_get(tree, i)));
        if (random_chance(random, 0.15))
            json_array_remove(tree, i);
        else if (random_chance(random, 0.1))
            json_array_insert_new(tree, i, sample(random, 1));
    }
    json_t *field = json_incref(json_object_get(tree, "a"));
    if (!field)
        return;
    disturb(random, field);
    if (random_chance(random, 0.3))
        json_object_del(tree, "a");
    result_put(tree, "a", field);
}

static char *text_of(const json_t *tree)
{
    return memory_checked(json_dumps(tree, JSON_COMPACT | JSON_ENCODE_ANY));
}

/* Takes over both trees. They are compared as text, which shows the order of fields. Returns the
 * length of the delta. */
static size_t round_trip(json_t *before, json_t *after)
{
    json_t *delta = delta_between(before, after);
    json_t *rebuilt = delta_apply(before, delta);
    char *texts[] = {text_of(before), text_of(after), text_of(rebuilt), text_of(delta)};
    EXPECT(text_equal(texts[1], texts[2]));
    EXPECT(json_is_null(delta) == text_equal(texts[0], texts[1]));
    const size_t length = strlen(texts[3]);
    for (int i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
    json_decref(rebuilt);
    json_decref(delta);
    json_decref(after);
    json_decref(before);
    return length;
}

static void deltas_rebuild(uint64_t seed)
{
    struct random random = {seed};
    json_t *before = sample(&random, 4);
    json_t *after = seed % 4 ? json_deep_copy(before) : sample(&random, 4);
    disturb(&random, after);
    round_trip(before, after);
}

static json_t *window(int first, int count)
{
    json_t *events = json_array();
    for (int i = first; i < first + count; i++)
        json_array_append_new(events, json_pack("{si}", "number", i));
    return json_pack("{so}", "events", events);
}

static void slides_are_short(uint64_t seed)
{
    EXPECT(round_trip(window(0, 5000), window((int)seed, 5000)) < 100 + 30 * seed);
}

int main(void)
{
    tap_property("a delta rebuilds the later tree", deltas_rebuild, 2000);
    tap_property("a list that slides costs only its new items", slides_are_short, 8);
    return tap_done();
}
