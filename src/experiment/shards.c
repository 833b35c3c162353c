/* Joins the shards of a search. Each has a winner from anywhere and a bound on its own part, so the
 * answer is the cheapest of the winners, and the least of the bounds holds once no part is missing.
 */
#include "shards.h"

#include <math.h>

enum { MOST_SHARDS = 1 << 20 };

struct search {
    int first_run, count;
    double *bounds; /* of each shard: NAN if it has no row, and infinite if it has no winner */
    double cost;    /* infinite without a winner */
    char *coalition;
};

struct searches {
    struct names keys;
    LIST(struct search) all;
};

/* A field gives way to a parameter of its name. */
static const char *field(const struct row_store *store, const char *name)
{
    char *other = text_format("result.%s", name);
    const char *cell = row_store_cell(store, names_find(&store->columns, other) < 0 ? name : other);
    free(other);
    return cell;
}

/* An empty cell stands for infinity. */
static bool read_cost(const char *cell, double *cost)
{
    *cost = INFINITY;
    return !*cell || text_to_number(cell, cost);
}

static struct search *find_search(struct searches *self, const char *question, int count, int run)
{
    char *key = text_format("%s/%d", question, count);
    const int number = names_intern(&self->keys, key);
    free(key);
    if (number == self->all.count) {
        const struct search search = {.first_run = run,
                                      .count = count,
                                      .bounds = memory_new(count, sizeof(double)),
                                      .cost = INFINITY};
        for (int i = 0; i < count; i++)
            search.bounds[i] = NAN;
        LIST_PUSH(self->all, search);
    }
    return &self->all.items[number];
}

/* A row that cannot be read as a shard is passed over, and its shard then counts as missing. */
static void take_row(struct searches *self, const struct row_store *store, int run)
{
    char *end = NULL;
    const long shard = strtol(field(store, "shard_number"), &end, 10);
    const long count = *end ? 0 : strtol(field(store, "shard_count"), &end, 10);
    double cost = 0;
    double bound = 0;
    if (*end || shard < 1 || shard > count || count > MOST_SHARDS ||
        !read_cost(field(store, "cost"), &cost) || !read_cost(field(store, "shard_bound"), &bound))
        return;
    struct search *search = find_search(self, field(store, "shard_of"), (int)count, run);
    search->bounds[shard - 1] = fmax(search->bounds[shard - 1], bound);
    if (cost < search->cost) {
        free(search->coalition);
        search->coalition = text_copy(field(store, "coalition"));
        search->cost = cost;
    }
}

static json_t *describe(const struct search *search)
{
    double bound = search->cost;
    int missing = 0;
    for (int i = 0; i < search->count; i++) {
        missing += isnan(search->bounds[i]) != 0;
        bound = fmin(bound, search->bounds[i]);
    }
    return json_pack("{sisisisosososb}", "first_run", search->first_run + 1, "shards",
                     search->count, "missing_shards", missing, "coalition",
                     result_text(search->coalition), "cost", result_number(search->cost),
                     "lower_bound", missing ? json_null() : result_number(bound), "proven",
                     !missing && bound >= search->cost);
}

bool shards_join(struct row_store *store, json_t *result, struct error *error)
{
    if (names_find(&store->columns, "shard_of") < 0)
        return true;
    struct searches self = {0};
    bool valid = true;
    for (int run = set_next(store->present, 0); valid && run >= 0;
         run = set_next(store->present, run + 1)) {
        valid = row_store_fetch(store, run, error);
        if (valid)
            take_row(&self, store, run);
    }
    json_t *searches = json_array();
    for (int i = 0; i < self.all.count; i++) {
        json_array_append_new(searches, describe(&self.all.items[i]));
        free(self.all.items[i].bounds);
        free(self.all.items[i].coalition);
    }
    if (self.all.count == 1)
        json_object_update(result, json_array_get(searches, 0));
    result_put(result, "searches", searches);
    free(self.all.items);
    names_free(&self.keys);
    return valid;
}
