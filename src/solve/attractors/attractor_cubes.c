/* The attractor of a game on bits as an antichain of cubes for each mover, grown by greedy
 * best-first regression, as in planning.
 *
 * A member wins the states from which one rule leads into a won cube. An opponent's states must
 * also lead into one by each of its other rules, or fail that rule's guard. Such a cube waits in
 * the queue after each rule, so only the promising ones are multiplied out.
 *
 * The cube with the fewest literals comes first. A rule takes away the literals that it sets, so
 * small cubes soon subsume the rest, and one of them holds the start. */
#include <assert.h>
#include <string.h>

#include "entente/base/heap.h"
#include "entente/solve/pattern.h"

enum { WORK_PER_STEP = 20000, WORK_PER_CUBE = 30 };

/* Literal 2b says that bit b is false, and 2b + 1 that it is true. */
static const uint64_t FALSE_LITERALS = 0x5555555555555555;

/* Its words are a set of literals, the members whose choices it needs, and the hidden bits that it
 * takes for granted. */
struct entry {
    int mover;
    int first; /* of the mover's rules, the one that led here */
    int next;  /* the one to deal with next; past the last, the cube is won */
};

struct cube_attractor {
    struct attractor base;
    const struct bit_game *game;
    struct adjacency rules_to; /* for each agent, the places in `rules_of` that pass it the turn */
    struct set *unmet;         /* the literals that are false at the start */
    struct set *visible;
    int literal_words, assumed_at, stride;

    LIST(struct entry) entries;
    LIST(uint64_t) words; /* `stride` for each entry */
    heap open;
    int_list *region, *saved; /* for each mover, entries of which none subsumes another */
    struct set *changed;
    int saved_entries;
    uint64_t *draft;
    long work; /* that is not charged yet */

    bool won;
    struct set *choosers, *assumed; /* of the cube that holds the start */
};

/* Valid until the next entry is made. */
static const uint64_t *words_of(const struct cube_attractor *self, int entry)
{
    return self->words.items + (size_t)entry * self->stride;
}

static const struct bit_rule *rule_at(const struct cube_attractor *self, int place)
{
    return &self->game->rules.items[self->game->rules_of.items[place]];
}

static int end_of_rules(const struct cube_attractor *self, int mover)
{
    return self->game->rules_of.first[mover + 1];
}

static bool has_literal(const uint64_t *literals, int bit, bool value)
{
    return literals[bit >> 5] >> (2 * (bit & 31) + value) & 1;
}

static void put_literal(uint64_t *literals, int bit, bool value)
{
    literals[bit >> 5] |= UINT64_C(1) << (2 * (bit & 31) + value);
}

static bool contradicts(const uint64_t *literals, const cube *other)
{
    for (int i = 0; i < other->count; i++)
        if (has_literal(literals, other->items[i].bit, !other->items[i].value))
            return true;
    return false;
}

static bool subsumes(const struct cube_attractor *self, const uint64_t *wide,
                     const uint64_t *narrow)
{
    uint64_t extra = 0;
    for (int i = 0; i < self->literal_words; i++)
        extra |= wide[i] & ~narrow[i];
    return !extra;
}

static bool is_won(struct cube_attractor *self, int mover, const uint64_t *literals)
{
    const int_list *won = &self->region[mover];
    int i = won->count - 1;
    while (i >= 0 && !subsumes(self, words_of(self, won->items[i]), literals))
        i--;
    self->work += (long)(won->count - i) * self->literal_words;
    return i >= 0;
}

static void draft_copy(struct cube_attractor *self, int entry)
{
    memcpy(self->draft, words_of(self, entry), self->stride * sizeof(uint64_t));
    self->work += 2L * self->stride;
}

/* Drafts the states that an effect takes into an entry's cube. Returns false if there are none. */
static bool draft_regression(struct cube_attractor *self, int entry, const cube *effect)
{
    self->work++;
    if (contradicts(words_of(self, entry), effect))
        return false;
    draft_copy(self, entry);
    for (int i = 0; i < effect->count; i++)
        self->draft[effect->items[i].bit >> 5] &= ~(UINT64_C(3) << 2 * (effect->items[i].bit & 31));
    return true;
}

static void draft_assume(struct cube_attractor *self, int bit)
{
    self->draft[self->assumed_at + (bit >> 6)] |= UINT64_C(1) << (bit & 63);
}

static void draft_require(struct cube_attractor *self, const cube *condition)
{
    for (int i = 0; i < condition->count; i++) {
        if (set_has(self->visible, condition->items[i].bit))
            put_literal(self->draft, condition->items[i].bit, condition->items[i].value);
        else
            draft_assume(self, condition->items[i].bit);
    }
}

static int count_in_draft(const struct cube_attractor *self, int from, int to)
{
    int count = 0;
    for (int i = from; i < to; i++)
        count += __builtin_popcountll(self->draft[i]);
    return count;
}

static void win_by_draft(struct cube_attractor *self)
{
    self->won = true;
    memcpy(self->choosers->words, self->draft + self->literal_words,
           self->choosers->word_count * sizeof(uint64_t));
    memcpy(self->assumed->words, self->draft + self->assumed_at,
           self->assumed->word_count * sizeof(uint64_t));
}

/* Queues the draft, unless it is contradictory. Literals that are false at the start count twice.
 */
static void push_draft(struct cube_attractor *self, struct entry entry)
{
    int unmet = 0;
    for (int i = 0; i < self->literal_words; i++) {
        if (self->draft[i] & self->draft[i] >> 1 & FALSE_LITERALS)
            return;
        unmet += __builtin_popcountll(self->draft[i] & self->unmet->words[i]);
    }
    entry.next += entry.next == entry.first;
    const int rules_left = end_of_rules(self, entry.mover) - entry.next;
    if (unmet == 0 && rules_left == 0 && entry.mover == self->game->first_mover && !self->won)
        win_by_draft(self);
    const int burden = count_in_draft(self, 0, self->literal_words) + unmet + rules_left +
                       count_in_draft(self, self->assumed_at, self->stride);
    heap_push(&self->open, (struct heap_entry){
                               .key = burden,
                               .tie = count_in_draft(self, self->literal_words, self->assumed_at),
                               .item = self->entries.count});
    LIST_RESERVE(self->words, (self->entries.count + 1) * self->stride);
    memcpy(self->words.items + (size_t)self->entries.count * self->stride, self->draft,
           self->stride * sizeof(uint64_t));
    LIST_PUSH(self->entries, entry);
    self->work += WORK_PER_CUBE + self->stride;
}

static void regress(struct cube_attractor *self, int entry, int place)
{
    const struct bit_rule *rule = rule_at(self, place);
    if (!draft_regression(self, entry, &rule->effect))
        return;
    draft_require(self, &rule->guard);
    const int owner = rule->owner;
    int next = self->game->rules_of.first[owner];
    if (set_has(self->base.coalition, owner) && end_of_rules(self, owner) - next > 1) {
        self->draft[self->literal_words + (owner >> 6)] |= UINT64_C(1) << (owner & 63);
        next = end_of_rules(self, owner);
    }
    push_draft(self, (struct entry){.mover = owner, .first = place, .next = next});
}

/* Adds a cube to its mover's antichain, and regresses it through each rule that leads there. */
static void accept(struct cube_attractor *self, int entry)
{
    const int mover = self->entries.items[entry].mover;
    int_list *won = &self->region[mover];
    int kept = 0;
    for (int i = 0; i < won->count; i++)
        if (!subsumes(self, words_of(self, entry), words_of(self, won->items[i])))
            won->items[kept++] = won->items[i];
    self->work += (long)won->count * self->literal_words;
    won->count = kept;
    LIST_PUSH(*won, entry);
    set_add(self->changed, mover);
    for (int i = self->rules_to.first[mover]; i < self->rules_to.first[mover + 1]; i++)
        regress(self, entry, self->rules_to.items[i]);
}

static int first_hidden(const struct cube_attractor *self, const cube *guard)
{
    for (int i = 0; i < guard->count; i++)
        if (!set_has(self->visible, guard->items[i].bit))
            return guard->items[i].bit;
    return -1;
}

/* Narrows an opponent's cube in each way that makes its next rule harmless. */
static void close_escape(struct cube_attractor *self, int entry)
{
    struct entry narrower = self->entries.items[entry];
    const struct bit_rule *rule = rule_at(self, narrower.next++);
    const bool is_illegal = contradicts(words_of(self, entry), &rule->guard);
    const int hidden = first_hidden(self, &rule->guard);
    if (is_illegal || hidden >= 0) {
        draft_copy(self, entry);
        if (!is_illegal)
            draft_assume(self, hidden);
        push_draft(self, narrower);
        return;
    }
    const int_list *targets = &self->region[rule->next];
    for (int i = targets->count - 1; i >= 0; i--) {
        if (!draft_regression(self, targets->items[i], &rule->effect))
            continue;
        const bool needs_no_more = subsumes(self, self->draft, words_of(self, entry));
        for (int word = 0; word < self->stride; word++)
            self->draft[word] |= words_of(self, entry)[word];
        push_draft(self, narrower);
        if (needs_no_more)
            return;
    }
    for (int i = 0; i < rule->guard.count; i++) {
        draft_copy(self, entry);
        put_literal(self->draft, rule->guard.items[i].bit, !rule->guard.items[i].value);
        push_draft(self, narrower);
    }
}

static enum progress advance(struct attractor *attractor)
{
    struct cube_attractor *self = (struct cube_attractor *)attractor;
    while (!self->won && self->open.count > 0 && self->work < WORK_PER_STEP) {
        const int number = heap_pop(&self->open).item;
        const struct entry entry = self->entries.items[number];
        self->work += WORK_PER_CUBE;
        if (!is_won(self, entry.mover, words_of(self, number)))
            (entry.next == end_of_rules(self, entry.mover) ? accept : close_escape)(self, number);
    }
    attractor_charge(attractor, self->work);
    self->work = 0;
    return self->won ? PROGRESS_WON : self->open.count > 0 ? PROGRESS_GROWING : PROGRESS_FIXED;
}

static void reset(struct attractor *attractor)
{
    struct cube_attractor *self = (struct cube_attractor *)attractor;
    const struct bit_game *game = self->game;
    self->entries.count = self->open.count = 0;
    self->won = false;
    memset(self->draft, 0, self->stride * sizeof(uint64_t));
    draft_require(self, &game->goal);
    for (int agent = 0; agent < game->agent_count; agent++) {
        self->region[agent].count = 0;
        set_add(self->changed, agent);
        if (!game->goal_impossible)
            push_draft(self, (struct entry){
                                 .mover = agent, .first = -1, .next = end_of_rules(self, agent)});
    }
}

static void hire(struct attractor *attractor, int agent)
{
    struct cube_attractor *self = (struct cube_attractor *)attractor;
    for (int place = self->game->rules_of.first[agent]; place < end_of_rules(self, agent);
         place++) {
        const int_list *targets = &self->region[rule_at(self, place)->next];
        for (int i = 0; i < targets->count; i++)
            regress(self, targets->items[i], place);
    }
}

static void copy_changed(struct cube_attractor *self, int_list *to, const int_list *from)
{
    SET_EACH(agent, self->changed) {
        to[agent].count = 0;
        for (int i = 0; i < from[agent].count; i++)
            LIST_PUSH(to[agent], from[agent].items[i]);
    }
    set_clear(self->changed);
}

static void save(struct attractor *attractor)
{
    struct cube_attractor *self = (struct cube_attractor *)attractor;
    assert(self->open.count == 0);
    copy_changed(self, self->saved, self->region);
    self->saved_entries = self->entries.count;
}

static void restore(struct attractor *attractor)
{
    struct cube_attractor *self = (struct cube_attractor *)attractor;
    copy_changed(self, self->region, self->saved);
    self->entries.count = self->saved_entries;
    self->open.count = 0;
    self->won = false;
}

static dd diagram(const struct attractor *attractor, int part)
{
    const struct cube_attractor *self = (const struct cube_attractor *)attractor;
    dd states = DD_FALSE;
    for (int i = 0; i < self->region[part].count; i++) {
        const uint64_t *literals = words_of(self, self->region[part].items[i]);
        dd term = DD_TRUE;
        for (int bit = self->game->bit_count - 1; bit >= 0; bit--) {
            const bool value = has_literal(literals, bit, true);
            if (has_literal(literals, bit, value))
                term = dd_and(dd_literal(self->game->agent_count + bit, value), term);
        }
        states = dd_or(states, term);
    }
    return states;
}

static void free_attractor(struct attractor *attractor)
{
    struct cube_attractor *self = (struct cube_attractor *)attractor;
    for (int agent = 0; agent < self->changed->size; agent++) {
        free(self->region[agent].items);
        free(self->saved[agent].items);
    }
    adjacency_free(&self->rules_to);
    void *const blocks[] = {self->unmet,       self->visible,    self->entries.items,
                            self->words.items, self->open.items, self->region,
                            self->saved,       self->changed,    self->draft,
                            self->choosers,    self->assumed,    self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

struct set *cube_attractor_visible(struct attractor *attractor)
{
    return ((struct cube_attractor *)attractor)->visible;
}

const struct set *cube_attractor_choosers(const struct attractor *attractor)
{
    return ((const struct cube_attractor *)attractor)->choosers;
}

const struct set *cube_attractor_assumed(const struct attractor *attractor)
{
    return ((const struct cube_attractor *)attractor)->assumed;
}

struct attractor *cube_attractor_new(const struct bit_game *game, long *work)
{
    static const struct attractor_ops ops = {.name = "regression",
                                             .reset = reset,
                                             .advance = advance,
                                             .hire = hire,
                                             .save = save,
                                             .restore = restore,
                                             .free = free_attractor,
                                             .diagram = diagram};
    const int agents = game->agent_count;
    struct cube_attractor *self = memory_new(1, sizeof(*self));
    *self = (struct cube_attractor){
        .base = {.ops = &ops, .coalition = set_new(agents), .effort_per_work = 2},
        .game = game,
        .unmet = set_new(2 * game->bit_count),
        .visible = set_new_full(game->bit_count),
        .region = memory_new(agents, sizeof(int_list)),
        .saved = memory_new(agents, sizeof(int_list)),
        .changed = set_new(agents),
        .choosers = set_new(agents),
        .assumed = set_new(game->bit_count),
    };
    self->base.work = work;
    self->literal_words = self->unmet->word_count;
    self->assumed_at = self->literal_words + self->choosers->word_count;
    self->stride = self->assumed_at + self->assumed->word_count;
    self->draft = memory_new(self->stride, sizeof(uint64_t));
    for (int bit = 0; bit < game->bit_count; bit++)
        set_add(self->unmet, 2 * bit + !set_has(game->start, bit));
    int *nexts = memory_new(game->rules.count, sizeof(int));
    for (int place = 0; place < game->rules.count; place++)
        nexts[place] = rule_at(self, place)->next;
    self->rules_to = adjacency_group(agents, nexts, NULL, game->rules.count);
    free(nexts);
    return &self->base;
}
