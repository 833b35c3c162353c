/* Building a ground planning task, applying its actions, and naming its parts. */
#include "entente/game/task.h"

#include <assert.h>

struct task *task_new(int fact_count)
{
    struct task *self = memory_new(1, sizeof(*self));
    *self = (struct task){.references = 1, .fact_count = fact_count, .start = set_new(fact_count)};
    LIST_RESERVE(self->literals, 1); /* even an empty extent needs an address */
    return self;
}

struct extent task_add_literals(struct task *self, struct literals literals)
{
    const int first = self->literals.count;
    LIST_RESERVE(self->literals, first + literals.count);
    for (int i = 0; i < literals.count; i++) {
        assert(literal_variable(literals.items[i]) < self->fact_count);
        self->literals.items[self->literals.count++] = literals.items[i];
    }
    return (struct extent){.first = first, .end = self->literals.count};
}

void task_add_effect(struct task *self, struct literals condition, struct literals changes)
{
    if (changes.count == 0)
        return;
    struct task_effect effect = {.condition = task_add_literals(self, condition)};
    effect.changes = task_add_literals(self, changes);
    LIST_PUSH(self->effects, effect);
}

void task_end_outcome(struct task *self)
{
    const int count = self->outcomes.count;
    const int first = count > 0 ? self->outcomes.items[count - 1].end : 0;
    LIST_PUSH(self->outcomes, (struct extent){.first = first, .end = self->effects.count});
}

void task_end_action(struct task *self, struct literals precondition)
{
    const int count = self->actions.count;
    const struct extent outcomes = {.first =
                                        count > 0 ? self->actions.items[count - 1].outcomes.end : 0,
                                    .end = self->outcomes.count};
    assert(outcomes.end > outcomes.first);
    self->is_nondeterministic |= outcomes.end - outcomes.first > 1;
    LIST_PUSH(self->actions,
              (struct task_action){.precondition = task_add_literals(self, precondition),
                                   .outcomes = outcomes});
}

struct task *task_keep(struct task *self)
{
    self->references++;
    return self;
}

void task_release(struct task *self)
{
    if (!self || --self->references > 0)
        return;
    names_free(&self->agents);
    names_free(&self->symbols);
    names_free(&self->moves);
    text_list_clear(&self->facts);
    void *const blocks[] = {
        self->start,         self->literals.items, self->effects.items,   self->outcomes.items,
        self->actions.items, self->calls.items,    self->call_ends.items, self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

static struct literals shift(int_list *shifted, struct literals literals, int facts)
{
    shifted->count = 0;
    for (int i = 0; i < literals.count; i++)
        LIST_PUSH(*shifted, literals.items[i] + literal_of(facts));
    return literals_of(shifted);
}

struct task *task_of_moves(const struct task *self)
{
    const int count = self->actions.count;
    assert(names_count(&self->moves) == count);
    struct task *other = task_new(count + self->fact_count);
    other->agents = names_copy(&self->moves);
    int_list tests = {0};
    int_list changes = {0};
    for (int action = 0; action < count; action++) {
        EXTENT_EACH(outcome, self->actions.items[action].outcomes) {
            EXTENT_EACH(i, self->outcomes.items[outcome]) {
                const struct task_effect *effect = &self->effects.items[i];
                task_add_effect(other, shift(&tests, task_literals(self, effect->condition), count),
                                shift(&changes, task_literals(self, effect->changes), count));
            }
            task_end_outcome(other);
        }
        shift(&tests, task_precondition(self, action), count);
        LIST_PUSH(tests, literal_of(action));
        task_end_action(other, literals_of(&tests));
        set_add(other->start, action);
    }
    SET_EACH(fact, self->start)
        set_add(other->start, count + fact);
    other->goal = task_add_literals(other, shift(&tests, task_literals(self, self->goal), count));
    free(tests.items);
    free(changes.items);
    return other;
}

struct set *task_start(const struct task *self, const struct set *coalition)
{
    struct set *state = set_copy(self->start);
    for (int agent = 0; agent < coalition->size; agent++)
        if (!set_has(coalition, agent))
            set_remove(state, agent);
    return state;
}

void task_apply(const struct task *self, int outcome, const struct set *state, struct set *next)
{
    assert(state != next);
    set_assign(next, state);
    for (int adding = 0; adding <= 1; adding++) {
        EXTENT_EACH(i, self->outcomes.items[outcome]) {
            const struct task_effect *effect = &self->effects.items[i];
            if (!literals_hold(task_literals(self, effect->condition), state))
                continue;
            EXTENT_EACH(j, effect->changes) {
                const int literal = self->literals.items[j];
                if (literal_is_negated(literal) != adding)
                    (adding ? set_add : set_remove)(next, literal_variable(literal));
            }
        }
    }
}

static char *write_call(const struct task *self, int action, bool as_pddl)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    const char *before = as_pddl ? "(" : "";
    for (int i = action > 0 ? self->call_ends.items[action - 1] : 0;
         i < self->call_ends.items[action]; i++, before = as_pddl ? " " : ".")
        fprintf(out, "%s%s", before, names_at(&self->symbols, self->calls.items[i]));
    fputs(as_pddl ? ")" : "", out);
    return text_end(&builder);
}

char *task_action_name(const struct task *self, int action)
{
    return write_call(self, action, false);
}

char *task_action_call(const struct task *self, int action)
{
    return write_call(self, action, true);
}

char *task_literal_name(const struct task *self, int literal)
{
    return text_format("%s%s", literal_is_negated(literal) ? "not " : "",
                       self->facts.items[literal_variable(literal)]);
}
