/* The interner against a list that is searched from its start, and on keys with one hash. */
#include "entente/base/interner.h"

#include <string.h>

#include "entente/base/random.h"
#include "entente/game/expression.h"
#include "entente/game/states.h"
#include "support/tap.h"

enum { KEYS = 300, LONGEST = 19 };

struct key {
    unsigned char bytes[LONGEST];
    size_t size;
};

static int add_in_parts(struct interner *interner, const struct key *key, struct random *random)
{
    const size_t cut = random_below(random, (int)key->size + 1);
    interner_draft(interner, key->bytes, cut);
    interner_draft(interner, key->bytes + cut, key->size - cut);
    return interner_close(interner);
}

/* The keys are mostly zeros, so that many begin with one another. The first have one length. */
static void agrees_with_a_list(uint64_t seed)
{
    struct random random = {seed};
    struct interner interner = {0};
    struct key list[KEYS];
    int count = 0;
    const int alike = random_below(&random, KEYS);
    const size_t first_size = random_below(&random, LONGEST + 1);
    for (int i = 0; i < KEYS; i++) {
        struct key key = {.size =
                              i < alike ? first_size : (size_t)random_below(&random, LONGEST + 1)};
        for (size_t at = 0; at < key.size; at++)
            key.bytes[at] = random_chance(&random, 0.1);
        int number = 0;
        while (number < count && (list[number].size != key.size ||
                                  memcmp(list[number].bytes, key.bytes, key.size) != 0))
            number++;
        EXPECT(interner_find(&interner, key.bytes, key.size) == (number < count ? number : -1));
        EXPECT(number == (i % 2 ? interner_add(&interner, key.bytes, key.size)
                                : add_in_parts(&interner, &key, &random)));
        list[number] = key;
        count += number == count;
        if (random_chance(&random, 0.02)) {
            const struct interner copy = interner_copy(&interner);
            interner_free(&interner);
            interner = copy;
        }
    }
    EXPECT(interner.count == count);
    for (int number = 0; number < count; number++)
        EXPECT(memcmp(interner_key(&interner, number), list[number].bytes, list[number].size) == 0);
    interner_free(&interner);
}

/* The last word of each key undoes what those before it did to the hash. */
static void tells_colliding_keys_apart(uint64_t seed)
{
    struct states states = {.words = 3};
    uint64_t hash = 0;
    for (int i = 0; i < 2 * KEYS; i++) {
        uint64_t key[] = {seed, i % KEYS, 0};
        key[2] = random_mix(random_mix(sizeof(key) ^ key[0]) ^ key[1]);
        EXPECT(i == 0 || interner_hash(key, sizeof(key)) == hash);
        hash = interner_hash(key, sizeof(key));
        EXPECT(states_find(&states, key) == (i < KEYS ? -1 : i % KEYS));
        EXPECT(states_intern(&states, key) == i % KEYS);
    }
    states_clear(&states);
}

static void pool_compares_whole_expressions(uint64_t seed)
{
    struct pool pool = pool_new();
    const struct interval narrow = {.least = 0, .most = (int64_t)seed};
    const struct interval wide = {.least = 0, .most = (int64_t)seed + 1};
    const int first = pool_input(&pool, OP_ACTION, 0, narrow);
    EXPECT(pool_at(&pool, pool_input(&pool, OP_ACTION, 0, wide))->range.most == wide.most);
    EXPECT(pool_input(&pool, OP_ACTION, 0, narrow) == first);
    pool_free(&pool);
}

int main(void)
{
    tap_property("keys are numbered as a list would have them", agrees_with_a_list, 200);
    tap_property("keys with one hash stay apart", tells_colliding_keys_apart, 4);
    tap_property("the pool compares whole expressions", pool_compares_whole_expressions, 4);
    return tap_done();
}
