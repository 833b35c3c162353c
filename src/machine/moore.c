/* Moore machines as tables, and their minimisation by partition refinement (Moore 1956), which is
 * Algorithm 1 of the machines paper. */
#include "entente/machine/moore.h"

#include <assert.h>
#include <string.h>

#include "entente/base/adjacency.h"
#include "entente/base/interner.h"

void moore_add_state(struct moore *moore, int output)
{
    LIST_PUSH(moore->states, (struct moore_state){output, moore->edges.count, 0});
}

void moore_add_edge(struct moore *moore, int symbol, int next)
{
    assert(moore->states.count > 0);
    LIST_PUSH(moore->edges, (struct moore_edge){symbol, next});
    moore->states.items[moore->states.count - 1].edge_count++;
}

static int by_symbol(const void *a, const void *b)
{
    return ((const struct moore_edge *)a)->symbol - ((const struct moore_edge *)b)->symbol;
}

void moore_draft_edge(struct moore_draft *draft, int source, int symbol, int target)
{
    LIST_PUSH(draft->sources, source);
    LIST_PUSH(draft->symbols, symbol);
    LIST_PUSH(draft->targets, target);
}

struct moore moore_from_draft(struct moore_draft *draft)
{
    struct moore moore = {0};
    struct adjacency edges =
        adjacency_group(draft->outputs.count, draft->sources.items, NULL, draft->sources.count);
    for (int state = 0; state < draft->outputs.count; state++) {
        const int first = edges.first[state];
        const int count = edges.first[state + 1] - first;
        moore_add_state(&moore, draft->outputs.items[state]);
        for (int i = first; i < first + count; i++)
            moore_add_edge(&moore, draft->symbols.items[edges.items[i]],
                           draft->targets.items[edges.items[i]]);
        if (count > 1)
            qsort(moore.edges.items + first, count, sizeof(struct moore_edge), by_symbol);
    }
    adjacency_free(&edges);
    free(draft->outputs.items);
    free(draft->sources.items);
    free(draft->symbols.items);
    free(draft->targets.items);
    return moore;
}

void moore_free(struct moore *moore)
{
    free(moore->states.items);
    free(moore->edges.items);
    *moore = (struct moore){0};
}

int moore_next(const struct moore *moore, int state, int symbol)
{
    const struct moore_state *here = &moore->states.items[state];
    if (here->edge_count == 0)
        return -1;
    /* Most states have an edge for every symbol. */
    if (symbol < here->edge_count && moore->edges.items[here->first_edge + symbol].symbol == symbol)
        return moore->edges.items[here->first_edge + symbol].next;
    const struct moore_edge *edge =
        bsearch(&(struct moore_edge){.symbol = symbol}, moore->edges.items + here->first_edge,
                here->edge_count, sizeof(*edge), by_symbol);
    return edge ? edge->next : -1;
}

int moore_acting_states(const struct moore *moore)
{
    return moore->states.count - (moore->states.items[0].output == MOORE_SILENT);
}

/* Two states stay in one block if they have the same output, and edges by the same symbols into the
 * same blocks. So each state's new block is the number of that signature. */
int moore_refine(const struct moore *moore, int *blocks)
{
    int *old = memory_copy(blocks, moore->states.count, sizeof(int));
    struct interner signatures = {0};
    for (int state = 0; state < moore->states.count; state++) {
        interner_draft_int(&signatures, old[state]);
        interner_draft_int(&signatures, moore->states.items[state].output);
        MOORE_EDGES(edge, moore, state) {
            interner_draft_int(&signatures, moore->edges.items[edge].symbol);
            interner_draft_int(&signatures, old[moore->edges.items[edge].next]);
        }
        blocks[state] = interner_close(&signatures);
    }
    const int count = signatures.count;
    interner_free(&signatures);
    free(old);
    return count;
}

/* Blocks are numbered in the order of their first states. */
struct moore moore_quotient(const struct moore *moore, const int *blocks)
{
    struct moore merged = {0};
    for (int state = 0; state < moore->states.count; state++) {
        if (blocks[state] < merged.states.count)
            continue;
        assert(blocks[state] == merged.states.count);
        moore_add_state(&merged, moore->states.items[state].output);
        MOORE_EDGES(edge, moore, state)
            moore_add_edge(&merged, moore->edges.items[edge].symbol,
                           blocks[moore->edges.items[edge].next]);
    }
    return merged;
}

/* A string is far smaller than a list of values: each state's output, its number of edges, and
 * their symbols and targets. */
json_t *moore_save(const struct moore *moore)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int state = 0; state < moore->states.count; state++) {
        fprintf(out, " %d %d", moore->states.items[state].output,
                moore->states.items[state].edge_count);
        MOORE_EDGES(edge, moore, state)
            fprintf(out, " %d %d", moore->edges.items[edge].symbol, moore->edges.items[edge].next);
    }
    char *text = text_end(&builder);
    json_t *saved = json_string(text);
    free(text);
    return saved;
}

static bool take_number(const char **text, int least, int bound, int *number)
{
    char *end = NULL;
    const long value = strtol(*text, &end, 10);
    const bool valid = end != *text && value >= least && value < bound;
    *text = end;
    *number = (int)value;
    return valid;
}

bool moore_restore(struct moore *moore, const json_t *saved, int output_count, int symbol_count)
{
    const char *text = json_string_value(saved);
    int most_next = 0;
    for (int output = 0, edges = 0; text && *text;) {
        if (!take_number(&text, MOORE_SILENT, output_count, &output) ||
            !take_number(&text, 0, symbol_count + 1, &edges))
            return false;
        moore_add_state(moore, output);
        for (int symbol = -1, next = 0; edges-- > 0;) {
            if (!take_number(&text, symbol + 1, symbol_count, &symbol) ||
                !take_number(&text, 0, INT32_MAX, &next))
                return false;
            moore_add_edge(moore, symbol, next);
            most_next = next > most_next ? next : most_next;
        }
    }
    return most_next < moore->states.count;
}
