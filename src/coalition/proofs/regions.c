/* The regions of a proof about a turn-based game: the winner's attractor with its ranks, and for
 * each core the trap in which its agents hold out. They are lists of positions or diagrams. */
#include "regions.h"

#include "entente/coalition/proof.h"
#include "entente/game/strips.h"
#include "entente/solve/pattern.h"
#include "entente/solve/solution.h"

enum { EFFORT_PER_NUMBER = 60 };

/* All the regions, as one engine makes them. */
struct draft {
    struct arena *arena;
    enum engine engine;
    struct attractor *exact, *witness; /* the latter is at work on a coalition, or NULL */
    struct pattern_pool *patterns;
    struct solution solution;
    long work, size;

    json_t *facts, *positions;
    int *fact_numbers, *position_numbers; /* in the proof, plus one */

    json_t *value; /* the region being made */
    dd *written;   /* of each part, as the winner's steps have it so far */
    json_t *winner, *losers;
};

/* A proof has one form throughout, so the engines race for the whole of it. */
struct regions {
    struct arena *arena;
    struct race race;
    struct draft drafts[LANE_COUNT];
};

struct regions *regions_new(struct game *game, const struct formula *goal)
{
    struct game *plain = strips_of(game) ? strips_ungrouped(game) : game_keep(game);
    struct regions *self = memory_new(1, sizeof(*self));
    *self = (struct regions){.arena = arena_with_goal(plain, goal, &(struct error){0}),
                             .race = arena_race()};
    for (int lane = 0; lane < LANE_COUNT; lane++)
        self->drafts[lane] =
            (struct draft){.arena = self->arena,
                           .engine = lane_engine(lane),
                           .facts = json_array(),
                           .positions = json_array(),
                           .fact_numbers = memory_new(names_count(game->facts), sizeof(int)),
                           .losers = json_array()};
    game_release(plain);
    dd_reserve(game_agent_count(game) + (strips_of(game) ? names_count(game->facts) : 0));
    return self;
}

static void free_draft(struct draft *self)
{
    attractor_free(self->exact);
    pattern_pool_free(self->patterns);
    solution_end(&self->solution);
    dd_free_slots(self->written, game_agent_count(self->arena->game));
    json_t *const values[] = {self->facts, self->positions, self->value, self->winner,
                              self->losers};
    for (int i = 0; i < COUNT_OF(values); i++)
        json_decref(values[i]);
    free(self->fact_numbers);
    free(self->position_numbers);
}

void regions_free(struct regions *self)
{
    for (int lane = 0; lane < LANE_COUNT; lane++)
        free_draft(&self->drafts[lane]);
    arena_release(self->arena);
    free(self);
}

/* Variables follow the agents', in the order of this list. A fact that is not kept has none. */
static void list_variables(struct draft *self)
{
    const struct game *game = self->arena->game;
    const int mark = dd_mark();
    for (int i = self->arena->form->first_variable; i < self->arena->form->end_variable; i++)
        json_array_append_new(self->facts, json_null());
    for (int fact = 0; fact < names_count(game->facts); fact++) {
        const struct dd_table table = dd_flatten(game->ops->fact_states(game, fact), 0);
        if (table.root > DD_TRUE)
            json_array_set_new(self->facts,
                               table.nodes.items[table.root].variable -
                                   self->arena->form->first_variable,
                               result_text(names_at(game->facts, fact)));
        free(table.nodes.items);
    }
    dd_release(mark);
}

static int number_fact(struct draft *self, int fact)
{
    if (!self->fact_numbers[fact]) {
        json_array_append_new(self->facts, result_text(names_at(self->arena->game->facts, fact)));
        self->fact_numbers[fact] = (int)json_array_size(self->facts);
    }
    return self->fact_numbers[fact] - 1;
}

/* A proof on propositions lists all that are kept, so that the audit knows which to follow. */
static bool is_ready(struct draft *self)
{
    if (self->exact)
        return true;
    const struct game *game = self->arena->game;
    self->exact = arena_attractor(self->arena, self->engine, &self->work);
    if (self->exact && !self->exact->ops->on_diagrams) {
        self->position_numbers = memory_new(self->arena->graph->states.count, sizeof(int));
        for (int fact = 0; game->ops->symbolic && fact < names_count(game->facts); fact++)
            if (game->ops->fact_states(game, fact) != DD_FALSE)
                number_fact(self, fact);
    } else if (self->exact) {
        list_variables(self);
        self->written = memory_new(game_agent_count(game), sizeof(dd));
        self->patterns = game->bits ? pattern_pool_new(game->bits, &self->work) : NULL;
    }
    return false;
}

static json_t *number_position(struct draft *self, int position)
{
    const struct graph *graph = self->arena->graph;
    if (!self->position_numbers[position]) {
        int_list facts = {0};
        game_facts(graph->game, graph_state(graph, position), &facts);
        json_t *entry = json_pack("[i]", graph->movers.items[position]);
        for (int i = 0; i < facts.count; i++)
            json_array_append_new(entry, json_integer(number_fact(self, facts.items[i])));
        json_array_append_new(self->positions, entry);
        self->position_numbers[position] = (int)json_array_size(self->positions);
        self->size += facts.count + 1;
        free(facts.items);
    }
    self->size++;
    return json_integer(self->position_numbers[position] - 1);
}

static struct rank rank_of(const struct draft *self, int position)
{
    return solution_rank(&self->solution, graph_state(self->arena->graph, position));
}

/* The move that the side being proved for makes, or -1 where the other side chooses. `won` is that
 * of a loser, and NULL for the winner. */
static int chosen_move(const struct draft *self, int position, const struct set *coalition,
                       const struct set *won)
{
    const struct graph *graph = self->arena->graph;
    if (set_has(coalition, graph->movers.items[position]) == (won != NULL))
        return -1;
    int move = graph->first_move.items[position];
    for (; move + 1 < graph->first_move.items[position + 1]; move++) {
        const int target = graph->targets.items[move];
        if (won ? !set_has(won, target)
                : rank_better(rank_of(self, target), rank_of(self, position)))
            break;
    }
    return move;
}

/* One start that is its own if the side being proved for picks the start, and else all of them. */
static int_list list_starts(const struct draft *self, const struct set *won, struct set *seen)
{
    const struct graph *graph = self->arena->graph;
    const bool picks = graph->game->picks_start == (won == NULL);
    int_list starts = {0};
    for (int i = 0; i < graph->starts.count && !(picks && starts.count > 0); i++) {
        const int start = graph->starts.items[i];
        const bool is_own = won ? !set_has(won, start) : rank_of(self, start).won;
        if (set_has(seen, start) || (picks && !is_own && i + 1 < graph->starts.count))
            continue;
        set_add(seen, start);
        LIST_PUSH(starts, start);
    }
    return starts;
}

/* Only the positions that the side's strategy can lead to. */
static json_t *list_positions(struct draft *self, const struct set *coalition,
                              const struct set *won)
{
    const struct graph *graph = self->arena->graph;
    struct set *seen = set_new(graph->states.count);
    int_list queue = list_starts(self, won, seen);
    json_t *list = json_array();
    for (int i = 0; i < queue.count; i++) {
        const int position = queue.items[i];
        json_t *number = number_position(self, position);
        json_array_append_new(
            list, won ? number : json_pack("[oi]", number, rank_of(self, position).distance));
        const int chosen = chosen_move(self, position, coalition, won);
        for (int move = graph->first_move.items[position];
             move < graph->first_move.items[position + 1]; move++) {
            if ((chosen < 0 || move == chosen) && !set_has(seen, graph->targets.items[move])) {
                set_add(seen, graph->targets.items[move]);
                LIST_PUSH(queue, graph->targets.items[move]);
            }
        }
    }
    free(queue.items);
    free(seen);
    return list;
}

static json_t *write_diagram(struct draft *self, dd states)
{
    json_t *diagram = dd_to_json(states);
    self->size += (long)json_array_size(diagram);
    return diagram;
}

static json_t *finish(struct draft *self)
{
    json_t *value = self->value;
    self->value = NULL;
    self->witness = NULL;
    return value;
}

/* Each update of a part is a step of the proof, and its place in the list is its rank. */
static json_t *winner_by_diagrams(struct draft *self, const struct set *winner)
{
    struct attractor *exact = self->exact;
    const bool begins = !self->witness;
    if (begins) {
        self->witness = exact;
        attractor_reset(exact, winner);
        self->value = json_array();
    }
    const enum progress progress = begins ? PROGRESS_GROWING : exact->ops->advance(exact);
    for (int part = 0; part < winner->size; part++) {
        if (!begins && exact->ops->diagram(exact, part) != self->written[part])
            json_array_append_new(
                self->value,
                json_pack("[io]", part, write_diagram(self, exact->ops->diagram(exact, part))));
        dd_store(&self->written[part], exact->ops->diagram(exact, part));
    }
    return progress == PROGRESS_GROWING ? NULL : finish(self);
}

static json_t *region_of_winner(struct draft *self, const struct set *winner)
{
    if (!is_ready(self))
        return NULL;
    if (self->exact->ops->on_diagrams)
        return winner_by_diagrams(self, winner);
    if (!self->solution.arena)
        solution_begin(&self->solution, self->arena, winner, NULL, ENGINE_EXPLICIT);
    return solution_step(&self->solution) ? list_positions(self, winner, NULL) : NULL;
}

static void write_next_part(void *context)
{
    struct draft *self = context;
    const dd lost =
        dd_not(self->witness->ops->diagram(self->witness, (int)json_array_size(self->value)));
    json_array_append_new(self->value, write_diagram(self, lost));
}

/* What a pattern cannot win, the real game cannot either, and its diagrams are far smaller. */
static json_t *region_of_loser(struct draft *self, const struct set *loser)
{
    if (!is_ready(self))
        return NULL;
    if (!self->witness && self->patterns)
        self->witness = pattern_pool_refute(self->patterns, loser);
    if (!self->witness) {
        self->witness = self->exact;
        attractor_reset(self->exact, loser);
    }
    if (self->witness->ops->advance(self->witness) == PROGRESS_GROWING)
        return NULL;
    if (self->exact->ops->on_diagrams) {
        if (!self->value)
            self->value = json_array();
        dd_guard(write_next_part, self);
        return (int)json_array_size(self->value) == loser->size ? finish(self) : NULL;
    }
    struct region won = {0};
    self->exact->ops->copy(self->exact, &won);
    self->value = list_positions(self, loser, won.positions);
    free(won.positions);
    return finish(self);
}

/* Works a little on the next region, and says whether there is none left. */
static bool advance(struct draft *self, const struct set *winner, const set_list *cores)
{
    const long size = self->size;
    const int finished = (int)json_array_size(self->losers);
    if (self->size > PROOF_MOST_NUMBERS) {
        watchdog_refuse(PROOF_TOO_LARGE);
    } else if (winner && !self->winner) {
        self->winner = region_of_winner(self, winner);
    } else if (finished < cores->count) {
        struct set *loser = set_complement(cores->items[finished]);
        json_t *region = region_of_loser(self, loser);
        if (region)
            json_array_append_new(self->losers, region);
        free(loser);
    } else {
        return is_ready(self);
    }
    watchdog_count(EFFORT_PER_NUMBER * (self->size - size));
    return false;
}

static const struct draft *take_turn(struct regions *self, const struct set *winner,
                                     const set_list *cores)
{
    if (!arena_races(self->arena, ENGINE_AUTO))
        return advance(&self->drafts[LANE_EXPLICIT], winner, cores) ? &self->drafts[LANE_EXPLICIT]
                                                                    : NULL;
    struct draft *draft = &self->drafts[arena_begin_turn(self->arena, &self->race)];
    const bool is_done = advance(draft, winner, cores);
    /* Regions too large to list may still be small as diagrams. */
    self->race.is_listing = true;
    arena_end_turn(self->arena, &self->race);
    return is_done ? draft : NULL;
}

bool regions_step(struct regions *self, const struct set *winner, const set_list *cores,
                  json_t *proof)
{
    const struct draft *draft = take_turn(self, winner, cores);
    if (!draft)
        return false;
    if (winner)
        json_object_set(proof, "winner", draft->winner);
    for (int i = 0; i < cores->count; i++)
        json_object_set(json_array_get(json_object_get(proof, "cores"), i), "region",
                        json_array_get(draft->losers, i));
    json_object_set(proof, "facts", draft->facts);
    if (!draft->exact->ops->on_diagrams)
        json_object_set(proof, "positions", draft->positions);
    return true;
}
