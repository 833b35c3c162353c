/* The search around a seeker, and the table of seekers. It is an anytime search between two bounds:
 * the seeker raises the lower, each better winner lowers the upper, and it ends when they meet. */
#include "../parallel/division.h"
#include "entente/base/guard.h"
#include "entente/base/option.h"
#include "seeker.h"

static const struct seeker *const seekers[] = {
    &seeker_auto,      &seeker_hitting, &seeker_coalition, &seeker_position,
    &seeker_dichotomy, &seeker_maxsat,  &seeker_landmarks, &seeker_ascent};

const char *seek_method_name(int index)
{
    return index < COUNT_OF(seekers) ? seekers[index]->name : NULL;
}

/* A long search by the portfolio also looks for a path to the goal, even in the middle of a check,
 * so as to have some winner to show if it is stopped. */
static bool is_path_due(const struct seek *seek)
{
    enum { PATH_AFTER_WORK = 30000000 };
    return seek->seeker == &seeker_auto && seek->stage == SEARCH && !seek->best &&
           !seek->has_sought_path && !seek->pricing.winner && !seek->knowledge->complete &&
           seek->oracle->ops->work_path && seek_oracle_work(seek) > PATH_AFTER_WORK;
}

bool seek_step(struct seek *seek)
{
    if (!terms_allow_search(seek->terms))
        return false;
    division_tend(seek);
    if (is_path_due(seek)) {
        seek_work_path(seek);
    } else if (seek_serve(seek)) {
        /* What is under way has had this step. */
    } else if (seek->stage < SEARCH) {
        seek_prepare(seek);
    } else if (!seek->knowledge->complete) {
        if (!seek->state)
            seek->state = seek->seeker->new (seek);
        seek_give_turn(seek, seek->seeker, seek->state);
    } else if (!seek->final_descent) {
        /* Every winner is known, so whatever the method, the rest is read off their diagram. */
        seek_recall_winners(seek, "the cheapest of all winners");
        seek->final_descent = seeker_coalition.new(seek);
    } else {
        seeker_coalition.step(seek, seek->final_descent);
    }
    /* The step may have moved the cutoff or the least price, on which the lower bound depends. */
    seek_raise_bound(seek, 0);
    if (seek->collecting)
        return seek->wage_bound >= seek_ceiling(seek);
    if (seek->lower < seek_cutoff(seek))
        return false;
    division_end_workers(seek);
    return true;
}

void seek_pause(struct run *run)
{
    division_pause((struct seek *)run);
}

static bool step(struct run *run)
{
    return seek_step((struct seek *)run);
}

void seek_report_checks(const struct seek *seek, json_t *result)
{
    result_put_number(result, "checks", (double)seek->checks);
    if (seek->oracle->is_dual)
        result_put_flag(result, "blocking", true);
    if (seek->oracle->ops->warn)
        seek->oracle->ops->warn(seek->oracle, result);
}

void seek_report(const struct run *run, json_t *result)
{
    const struct seek *seek = (const struct seek *)run;
    result_put(result, "coalition", result_members(seek->oracle->agents, seek->best));
    result_put(result, "cost", terms_value(seek->terms, seek->upper));
    const bool is_shard = seek->options.shard_count > 1;
    if (is_shard) {
        result_put_number(result, "shard_number", seek->options.shard + 1);
        result_put_number(result, "shard_count", seek->options.shard_count);
    }
    result_put(result, is_shard ? "shard_bound" : "lower_bound",
               terms_value(seek->terms, seek->lower));
    if (seek->best && seek->terms->prices)
        result_put(result, "play_cost",
                   terms_value(seek->terms, seek->upper - seek_least_total(seek, seek->best) +
                                                seek->least_price));
    result_put_flag(result, "constrained",
                    seek->terms->requirements.count > 0 || seek->terms->pieces.count > 0);
    seek_report_checks(seek, result);
    result_put(result, "found_after", seek->best ? json_integer(seek->found_after) : json_null());
    if (seek->options.timing) {
        result_put_number(result, "check_seconds", seek->check_seconds);
        result_put_number(result, "heuristic_seconds", seek->path_seconds);
    }
    result_put_number(result, "cores", seek->knowledge->cores.count);
    if (seek->most_workers > 0)
        result_put_number(result, "workers", seek->most_workers);
    result_put_text(result, "method", seek->seeker->name);
}

/* The cores are in the knowledge, which is usually saved with the game. */
void seek_save(const struct run *run, json_t *saved)
{
    const struct seek *seek = (const struct seek *)run;
    result_put(saved, "best", result_members(seek->oracle->agents, seek->best));
    result_put(saved, "lower", json_integer(seek->lower));
    result_put(saved, "upper", json_integer(seek->upper));
    result_put(saved, "checks", json_integer(seek->checks));
    result_put(saved, "found_after", json_integer(seek->found_after));
    division_save(seek, saved);
    if (seek->options.own_knowledge)
        result_put(saved, "knowledge", knowledge_save(seek->knowledge));
}

bool seek_restore(struct run *run, const json_t *saved)
{
    struct seek *seek = (struct seek *)run;
    seek->best = result_to_set(seek->oracle->agents, json_object_get(saved, "best"));
    seek->lower = json_integer_value(json_object_get(saved, "lower"));
    seek->upper = json_integer_value(json_object_get(saved, "upper"));
    seek->checks = result_get_index(saved, "checks");
    seek->found_after =
        result_has(saved, "found_after") ? result_get_index(saved, "found_after") : seek->checks;
    if (seek->options.own_knowledge &&
        !knowledge_restore(seek->knowledge, json_object_get(saved, "knowledge")))
        return false;
    if (!division_restore(seek, saved))
        return false;
    return seek->checks >= 0 && -HITTING_INFINITY <= seek->lower && seek->lower <= seek->upper &&
           (seek->best ? seek->upper < HITTING_INFINITY : seek->upper == HITTING_INFINITY);
}

void seek_init(struct seek *seek, const struct run_type *type, struct oracle *oracle,
               struct knowledge *knowledge, const struct seek_options *options)
{
    const int count = knowledge->agent_count;
    struct terms *terms = options->terms ? terms_keep(options->terms)
                                         : terms_new(&(struct tariff){.agent_count = count});
    *seek = (struct seek){
        .run.type = type,
        .oracle = oracle,
        .knowledge = knowledge_keep(knowledge),
        .options = *options,
        .terms = terms,
        .agent_count = count,
        .wages = terms->wages,
        .random = {options->seed},
        .seeker = &seeker_auto,
        .lower = terms->floor,
        .upper = HITTING_INFINITY,
        .gap = terms_gap(terms, options->gap),
        .asked = set_new(count),
        .idle = set_new(count),
    };
}

static void drop_seekers(struct seek *seek)
{
    DISCARD(division_free, seek->division);
    if (seek->state)
        DISCARD(seek->seeker->free, seek->state);
    if (seek->final_descent)
        DISCARD(seeker_coalition.free, seek->final_descent);
}

void seek_keep_clauses(struct seek *seek, int kept)
{
    if (seek->clauses.count > kept || seek->division)
        drop_seekers(seek);
    while (seek->clauses.count > kept) {
        const struct clause clause = seek->clauses.items[--seek->clauses.count];
        free(clause.members);
        free(clause.core);
    }
    seek->exclusions = kept < seek->exclusions ? kept : seek->exclusions;
    seek->wage_bound = 0;
}

void seek_exclude(struct seek *seek, const struct set *members)
{
    seek_keep_clauses(seek, seek->exclusions);
    LIST_PUSH(seek->clauses,
              (struct clause){.members = set_copy(members), .core = set_new(seek->agent_count)});
    seek->exclusions++;
}

void seek_reopen(struct seek *seek, int64_t lower)
{
    seek_keep_clauses(seek, seek->exclusions);
    if (seek->state && seek->seeker->reopen)
        seek->seeker->reopen(seek, seek->state);
    else
        drop_seekers(seek);
    DISCARD(free, seek->best);
    seek->upper = HITTING_INFINITY;
    seek->lower = lower;
    seek_recall_winners(seek, "known from earlier work");
}

/* The terms tell the direct methods and the ascent, and the clauses tell the others. */
void seek_reopen_without(struct seek *seek, const struct set *agents, int64_t lower)
{
    drop_seekers(seek);
    seek_keep_clauses(seek, 0);
    struct terms *terms = terms_barring(seek->terms, agents);
    terms_release(seek->terms);
    seek->terms = terms;
    seek_reopen(seek, lower);
    SET_EACH(agent, agents) {
        LIST_PUSH(seek->clauses, (struct clause){.members = set_new(seek->agent_count),
                                                 .core = set_new(seek->agent_count)});
        set_add(seek->clauses.items[seek->clauses.count - 1].members, agent);
    }
}

void seek_clear(struct seek *seek)
{
    drop_seekers(seek);
    seek->oracle->ops->free(seek->oracle);
    knowledge_release(seek->knowledge);
    terms_release(seek->terms);
    seek_keep_clauses(seek, 0);
    set_list_clear(&seek->equals);
    void *const blocks[] = {seek->best,           seek->asked,          seek->loser,
                            seek->recruits.items, seek->clauses.items,  seek->turns,
                            seek->pricing.winner, seek->pricing.larger, seek->idle};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

static void free_seek(struct run *run)
{
    seek_clear((struct seek *)run);
    free(run);
}

/* The option, if any, that only Algorithm 3 can follow. */
static const char *descent_option(const struct seek_options *options)
{
    if (options->heuristic >= HEURISTIC_WINNERS)
        return "this heuristic";
    if (options->shuffled)
        return "order=random";
    return options->lazy ? "growth=lazy" : NULL;
}

static bool can_follow(const struct seeker *seeker, struct oracle *oracle,
                       const struct knowledge *knowledge, const struct seek_options *options,
                       struct error *error)
{
    if ((seeker->needs_diagrams || options->single) &&
        !knowledge_require_diagrams(knowledge, options->single ? "single=yes" : "this method",
                                    error))
        return false;
    if (seeker->suits && !seeker->suits(oracle))
        return error_set(error, "method=%s needs %s, which this game does not offer", seeker->name,
                         seeker->needs);
    if (seeker != &seeker_coalition && descent_option(options))
        return error_set(error, "%s needs method=coalition", descent_option(options));
    if (options->gap > 0 && (options->top > 0 || options->without))
        return error_set(error, "alternatives are exact, so they cannot have a gap=");
    if (options->shard_count > 1 && (options->top > 0 || options->without))
        return error_set(error, "alternatives need the whole search, so they cannot have a shard=");
    if (options->shard_count > 1 && seeker != &seeker_auto && !seeker->confine)
        return error_set(error, "method=%s cannot be split into shards", seeker->name);
    if (options->heuristic == HEURISTIC_PATH && !oracle->ops->work_path)
        return error_set(
            error, "heuristic=path needs a turn-based game and a goal that is met in finite time");
    return true;
}

static const struct seeker *choose_seeker(const struct seek_options *options)
{
    const int index = option_choice_index(seek_method_name, options->method);
    if (index > 0)
        return seekers[index];
    return descent_option(options) ? &seeker_coalition : &seeker_auto;
}

struct run *seek_start(struct oracle *oracle, struct knowledge *knowledge,
                       const struct seek_options *options, struct error *error)
{
    static const struct run_type type = {.event_kinds = seek_event_kinds,
                                         .step = step,
                                         .report = seek_report,
                                         .describe = seek_describe,
                                         .free = free_seek,
                                         .pause = seek_pause,
                                         .set_scene = seek_set_scene,
                                         .save = seek_save,
                                         .restore = seek_restore};
    const struct seeker *seeker = choose_seeker(options);
    if (!can_follow(seeker, oracle, knowledge, options, error)) {
        oracle->ops->free(oracle);
        return NULL;
    }
    struct seek *seek = NULL;
    if (options->top > 0 || options->without) {
        seek = alternatives_new(oracle, knowledge, options);
    } else {
        seek = memory_new(1, sizeof(*seek));
        seek_init(seek, &type, oracle, knowledge, options);
    }
    seek->seeker = seeker;
    return &seek->run;
}
