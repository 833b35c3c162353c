/* What a search does before its method begins: it cuts away the agents who cannot matter, recalls
 * known winners, prices the grand coalition (section 7.2.5), tests for a single minimal winner
 * (Proposition 17), and looks for a path to the goal (section 11.5). Each stage is passed over
 * unless the problem or an option asks for it. */
#include "seeker.h"

/* Nobody's plays are cheaper than everyone's together. */
static bool price_everyone(struct seek *seek)
{
    int64_t price = 0;
    if (!seek->oracle->ops->work_price(seek->oracle, &price))
        return false;
    struct set *everyone = set_new_full(seek->agent_count);
    if (price >= HITTING_INFINITY) {
        set_clear(everyone);
        knowledge_add_core(seek->knowledge, everyone);
        seek_emit(seek, "core", everyone, NULL);
    } else {
        knowledge_add_winner(seek->knowledge, everyone);
        seek_emit_price(seek, everyone, price, true);
        seek->least_price = price;
        seek_offer(seek, everyone, seek_least_total(seek, everyone), "everyone, for a start");
    }
    free(everyone);
    seek_raise_bound(seek, price >= HITTING_INFINITY ? HITTING_INFINITY : 0);
    return true;
}

/* Those without whom even all the others lose. The caller frees the set. */
static struct set *indispensable(const struct seek *seek)
{
    struct set *found = set_new(seek->agent_count);
    struct set *others = set_new_full(seek->agent_count);
    for (int agent = 0; agent < seek->agent_count; agent++) {
        set_remove(others, agent);
        if (knowledge_loses(seek->knowledge, others))
            set_add(found, agent);
        set_add(others, agent);
    }
    free(others);
    return found;
}

/* Proposition 17: if the indispensable agents win together, they are the only minimal winner. It
 * asks about everyone but one for each agent, and then about those. Returns whether it is over. */
static bool test_single(struct seek *seek)
{
    const int absentee = seek->next_absentee;
    const bool is_last = absentee >= seek->agent_count;
    struct set *coalition = is_last ? indispensable(seek) : set_new_full(seek->agent_count);
    if (absentee > seek->agent_count) {
        bool finished = true;
        if (knowledge_wins(seek->knowledge, coalition))
            finished = knowledge_add_only_winner(seek->knowledge, coalition);
        free(coalition);
        return finished;
    }
    if (!is_last)
        set_remove(coalition, absentee);
    seek->next_absentee++;
    if (!knowledge_loses(seek->knowledge, coalition))
        seek_ask(seek, &(struct question){coalition, INSIGHT_CHEAP, 0},
                 is_last ? "those who cannot be done without" : "everyone but one");
    free(coalition);
    return false;
}

void seek_prepare(struct seek *seek)
{
    const struct oracle_ops *oracle = seek->oracle->ops;
    bool finished = true;
    if (seek->stage == CUT_AWAY && oracle->find_idle && !seek->knowledge->complete) {
        finished = oracle->find_idle(seek->oracle, seek->idle);
    } else if (seek->stage == BEGIN) {
        struct set *everyone = set_new_full(seek->agent_count);
        seek_recall_winners(seek, "known from earlier work");
        if (oracle->ask_price)
            oracle->ask_price(seek->oracle, everyone, HITTING_INFINITY);
        free(everyone);
    } else if (seek->stage == PRICE_EVERYONE && oracle->ask_price) {
        finished = price_everyone(seek);
    } else if (seek->stage == TEST_SINGLE && seek->options.single && !seek->knowledge->complete) {
        finished = test_single(seek);
    } else if (seek->stage == FIND_PATH && seek->options.heuristic == HEURISTIC_PATH) {
        finished = seek_work_path(seek);
    }
    if (finished)
        seek->stage++;
}
