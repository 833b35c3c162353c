/* Questions to the oracle, and what is learnt from the answers. A loser is grown to a maximal one
 * (section 5.2, Algorithm 2), whose complement is a minimal core. Winning is monotone (section
 * 4.2), so what follows from earlier answers is not asked. */
#include <assert.h>

#include "entente/base/guard.h"
#include "seeker.h"

static double stopwatch(const struct seek *seek)
{
    return seek->options.timing ? watchdog_processor_clock() : 0;
}

void seek_ask(struct seek *seek, const struct question *question, const char *why)
{
    if (knowledge_wins(seek->knowledge, question->coalition)) {
        seek_take_winner(seek, question->coalition, false, "known to win");
        return;
    }
    assert(!seek->question.coalition);
    set_assign(seek->asked, question->coalition);
    seek->question = *question;
    seek->question.coalition = seek->asked;
    seek->proposed = seek->wants_witness = false;
    seek->why = why;
    const double began = stopwatch(seek);
    seek->oracle->ops->ask(seek->oracle, &seek->question);
    seek->check_seconds += stopwatch(seek) - began;
}

void seek_ask_for_witness(struct seek *seek, const struct question *question, const char *why)
{
    seek_ask(seek, question, why);
    seek->wants_witness = true;
}

void seek_propose(struct seek *seek, const struct question *question, const char *why)
{
    if (seek_dismisses(seek, question->coalition))
        return;
    if (knowledge_wins(seek->knowledge, question->coalition)) {
        seek_take_winner(seek, question->coalition, true, "known to win");
        return;
    }
    seek_ask(seek, question, why);
    seek->proposed = true;
}

static void learn_loss(struct seek *seek, const struct answer *answer)
{
    /* Idle agents join every loser without a check. */
    for (int i = 0; i < answer->cores.count; i++) {
        set_subtract(answer->cores.items[i], seek->idle);
        if (knowledge_add_core(seek->knowledge, answer->cores.items[i]))
            seek_emit(seek, "core", answer->cores.items[i], NULL);
    }
    struct set *core =
        answer->cores.count ? set_copy(answer->cores.items[0]) : set_complement(seek->asked);
    set_subtract(core, seek->idle);
    if (answer->cores.count == 0)
        knowledge_add_core(seek->knowledge, core);
    if (set_is_empty(core)) {
        seek_raise_bound(seek, HITTING_INFINITY);
    } else if (!answer->cores_shrunk && !seek->options.lazy && !seek->seeker->grows_losers) {
        /* A loss during the growth enlarges the loser, and the recruits keep their order. */
        const bool is_new = !seek->loser;
        DISCARD(free, seek->loser);
        seek->loser = set_complement(core);
        if (is_new) {
            seek_order(seek, seek->loser, false, &seek->recruits);
            seek->next_recruit = 0;
        }
    }
    free(core);
}

static void learn_win(struct seek *seek, const struct answer *answer)
{
    struct oracle *oracle = seek->oracle;
    const struct set *part =
        seek->wants_witness && oracle->ops->witness ? oracle->ops->witness(oracle) : answer->enough;
    knowledge_add_winner(seek->knowledge, seek->asked);
    seek_take_winner(seek, seek->asked, seek->proposed, "just checked");
    if (part && knowledge_add_winner(seek->knowledge, part))
        seek_take_winner(seek, part, false, "those of the last winner whom its strategy needs");
}

static void await_answer(struct seek *seek)
{
    struct answer answer = {0};
    const double began = stopwatch(seek);
    seek->oracle->ops->work(seek->oracle, &answer);
    seek->check_seconds += stopwatch(seek) - began;
    if (answer.verdict == VERDICT_PENDING)
        return;
    seek->question.coalition = NULL;
    if (answer.verdict == VERDICT_GAVE_UP)
        return;
    seek->checks++;
    seek_emit_check(seek, &answer);
    if (answer.verdict == VERDICT_WINS)
        learn_win(seek, &answer);
    else
        learn_loss(seek, &answer);
    set_list_clear(&answer.cores);
}

/* Algorithm 2: each agent in turn joins the loser, and stays if it still loses. */
static void grow_loser(struct seek *seek)
{
    if (seek->next_recruit == seek->recruits.count) {
        struct set *outsiders = set_complement(seek->loser);
        seek_emit(seek, "core", outsiders, "the others are a maximal loser");
        free(outsiders);
        free(seek->loser);
        seek->loser = NULL;
        return;
    }
    const int recruit = seek->recruits.items[seek->next_recruit++];
    set_add(seek->loser, recruit);
    if (knowledge_loses(seek->knowledge, seek->loser))
        return;
    seek_ask(seek, &(struct question){seek->loser, seek->question.insight, seek->question.effort},
             "the last loser and one more agent");
    /* If it loses after all, learn_loss puts the recruit back. */
    set_remove(seek->loser, recruit);
}

bool seek_serve(struct seek *seek)
{
    if (seek->question.coalition)
        await_answer(seek);
    else if (seek->pricing.winner)
        seek_work_pricing(seek);
    else if (seek->loser)
        grow_loser(seek);
    else
        return false;
    return true;
}

enum family_state seek_work_family(struct seek *seek, dd *winners)
{
    const enum family_state state = seek->oracle->ops->work_family(seek->oracle, winners);
    if (state != FAMILY_ROUND && state != FAMILY_COMPLETE)
        return state;
    if (state == FAMILY_COMPLETE && seek->oracle->family_order)
        knowledge_complete(seek->knowledge, *winners, seek->oracle->family_order);
    else if (!knowledge_add_family(seek->knowledge, *winners, state == FAMILY_COMPLETE))
        return FAMILY_WORKING; /* the watchdog cut in */
    seek_emit_figure(seek, "round", NULL, ++seek->family_rounds,
                     state != FAMILY_COMPLETE      ? "more winners may follow"
                     : seek->oracle->builds_family ? "that was the goal, so every winner is known"
                                                   : "nothing changed, so every winner is known");
    seek_recall_winners(seek, "the cheapest that wins from the start");
    return state;
}

/* Section 4.5: those who have a choice on one path to the goal can keep the play on it. */
bool seek_work_path(struct seek *seek)
{
    if (!seek->turns)
        seek->turns = memory_new(seek->agent_count, sizeof(int));
    const double began = stopwatch(seek);
    const enum verdict verdict =
        seek->oracle->ops->work_path(seek->oracle, seek->wages, seek->turns);
    seek->path_seconds += stopwatch(seek) - began;
    seek->has_sought_path = verdict != VERDICT_PENDING;
    if (verdict != VERDICT_WINS)
        return seek->has_sought_path;
    struct set *choosers = set_new(seek->agent_count);
    for (int agent = 0; agent < seek->agent_count; agent++)
        if (seek->turns[agent] > 0)
            set_add(choosers, agent);
    knowledge_add_winner(seek->knowledge, choosers);
    seek_take_winner(seek, choosers, false, "those who have a choice on one path to the goal");
    free(choosers);
    return true;
}
