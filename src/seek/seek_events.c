/* The events of a search, and the sentences that explain them. */
#include "seeker.h"

enum { NAMES_IN_A_SENTENCE = 12 };

const char *const seek_event_kinds[] = {"check", "core", "improvement", "bound", "round", NULL};

/* A set of agents may follow it in the payload. */
struct seek_event {
    int64_t lower, upper;
    const char *why, *source;
    bool winning, has_agents;
};

json_t *seek_cost_value(int64_t cost)
{
    return cost >= COVER_INFINITY ? json_null() : result_number((double)cost);
}

static struct seek_event *emit(struct seek *seek, const char *kind, const struct set *agents,
                               const char *why)
{
    struct seek_event *event =
        run_emit(&seek->run, kind, sizeof(*event) + (agents ? set_bytes(agents) : 0));
    if (!event)
        return NULL;
    *event = (struct seek_event){seek->lower, seek->upper, why, .has_agents = agents != NULL};
    if (agents)
        set_assign((struct set *)(event + 1), agents);
    return event;
}

void seek_emit(struct seek *seek, const char *kind, const struct set *agents, const char *why)
{
    emit(seek, kind, agents, why);
}

void seek_emit_check(struct seek *seek, const struct answer *answer)
{
    struct seek_event *event = emit(seek, "check", seek->asked, seek->why);
    if (event) {
        event->winning = answer->verdict == VERDICT_WINS;
        event->source = answer->source;
    }
}

static const struct set *agents_of(const struct seek_event *event)
{
    return (const struct set *)(event + 1);
}

static void write_agents(FILE *out, const struct seek *seek, const struct seek_event *event)
{
    names_write_set(out, seek->oracle->agents, agents_of(event), NAMES_IN_A_SENTENCE);
}

/* How many coalitions an event settles, whether or not they were known already. */
static void put_settled(json_t *fields, const char *field, int free_agents)
{
    mpz_t count;
    mpz_init(count);
    mpz_setbit(count, free_agents);
    result_put(fields, field, result_count(count));
    mpz_clear(count);
}

static void describe_check(FILE *out, const struct seek *seek, const struct seek_event *event,
                           json_t *fields)
{
    const int members = set_count(agents_of(event));
    result_put_flag(fields, "winning", event->winning);
    result_put_text(fields, "decided_by", event->source);
    put_settled(fields, "rules_out", event->winning ? seek->agent_count - members : members);
    write_agents(out, seek, event);
    fputs(event->winning ? " wins, as does any superset"
          : members      ? " loses, as does any subset"
                         : " loses",
          out);
}

static void describe_core(FILE *out, const struct seek *seek, const struct seek_event *event,
                          json_t *fields)
{
    const int members = set_count(agents_of(event));
    put_settled(fields, "rules_out", seek->agent_count - members);
    if (members == 0) {
        fputs("even everyone together loses", out);
        return;
    }
    fputs(members == 1 ? "every winner needs " : "every winner needs one of ", out);
    write_agents(out, seek, event);
}

static void write_sentence(FILE *out, const struct seek *seek, const char *kind,
                           const struct seek_event *event, json_t *fields)
{
    if (text_equal(kind, "check")) {
        describe_check(out, seek, event, fields);
    } else if (text_equal(kind, "core")) {
        describe_core(out, seek, event, fields);
    } else if (text_equal(kind, "improvement")) {
        write_agents(out, seek, event);
        fputs(" is the best so far, at cost ", out);
        result_write_value(out, json_object_get(fields, "upper_bound"));
    } else if (text_equal(kind, "round")) {
        fputs("passed the winners of each position back to its predecessors", out);
    } else if (event->lower >= COVER_INFINITY) {
        fputs("no coalition wins", out);
    } else {
        fputs("no winner costs less than ", out);
        result_write_value(out, json_object_get(fields, "lower_bound"));
    }
    if (event->why)
        fprintf(out, " (%s)", event->why);
}

void seek_describe(const struct run *run, const struct event *recorded, json_t *fields)
{
    const struct seek *seek = (const struct seek *)run;
    const struct seek_event *event = (const struct seek_event *)recorded->payload;
    if (event->has_agents)
        result_put(fields, text_equal(recorded->kind, "core") ? "core" : "coalition",
                   result_members(seek->oracle->agents, agents_of(event)));
    if (event->why)
        result_put_text(fields, "why", event->why);
    result_put(fields, "lower_bound", seek_cost_value(event->lower));
    result_put(fields, "upper_bound", seek_cost_value(event->upper));
    struct text_builder builder;
    write_sentence(text_begin(&builder), seek, recorded->kind, event, fields);
    char *sentence = text_end(&builder);
    result_put_text(fields, "text", sentence);
    free(sentence);
}
