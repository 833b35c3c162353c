/* What a proof says of a problem, and which problems can have one. */
#include "entente/coalition/problem.h"
#include "entente/coalition/proof.h"

bool claim_refuse(struct error *error, const char *obstacle)
{
    return error_set(error, "proofs are for reachability with wages, and this game has %s",
                     obstacle);
}

bool claim_of_problem(struct claim *claim, const struct problem *problem, struct error *error)
{
    const struct terms *terms = problem->terms;
    if (!problem->ops->state_claim)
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
    if (!problem->ops->state_claim(problem, claim, error))
        return false;
    claim->agents = claim->circuit ? &claim->circuit->agents : claim->game->agents;
    return true;
}
