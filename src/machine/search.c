/* Enumerates Moore machines by backtracking with constraint propagation.
 *
 * A machine is defined edge by edge, as play first needs each, and a new state always takes the
 * next number, which breaks the symmetry among states. After every decision all its consequences
 * are followed, as reachable pairs of the product of the specification and the machine. So a
 * machine that would play an illegal action is dropped with all its completions. */
#include "entente/machine/search.h"

#include <assert.h>
#include <math.h>

enum { PROBES = 200, WORK_OF_ESTIMATE = 20000000 };

/* The machine can be in `state` at `node`, and then takes `option`. */
struct pair {
    int node, state, option;
};

/* The choice of one edge's target: an old state, or a new one with an action of the node. */
struct decision {
    int pair, edge;
    int pair_count, used; /* before the choice */
    int tried;
};

struct machine_search {
    const struct machine_spec *spec;
    int limit, used; /* acting states */
    int *outputs;
    int *next;  /* by state and symbol; 0 is undefined, as nothing leads to the start */
    int *ranks; /* by node and state: the pair's position plus one */
    LIST(struct pair) pairs; /* in the order reached, so that backtracking pops them */
    LIST(struct decision) decisions;
    bool descending; /* the last decision was consistent */
    long spent;
};

static int first_option(const struct machine_spec *spec, int node)
{
    return node ? spec->node_ends.items[node - 1] : 0;
}

/* Hash-consing: a node is known by its options' actions and edges. */
int machine_spec_close_node(struct machine_spec *spec)
{
    struct moore *options = &spec->options;
    const int first = first_option(spec, spec->node_ends.count);
    for (int option = first; option < options->states.count; option++) {
        const int head[] = {-1, options->states.items[option].output};
        interner_draft(&spec->nodes, head, sizeof(head));
        MOORE_EDGES(edge, options, option) {
            const struct moore_edge *arc = &options->edges.items[edge];
            interner_draft_int(&spec->nodes, arc->symbol);
            interner_draft_int(&spec->nodes, arc->next);
            if (arc->symbol >= spec->symbol_count)
                spec->symbol_count = arc->symbol + 1;
        }
    }
    const int node = interner_close(&spec->nodes);
    if (node == spec->node_ends.count) {
        LIST_PUSH(spec->node_ends, options->states.count);
    } else {
        options->edges.count = options->states.items[first].first_edge;
        options->states.count = first;
    }
    return node;
}

void machine_spec_free(struct machine_spec *spec)
{
    moore_free(&spec->options);
    free(spec->node_ends.items);
    interner_free(&spec->nodes);
}

static int *rank_of(const struct machine_search *self, int node, int state)
{
    return &self->ranks[(size_t)node * (self->limit + 1) + state];
}

static int *target_of(const struct machine_search *self, int state, int edge)
{
    return &self->next[(size_t)state * self->spec->symbol_count +
                       self->spec->options.edges.items[edge].symbol];
}

/* Fails if the state's action is not on offer at the node. */
static bool reach(struct machine_search *self, int node, int state)
{
    const struct machine_spec *spec = self->spec;
    if (*rank_of(self, node, state))
        return true;
    for (int option = first_option(spec, node); option < spec->node_ends.items[node]; option++) {
        if (spec->options.states.items[option].output == self->outputs[state]) {
            LIST_PUSH(self->pairs, (struct pair){node, state, option});
            *rank_of(self, node, state) = self->pairs.count;
            return true;
        }
    }
    return false;
}

size_t machine_search_bytes(const struct machine_spec *spec, int state_limit)
{
    return ((size_t)spec->symbol_count + spec->node_ends.count) * (state_limit + 1) * sizeof(int);
}

struct machine_search *machine_search_new(const struct machine_spec *spec, int state_limit)
{
    const size_t states = (size_t)state_limit + 1;
    struct machine_search *self = memory_new(1, sizeof(*self));
    *self =
        (struct machine_search){.spec = spec,
                                .limit = state_limit,
                                .outputs = memory_new(states, sizeof(int)),
                                .next = memory_new(states * spec->symbol_count, sizeof(int)),
                                .ranks = memory_new(states * spec->node_ends.count, sizeof(int)),
                                .descending = true};
    self->outputs[0] = MOORE_SILENT;
    reach(self, spec->start, 0);
    return self;
}

void machine_search_free(struct machine_search *self)
{
    if (!self)
        return;
    free(self->outputs);
    free(self->next);
    free(self->ranks);
    free(self->pairs.items);
    free(self->decisions.items);
    free(self);
}

/* Adds a decision for the first edge that has no target, if there is one. */
static bool open_decision(struct machine_search *self)
{
    const int from =
        self->decisions.count ? self->decisions.items[self->decisions.count - 1].pair : 0;
    for (int i = from; i < self->pairs.count; i++) {
        MOORE_EDGES(edge, &self->spec->options, self->pairs.items[i].option) {
            if (!*target_of(self, self->pairs.items[i].state, edge)) {
                LIST_PUSH(self->decisions, (struct decision){.pair = i,
                                                             .edge = edge,
                                                             .pair_count = self->pairs.count,
                                                             .used = self->used});
                return true;
            }
        }
    }
    return false;
}

static int alternatives(const struct machine_search *self, const struct decision *decision)
{
    const int node = self->spec->options.edges.items[decision->edge].next;
    const int actions = self->spec->node_ends.items[node] - first_option(self->spec, node);
    return decision->used + (decision->used < self->limit ? actions : 0);
}

static void retract(struct machine_search *self, const struct decision *decision)
{
    while (self->pairs.count > decision->pair_count) {
        const struct pair *pair = &self->pairs.items[--self->pairs.count];
        *rank_of(self, pair->node, pair->state) = 0;
    }
    self->used = decision->used;
    *target_of(self, self->pairs.items[decision->pair].state, decision->edge) = 0;
}

/* Takes an alternative in place of the last one, and propagates it. Fails on a conflict. */
static bool choose(struct machine_search *self, const struct decision *decision, int alternative)
{
    const struct moore *options = &self->spec->options;
    const int source = self->pairs.items[decision->pair].state;
    retract(self, decision);
    if (alternative >= decision->used) {
        const int first = first_option(self->spec, options->edges.items[decision->edge].next);
        assert(self->used < self->limit);
        self->outputs[++self->used] =
            options->states.items[first + alternative - decision->used].output;
    }
    *target_of(self, source, decision->edge) =
        alternative < decision->used ? alternative + 1 : self->used;
    /* The new edge matters to the old pairs of its source from the decision's on, and to all new
     * pairs. */
    for (int i = decision->pair; i < self->pairs.count; i++, self->spent++) {
        const struct pair pair = self->pairs.items[i];
        if (i < decision->pair_count && pair.state != source)
            continue;
        MOORE_EDGES(edge, options, pair.option) {
            const int target = *target_of(self, pair.state, edge);
            if (target && !reach(self, options->edges.items[edge].next, target))
                return false;
        }
    }
    return true;
}

enum machine_search_outcome machine_search_next(struct machine_search *self, long *work)
{
    for (; *work > 0; *work -= self->spent + 1) {
        self->spent = 0;
        if (self->descending && !open_decision(self)) {
            self->descending = false;
            return MACHINE_SEARCH_FOUND;
        }
        if (self->decisions.count == 0)
            return MACHINE_SEARCH_EXHAUSTED;
        struct decision *decision = &self->decisions.items[self->decisions.count - 1];
        if (decision->tried < alternatives(self, decision)) {
            self->descending = choose(self, decision, decision->tried++);
        } else {
            retract(self, decision);
            self->decisions.count--;
        }
    }
    return MACHINE_SEARCH_BUSY;
}

int machine_search_states(const struct machine_search *self)
{
    return self->used;
}

struct moore machine_search_table(const struct machine_search *self)
{
    const int symbols = self->spec->symbol_count;
    struct moore machine = {0};
    for (int state = 0; state <= self->used; state++) {
        moore_add_state(&machine, self->outputs[state]);
        for (int symbol = 0; symbol < symbols; symbol++)
            if (self->next[(size_t)state * symbols + symbol])
                moore_add_edge(&machine, symbol, self->next[(size_t)state * symbols + symbol]);
    }
    return machine;
}

static int by_node(const void *a, const void *b)
{
    return ((const struct pair *)a)->node - ((const struct pair *)b)->node;
}

/* A behaviour is an option and the behaviours that follow it, which belong to earlier nodes. */
bool machine_search_add_behaviour(const struct machine_search *self, struct interner *behaviours)
{
    const struct moore *options = &self->spec->options;
    const int known = behaviours->count;
    struct pair *order = memory_copy(self->pairs.items, self->pairs.count, sizeof(*order));
    int *numbers = memory_new(self->pairs.count + 1, sizeof(*numbers));
    qsort(order, self->pairs.count, sizeof(*order), by_node);
    for (int i = 0; i < self->pairs.count; i++) {
        interner_draft_int(behaviours, order[i].option);
        MOORE_EDGES(edge, options, order[i].option)
            interner_draft_int(behaviours,
                               numbers[*rank_of(self, options->edges.items[edge].next,
                                                *target_of(self, order[i].state, edge))]);
        numbers[*rank_of(self, order[i].node, order[i].state)] = interner_close(behaviours);
    }
    const bool is_new = numbers[1] >= known;
    free(numbers);
    free(order);
    return is_new;
}

static double add_logarithms(double a, double b)
{
    return fmax(a, b) + log10(1 + pow(10, -fabs(a - b)));
}

/* Knuth's estimate of a search tree (1975): a random descent stands for as many as there were
 * choices along it. */
static double probe(struct machine_search *self, struct random *random)
{
    double width = 0;
    double size = 0;
    while (self->spent < WORK_OF_ESTIMATE && open_decision(self)) {
        const struct decision *decision = &self->decisions.items[self->decisions.count - 1];
        int survivors = 0;
        int chosen = 0;
        for (int i = 0; i < alternatives(self, decision); i++)
            if (choose(self, decision, i) && random_below(random, ++survivors) == 0)
                chosen = i;
        if (survivors == 0)
            break;
        choose(self, decision, chosen);
        width += log10(survivors);
        size = add_logarithms(size, width);
    }
    while (self->decisions.count > 0)
        retract(self, &self->decisions.items[--self->decisions.count]);
    return size;
}

double machine_search_estimate(struct machine_search *self, struct random *random)
{
    double total = probe(self, random);
    int probes = 1;
    for (; probes < PROBES && self->spent < WORK_OF_ESTIMATE; probes++)
        total = add_logarithms(total, probe(self, random));
    return total - log10(probes);
}
