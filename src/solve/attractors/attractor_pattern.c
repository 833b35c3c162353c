/* The attractor of a projection onto a pattern, as in the pattern databases of planning, on truth
 * tables. The first six bits of the pattern select a bit within a word, and the others the word.
 *
 * While a loser is grown, the search goes both ways. The lead is the positions to which the members
 * alone can take the play, and the start is won as soon as the region meets it. So most agents who
 * would make the coalition win are known at once, without a fixpoint. */
#include <string.h>

#include "entente/solve/pattern.h"

enum { WORD_BITS = 6 };

/* The bits of a word in which each of the first six variables is true. */
static const uint64_t TRUE_IN_WORD[WORD_BITS] = {
    0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
    0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000,
};

/* The visible part of a cube. */
struct table_cube {
    unsigned word_mask, word_value; /* which words satisfy it */
    uint64_t in_word;               /* and which bits of those */
    int shift;                      /* the lowest of those bits */
    unsigned variables;             /* those of the first six that it has */
    uint64_t spread; /* times this, a bit reaches all that differ in the cube's variables */
    bool hides;      /* some of the cube is not visible */
};

struct table_rule {
    int next;
    struct table_cube guard, effect;
};

struct pattern_attractor {
    struct attractor base;
    const struct bit_game *game;
    unsigned words;           /* in each table */
    struct table_rule *rules; /* grouped by owner */
    struct table_cube goal, start;
    uint64_t *tables, *saved;
    struct set *stale, *changed;
    uint64_t *lead;  /* as of the last save; before that, only the start */
    struct set *led; /* the members whose moves from the lead are all in it */
    bool won;
    int bits[PATTERN_MAX_BITS], bit_count;
};

static void add_literal(struct table_cube *table, int variable, bool value)
{
    if (variable < 0) {
        table->hides = true;
    } else if (variable < WORD_BITS) {
        table->in_word &= value ? TRUE_IN_WORD[variable] : ~TRUE_IN_WORD[variable];
        table->shift += value << variable;
        table->variables |= 1U << variable;
        table->spread |= table->spread << (1 << variable);
    } else {
        table->word_mask |= 1U << (variable - WORD_BITS);
        table->word_value |= (unsigned)value << (variable - WORD_BITS);
    }
}

static const struct table_cube EMPTY_CUBE = {.in_word = ~UINT64_C(0), .spread = 1};

static struct table_cube project(const cube *literals, const int *variable_of)
{
    struct table_cube table = EMPTY_CUBE;
    for (int i = 0; i < literals->count; i++)
        add_literal(&table, variable_of[literals->items[i].bit], literals->items[i].value);
    return table;
}

static uint64_t word_of(const struct table_cube *table, unsigned word)
{
    return (word & table->word_mask) == table->word_value ? table->in_word : 0;
}

static uint64_t *table_of(const struct pattern_attractor *self, int agent)
{
    return self->tables + (size_t)agent * self->words;
}

/* The states of a word that have a move into the region, and those with a certain one out of it. */
struct outlook {
    uint64_t enters, escapes;
};

static inline struct outlook look_ahead(const struct pattern_attractor *self, int agent,
                                        unsigned word)
{
    struct outlook outlook = {0};
    const int *first = self->game->rules_of.first;
    for (int i = first[agent]; i < first[agent + 1]; i++) {
        const struct table_rule *rule = &self->rules[i];
        const struct table_cube *effect = &rule->effect;
        const uint64_t legal = word_of(&rule->guard, word);
        const uint64_t target =
            table_of(self, rule->next)[(word & ~effect->word_mask) | effect->word_value];
        /* The bits that the effect leads to, copied to all the states that lead there. */
        const uint64_t arrives = ((target & effect->in_word) >> effect->shift) * effect->spread;
        outlook.enters |= legal & arrives;
        outlook.escapes |= legal & ~arrives & ((uint64_t)rule->guard.hides - 1);
    }
    return outlook;
}

static long work_of(const struct pattern_attractor *self, int agent)
{
    const int *first = self->game->rules_of.first;
    return (long)(self->words + 2) * (first[agent + 1] - first[agent]);
}

static uint64_t *lead_of(const struct pattern_attractor *self, int agent)
{
    return self->lead + (size_t)agent * self->words;
}

static void update(struct pattern_attractor *self, int agent)
{
    uint64_t *table = table_of(self, agent);
    const uint64_t *lead = lead_of(self, agent);
    const uint64_t chooses = -(uint64_t)set_has(self->base.coalition, agent);
    uint64_t gained = 0;
    uint64_t met = 0;
    for (unsigned word = 0; word < self->words; word++) {
        const struct outlook outlook = look_ahead(self, agent, word);
        const uint64_t won = outlook.enters & (~outlook.escapes | chooses);
        gained |= won & ~table[word];
        met |= won & lead[word];
        table[word] |= won;
    }
    if (!gained)
        return;
    self->won = met;
    set_add(self->changed, agent);
    const struct adjacency *sources = &self->game->sources;
    for (int i = sources->first[agent]; i < sources->first[agent + 1]; i++)
        set_add(self->stale, sources->items[i]);
}

/* Removes the next member of a set, going round from `from`. Returns it, or -1. */
static inline int take_next(struct set *set, int from)
{
    int member = set_next(set, from);
    member = member < 0 ? set_next(set, 0) : member;
    if (member >= 0)
        set_remove(set, member);
    return member;
}

/* Tables are small enough to reach the fixpoint in one step. */
static enum progress advance(struct attractor *attractor)
{
    struct pattern_attractor *self = (struct pattern_attractor *)attractor;
    long work = 0;
    for (int agent = -1; !self->won && (agent = take_next(self->stale, agent + 1)) >= 0;) {
        update(self, agent);
        work += work_of(self, agent);
    }
    attractor_charge(attractor, work);
    return self->won ? PROGRESS_WON : PROGRESS_FIXED;
}

static void reset(struct attractor *attractor)
{
    struct pattern_attractor *self = (struct pattern_attractor *)attractor;
    const struct table_cube *start = &self->start;
    for (int agent = 0; agent < self->game->agent_count; agent++) {
        for (unsigned word = 0; word < self->words; word++) {
            table_of(self, agent)[word] = word_of(&self->goal, word);
            lead_of(self, agent)[word] = 0;
        }
        set_add(self->stale, agent);
        set_add(self->changed, agent);
    }
    set_clear(self->led);
    lead_of(self, self->game->first_mover)[start->word_value] = start->in_word;
    self->won = word_of(&self->goal, start->word_value) & start->in_word;
}

/* Where an effect takes some states of a word, within the word that it leads to. */
static uint64_t image_of(uint64_t states, const struct table_cube *effect)
{
    for (unsigned rest = effect->variables; rest; rest &= rest - 1) {
        const int variable = __builtin_ctz(rest);
        states = (states | states >> (1 << variable)) & ~TRUE_IN_WORD[variable];
    }
    return states << effect->shift;
}

static void lead_on(struct pattern_attractor *self, int agent)
{
    const int *first = self->game->rules_of.first;
    for (int i = first[agent]; i < first[agent + 1]; i++) {
        const struct table_rule *rule = &self->rules[i];
        uint64_t gained = 0;
        for (unsigned word = 0; word < self->words; word++) {
            const uint64_t image =
                image_of(lead_of(self, agent)[word] & word_of(&rule->guard, word), &rule->effect);
            uint64_t *target = lead_of(self, rule->next) +
                               ((word & ~rule->effect.word_mask) | rule->effect.word_value);
            gained |= image & ~*target;
            *target |= image;
        }
        if (gained && set_has(self->base.coalition, rule->next))
            set_add(self->stale, rule->next);
    }
}

/* At a fixpoint nobody is stale, so that set serves for the members who have yet to lead on. */
static void extend_lead(struct pattern_attractor *self)
{
    set_assign(self->stale, self->base.coalition);
    set_subtract(self->stale, self->led);
    set_assign(self->led, self->base.coalition);
    long work = 0;
    for (int agent = -1; (agent = take_next(self->stale, agent + 1)) >= 0;) {
        lead_on(self, agent);
        work += work_of(self, agent);
    }
    attractor_charge(&self->base, work);
}

static void hire(struct attractor *attractor, int agent)
{
    set_add(((struct pattern_attractor *)attractor)->stale, agent);
}

static void copy_changed(struct pattern_attractor *self, uint64_t *to, const uint64_t *from)
{
    SET_EACH(agent, self->changed)
        memcpy(to + (size_t)agent * self->words, from + (size_t)agent * self->words,
               self->words * sizeof(uint64_t));
    set_clear(self->changed);
    set_clear(self->stale);
}

static void save(struct attractor *attractor)
{
    struct pattern_attractor *self = (struct pattern_attractor *)attractor;
    copy_changed(self, self->saved, self->tables);
    extend_lead(self);
}

static void restore(struct attractor *attractor)
{
    struct pattern_attractor *self = (struct pattern_attractor *)attractor;
    copy_changed(self, self->tables, self->saved);
    self->won = false;
}

static bool barricade(struct attractor *attractor, struct set *owners)
{
    struct pattern_attractor *self = (struct pattern_attractor *)attractor;
    for (int agent = 0; agent < self->game->agent_count; agent++) {
        if (set_has(attractor->coalition, agent))
            continue;
        for (unsigned word = 0; word < self->words; word++)
            if (look_ahead(self, agent, word).enters & ~table_of(self, agent)[word])
                set_add(owners, agent);
        attractor_charge(attractor, work_of(self, agent));
    }
    return true;
}

/* The entries of a table that share all but their first `count` variables with `index`. */
static dd table_diagram(const struct pattern_attractor *self, const uint64_t *table, unsigned index,
                        int count)
{
    if (count == 0)
        return table[index >> WORD_BITS] >> (index & 63) & 1 ? DD_TRUE : DD_FALSE;
    return dd_choose(dd_literal(self->game->agent_count + self->bits[count - 1], true),
                     table_diagram(self, table, index | 1U << (count - 1), count - 1),
                     table_diagram(self, table, index, count - 1));
}

static dd diagram(const struct attractor *attractor, int part)
{
    const struct pattern_attractor *self = (const struct pattern_attractor *)attractor;
    return table_diagram(self, table_of(self, part), 0, self->bit_count);
}

static void free_attractor(struct attractor *attractor)
{
    struct pattern_attractor *self = (struct pattern_attractor *)attractor;
    void *const blocks[] = {self->rules, self->tables, self->saved,   self->lead,
                            self->led,   self->stale,  self->changed, self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

static void project_game(struct pattern_attractor *self, const int_list *bits)
{
    const struct bit_game *game = self->game;
    int *variable_of = memory_new(game->bit_count, sizeof(int));
    memset(variable_of, -1, game->bit_count * sizeof(int));
    self->start = EMPTY_CUBE;
    for (int i = 0; i < bits->count; i++) {
        variable_of[bits->items[i]] = i;
        self->bits[self->bit_count++] = bits->items[i];
        add_literal(&self->start, i, set_has(game->start, bits->items[i]));
    }
    self->goal = project(&game->goal, variable_of);
    for (int i = 0; i < game->rules.count; i++) {
        const struct bit_rule *rule = &game->rules.items[game->rules_of.items[i]];
        self->rules[i] = (struct table_rule){rule->next, project(&rule->guard, variable_of),
                                             project(&rule->effect, variable_of)};
    }
    attractor_charge(&self->base, 20L * game->rules.count);
    free(variable_of);
}

struct attractor *pattern_attractor_new(const struct bit_game *game, const int_list *bits,
                                        long *work)
{
    static const struct attractor_ops ops = {.name = "abstraction",
                                             .on_diagrams = false,
                                             .reset = reset,
                                             .advance = advance,
                                             .hire = hire,
                                             .save = save,
                                             .restore = restore,
                                             .barricade = barricade,
                                             .free = free_attractor,
                                             .diagram = diagram};
    const unsigned words = bits->count > WORD_BITS ? 1U << (bits->count - WORD_BITS) : 1;
    struct pattern_attractor *self = memory_new(1, sizeof(*self));
    *self = (struct pattern_attractor){
        .base = {.ops = &ops, .coalition = set_new(game->agent_count)},
        .game = game,
        .words = words,
        .rules = memory_new(game->rules.count, sizeof(struct table_rule)),
        .tables = memory_new((size_t)game->agent_count * words, sizeof(uint64_t)),
        .saved = memory_new((size_t)game->agent_count * words, sizeof(uint64_t)),
        .lead = memory_new((size_t)game->agent_count * words, sizeof(uint64_t)),
        .led = set_new(game->agent_count),
        .stale = set_new(game->agent_count),
        .changed = set_new(game->agent_count),
    };
    self->base.work = work;
    self->base.effort_per_work = 2; /* its tables stay in the processor's cache */
    project_game(self, bits);
    return &self->base;
}
