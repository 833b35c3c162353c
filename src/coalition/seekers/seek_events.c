/* The events of a search, and the sentences that explain them. */
#include <string.h>

#include "seeker.h"

enum { NAMES_IN_A_SENTENCE = 12, LATTICE_MOST_AGENTS = 8 };

/* Every run keeps its scene, and a session its latest events, so these name no more agents. */
enum { MOST_NAMES = 10000 };

const char *const seek_event_kinds[] = {SEEK_EVENTS, NULL};

/* A dual problem has blocks for winners. */
static const struct wording {
    const char *wins, *loses, *loses_too, *winner, *hopeless, *none;
} wordings[] = {
    {.wins = "wins",
     .loses = "loses",
     .loses_too = "as does",
     .winner = "winner",
     .hopeless = "even everyone together loses",
     .none = "no coalition wins"},
    {.wins = "blocks",
     .loses = "does not block",
     .loses_too = "nor does",
     .winner = "block",
     .hopeless = "the goal is met whatever is taken away",
     .none = "nothing blocks"},
};

/* In the payload, a set of agents follows it, and then the lattice as text. */
struct seek_event {
    int64_t lower, upper, price, figure;
    const char *why, *source;
    bool deciding, winning, exact, has_agents, has_exclusions;
};

static size_t lattice_size(const struct seek *seek)
{
    return seek->agent_count <= LATTICE_MOST_AGENTS ? (size_t)1 << seek->agent_count : 0;
}

static char standing(const struct seek *seek, const struct set *coalition)
{
    const struct oracle *oracle = seek->oracle;
    if (seek->best && set_equal(seek->best, coalition))
        return '*';
    if (knowledge_wins(seek->knowledge, coalition))
        return '+';
    if (knowledge_loses(seek->knowledge, coalition))
        return oracle->ops->has_cached && oracle->ops->has_cached(oracle, coalition) ? '=' : '-';
    return seek_least_total(seek, coalition) >= seek_cutoff(seek) ? '.' : '?';
}

/* One character for each coalition, at the index whose bits are its members. */
static void draw_lattice(const struct seek *seek, char *lattice)
{
    struct set *coalition = set_new(seek->agent_count);
    for (size_t members = 0; members < lattice_size(seek); members++) {
        coalition->words[0] = members;
        lattice[members] = standing(seek, coalition);
    }
    free(coalition);
}

void seek_set_scene(const struct run *run, json_t *scene)
{
    const struct seek *seek = (const struct seek *)run;
    char lattice[(1 << LATTICE_MOST_AGENTS) + 1] = "";
    draw_lattice(seek, lattice);
    result_put_text(scene, "shows", "search");
    if (seek->oracle->is_dual)
        result_put_flag(scene, "blocking", true);
    if (seek->oracle->hires_offers)
        result_put_flag(scene, "hires_offers", true);

    if (seek->agent_count <= MOST_NAMES)
        result_put(scene, "agents", result_names(seek->oracle->agents));
    if (*lattice)
        result_put_text(scene, "lattice", lattice);
}

static struct seek_event *emit(struct seek *seek, const char *kind, const struct set *agents,
                               const char *why)
{
    const size_t set_size = set_bytes(seek->asked);
    struct seek_event *event =
        run_emit(&seek->run, kind, sizeof(*event) + set_size + lattice_size(seek) + 1);
    if (!event)
        return NULL;
    *event = (struct seek_event){.lower = seek->lower,
                                 .upper = seek->upper,
                                 .why = why,
                                 .deciding = seek->deciding,
                                 .has_exclusions = seek->exclusions > 0,
                                 .has_agents = agents != NULL};
    if (agents)
        memcpy(event + 1, agents, set_size);
    draw_lattice(seek, (char *)(event + 1) + set_size);
    return event;
}

void seek_emit(struct seek *seek, const char *kind, const struct set *agents, const char *why)
{
    emit(seek, kind, agents, why);
}

void seek_emit_check(struct seek *seek, const struct answer *answer)
{
    struct seek_event *event = emit(seek, "check", seek->asked, seek->why);
    if (!event)
        return;
    event->winning = answer->verdict == VERDICT_WINS;
    event->source = answer->source;
    /* The knowledge takes in the verdict only afterwards, with the cores. */
    char *lattice = (char *)(event + 1) + set_bytes(seek->asked);
    const uint64_t asked = seek->asked->words[0];
    for (size_t members = 0; members < lattice_size(seek); members++)
        if (strchr("?.", lattice[members]) &&
            !(event->winning ? asked & ~members : members & ~asked))
            lattice[members] = event->winning ? '+' : '-';
}

void seek_emit_price(struct seek *seek, const struct set *coalition, int64_t price, bool exact)
{
    struct seek_event *event = emit(seek, "price", coalition, NULL);
    if (event) {
        event->price = price;
        event->exact = exact;
    }
}

void seek_emit_figure(struct seek *seek, const char *kind, const struct set *agents, int64_t figure,
                      const char *why)
{
    struct seek_event *event = emit(seek, kind, agents, why);
    if (event)
        event->figure = figure;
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
    if (free_agents > MOST_NAMES)
        return;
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
    const struct wording *words = &wordings[seek->oracle->is_dual];
    fprintf(out, " %s", event->winning ? words->wins : words->loses);
    if (event->winning)
        fputs(", as does any superset", out);
    else if (members > 0)
        fprintf(out, ", %s any subset", words->loses_too);
}

static void describe_core(FILE *out, const struct seek *seek, const struct seek_event *event,
                          json_t *fields)
{
    const int members = set_count(agents_of(event));
    put_settled(fields, "rules_out", seek->agent_count - members);
    const struct wording *words = &wordings[seek->oracle->is_dual];
    if (members == 0) {
        fputs(words->hopeless, out);
        return;
    }
    fprintf(out, "every %s needs %s", words->winner, members == 1 ? "" : "one of ");
    write_agents(out, seek, event);
}

static void describe_conflict(FILE *out, const struct seek *seek, const struct seek_event *event,
                              json_t *fields)
{
    const int members = set_count(agents_of(event));
    const int earlier = (int)event->figure;
    result_put_number(fields, "earlier", earlier);
    fputs("the clauses need ", out);
    if (members > 0) {
        fputs(members > 1 ? "one of " : "", out);
        write_agents(out, seek, event);
        fputs(earlier > 0 ? ", or " : "", out);
    }
    if (earlier == 1)
        fputs("one more from an earlier conflict", out);
    else if (earlier > 1)
        fprintf(out, "one more from one of %d earlier conflicts", earlier);
}

/* Says whether the event is one of those that only MaxSAT has. */
static bool describe_maxsat(FILE *out, const struct seek *seek, const char *kind,
                            const struct seek_event *event, json_t *fields)
{
    const int count = (int)event->figure;
    if (text_equal(kind, "conflict")) {
        describe_conflict(out, seek, event, fields);
    } else if (text_equal(kind, "stratum")) {
        result_put(fields, "wage", terms_value(seek->terms, event->figure * seek->terms->grain));
        fputs("the solver now tries to save every unpaid wage of at least ", out);
        result_write_value(out, json_object_get(fields, "wage"));
    } else if (text_equal(kind, "abstraction")) {
        result_put_number(fields, "positions", count);
        fprintf(out, "made clauses for %d position%s", count, text_plural(count));
    } else if (text_equal(kind, "loop")) {
        result_put_number(fields, "loops", count);
        write_agents(out, seek, event);
        fprintf(out, " met the clauses only by going round in circles; ruled out %d loop%s", count,
                text_plural(count));
    } else {
        return false;
    }
    return true;
}

static void write_sentence(FILE *out, const struct seek *seek, const char *kind,
                           const struct seek_event *event, json_t *fields)
{
    if (describe_maxsat(out, seek, kind, event, fields)) {
        /* It is written. */
    } else if (text_equal(kind, "check")) {
        describe_check(out, seek, event, fields);
    } else if (text_equal(kind, "core")) {
        describe_core(out, seek, event, fields);
    } else if (text_equal(kind, "improvement") || text_equal(kind, "answer")) {
        write_agents(out, seek, event);
        fputs(text_equal(kind, "answer") ? " is the next answer, at cost "
                                         : " is the best so far, at cost ",
              out);
        result_write_value(out, json_object_get(fields, "upper_bound"));
    } else if (text_equal(kind, "price")) {
        result_put(fields, "play_cost", terms_value(seek->terms, event->price));
        result_put_flag(fields, "exact", event->exact);
        fputs("the play of ", out);
        write_agents(out, seek, event);
        fputs(event->exact ? " costs up to " : " can cost too much: at least ", out);
        result_write_value(out, json_object_get(fields, "play_cost"));
    } else if (text_equal(kind, "dismissal")) {
        write_agents(out, seek, event);
        fputs(" is not checked", out);
    } else if (text_equal(kind, "split")) {
        fputs("the cheapest case is split", out);
        if (!set_is_empty(agents_of(event))) {
            fputs(" on ", out);
            write_agents(out, seek, event);
        }
    } else if (text_equal(kind, "round")) {
        result_put_number(fields, "round", (double)event->figure);
        fprintf(out, "round %ld ", (long)event->figure);
        fputs(seek->oracle->builds_family
                  ? "worked out the winners of more gates from those of their inputs"
                  : "passed the winners of each position back to its predecessors",
              out);
    } else if (text_equal(kind, "analysis")) {
        result_put_number(fields, "nodes", (double)event->figure);
        fprintf(out, "one diagram of %ld node%s has every %s", (long)event->figure,
                text_plural((long)event->figure), wordings[seek->oracle->is_dual].winner);
    } else if (event->lower >= HITTING_INFINITY) {
        fputs(event->has_exclusions ? "there is no other answer"
                                    : wordings[seek->oracle->is_dual].none,
              out);
    } else {
        fprintf(out, "no %s%s costs less than ", event->has_exclusions ? "other " : "",
                wordings[seek->oracle->is_dual].winner);
        result_write_value(out, json_object_get(fields, "lower_bound"));
    }
    if (text_equal(kind, "bound") && seek->options.shard_count > 1)
        fputs(" in this shard", out);
    if (event->why)
        fprintf(out, " (%s)", event->why);
}

void seek_describe(const struct run *run, const struct event *recorded, json_t *fields)
{
    const struct seek *seek = (const struct seek *)run;
    const struct seek_event *event = (const struct seek_event *)recorded->payload;
    if (event->has_agents && set_count(agents_of(event)) <= MOST_NAMES)
        result_put(fields,
                   text_equal(recorded->kind, "core") || text_equal(recorded->kind, "conflict")
                       ? "core"
                       : "coalition",
                   result_members(seek->oracle->agents, agents_of(event)));
    if (event->why)
        result_put_text(fields, "why", event->why);
    if (!event->deciding) {
        result_put(fields, "lower_bound", terms_value(seek->terms, event->lower));
        result_put(fields, "upper_bound", terms_value(seek->terms, event->upper));
    }
    if (lattice_size(seek))
        result_put_text(fields, "lattice", (const char *)(event + 1) + set_bytes(seek->asked));
    struct text_builder builder;
    write_sentence(text_begin(&builder), seek, recorded->kind, event, fields);
    char *sentence = text_end(&builder);
    result_put_text(fields, "text", sentence);
    free(sentence);
}
