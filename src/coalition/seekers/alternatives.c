/* The answers after the cheapest. Each is one more search on the same knowledge: for a ranking,
 * among the coalitions that contain no earlier answer; and for each member of the first answer,
 * among those without it.
 *
 * A cheapest winner may have members who cost nothing and are not needed. They are dropped before
 * it is listed, so with wages alone the ranking is that of the minimal winners. */
#include "entente/base/guard.h"
#include "seeker.h"

struct entry {
    struct set *coalition; /* NULL if there is none */
    int64_t total;
};

typedef LIST(struct entry) entry_list;

struct alternatives {
    struct seek seek;
    entry_list ranking;
    entry_list without; /* for the members of the first, in order */
    bool is_ranked;
    enum { BEGIN_NEXT, FIND, TRIM } phase;
    int tried; /* the last member whom the best was tried without */
};

/* The member of the first answer whose turn it is to be done without, or -1. */
static int next_absentee(const struct alternatives *self)
{
    if (!self->seek.options.without || self->ranking.count == 0)
        return -1;
    int agent = -1;
    for (int i = 0; i <= self->without.count; i++)
        agent = set_next(self->ranking.items[0].coalition, agent + 1);
    return agent;
}

/* Returns false if there is nothing more to look for. */
static bool begin_next(struct alternatives *self)
{
    struct seek *seek = &self->seek;
    if (!self->is_ranked) {
        while (seek->exclusions < self->ranking.count)
            seek_exclude(seek, self->ranking.items[seek->exclusions].coalition);
        seek_reopen(seek, self->ranking.items[self->ranking.count - 1].total);
        return true;
    }
    if (next_absentee(self) < 0)
        return false;
    struct set *absentee = set_new(seek->agent_count);
    set_add(absentee, next_absentee(self));
    seek_keep_clauses(seek, 0);
    seek_exclude(seek, absentee);
    free(absentee);
    seek_reopen(seek, self->ranking.items[0].total);
    return true;
}

/* Tries the best without its next member, if that is no dearer. Returns whether it is over. */
static bool trim(struct alternatives *self)
{
    struct seek *seek = &self->seek;
    if (seek->equals.count > 0) {
        set_assign(seek->best, seek->equals.items[0]);
        set_list_clear(&seek->equals);
    }
    self->tried = seek->best ? set_next(seek->best, self->tried + 1) : -1;
    seek->collecting = self->tried >= 0;
    if (self->tried < 0)
        return true;
    struct set *fewer = set_copy(seek->best);
    set_remove(fewer, self->tried);
    /* One that is cheaper than the best cannot win, unless it is its plays that make up the cost.
     */
    const int64_t least = seek_least_total(seek, fewer);
    const bool may_tie = least == seek->upper || (least < seek->upper && seek->terms->prices);
    if (may_tie && !knowledge_loses(seek->knowledge, fewer)) {
        /* What was learnt in the search has ruled out the equals of the best as well. */
        seek_keep_clauses(seek, seek->exclusions);
        seek_propose(seek, &(struct question){fewer, INSIGHT_CHEAP, 0},
                     "the best without a member who costs nothing");
    }
    free(fewer);
    return false;
}

static void list_best(struct alternatives *self)
{
    struct seek *seek = &self->seek;
    const struct entry entry = {seek->best ? set_copy(seek->best) : NULL, seek->upper};
    if (seek->best)
        seek_emit(seek, "answer", seek->best,
                  self->is_ranked ? "the best without one member of the first" : NULL);
    if (self->is_ranked) {
        LIST_PUSH(self->without, entry);
        return;
    }
    if (seek->best)
        LIST_PUSH(self->ranking, entry);
    self->is_ranked = !seek->best || self->ranking.count >= seek->options.top;
}

static bool step(struct run *run)
{
    struct alternatives *self = (struct alternatives *)run;
    if (self->phase == FIND) {
        self->phase = seek_step(&self->seek) ? TRIM : FIND;
        self->tried = -1;
    } else if (seek_serve(&self->seek)) {
        /* What is under way has had this step. */
    } else if (self->phase == BEGIN_NEXT) {
        if (!begin_next(self))
            return true;
        self->phase = FIND;
    } else if (trim(self)) {
        list_best(self);
        self->phase = BEGIN_NEXT;
    }
    return false;
}

static json_t *describe_entry(const struct seek *seek, struct entry entry)
{
    return json_pack("{soso}", "coalition", result_members(seek->oracle->agents, entry.coalition),
                     "cost", terms_value(seek->terms, entry.total));
}

/* The usual fields are those of the first answer. Only proven ones are listed. */
static void report(const struct run *run, json_t *result)
{
    const struct alternatives *self = (const struct alternatives *)run;
    struct seek first = self->seek;
    if (self->ranking.count > 0) {
        first.best = self->ranking.items[0].coalition;
        first.lower = first.upper = self->ranking.items[0].total;
    }
    seek_report(&first.run, result);
    if (first.options.top > 0) {
        result_put(result, "ranking", json_array());
        result_put_flag(result, "exhausted",
                        self->is_ranked && self->ranking.count < first.options.top);
    }
    for (int i = 0; first.options.top > 0 && i < self->ranking.count; i++)
        json_array_append_new(json_object_get(result, "ranking"),
                              describe_entry(&first, self->ranking.items[i]));
    if (first.options.without)
        result_put(result, "without", json_object());
    for (int i = 0, agent = -1; i < self->without.count; i++) {
        agent = set_next(first.best, agent + 1);
        result_put(json_object_get(result, "without"), names_at(first.oracle->agents, agent),
                   describe_entry(&first, self->without.items[i]));
    }
}

static json_t *save_entries(const struct seek *seek, const entry_list *entries)
{
    json_t *saved = json_array();
    for (int i = 0; i < entries->count; i++)
        json_array_append_new(
            saved,
            json_pack("[oI]", result_members(seek->oracle->agents, entries->items[i].coalition),
                      (json_int_t)entries->items[i].total));
    return saved;
}

static void save(const struct run *run, json_t *saved)
{
    const struct alternatives *self = (const struct alternatives *)run;
    seek_save(run, saved);
    result_put(saved, "ranking", save_entries(&self->seek, &self->ranking));
    result_put(saved, "without", save_entries(&self->seek, &self->without));
    result_put_flag(saved, "ranked", self->is_ranked);
}

/* Returns false if they are damaged. */
static bool restore_entries(const struct seek *seek, entry_list *entries, const json_t *saved)
{
    for (size_t i = 0; i < json_array_size(saved); i++) {
        const json_t *pair = json_array_get(saved, i);
        const struct entry entry = {result_to_set(seek->oracle->agents, json_array_get(pair, 0)),
                                    json_integer_value(json_array_get(pair, 1))};
        LIST_PUSH(*entries, entry);
        if (entry.total < -HITTING_INFINITY ||
            (entry.coalition != NULL) != (entry.total < HITTING_INFINITY))
            return false;
    }
    return true;
}

/* The search that was under way begins again, unless it was the first. */
static bool restore(struct run *run, const json_t *saved)
{
    struct alternatives *self = (struct alternatives *)run;
    if (!seek_restore(run, saved) ||
        !restore_entries(&self->seek, &self->ranking, json_object_get(saved, "ranking")) ||
        !restore_entries(&self->seek, &self->without, json_object_get(saved, "without")))
        return false;
    for (int i = 0; i < self->ranking.count; i++)
        if (!self->ranking.items[i].coalition)
            return false;
    self->is_ranked = result_get_flag(saved, "ranked");
    self->phase = self->ranking.count > 0 || self->is_ranked ? BEGIN_NEXT : FIND;
    return self->without.count <= (self->seek.options.without && self->ranking.count > 0
                                       ? set_count(self->ranking.items[0].coalition)
                                       : 0);
}

static void clear_entries(entry_list *entries)
{
    for (int i = 0; i < entries->count; i++)
        free(entries->items[i].coalition);
    free(entries->items);
}

static void free_alternatives(struct run *run)
{
    struct alternatives *self = (struct alternatives *)run;
    seek_clear(&self->seek);
    clear_entries(&self->ranking);
    clear_entries(&self->without);
    free(self);
}

struct seek *alternatives_new(struct oracle *oracle, struct knowledge *knowledge,
                              const struct seek_options *options)
{
    static const struct run_type type = {.event_kinds = seek_event_kinds,
                                         .step = step,
                                         .report = report,
                                         .describe = seek_describe,
                                         .free = free_alternatives,
                                         .pause = seek_pause,
                                         .set_scene = seek_set_scene,
                                         .save = save,
                                         .restore = restore};
    struct alternatives *self = memory_new(1, sizeof(*self));
    seek_init(&self->seek, &type, oracle, knowledge, options);
    self->phase = FIND;
    return &self->seek;
}
