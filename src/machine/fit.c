/* A machine is defined edge by edge, as play first needs each. After every choice all its
 * consequences are followed, as pairs of a node and a state, so a machine that would play an
 * illegal action is dropped with all its completions. */
#include "entente/machine/fit.h"

#include <math.h>

enum { PROBES = 200, WORK_OF_ESTIMATE = 20000000 };

struct pair {
    int node, state, option;
};

/* The choice of one edge's target: an old state, or a new one with an action of the node. */
struct frame {
    int pair, edge;
    int pair_count, used; /* before the choice */
    int tried;
};

struct fit {
    const struct demand *demand;
    int limit, used;
    int *outputs;
    int *next;  /* by state and symbol; 0 is undefined, as nothing leads to the start */
    int *ranks; /* by node and state: the pair's position plus one */
    LIST(struct pair) pairs;
    LIST(struct frame) frames;
    bool descending;
    long spent;
};

static int first_option(const struct demand *demand, int node)
{
    return node ? demand->node_ends.items[node - 1] : 0;
}

int demand_close_node(struct demand *demand)
{
    struct moore *options = &demand->options;
    const int first = first_option(demand, demand->node_ends.count);
    for (int option = first; option < options->states.count; option++) {
        const int head[] = {-1, options->states.items[option].output};
        interner_draft(&demand->nodes, head, sizeof(head));
        MOORE_EDGES(edge, options, option) {
            const struct moore_edge *arc = &options->edges.items[edge];
            interner_draft_int(&demand->nodes, arc->symbol);
            interner_draft_int(&demand->nodes, arc->next);
            if (arc->symbol >= demand->symbol_count)
                demand->symbol_count = arc->symbol + 1;
        }
    }
    const int node = interner_close(&demand->nodes);
    if (node == demand->node_ends.count) {
        LIST_PUSH(demand->node_ends, options->states.count);
    } else {
        options->edges.count = options->states.items[first].first_edge;
        options->states.count = first;
    }
    return node;
}

void demand_free(struct demand *demand)
{
    moore_free(&demand->options);
    free(demand->node_ends.items);
    interner_free(&demand->nodes);
}

static int *rank_of(const struct fit *fit, int node, int state)
{
    return &fit->ranks[(size_t)node * (fit->limit + 1) + state];
}

static int *target_of(const struct fit *fit, int state, int edge)
{
    return &fit->next[(size_t)state * fit->demand->symbol_count +
                      fit->demand->options.edges.items[edge].symbol];
}

/* Fails if the state's action is not on offer at the node. */
static bool reach(struct fit *fit, int node, int state)
{
    const struct demand *demand = fit->demand;
    if (*rank_of(fit, node, state))
        return true;
    for (int option = first_option(demand, node); option < demand->node_ends.items[node];
         option++) {
        if (demand->options.states.items[option].output == fit->outputs[state]) {
            LIST_PUSH(fit->pairs, (struct pair){node, state, option});
            *rank_of(fit, node, state) = fit->pairs.count;
            return true;
        }
    }
    return false;
}

size_t fit_bytes(const struct demand *demand, int state_limit)
{
    return ((size_t)demand->symbol_count + demand->node_ends.count) * (state_limit + 1) *
           sizeof(int);
}

struct fit *fit_new(const struct demand *demand, int state_limit)
{
    const size_t states = (size_t)state_limit + 1;
    struct fit *fit = memory_new(1, sizeof(*fit));
    *fit = (struct fit){.demand = demand,
                        .limit = state_limit,
                        .outputs = memory_new(states, sizeof(int)),
                        .next = memory_new(states * demand->symbol_count, sizeof(int)),
                        .ranks = memory_new(states * demand->node_ends.count, sizeof(int)),
                        .descending = true};
    fit->outputs[0] = MOORE_SILENT;
    reach(fit, demand->start, 0);
    return fit;
}

void fit_free(struct fit *fit)
{
    if (!fit)
        return;
    free(fit->outputs);
    free(fit->next);
    free(fit->ranks);
    free(fit->pairs.items);
    free(fit->frames.items);
    free(fit);
}

/* Adds a frame for the first edge that has no target, if there is one. */
static bool open_frame(struct fit *fit)
{
    const int from = fit->frames.count ? fit->frames.items[fit->frames.count - 1].pair : 0;
    for (int i = from; i < fit->pairs.count; i++) {
        MOORE_EDGES(edge, &fit->demand->options, fit->pairs.items[i].option) {
            if (!*target_of(fit, fit->pairs.items[i].state, edge)) {
                LIST_PUSH(fit->frames, (struct frame){.pair = i,
                                                      .edge = edge,
                                                      .pair_count = fit->pairs.count,
                                                      .used = fit->used});
                return true;
            }
        }
    }
    return false;
}

static int alternatives(const struct fit *fit, const struct frame *frame)
{
    const int node = fit->demand->options.edges.items[frame->edge].next;
    const int actions = fit->demand->node_ends.items[node] - first_option(fit->demand, node);
    return frame->used + (frame->used < fit->limit ? actions : 0);
}

static void retract(struct fit *fit, const struct frame *frame)
{
    while (fit->pairs.count > frame->pair_count) {
        const struct pair *pair = &fit->pairs.items[--fit->pairs.count];
        *rank_of(fit, pair->node, pair->state) = 0;
    }
    fit->used = frame->used;
    *target_of(fit, fit->pairs.items[frame->pair].state, frame->edge) = 0;
}

/* Makes a frame's choice in place of its last. Pairs before the frame's do not use its edge. */
static bool choose(struct fit *fit, const struct frame *frame, int alternative)
{
    const struct moore *options = &fit->demand->options;
    const int source = fit->pairs.items[frame->pair].state;
    retract(fit, frame);
    if (alternative >= frame->used) {
        const int first = first_option(fit->demand, options->edges.items[frame->edge].next);
        fit->outputs[++fit->used] = options->states.items[first + alternative - frame->used].output;
    }
    *target_of(fit, source, frame->edge) = alternative < frame->used ? alternative + 1 : fit->used;
    for (int i = frame->pair; i < fit->pairs.count; i++, fit->spent++) {
        const struct pair pair = fit->pairs.items[i];
        if (i < frame->pair_count && pair.state != source)
            continue;
        MOORE_EDGES(edge, options, pair.option) {
            const int target = *target_of(fit, pair.state, edge);
            if (target && !reach(fit, options->edges.items[edge].next, target))
                return false;
        }
    }
    return true;
}

enum fit_outcome fit_next(struct fit *fit, long *work)
{
    for (; *work > 0; *work -= fit->spent + 1) {
        fit->spent = 0;
        if (fit->descending && !open_frame(fit)) {
            fit->descending = false;
            return FIT_FOUND;
        }
        if (fit->frames.count == 0)
            return FIT_EXHAUSTED;
        struct frame *frame = &fit->frames.items[fit->frames.count - 1];
        if (frame->tried < alternatives(fit, frame)) {
            fit->descending = choose(fit, frame, frame->tried++);
        } else {
            retract(fit, frame);
            fit->frames.count--;
        }
    }
    return FIT_BUSY;
}

int fit_states(const struct fit *fit)
{
    return fit->used;
}

struct moore fit_machine(const struct fit *fit)
{
    const int symbols = fit->demand->symbol_count;
    struct moore machine = {0};
    for (int state = 0; state <= fit->used; state++) {
        moore_add_state(&machine, fit->outputs[state]);
        for (int symbol = 0; symbol < symbols; symbol++)
            if (fit->next[(size_t)state * symbols + symbol])
                moore_add_edge(&machine, symbol, fit->next[(size_t)state * symbols + symbol]);
    }
    return machine;
}

static int by_node(const void *a, const void *b)
{
    return ((const struct pair *)a)->node - ((const struct pair *)b)->node;
}

/* A behaviour is an option and the behaviours that follow it, which belong to earlier nodes. */
bool fit_behaves_anew(const struct fit *fit, struct interner *behaviours)
{
    const struct moore *options = &fit->demand->options;
    const int known = behaviours->count;
    struct pair *order = memory_copy(fit->pairs.items, fit->pairs.count, sizeof(*order));
    int *numbers = memory_new(fit->pairs.count + 1, sizeof(*numbers));
    qsort(order, fit->pairs.count, sizeof(*order), by_node);
    for (int i = 0; i < fit->pairs.count; i++) {
        interner_draft_int(behaviours, order[i].option);
        MOORE_EDGES(edge, options, order[i].option)
            interner_draft_int(behaviours,
                               numbers[*rank_of(fit, options->edges.items[edge].next,
                                                *target_of(fit, order[i].state, edge))]);
        numbers[*rank_of(fit, order[i].node, order[i].state)] = interner_close(behaviours);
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

/* Knuth's estimate: a descent stands for as many as there were choices along it. */
static double probe(struct fit *fit, struct random *random)
{
    double width = 0;
    double size = 0;
    while (fit->spent < WORK_OF_ESTIMATE && open_frame(fit)) {
        const struct frame *frame = &fit->frames.items[fit->frames.count - 1];
        int survivors = 0;
        int chosen = 0;
        for (int i = 0; i < alternatives(fit, frame); i++)
            if (choose(fit, frame, i) && random_below(random, ++survivors) == 0)
                chosen = i;
        if (survivors == 0)
            break;
        choose(fit, frame, chosen);
        width += log10(survivors);
        size = add_logarithms(size, width);
    }
    while (fit->frames.count > 0)
        retract(fit, &fit->frames.items[--fit->frames.count]);
    return size;
}

double fit_estimate(struct fit *fit, struct random *random)
{
    double total = probe(fit, random);
    int probes = 1;
    for (; probes < PROBES && fit->spent < WORK_OF_ESTIMATE; probes++)
        total = add_logarithms(total, probe(fit, random));
    return total - log10(probes);
}
