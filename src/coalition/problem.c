/* The questions that every coalition problem answers, through its oracle. */
#include "entente/coalition/problem.h"

const struct checker_options default_checking = {.engine = "auto", .barricades = true};

/* The option, if any, that only the checkers of games can follow. */
static const char *option_for_games(const struct checker_options *options)
{
    if (!text_equal(options->engine, "auto"))
        return "engine=";
    if (options->relaxation)
        return "heuristic=relaxation";
    if (options->iterate != CHOICE_AUTO)
        return "iterate=";
    return options->barricades ? NULL : "barricades=no";
}

bool checking_is_plain(const struct checker_options *options, const char *nature,
                       struct error *error)
{
    if (option_for_games(options))
        return error_set(error, "%s does not apply to %s", option_for_games(options), nature);
    return true;
}

void problem_free(struct problem *problem)
{
    if (!problem)
        return;
    terms_release(problem->terms);
    knowledge_release(problem->knowledge);
    problem->ops->free(problem);
}

struct run *problem_seek(const struct problem *problem, struct seek_options options,
                         struct checker_options checking, struct error *error)
{
    options.terms = problem->terms;
    options.own_knowledge = problem->own_knowledge;
    checking.prices = problem->terms->prices;
    struct oracle *oracle = problem->ops->oracle(problem, &checking, error);
    return oracle ? seek_start(oracle, problem->knowledge, &options, error) : NULL;
}

struct run *problem_winners(const struct problem *problem, int limit,
                            struct checker_options checking, struct error *error)
{
    if (!knowledge_require_diagrams(problem->knowledge, "`winners`", error))
        return NULL;
    checking.prices = problem->terms->prices;
    struct oracle *oracle = problem->ops->oracle(problem, &checking, error);
    return oracle ? winners_start(oracle, problem->knowledge, problem->terms, limit) : NULL;
}

struct run *problem_power(const struct problem *problem, struct checker_options checking,
                          struct error *error)
{
    if (!knowledge_require_diagrams(problem->knowledge, "`power`", error))
        return NULL;
    struct oracle *oracle = problem->ops->oracle(problem, &checking, error);
    if (!oracle)
        return NULL;
    struct run *direct = problem->ops->count_swings ? problem->ops->count_swings(problem) : NULL;
    if (!direct)
        return power_start(oracle, problem->knowledge, problem->terms);
    oracle->ops->free(oracle);
    return direct;
}
