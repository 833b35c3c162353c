/* The regions of a proof about a turn-based game: a winner's attractor with its ranks, and the trap
 * in which a loser's opponents hold out. They are lists of positions or diagrams. */
#include "regions.h"

#include <string.h>

#include "../oracles/game/gates.h"
#include "entente/game/strips.h"
#include "entente/solve/pattern.h"
#include "entente/solve/solution.h"

enum { EFFORT_PER_NUMBER = 60 };

/* All the regions, as one engine makes them. */
struct draft {
    const struct game *game; /* with its goal built in */
    struct arena *arena;     /* of that; for diagrams about moves, with each move behind a gate */
    enum engine engine;
    bool of_moves;
    struct attractor *exact, *witness; /* the latter is at work on a coalition, or NULL */
    struct pattern_pool *patterns;
    struct solution solution;
    int *distances; /* in its place, for moves: of each position from the goal, or -1 */
    long work, size;

    json_t *facts, *positions;
    int *fact_numbers, *position_numbers; /* in the proof, plus one */

    json_t *value; /* the region being made */
    dd *written;   /* of each part, as the winner's steps have it so far */
    json_t *finished;
};

/* A proof has one form throughout, so the engines race for the whole of it. */
struct regions {
    struct arena *arena;
    struct race race;
    struct draft drafts[LANE_COUNT];
};

/* A new arena in which everyone plays together, and each move is an offer that allows it. */
static struct arena *arena_of_offers(const struct arena *arena)
{
    const int count = names_count(arena->whole->actions);
    struct offer *offers = memory_new(count, sizeof(*offers));
    int *labels = memory_new(count, sizeof(int));
    for (int label = 0; label < count; label++) {
        labels[label] = label;
        offers[label] =
            (struct offer){.allows = true, .labels = {.items = &labels[label], .count = 1}};
    }
    struct set *everyone = set_new_full(game_agent_count(arena->game));
    struct game *gated = gated_game(arena->game, everyone, offers, count);
    free(everyone);
    free(labels);
    free(offers);
    return arena_around(arena->whole, gated);
}

struct regions *regions_new(const struct claim *claim)
{
    struct game *game = claim->game;
    struct game *plain = strips_of(game) ? strips_ungrouped(game) : game_keep(game);
    struct regions *self = memory_new(1, sizeof(*self));
    *self = (struct regions){.arena = arena_with_goal(plain, claim->goal, &(struct error){0}),
                             .race = arena_race()};
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        const bool has_gates = claim->of_moves && lane == LANE_SYMBOLIC && game->ops->symbolic;
        self->drafts[lane] = (struct draft){
            .game = self->arena->game,
            .arena = has_gates ? arena_of_offers(self->arena) : arena_keep(self->arena),
            .engine = lane_engine(lane),
            .of_moves = claim->of_moves,
            .facts = json_array(),
            .positions = json_array(),
            .fact_numbers = memory_new(names_count(game->facts), sizeof(int)),
            .finished = json_array()};
    }
    game_release(plain);
    dd_reserve(strips_of(game) ? game_agent_count(game) + names_count(game->facts) : 0);
    return self;
}

static void free_draft(struct draft *self)
{
    attractor_free(self->exact);
    pattern_pool_free(self->patterns);
    solution_end(&self->solution);
    dd_free_slots(self->written, game_agent_count(self->game));
    json_t *const values[] = {self->facts, self->positions, self->value, self->finished};
    for (int i = 0; i < COUNT_OF(values); i++)
        json_decref(values[i]);
    free(self->distances);
    free(self->fact_numbers);
    free(self->position_numbers);
    arena_release(self->arena);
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
    const struct game *game = self->game;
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
        json_array_append_new(self->facts, result_text(names_at(self->game->facts, fact)));
        self->fact_numbers[fact] = (int)json_array_size(self->facts);
    }
    return self->fact_numbers[fact] - 1;
}

/* A proof on propositions lists all that are kept, so that the audit knows which to follow. */
static bool is_ready(struct draft *self)
{
    if (self->exact)
        return true;
    const struct game *game = self->game;
    self->exact = arena_attractor(self->arena, self->engine, &self->work);
    if (self->exact && !self->exact->ops->on_diagrams) {
        self->position_numbers = memory_new(self->arena->graph->states.count, sizeof(int));
        for (int fact = 0; game->ops->symbolic && fact < names_count(game->facts); fact++)
            if (game->ops->fact_states(game, fact) != DD_FALSE)
                number_fact(self, fact);
    } else if (self->exact) {
        list_variables(self);
        self->written = memory_new(game_agent_count(game), sizeof(dd));
        self->patterns =
            game->bits && !self->of_moves ? pattern_pool_new(game->bits, &self->work) : NULL;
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

/* A breadth-first search back from the goal, over these moves. */
static void find_distances(struct draft *self, const struct set *moves)
{
    struct graph *graph = self->arena->graph;
    if (!self->distances)
        self->distances = memory_new(graph->states.count, sizeof(int));
    graph_index_arrivals(graph);
    memset(self->distances, -1, graph->states.count * sizeof(int));
    int_list queue = graph->goals;
    LIST_DETACH(queue);
    for (int i = 0; i < queue.count; i++)
        self->distances[queue.items[i]] = 0;
    for (int next = 0; next < queue.count; next++) {
        const int position = queue.items[next];
        for (int i = graph->sources.first[position]; i < graph->sources.first[position + 1]; i++) {
            const int source = graph->sources.items[i];
            if (self->distances[source] < 0 &&
                set_has(moves, graph->labels.items[graph->arrivals[i]])) {
                self->distances[source] = self->distances[position] + 1;
                LIST_PUSH(queue, source);
            }
        }
    }
    free(queue.items);
}

static struct rank rank_of(const struct draft *self, int position)
{
    if (self->of_moves)
        return (struct rank){.won = self->distances[position] >= 0,
                             .distance = self->distances[position]};
    return solution_rank(&self->solution, graph_state(self->arena->graph, position));
}

static bool is_permitted(const struct draft *self, const struct set *players, int move)
{
    return !self->of_moves || set_has(players, self->arena->graph->labels.items[move]);
}

/* The move that the side being proved for makes, or -1 where the other side chooses. `won` is that
 * of a loser, and NULL for a winner. */
static int chosen_move(const struct draft *self, int position, const struct set *coalition,
                       const struct set *won)
{
    const struct graph *graph = self->arena->graph;
    if ((self->of_moves || set_has(coalition, graph->movers.items[position])) == (won != NULL))
        return -1;
    int move = graph->first_move.items[position];
    for (; move + 1 < graph->first_move.items[position + 1]; move++) {
        const int target = graph->targets.items[move];
        if (won ? !set_has(won, target)
                : is_permitted(self, coalition, move) &&
                      rank_better(rank_of(self, target), rank_of(self, position)))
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
            if ((chosen < 0 ? is_permitted(self, coalition, move) : move == chosen) &&
                !set_has(seen, graph->targets.items[move])) {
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

/* With gates, its coalition has the offers and then the two sides. */
static void begin_exact(struct draft *self, const struct set *players)
{
    struct set *coalition = set_new(game_agent_count(self->arena->game));
    SET_EACH(player, players)
        set_add(coalition, player);
    if (self->of_moves)
        set_add(coalition, players->size + GATED_SYSTEM);
    self->witness = self->exact;
    attractor_reset(self->exact, coalition);
    free(coalition);
}

/* Each update of a part is a step of the proof, and its place in the list is its rank. */
static json_t *winner_by_diagrams(struct draft *self, const struct set *winner)
{
    struct attractor *exact = self->exact;
    const bool begins = !self->witness;
    if (begins) {
        begin_exact(self, winner);
        self->value = json_array();
    }
    const enum progress progress = begins ? PROGRESS_GROWING : exact->ops->advance(exact);
    for (int part = 0; part < game_agent_count(self->game); part++) {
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
    if (self->exact->ops->on_diagrams)
        return winner_by_diagrams(self, winner);
    if (!self->solution.arena)
        solution_begin(&self->solution, self->arena, winner, NULL, ENGINE_EXPLICIT);
    if (!solution_step(&self->solution))
        return NULL;
    json_t *region = list_positions(self, winner, NULL);
    solution_end(&self->solution);
    return region;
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
    if (!self->witness && self->patterns)
        self->witness = pattern_pool_refute(self->patterns, loser);
    if (!self->witness)
        begin_exact(self, loser);
    if (self->witness->ops->advance(self->witness) == PROGRESS_GROWING)
        return NULL;
    if (self->exact->ops->on_diagrams) {
        if (!self->value)
            self->value = json_array();
        dd_guard(write_next_part, self);
        return (int)json_array_size(self->value) == game_agent_count(self->game) ? finish(self)
                                                                                 : NULL;
    }
    struct region won = {0};
    self->exact->ops->copy(self->exact, &won);
    self->value = list_positions(self, loser, won.positions);
    free(won.positions);
    return finish(self);
}

static json_t *positions_of_moves(struct draft *self, const struct lemma *lemma)
{
    find_distances(self, lemma->players);
    struct set *won = lemma->wins ? NULL : set_new(self->arena->graph->states.count);
    for (int position = 0; won && position < won->size; position++)
        if (self->distances[position] >= 0)
            set_add(won, position);
    json_t *region = list_positions(self, lemma->players, won);
    free(won);
    return region;
}

static json_t *region_of(struct draft *self, const struct lemma *lemma)
{
    if (self->of_moves && !self->exact->ops->on_diagrams)
        return positions_of_moves(self, lemma);
    return (lemma->wins ? region_of_winner : region_of_loser)(self, lemma->players);
}

/* Works a little on the next region, and says whether there is none left. */
static bool advance(struct draft *self, const lemma_list *lemmas)
{
    const long size = self->size;
    const int finished = (int)json_array_size(self->finished);
    if (self->size > PROOF_MOST_NUMBERS) {
        watchdog_refuse(PROOF_TOO_LARGE);
        return false;
    }
    if (!is_ready(self))
        return false;
    if (finished == lemmas->count)
        return true;
    json_t *region = region_of(self, &lemmas->items[finished]);
    if (region)
        json_array_append_new(self->finished, region);
    watchdog_count(EFFORT_PER_NUMBER * (self->size - size));
    return false;
}

static const struct draft *take_turn(struct regions *self, const lemma_list *lemmas)
{
    if (!arena_races(self->arena, ENGINE_AUTO))
        return advance(&self->drafts[LANE_EXPLICIT], lemmas) ? &self->drafts[LANE_EXPLICIT] : NULL;
    struct draft *draft = &self->drafts[arena_begin_turn(self->arena, &self->race)];
    const bool is_done = advance(draft, lemmas);
    /* Regions too large to list may still be small as diagrams. */
    self->race.is_listing = true;
    arena_end_turn(self->arena, &self->race);
    return is_done ? draft : NULL;
}

const json_t *regions_step(struct regions *self, const lemma_list *lemmas, json_t *proof)
{
    const struct draft *draft = take_turn(self, lemmas);
    if (!draft)
        return NULL;
    json_object_set(proof, "facts", draft->facts);
    if (!draft->exact->ops->on_diagrams)
        json_object_set(proof, "positions", draft->positions);
    return draft->finished;
}
