/* A cell is a position of the explicit graph, or a part of the symbolic form. Rounds go over the
 * cells from last to first, which solves a graph without cycles in about one. */
#include "family.h"

enum {
    EXPLICIT_UP_TO =
        200000, /* positions; this algorithm suffers more from diagrams than a check does */
    NODES_PER_STEP = 20000,
    UPDATES_PER_STEP = 1000,

    /* A trial goes on only while the diagrams stay in proportion to the graph. */
    TRIAL_NODES = 4000,
    TRIAL_NODES_PER_CELL = 16,
    TRIAL_DENSITY =
        64, /* how many times the size the bound on positions may be, to explore at all */
};

struct family {
    struct arena *arena;
    enum engine wanted, engine;
    long trial_size;
    long nodes_made, cells_seen;
    int cell_count;
    dd *cells;
    const struct adjacency *sources;
    struct set *stale;
    int next; /* the cell that the round has reached; -1 at its end */
    dd *winners;
};

struct family *family_new(struct arena *arena, enum engine engine, long trial_size)
{
    struct family *family = memory_new(1, sizeof(*family));
    *family = (struct family){.arena = arena, .wanted = engine, .trial_size = trial_size};
    return family;
}

void family_free(struct family *family)
{
    if (!family)
        return;
    dd_free_slots(family->cells, family->cell_count);
    free(family->stale);
    free(family);
}

static void make_cells(struct family *family)
{
    const struct graph *graph = family->arena->graph;
    const struct symbolic_game *form = family->arena->form;
    const bool is_explicit = family->engine == ENGINE_EXPLICIT;
    family->cell_count = is_explicit ? graph->count : form->part_count;
    family->sources = is_explicit ? &graph->sources : &form->sources;
    family->cells = memory_new(family->cell_count, sizeof(dd));
    family->stale = set_new_full(family->cell_count);
    family->next = family->cell_count - 1;
    for (int i = 0; is_explicit && i < graph->goals.count; i++)
        family->cells[graph->goals.items[i]] = DD_TRUE;
    for (int part = 0; !is_explicit && part < form->part_count; part++)
        dd_store(&family->cells[part], form->goal[part]);
}

static dd winners_at(const struct family *family, int position)
{
    const struct graph *graph = family->arena->graph;
    dd some = DD_FALSE;
    dd every = graph_degree(graph, position) > 0 ? DD_TRUE : DD_FALSE;
    for (int move = graph->first_move.items[position]; move < graph->first_move.items[position + 1];
         move++) {
        some = dd_or(some, family->cells[graph->targets.items[move]]);
        every = dd_and(every, family->cells[graph->targets.items[move]]);
    }
    return dd_choose(dd_literal(graph->movers.items[position], true), some, every);
}

static void update_cell(struct family *family, int cell)
{
    const struct symbolic_game *form = family->arena->form;
    const dd forced = family->engine == ENGINE_EXPLICIT
                          ? winners_at(family, cell)
                          : form->predecessor(form, cell, NULL, &(struct target){family->cells});
    const dd grown = dd_or(family->cells[cell], forced);
    set_remove(family->stale, cell);
    if (grown == family->cells[cell])
        return;
    family->cells_seen += family->cells[cell] == DD_FALSE;
    dd_store(&family->cells[cell], grown);
    for (int i = family->sources->first[cell]; i < family->sources->first[cell + 1]; i++)
        set_add(family->stale, family->sources->items[i]);
}

static bool trial_failed(const struct family *family)
{
    return family->trial_size &&
           family->nodes_made > TRIAL_NODES + TRIAL_NODES_PER_CELL * family->cells_seen;
}

static void continue_round(void *context)
{
    struct family *family = context;
    const long enough = family->nodes_made + NODES_PER_STEP;
    for (int updates = 0; family->next >= 0; family->next--) {
        if (!set_has(family->stale, family->next))
            continue;
        if (updates++ == UPDATES_PER_STEP || family->nodes_made > enough || trial_failed(family))
            return;
        const int mark = dd_mark();
        const long before = dd_nodes_made();
        update_cell(family, family->next);
        family->nodes_made += dd_nodes_made() - before + 1;
        dd_release(mark);
    }
}

static void collect_winners(void *context)
{
    const struct family *family = context;
    const struct graph *graph = family->arena->graph;
    const struct symbolic_game *form = family->arena->form;
    dd winners = DD_TRUE;
    if (family->engine == ENGINE_EXPLICIT) {
        for (int i = 0; i < graph->starts.count; i++)
            winners = dd_and(winners, family->cells[graph->starts.items[i]]);
    } else {
        dd state = DD_TRUE;
        for (int variable = form->end_variable - 1; variable >= form->first_variable; variable--)
            state = dd_and(dd_literal(variable, true), state);
        for (int part = 0; part < form->part_count; part++)
            winners = dd_and(
                winners,
                dd_forall(dd_choose(form->start[part], family->cells[part], DD_TRUE), state));
    }
    dd_store(family->winners, winners);
}

static enum family_state choose_engine(struct family *family)
{
    struct arena *arena = family->arena;
    long small = EXPLICIT_UP_TO;
    if (family->trial_size) {
        const bool explored = arena->graph && arena->graph->complete;
        if (!arena->game->turn_based ||
            (!explored && arena->game->position_bound > TRIAL_DENSITY * (double)family->trial_size))
            return FAMILY_GAVE_UP;
        small = family->trial_size;
    }
    family->engine =
        arena_prepare(arena, arena->game->turn_based ? family->wanted : ENGINE_SYMBOLIC, small);
    if (family->trial_size && family->engine == ENGINE_SYMBOLIC)
        return FAMILY_GAVE_UP;
    if (family->engine != ENGINE_AUTO)
        make_cells(family);
    return FAMILY_WORKING;
}

enum family_state family_step(struct family *family, dd *winners)
{
    if (!family->cells)
        return choose_engine(family);
    if (family->next >= 0) {
        dd_guard(continue_round, family);
        return trial_failed(family) ? FAMILY_GAVE_UP : FAMILY_WORKING;
    }
    family->winners = winners;
    if (!dd_guard(collect_winners, family))
        return FAMILY_WORKING;
    if (set_is_empty(family->stale))
        return FAMILY_COMPLETE;
    family->next = family->cell_count - 1;
    return FAMILY_ROUND;
}
