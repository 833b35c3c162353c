/* The attractor of a projection onto a pattern, as in the pattern databases of planning, on truth
 * tables. The first six bits of the pattern select a bit within a word, and the others the word. */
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
    uint64_t *some, *every; /* scratch tables */
    struct set *stale, *changed;
    int bits[PATTERN_MAX_BITS], bit_count;
};

static void add_literal(struct table_cube *table, int variable, bool value)
{
    if (variable < 0) {
        table->hides = true;
    } else if (variable < WORD_BITS) {
        table->in_word &= value ? TRUE_IN_WORD[variable] : ~TRUE_IN_WORD[variable];
        table->shift += value << variable;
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

/* Fills `some` with the states that have a move into the region, and `every` with those that have
 * no certain move out of it. */
static void look_ahead(struct pattern_attractor *self, int agent)
{
    const unsigned words = self->words;
    uint64_t *restrict some = self->some;
    uint64_t *restrict every = self->every;
    const int *first = self->game->rules_of.first;
    for (unsigned word = 0; word < words; word++) {
        some[word] = 0;
        every[word] = ~UINT64_C(0);
    }
    for (int i = first[agent]; i < first[agent + 1]; i++) {
        const struct table_rule rule = self->rules[i];
        const uint64_t *target = table_of(self, rule.next) + rule.effect.word_value;
        const uint64_t certain = rule.guard.hides ? 0 : ~UINT64_C(0);
        for (unsigned word = 0; word < words; word++) {
            const uint64_t legal = word_of(&rule.guard, word);
            /* The bits that the effect leads to, copied to all the states that lead there. */
            const uint64_t arrives =
                ((target[word & ~rule.effect.word_mask] & rule.effect.in_word) >>
                 rule.effect.shift) *
                rule.effect.spread;
            some[word] |= legal & arrives;
            every[word] &= arrives | ~(legal & certain);
        }
    }
    attractor_charge(&self->base, (long)(words + 2) * (first[agent + 1] - first[agent]));
}

static void update(struct pattern_attractor *self, int agent)
{
    look_ahead(self, agent);
    uint64_t *table = table_of(self, agent);
    const uint64_t chooses = set_has(self->base.coalition, agent) ? ~UINT64_C(0) : 0;
    uint64_t gained = 0;
    for (unsigned word = 0; word < self->words; word++) {
        const uint64_t won = self->some[word] & (self->every[word] | chooses);
        gained |= won & ~table[word];
        table[word] |= won;
    }
    if (!gained)
        return;
    set_add(self->changed, agent);
    const struct adjacency *sources = &self->game->sources;
    for (int i = sources->first[agent]; i < sources->first[agent + 1]; i++)
        set_add(self->stale, sources->items[i]);
}

static bool start_won(const struct pattern_attractor *self)
{
    return table_of(self, self->game->first_mover)[self->start.word_value] & self->start.in_word;
}

/* Tables are small enough to reach the fixpoint in one step. */
static enum progress advance(struct attractor *attractor)
{
    struct pattern_attractor *self = (struct pattern_attractor *)attractor;
    for (int agent = 0; !start_won(self);) {
        agent = set_next(self->stale, agent);
        agent = agent < 0 ? set_next(self->stale, 0) : agent;
        if (agent < 0)
            return PROGRESS_FIXED;
        set_remove(self->stale, agent);
        update(self, agent++);
    }
    return PROGRESS_WON;
}

static void reset(struct attractor *attractor)
{
    struct pattern_attractor *self = (struct pattern_attractor *)attractor;
    for (int agent = 0; agent < self->game->agent_count; agent++) {
        for (unsigned word = 0; word < self->words; word++)
            table_of(self, agent)[word] = word_of(&self->goal, word);
        set_add(self->stale, agent);
        set_add(self->changed, agent);
    }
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
}

static void restore(struct attractor *attractor)
{
    struct pattern_attractor *self = (struct pattern_attractor *)attractor;
    copy_changed(self, self->tables, self->saved);
}

static bool barricade(struct attractor *attractor, struct set *owners)
{
    struct pattern_attractor *self = (struct pattern_attractor *)attractor;
    for (int agent = 0; agent < self->game->agent_count; agent++) {
        if (set_has(attractor->coalition, agent))
            continue;
        look_ahead(self, agent);
        for (unsigned word = 0; word < self->words; word++)
            if (self->some[word] & ~table_of(self, agent)[word])
                set_add(owners, agent);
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
    void *const blocks[] = {self->rules, self->tables, self->saved,   self->some,
                            self->every, self->stale,  self->changed, self};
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
        .some = memory_new(words, sizeof(uint64_t)),
        .every = memory_new(words, sizeof(uint64_t)),
        .stale = set_new(game->agent_count),
        .changed = set_new(game->agent_count),
    };
    self->base.work = work;
    self->base.effort_per_work = 2; /* its tables stay in the processor's cache */
    project_game(self, bits);
    return &self->base;
}
