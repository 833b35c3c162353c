/* Rauzy's minimal solutions (1993), in a zero-suppressed diagram, which BuDDy does not have.
 *
 * The minimal solutions of "if x then high else low" are those of low, and x with each of those of
 * high that does not satisfy low. For a monotone function low implies high, so a minimal solution
 * of high that satisfies low is a minimal one of low too, and a difference of families removes it.
 * In a regular function x can stand in for any later variable, so there is nothing to remove.
 */
#include "minimal.h"

#include <limits.h>

#include "entente/base/guard.h"
#include "entente/base/watchdog.h"

enum { NO_SETS, EMPTY_SET, STEPS_BETWEEN_POLLS = 1 << 16 };

/* The sets of `low`, and those of `high` with the variable. Children precede their parents. */
struct zdd_node {
    int variable, low, high;
};

struct difference {
    int left, right, result;
};

struct minimal_sets {
    LIST(struct zdd_node) nodes;
    int root;
    int *slots;               /* the unique table, by open addressing; 0 is free */
    struct difference *cache; /* half as long, and forgetful */
    size_t mask;
    long steps;
    bool is_stopped;
};

static bool must_stop(struct minimal_sets *self)
{
    if (++self->steps % STEPS_BETWEEN_POLLS == 0 && watchdog_poll())
        self->is_stopped = true;
    return self->is_stopped;
}

static size_t hash(int a, int b, int c)
{
    const uint64_t mixed = ((uint64_t)a << 32 | (uint32_t)b) * UINT64_C(0x9e3779b97f4a7c15) +
                           (uint64_t)c * UINT64_C(0xc2b2ae3d27d4eb4f);
    return mixed >> 32;
}

static int *find_slot(const struct minimal_sets *self, struct zdd_node wanted)
{
    for (size_t at = hash(wanted.low, wanted.high, wanted.variable);; at++) {
        int *slot = &self->slots[at & self->mask];
        const struct zdd_node *node = &self->nodes.items[*slot];
        if (!*slot || (node->variable == wanted.variable && node->low == wanted.low &&
                       node->high == wanted.high))
            return slot;
    }
}

/* Makes the tables at least twice as long as so many nodes. */
static void make_room(struct minimal_sets *self, size_t nodes)
{
    while (self->mask < 2 * nodes)
        self->mask = 2 * self->mask + 1;
    DISCARD(free, self->slots);
    DISCARD(free, self->cache);
    self->slots = memory_new(self->mask + 1, sizeof(int));
    self->cache = memory_new(self->mask / 2 + 1, sizeof(struct difference));
    for (int node = EMPTY_SET + 1; node < self->nodes.count; node++)
        *find_slot(self, self->nodes.items[node]) = node;
}

static int make_node(struct minimal_sets *self, int variable, int low, int high)
{
    if (high == NO_SETS)
        return low;
    const struct zdd_node node = {variable, low, high};
    int *slot = find_slot(self, node);
    if (*slot)
        return *slot;
    *slot = self->nodes.count;
    LIST_PUSH(self->nodes, node);
    if (2 * (size_t)self->nodes.count > self->mask)
        make_room(self, 2 * (size_t)self->nodes.count - 1);
    return self->nodes.count - 1;
}

static int subtract(struct minimal_sets *self, int left, int right)
{
    if (left == NO_SETS || must_stop(self))
        return NO_SETS;
    const struct zdd_node first = self->nodes.items[left];
    while (self->nodes.items[right].variable < first.variable)
        right = self->nodes.items[right].low;
    if (left == right || right == NO_SETS)
        return left == right ? NO_SETS : left;
    const struct difference *known = &self->cache[hash(left, right, 0) & self->mask / 2];
    if (known->left == left && known->right == right)
        return known->result;

    const struct zdd_node second = self->nodes.items[right];
    const bool is_shared = first.variable == second.variable;
    const int low = subtract(self, first.low, is_shared ? second.low : right);
    const int high = is_shared ? subtract(self, first.high, second.high) : first.high;
    const int result =
        low == first.low && high == first.high ? left : make_node(self, first.variable, low, high);
    self->cache[hash(left, right, 0) & self->mask / 2] = (struct difference){left, right, result};
    return result;
}

struct minimal_sets *minimal_sets_new(const struct dd_table *function, bool is_regular, bool dual)
{
    struct minimal_sets *self = memory_new(1, sizeof(*self));
    LIST_PUSH(self->nodes, (struct zdd_node){INT_MAX, NO_SETS, NO_SETS});
    LIST_PUSH(self->nodes, (struct zdd_node){INT_MAX, EMPTY_SET, EMPTY_SET});
    make_room(self, function->nodes.count);

    /* The dual has the constants and the branches swapped. */
    int *solutions = memory_new(function->nodes.count, sizeof(int));
    solutions[dual ? DD_FALSE : DD_TRUE] = EMPTY_SET;
    for (int i = DD_TRUE + 1; i < function->nodes.count && !must_stop(self); i++) {
        const struct dd_node *node = &function->nodes.items[i];
        const int low = solutions[dual ? node->high : node->low];
        const int high = solutions[dual ? node->low : node->high];
        solutions[i] =
            make_node(self, node->variable, low, is_regular ? high : subtract(self, high, low));
    }
    self->root = solutions[function->root];
    free(solutions);
    if (!self->is_stopped)
        return self;
    minimal_sets_free(self);
    return NULL;
}

void minimal_sets_free(struct minimal_sets *self)
{
    if (!self)
        return;
    free(self->nodes.items);
    free(self->slots);
    free(self->cache);
    free(self);
}

/* Counts in numbers of so many limbs, and returns whether they all fitted. */
static bool count_within(const struct minimal_sets *self, size_t width, mpz_t count)
{
    mp_limb_t *counts = memory_new(self->nodes.count, width * sizeof(mp_limb_t));
    counts[EMPTY_SET * width] = 1;
    mp_limb_t carries = 0;
    for (int i = EMPTY_SET + 1; i <= self->root && !carries; i++) {
        const struct zdd_node *node = &self->nodes.items[i];
        carries = mpn_add_n(counts + i * width, counts + node->low * width,
                            counts + node->high * width, width);
    }
    mpz_import(count, width, -1, sizeof(mp_limb_t), 0, 0, counts + self->root * width);
    free(counts);
    return !carries;
}

void minimal_sets_count(const struct minimal_sets *self, mpz_t count)
{
    for (size_t width = 1; !count_within(self, width, count);)
        width *= 2;
}

/* Iterative deepening on the size of a set. */
struct listing {
    const struct zdd_node *nodes;
    int *smallest; /* of the sets below each node */
    int_list chosen;
    int size, next_size, left;
    void (*visit)(const int_list *variables, void *context);
    void *context;
};

static void list_below(struct listing *listing, int at)
{
    if (at == NO_SETS || listing->left == 0)
        return;
    const int least = listing->chosen.count + listing->smallest[at];
    if (least > listing->size) {
        listing->next_size = least < listing->next_size ? least : listing->next_size;
    } else if (at != EMPTY_SET) {
        list_below(listing, listing->nodes[at].low);
        LIST_PUSH(listing->chosen, listing->nodes[at].variable);
        list_below(listing, listing->nodes[at].high);
        listing->chosen.count--;
    } else if (least == listing->size) {
        listing->visit(&listing->chosen, listing->context);
        listing->left--;
    }
}

void minimal_sets_visit(const struct minimal_sets *self, int limit,
                        void (*visit)(const int_list *variables, void *context), void *context)
{
    struct listing listing = {.nodes = self->nodes.items,
                              .smallest = memory_new(self->nodes.count, sizeof(int)),
                              .left = limit,
                              .visit = visit,
                              .context = context};
    listing.smallest[NO_SETS] = INT_MAX;
    for (int i = EMPTY_SET + 1; i <= self->root; i++) {
        const int with = listing.smallest[listing.nodes[i].high] + 1;
        const int without = listing.smallest[listing.nodes[i].low];
        listing.smallest[i] = with < without ? with : without;
    }
    while (listing.next_size < INT_MAX && listing.left > 0) {
        listing.size = listing.next_size;
        listing.next_size = INT_MAX;
        list_below(&listing, self->root);
    }
    free(listing.smallest);
    free(listing.chosen.items);
}
