/* Writes a strategy, lesson by lesson, as the text of a machine. */
#include "machine_writer.h"

#include "entente/base/guard.h"
#include "entente/machine/machine.h"

typedef LIST(struct lesson) lesson_list;

struct scribe {
    struct naming naming;
    LIST(int_list *) kept;
    LIST(lesson_list) lessons; /* for each state, its transitions and then its outputs */
    int_list states;           /* all their numbers */
    int writing;               /* among the lists of lessons */
    struct guesser *guesser;
    struct text_builder text;
    int rule_count;
    bool is_confused;
};

static void add_states(struct scribe *self, int last)
{
    while (self->states.count <= last) {
        LIST_PUSH(self->states, self->states.count);
        LIST_PUSH(self->lessons, (lesson_list){0});
        LIST_PUSH(self->lessons, (lesson_list){0});
    }
}

struct scribe *scribe_new(struct naming naming, const struct set *coalition)
{
    struct scribe *self = memory_copy(&(struct scribe){naming}, 1, sizeof(*self));
    FILE *out = text_begin(&self->text);
    guard_let_go(self->text.stream);
    fputs("agents", out);
    SET_EACH(agent, coalition) {
        fputc(' ', out);
        machine_write_name(out, names_at(naming.agents, agent));
    }
    fputc('\n', out);
    add_states(self, 0);
    return self;
}

void scribe_free(struct scribe *self)
{
    if (!self)
        return;
    for (int i = 0; i < self->kept.count; i++) {
        free(self->kept.items[i]->items);
        free(self->kept.items[i]);
    }
    for (int i = 0; i < self->lessons.count; i++)
        free(self->lessons.items[i].items);
    guesser_free(self->guesser);
    free(text_end(&self->text));
    free(self->kept.items);
    free(self->lessons.items);
    free(self->states.items);
    free(self);
}

const int_list *scribe_keep(struct scribe *self, const int_list *list)
{
    int_list *copy = memory_copy(list, 1, sizeof(*list));
    LIST_DETACH(*copy);
    LIST_PUSH(self->kept, copy);
    return copy;
}

void scribe_add_transition(struct scribe *self, int before, const int_list *facts, int after)
{
    add_states(self, before > after ? before : after);
    LIST_PUSH(self->lessons.items[2 * before],
              (struct lesson){facts, &self->states, after == before ? -1 : after});
}

void scribe_add_output(struct scribe *self, int state, const int_list *facts,
                       const int_list *labels, int label)
{
    add_states(self, state);
    LIST_PUSH(self->lessons.items[2 * state + 1], (struct lesson){facts, labels, label});
}

static struct guesser *guesser_for(const struct scribe *self, int list, bool is_ordered)
{
    return guesser_new(self->lessons.items[list].items, self->lessons.items[list].count,
                       list % 2 ? self->naming.label_count : self->states.count,
                       names_count(self->naming.facts), is_ordered);
}

struct guesser *scribe_unordered(const struct scribe *self)
{
    return guesser_for(self, 1, false);
}

static void write_rule(struct scribe *self, const struct guarded_rule *rule)
{
    FILE *out = self->text.stream;
    if (self->writing % 2) {
        int agent = 0;
        const char *action = self->naming.action(self->naming.context, rule->answer, &agent);
        fputs("  ", out);
        machine_write_name(out, names_at(self->naming.agents, agent));
        fputs(" does ", out);
        machine_write_name(out, action);
        self->rule_count++;
    } else {
        fprintf(out, "  goto s%d", rule->answer);
    }
    for (int i = 0; i < rule->guard.count; i++) {
        fprintf(out, "%s%s", i ? " and " : " if ", rule->guard.items[i].value ? "" : "not ");
        formula_write_name(out, names_at(self->naming.facts, rule->guard.items[i].bit));
    }
    fputc('\n', out);
}

bool scribe_step(struct scribe *self)
{
    if (!self->guesser && self->writing % 2 == 0)
        fprintf(self->text.stream, "state s%d\n", self->writing / 2);
    if (!self->guesser)
        self->guesser = guesser_for(self, self->writing, true);
    const struct guarded_rule *rule = guesser_next(self->guesser);
    if (rule) {
        write_rule(self, rule);
        return false;
    }
    self->is_confused |= guesser_is_stuck(self->guesser);
    guesser_free(self->guesser);
    self->guesser = NULL;
    return ++self->writing == self->lessons.count;
}

const char *scribe_text(struct scribe *self)
{
    fflush(self->text.stream);
    return self->is_confused ? NULL : self->text.text;
}

int scribe_state_count(const struct scribe *self)
{
    return self->states.count;
}

int scribe_rule_count(const struct scribe *self)
{
    return self->rule_count;
}
