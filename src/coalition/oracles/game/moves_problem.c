/* A game as a problem whose agents are its moves: a set of them wins if everyone together can reach
 * the goal by those alone. If the positions can be listed it is a circuit. A larger game of turns
 * is left to the checkers, with each move as an offer that allows it.
 *
 * That is monotone only if no play can win by stopping, so other goals are refused. */
#include "entente/base/guard.h"
#include "entente/coalition/offers.h"
#include "entente/coalition/problem.h"
#include "entente/coalition/proof.h"
#include "entente/game/game_circuit.h"
#include "entente/game/model.h"
#include "entente/solve/arena_state.h"
#include "entente/solve/forward.h"

/* Where diagrams can take over, the listing gives up early. */
enum { MOST_BESIDE_DIAGRAMS = 20000, MOST_POSITIONS = 2000000 };

static const char CAN_STOP[] =
    "a play can meet this goal by stopping, so to forbid a move might help it";

struct moves_problem {
    struct problem problem;
    struct arena *arena;
    struct problem *listed; /* that of the circuit, or NULL */
};

/* The oracle of the offers, which can also search for a plan. Only its dual is sought in, and that
 * needs no cores of it. */
struct moves_oracle {
    struct oracle oracle;
    struct oracle *offers;
    struct game *game; /* which the offers keep */
    struct path_search *plan;
};

static void ask(struct oracle *oracle, const struct question *question)
{
    struct oracle *offers = ((struct moves_oracle *)oracle)->offers;
    offers->ops->ask(offers,
                     &(struct question){question->coalition, INSIGHT_NONE, question->effort});
}

static void work(struct oracle *oracle, struct answer *answer)
{
    struct oracle *offers = ((struct moves_oracle *)oracle)->offers;
    offers->ops->work(offers, answer);
    oracle->work = offers->work;
}

static enum verdict work_path(struct oracle *oracle, const int64_t *wages, int *turns)
{
    struct moves_oracle *self = (struct moves_oracle *)oracle;
    return path_search_serve(&self->plan, self->game, true, wages, turns);
}

static void free_oracle(struct oracle *oracle)
{
    struct moves_oracle *self = (struct moves_oracle *)oracle;
    path_search_free(self->plan);
    self->offers->ops->free(self->offers);
    free(self);
}

static struct oracle *with_plans(struct oracle *offers, struct game *game)
{
    static const struct oracle_ops ops = {
        .ask = ask, .work = work, .work_path = work_path, .free = free_oracle};
    struct moves_oracle *self = memory_new(1, sizeof(*self));
    *self = (struct moves_oracle){
        .oracle = {.ops = &ops, .agents = offers->agents}, .offers = offers, .game = game};
    return &self->oracle;
}

static struct oracle *new_oracle(const struct problem *problem,
                                 const struct checker_options *options, struct error *error)
{
    const struct moves_problem *self = (const struct moves_problem *)problem;
    if (self->listed)
        return self->listed->ops->oracle(self->listed, options, error);
    struct arena *arena = self->arena;
    const int count = names_count(problem->agents);
    struct offer *offers = memory_new(count, sizeof(*offers));
    int *labels = memory_new(count, sizeof(int));
    for (int label = 0; label < count; label++) {
        labels[label] = label;
        offers[label] = (struct offer){.name = names_at(problem->agents, label),
                                       .allows = true,
                                       .labels = {.items = &labels[label], .count = 1}};
    }
    struct set *everyone = set_new_full(game_agent_count(arena->game));
    struct oracle *oracle = offers_oracle(arena, everyone, offers, count, options->engine, error);
    free(everyone);
    free(labels);
    free(offers);
    return oracle ? with_plans(oracle, arena->game) : NULL;
}

/* Wherever the audit can read the game's own rules, it need not trust the circuit. */
static bool state_claim(const struct problem *problem, struct claim *claim, struct error *error)
{
    const struct moves_problem *self = (const struct moves_problem *)problem;
    claim->of_moves = true;
    if (self->arena->goal.is_reachability)
        return claim_of_game(claim, self->arena->whole, self->arena->goal.text, error);
    return self->listed->ops->state_claim(self->listed, claim, error);
}

static void free_problem(struct problem *problem)
{
    struct moves_problem *self = (struct moves_problem *)problem;
    problem_free(self->listed);
    arena_release(self->arena);
    free(self);
}

/* The circuit may be NULL. */
static struct problem *new_problem(struct arena *arena, struct circuit *circuit)
{
    static const struct problem_ops ops = {
        .oracle = new_oracle, .state_claim = state_claim, .free = free_problem};
    const int count = names_count(arena->whole->actions);
    struct terms *terms = terms_new(&(struct tariff){.agent_count = count});
    struct moves_problem *self = memory_new(1, sizeof(*self));
    *self = (struct moves_problem){.problem = {.ops = &ops,
                                               .agents = arena->whole->actions,
                                               .terms = terms,
                                               .knowledge = knowledge_new(count)},
                                   .arena = arena_keep(arena)};
    if (circuit)
        self->listed = circuit_problem(circuit, self->problem.knowledge, terms_keep(terms));
    return &self->problem;
}

static bool can_win_by_stopping(const struct graph *graph)
{
    const struct game *game = graph->game;
    for (int position = 0; game->ops->wins_by_staying && position < graph->states.count; position++)
        if (graph_degree(graph, position) > 0 &&
            game->ops->wins_by_staying(game, graph_state(graph, position)))
            return true;
    return false;
}

static void free_abandoned(void *graph)
{
    graph_free(graph);
}

/* A new circuit; or else NULL, and why unless the game is just too large. */
static struct circuit *list_game(struct game *game, const char **obstacle)
{
    struct error ignored = {0};
    struct graph *graph = graph_of_small_game(
        game, game->ops->symbolic ? MOST_BESIDE_DIAGRAMS : MOST_POSITIONS, &ignored);
    error_clear(&ignored);
    if (!graph)
        return NULL;
    guard_hold(free_abandoned, graph);
    *obstacle = can_win_by_stopping(graph) ? CAN_STOP : NULL;
    struct circuit *circuit = *obstacle ? NULL : circuit_of_moves(graph);
    guard_let_go(graph);
    graph_free(graph);
    return circuit;
}

static struct circuit *circuit_of_arena(struct arena *arena, const char **obstacle)
{
    const struct model *model = arena->whole->model;
    *obstacle = model && model->fairness.count > 0 ? "the game has fairness" : NULL;
    struct game *game = *obstacle ? NULL : arena_with_joint_moves(arena, obstacle);
    if (game && game->lasting)
        *obstacle = CAN_STOP;
    struct circuit *circuit = game && !game->lasting ? list_game(game, obstacle) : NULL;
    game_release(game);
    return circuit;
}

struct problem *moves_problem(struct arena *arena, struct error *error)
{
    if (!arena_require_perfect(arena, "to forbid moves needs", error))
        return NULL;
    const char *obstacle = NULL;
    struct circuit *circuit = circuit_of_arena(arena, &obstacle);
    const bool has_diagrams = arena->game->ops->symbolic && arena->goal.is_reachability;
    if (!circuit && (obstacle || !has_diagrams)) {
        if (!obstacle)
            obstacle = watchdog_poll() ? watchdog_reason() : "it has too many positions to list";
        error_set(error, "the moves of this game cannot be blocked: %s", obstacle);
        return NULL;
    }
    struct problem *problem = new_problem(arena, circuit);
    circuit_release(circuit);
    return problem;
}
