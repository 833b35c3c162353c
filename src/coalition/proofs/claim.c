/* What a proof says of a problem, and which problems can have one. */
#include <assert.h>

#include "entente/coalition/problem.h"
#include "entente/coalition/proof.h"
#include "entente/solve/goal.h"

bool claim_refuse(struct error *error, const char *obstacle)
{
    return error_set(error,
                     "proofs are for wages and a goal to reach or to keep, and this game has %s",
                     obstacle);
}

/* A clause as a condition on the state, or -1 if it has more than Boolean logic. */
static int condition_of(struct model_claim *claim, const struct sentence *goal, int number)
{
    struct state_formula found = {.hazard = claim->hazard};
    const int condition = sentence_state_formula(&claim->model->pool, goal, number, &found);
    claim->hazard = found.hazard;
    return condition;
}

/* Fails unless the goal is a condition, or one U or R between conditions, perhaps negated. */
static bool read_goal(struct model_claim *claim, const struct sentence *goal)
{
    struct pool *pool = &claim->model->pool;
    int number = sentence_at(goal, goal->root)->left;
    if (!sentence_at(goal, number)->is_path) {
        claim->met = condition_of(claim, goal, number);
        return claim->met >= 0;
    }
    bool is_negated = false;
    for (; sentence_at(goal, number)->form == FORM_NOT; number = sentence_at(goal, number)->left)
        is_negated = !is_negated;
    const struct clause *path = sentence_at(goal, number);
    if (path->form != FORM_UNTIL && path->form != FORM_RELEASE)
        return false;
    int left = condition_of(claim, goal, path->left);
    int right = condition_of(claim, goal, path->right);
    if (left < 0 || right < 0)
        return false;
    if (is_negated) {
        left = pool_not(pool, left);
        right = pool_not(pool, right);
    }
    claim->is_safety = (path->form == FORM_RELEASE) != is_negated;
    claim->met = claim->is_safety ? pool_apply(pool, OP_AND, left, right) : right;
    claim->safe = claim->is_safety ? right : left;
    return true;
}

bool claim_of_model(struct claim *claim, struct model *model, struct sentence *goal,
                    struct error *error)
{
    if (!goal)
        return false;
    game_keep(&model->game);
    claim->of_model.model = model;
    claim->of_model.text = text_copy(goal->text);
    model->pool.overflowed = false;
    const bool is_simple = read_goal(&claim->of_model, goal);
    const bool is_too_deep = model->pool.overflowed;
    model->pool.overflowed = false;
    sentence_free(goal);
    if (model->fairness.count > 0)
        return claim_refuse(error, "fairness constraints");
    if (!is_simple)
        return claim_refuse(error, "a goal other than `F p`, `G p`, `p U q` or `p R q`");
    if (is_too_deep)
        return claim_refuse(error, "a goal that is nested too deeply");
    return true;
}

bool claim_of_game(struct claim *claim, struct game *game, const char *goal, struct error *error)
{
    claim->game = game_keep(game);
    if (!goal)
        return true;
    claim->goal = goal_read_formula(game, goal_source_of(goal), error);
    return claim->goal != NULL;
}

/* Of the terms of an attack, only who is demanded or barred bears on a block. */
bool claim_of_problem(struct claim *claim, const struct problem *problem, struct error *error)
{
    const struct terms *terms = problem->terms;
    const struct problem *played = problem->primal ? problem->primal : problem;
    if (!played->ops->state_claim)
        return error_set(error, "a Tileworld has no proofs");
    if (terms->cost)
        return claim_refuse(error, "a cost formula; `cost reset` removes it");
    if (terms->prices)
        return claim_refuse(error, "action costs; `cost actions *=0` removes them");
    if (terms->ties_agents)
        return claim_refuse(error, "requirements that do more than bar or demand agents; `require "
                                   "reset` removes them");
    claim->wages = memory_copy(terms->stated_wages, terms->agent_count, sizeof(double));
    claim->demanded = set_copy(terms->demanded);
    claim->barred = set_copy(terms->barred);
    claim->is_block = problem->primal != NULL;
    claim->always =
        claim->is_block ? set_copy(played->terms->demanded) : set_new(terms->agent_count);
    claim->never = claim->is_block ? set_copy(played->terms->barred) : set_new(terms->agent_count);
    if (!played->ops->state_claim(played, claim, error))
        return false;
    if (claim->circuit)
        claim->agents = &claim->circuit->agents;
    else if (claim->of_moves)
        claim->agents = claim->game->actions;
    else
        claim->agents = claim->game ? claim->game->agents : claim->of_model.model->game.agents;
    assert(names_count(claim->agents) == terms->agent_count);
    return true;
}
