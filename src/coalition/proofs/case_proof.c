/* The search with landmark cuts is run again below the known cost, and its cases are written down.
 * One that is not split keeps its cores, whose amounts reach that cost. */
#include "case_proof.h"

#include "../direct/case_search.h"
#include "entente/solve/arena_state.h"

/* What a case weighs, beside its cores. */
enum { NUMBERS_PER_CASE = 16 };

struct case_proof {
    struct case_observer observer;
    struct case_claim goal;
    struct arena *arena;
    const struct and_or *graph;
    struct direct *search; /* NULL until the graph is there */
    json_t *list;
    long size; /* in numbers */
    int core_count;
};

static json_t *cores_of(const struct case_proof *self, int number)
{
    return json_object_get(json_array_get(self->list, number), "cores");
}

static void take_core(struct case_observer *observer, int number, const int_list *agents,
                      int64_t amount)
{
    struct case_proof *self = (struct case_proof *)observer;
    json_t *core = json_pack("[I]", (json_int_t)(amount / self->goal.unit));
    for (int i = 0; i < agents->count; i++)
        json_array_append_new(core, json_integer(agents->items[i]));
    json_array_append_new(cores_of(self, number), core);
    self->size += 1 + agents->count;
    self->core_count++;
}

/* Null for a sink, and for the choice among the starts. */
static json_t *name_of(const struct case_proof *self, int node)
{
    const struct graph *graph = self->arena->graph;
    if (self->graph->origins[node] < 0)
        return json_null();
    int_list facts = {0};
    game_facts(graph->game, graph_state(graph, self->graph->origins[node]), &facts);
    json_t *name = result_text(names_at(graph->game->facts, facts.items[0]));
    free(facts.items);
    return name;
}

/* The first case has whatever moves the others do not name. */
static json_t *list_ways(struct case_proof *self, const struct search_case *cases, int count)
{
    json_t *ways = json_array();
    for (int i = 1; i < count; i++) {
        json_t *ends = json_array();
        for (int edge = cases[i].span.first; edge < cases[i].span.end; edge++)
            if (self->graph->successors.items[edge] >= AND_OR_SINKS)
                json_array_append_new(ends, name_of(self, self->graph->successors.items[edge]));
        self->size += (long)json_array_size(ends);
        json_array_append_new(ways, ends);
    }
    return ways;
}

static void take_split(struct case_observer *observer, int number, const struct search_case *cases,
                       int first, int count)
{
    struct case_proof *self = (struct case_proof *)observer;
    const json_t *cores = cores_of(self, number);
    for (size_t i = 0; i < json_array_size(cores); i++, self->core_count--)
        self->size -= (long)json_array_size(json_array_get(cores, i));
    const int subject = cases[first].subject;
    json_t *split = json_pack("{si}", "first", first);
    if (cases[first].kind == CASE_MOVES) {
        result_put(split, "node", name_of(self, subject));
        result_put(split, "ways", list_ways(self, cases + first, count));
    } else {
        result_put(split, "agent", json_integer(subject));
    }
    json_array_set_new(self->list, number, split);
    for (int i = 0; i < count; i++)
        json_array_append_new(self->list, json_pack("{s[]}", "cores"));
    self->size += NUMBERS_PER_CASE * (long)count;
}

struct case_proof *case_proof_new(struct case_claim goal)
{
    const struct claim *claim = goal.claim;
    if (!claim->game || claim->game->ops->symbolic || claim->of_moves)
        return NULL;
    struct case_proof *self = memory_new(1, sizeof(*self));
    *self =
        (struct case_proof){.observer = {.take_core = take_core, .take_split = take_split},
                            .goal = goal,
                            .arena = arena_with_goal(claim->game, claim->goal, &(struct error){0}),
                            .list = json_pack("[{s[]}]", "cores")};
    return self;
}

void case_proof_free(struct case_proof *self)
{
    if (!self)
        return;
    if (self->search)
        self->search->ops->free(self->search);
    arena_release(self->arena);
    json_decref(self->list);
    free(self);
}

static enum verdict begin(struct case_proof *self)
{
    const bool is_block = self->goal.claim->is_block;
    struct and_or *graph = arena_and_or(self->arena, false);
    if (!graph || (is_block && graph->has_cycles))
        return watchdog_poll() ? VERDICT_PENDING : VERDICT_GAVE_UP;
    self->graph = graph;
    self->search = case_search_new(graph, is_block, self->goal.terms);
    self->search->ops->begin(self->search, self->goal.in, self->goal.out);
    case_search_observe(self->search, &self->observer, self->goal.least);
    return VERDICT_PENDING;
}

enum verdict case_proof_step(struct case_proof *self, json_t *proof, int *core_count)
{
    if (!self->search)
        return begin(self);
    struct set *rival = set_new(self->goal.in->size);
    const enum verdict verdict = self->search->ops->step(self->search, rival);
    free(rival);
    if (verdict == VERDICT_WINS || self->size > PROOF_MOST_NUMBERS)
        return VERDICT_GAVE_UP;
    if (verdict == VERDICT_PENDING)
        return VERDICT_PENDING;
    json_object_set(proof, "cases", self->list);
    *core_count = self->core_count;
    return VERDICT_WINS;
}
