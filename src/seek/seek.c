/* The search around a seeker. It ends when the lower bound meets the best winner's cost. */
#include "seeker.h"

static const struct seeker *const seekers[] = {&seeker_auto, &seeker_hitting, &seeker_coalition,
                                               &seeker_position};

const char *seek_method_name(int index)
{
    return index < COUNT_OF(seekers) ? seekers[index]->name : NULL;
}

int64_t seek_cost(const struct seek *seek, const struct set *coalition)
{
    int64_t cost = 0;
    SET_EACH(agent, coalition)
        cost += seek->wages[agent];
    return cost;
}

void seek_raise_bound(struct seek *seek, int64_t bound)
{
    if (bound > seek->upper)
        bound = seek->upper;
    if (bound <= seek->lower)
        return;
    seek->lower = bound;
    seek_emit(seek, "bound", NULL, NULL);
}

static void offer_winner(struct seek *seek, const struct set *winner, const char *why)
{
    if (seek_cost(seek, winner) >= seek->upper)
        return;
    free(seek->best);
    seek->best = set_copy(winner);
    seek->upper = seek_cost(seek, winner);
    seek_emit(seek, "improvement", winner, why);
}

/* Takes the cheapest of the known winners, which is the answer if the knowledge is complete. */
static void recall_winners(struct seek *seek, const char *why)
{
    const struct knowledge *knowledge = seek->knowledge;
    struct set *cheapest = set_new(seek->agent_count);
    bool found = dd_cheapest(knowledge->winning, seek->wages, cheapest) >= 0;
    for (int i = knowledge->folded_winners; i < knowledge->winners.count; i++) {
        if (!found || seek_cost(seek, knowledge->winners.items[i]) < seek_cost(seek, cheapest))
            set_assign(cheapest, knowledge->winners.items[i]);
        found = true;
    }
    if (found)
        offer_winner(seek, cheapest, why);
    free(cheapest);
    if (knowledge->complete)
        seek_raise_bound(seek, seek->upper);
}

enum family_state seek_work_family(struct seek *seek, dd *winners)
{
    const enum family_state state = seek->oracle->ops->work_family(seek->oracle, winners);
    if (state != FAMILY_ROUND && state != FAMILY_COMPLETE)
        return state;
    if (!knowledge_add_family(seek->knowledge, *winners, state == FAMILY_COMPLETE))
        return FAMILY_WORKING;
    seek_emit(seek, "round", NULL,
              state == FAMILY_COMPLETE ? "nothing changed, so every winner is known"
                                       : "more winners may follow");
    recall_winners(seek, "the cheapest that wins from the start");
    return state;
}

void seek_ask(struct seek *seek, const struct question *question, const char *why)
{
    if (knowledge_wins(seek->knowledge, question->coalition)) {
        offer_winner(seek, question->coalition, "known to win");
        return;
    }
    set_assign(seek->asked, question->coalition);
    seek->question = *question;
    seek->question.coalition = seek->asked;
    seek->why = why;
    seek->oracle->ops->ask(seek->oracle, &seek->question);
}

static void learn_loss(struct seek *seek, const struct answer *answer)
{
    for (int i = 0; i < answer->cores.count; i++)
        if (knowledge_add_core(seek->knowledge, answer->cores.items[i]))
            seek_emit(seek, "core", answer->cores.items[i], NULL);
    struct set *core =
        answer->cores.count ? set_copy(answer->cores.items[0]) : set_complement(seek->asked);
    knowledge_add_core(seek->knowledge, core);
    if (set_is_empty(core)) {
        seek_raise_bound(seek, COVER_INFINITY);
    } else if (!answer->cores_shrunk) {
        seek->next_recruit = seek->loser ? seek->next_recruit : 0;
        free(seek->loser);
        seek->loser = set_complement(core);
    }
    free(core);
}

static void await_answer(struct seek *seek)
{
    struct answer answer = {0};
    seek->oracle->ops->work(seek->oracle, &answer);
    if (answer.verdict == VERDICT_PENDING)
        return;
    seek->question.coalition = NULL;
    if (answer.verdict == VERDICT_GAVE_UP)
        return;
    seek->checks++;
    seek_emit_check(seek, &answer);
    if (answer.verdict == VERDICT_WINS) {
        knowledge_add_winner(seek->knowledge, seek->asked);
        offer_winner(seek, seek->asked, "just checked");
    } else {
        learn_loss(seek, &answer);
    }
    set_list_clear(&answer.cores);
}

/* Algorithm 2: each agent in turn joins the loser, and stays if it still loses. */
static void grow_loser(struct seek *seek)
{
    struct set *outsiders = set_complement(seek->loser);
    const int recruit = set_next(outsiders, seek->next_recruit);
    if (recruit < 0) {
        seek_emit(seek, "core", outsiders, "the others are a maximal loser");
        free(seek->loser);
        seek->loser = NULL;
    } else {
        seek->next_recruit = recruit + 1;
        set_add(seek->loser, recruit);
        if (!knowledge_loses(seek->knowledge, seek->loser)) {
            seek_ask(seek,
                     &(struct question){seek->loser, seek->question.insight, seek->question.effort},
                     "the last loser and one more agent");
            set_remove(seek->loser, recruit);
        }
    }
    free(outsiders);
}

static bool step(struct run *run)
{
    struct seek *seek = (struct seek *)run;
    if (seek->question.coalition) {
        await_answer(seek);
    } else if (!seek->state || seek->knowledge->complete) {
        recall_winners(seek, "known from earlier work");
        seek->state = seek->state ? seek->state : seek->seeker->new (seek);
    } else if (seek->loser) {
        grow_loser(seek);
    } else {
        seek->seeker->step(seek, seek->state);
    }
    return seek->lower >= seek->upper;
}

static void report(const struct run *run, json_t *result)
{
    const struct seek *seek = (const struct seek *)run;
    result_put(result, "coalition", result_members(seek->oracle->agents, seek->best));
    result_put(result, "cost", seek_cost_value(seek->upper));
    result_put(result, "lower_bound", seek_cost_value(seek->lower));
    result_put_number(result, "checks", (double)seek->checks);
    result_put_number(result, "cores", seek->knowledge->cores.count);
    result_put_text(result, "method", seek->seeker->name);
}

/* The cores are in the knowledge, which is saved with the game. */
static void save(const struct run *run, json_t *saved)
{
    const struct seek *seek = (const struct seek *)run;
    result_put(saved, "best", result_members(seek->oracle->agents, seek->best));
    result_put(saved, "lower", json_integer(seek->lower));
    result_put(saved, "upper", json_integer(seek->upper));
    result_put(saved, "checks", json_integer(seek->checks));
}

static bool restore(struct run *run, const json_t *saved)
{
    struct seek *seek = (struct seek *)run;
    seek->best = result_to_set(seek->oracle->agents, json_object_get(saved, "best"));
    seek->lower = json_integer_value(json_object_get(saved, "lower"));
    seek->upper = json_integer_value(json_object_get(saved, "upper"));
    seek->checks = result_get_index(saved, "checks");
    return seek->checks >= 0 && -COVER_INFINITY <= seek->lower && seek->lower <= seek->upper &&
           (seek->best ? seek->upper < COVER_INFINITY : seek->upper == COVER_INFINITY);
}

static void free_seek(struct run *run)
{
    struct seek *seek = (struct seek *)run;
    if (seek->state)
        seek->seeker->free(seek->state);
    seek->oracle->ops->free(seek->oracle);
    knowledge_release(seek->knowledge);
    free(seek->wages);
    free(seek->best);
    free(seek->asked);
    free(seek->loser);
    free(seek);
}

static const struct seeker *choose_seeker(const struct oracle *oracle, const char *method,
                                          struct error *error)
{
    for (int i = 0; i < COUNT_OF(seekers); i++) {
        if (!text_equal(seekers[i]->name, method))
            continue;
        if (!seekers[i]->needs_family || oracle->ops->ask_family)
            return seekers[i];
        error_set(error, "method=%s needs the whole winning family, which this game does not offer",
                  method);
        return NULL;
    }
    error_set(error, "unknown method '%s'", method);
    return NULL;
}

struct run *seek_start(struct oracle *oracle, struct knowledge *knowledge,
                       const struct seek_options *options, struct error *error)
{
    static const struct run_type type = {seek_event_kinds, step,           report, seek_describe,
                                         free_seek,        seek_set_scene, save,   restore};
    const struct seeker *seeker = choose_seeker(oracle, options->method, error);
    if (!seeker) {
        oracle->ops->free(oracle);
        return NULL;
    }
    const int count = knowledge->agent_count;
    struct seek *seek = memory_new(1, sizeof(*seek));
    *seek = (struct seek){
        .run.type = &type,
        .oracle = oracle,
        .knowledge = knowledge_keep(knowledge),
        .agent_count = count,
        .wages = memory_new(count, sizeof(int64_t)),
        .seed = options->seed,
        .seeker = seeker,
        .upper = COVER_INFINITY,
        .asked = set_new(count),
    };
    for (int agent = 0; agent < count; agent++)
        seek->wages[agent] = options->wages ? options->wages[agent] : 1;
    return &seek->run;
}
