/* A game on states and its goal, as a coalition problem. Its oracles are the checkers. */
#include "entente/coalition/chance.h"
#include "entente/coalition/problem.h"
#include "entente/coalition/proof.h"
#include "entente/solve/arena_state.h"
#include "entente/solve/logic.h"
#include "entente/solve/play.h"

struct game_problem {
    struct problem problem;
    struct arena *arena;
};

static struct arena *arena_of(const struct problem *problem)
{
    return ((const struct game_problem *)problem)->arena;
}

static struct oracle *new_oracle(const struct problem *problem,
                                 const struct checker_options *options, struct error *error)
{
    return checker_new(arena_of(problem), options, error);
}

static struct run *check(const struct problem *problem, const struct set *coalition,
                         const struct checker_options *options, bool watched, struct error *error)
{
    return check_start(arena_of(problem), coalition, options, watched, error);
}

static struct run *explain(const struct problem *problem, const struct set *coalition,
                           struct error *error)
{
    struct arena *arena = arena_of(problem);
    const struct terms *terms = problem->terms;
    if (arena_needs_logic(arena, terms->prices)) {
        struct sentence *goal = arena_goal(arena, error);
        const struct logic_options options = logic_options_for("auto", arena->information);
        return goal ? goal_start(arena_spaces(arena, error), goal, coalition, &options, true)
                    : NULL;
    }
    return explanation_start(arena, coalition, &(struct prices){terms->prices, terms->scale},
                             error);
}

static bool claim_as_model(struct arena *arena, struct claim *claim, struct error *error)
{
    const struct space_cache *spaces = arena_spaces(arena, error);
    if (!spaces)
        return false;
    struct model *model = space_cache_model(spaces);
    return claim_of_model(claim, model, model_read_goal(model, arena->goal.text, error), error);
}

static bool state_claim(const struct problem *problem, struct claim *claim, struct error *error)
{
    struct arena *arena = arena_of(problem);
    if (!arena_require_perfect(arena, "a proof needs", error))
        return false;
    if (claim->wants_model)
        return claim_as_model(arena, claim, error);
    /* Any other goal is built into a table of the positions, which is then to be reached in. */
    if (!arena->goal.is_reachability) {
        claim->game = arena_table(arena, error);
        if (claim->game || watchdog_poll())
            return claim->game != NULL;
        error_clear(error);
        return claim_as_model(arena, claim, error);
    }
    return claim_of_game(claim, arena->whole, arena->goal.text, error);
}

static void free_problem(struct problem *problem)
{
    arena_release(arena_of(problem));
    free(problem);
}

struct problem *arena_problem(struct arena *arena, struct terms *terms)
{
    static const struct problem_ops ops = {.oracle = new_oracle,
                                           .check = check,
                                           .explain = explain,
                                           .state_claim = state_claim,
                                           .free = free_problem};
    if (arena->goal.is_chance)
        return chance_problem(arena_chance(arena), arena->goal.text, arena->knowledge, terms);
    struct game_problem *self = memory_new(1, sizeof(*self));
    *self = (struct game_problem){.problem = {.ops = &ops,
                                              .agents = arena->whole->agents,
                                              .terms = terms,
                                              .knowledge = knowledge_keep(arena->knowledge)},
                                  .arena = arena_keep(arena)};
    return &self->problem;
}
