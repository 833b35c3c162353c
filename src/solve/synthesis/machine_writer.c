/* Writes a table as the text of a Mealy machine. Each state has two decision lists, which are
 * learnt from its rows: one for the next state, and one for the actions. */
#include "machine_writer.h"

#include "entente/base/guard.h"
#include "entente/machine/machine.h"

typedef LIST(struct example) example_list;

struct machine_writer {
    struct naming naming;
    const struct set *coalition;
    LIST(int_list *) kept;
    LIST(example_list) examples; /* for each state, its transitions and then its outputs */
    int_list states;             /* all their numbers */
    int writing;                 /* among the lists of examples */
    struct decision_list *decisions;
    struct text_builder text;
    long latest; /* where the rule of the last step begins in that, or 0 */
    int rule_count;
    bool is_ambiguous;
};

static void add_states(struct machine_writer *self, int last)
{
    while (self->states.count <= last) {
        LIST_PUSH(self->states, self->states.count);
        LIST_PUSH(self->examples, (example_list){0});
        LIST_PUSH(self->examples, (example_list){0});
    }
}

struct machine_writer *machine_writer_new(struct naming naming, const struct set *coalition)
{
    struct machine_writer *self = memory_copy(
        &(struct machine_writer){.naming = naming, .coalition = coalition}, 1, sizeof(*self));
    text_begin(&self->text);
    guard_let_go(self->text.stream);
    add_states(self, 0);
    return self;
}

void machine_writer_free(struct machine_writer *self)
{
    if (!self)
        return;
    for (int i = 0; i < self->kept.count; i++) {
        free(self->kept.items[i]->items);
        free(self->kept.items[i]);
    }
    for (int i = 0; i < self->examples.count; i++)
        free(self->examples.items[i].items);
    decision_list_free(self->decisions);
    free(text_end(&self->text));
    free(self->kept.items);
    free(self->examples.items);
    free(self->states.items);
    free(self);
}

FILE *machine_writer_preamble(struct machine_writer *self)
{
    return self->text.stream;
}

const int_list *machine_writer_keep(struct machine_writer *self, const int_list *list)
{
    int_list *copy = memory_copy(list, 1, sizeof(*list));
    LIST_DETACH(*copy);
    LIST_PUSH(self->kept, copy);
    return copy;
}

void machine_writer_add_transition(struct machine_writer *self, int before, const int_list *facts,
                                   int after)
{
    add_states(self, before > after ? before : after);
    LIST_PUSH(self->examples.items[2 * before],
              (struct example){facts, &self->states, after == before ? -1 : after});
}

void machine_writer_add_output(struct machine_writer *self, int state, const int_list *facts,
                               const int_list *labels, int label)
{
    add_states(self, state);
    LIST_PUSH(self->examples.items[2 * state + 1], (struct example){facts, labels, label});
}

static struct decision_list *decision_list_for(const struct machine_writer *self, int list,
                                               bool is_ordered)
{
    return decision_list_new(self->examples.items[list].items, self->examples.items[list].count,
                             list % 2 ? self->naming.label_count : self->states.count,
                             names_count(self->naming.facts), is_ordered);
}

struct decision_list *machine_writer_unordered(const struct machine_writer *self)
{
    return decision_list_for(self, 1, false);
}

static void write_rule(struct machine_writer *self, const struct guarded_rule *rule)
{
    FILE *out = self->text.stream;
    fputs("  ", out);
    self->latest = ftell(out);
    if (self->writing % 2) {
        int agent = 0;
        const char *action = self->naming.action(self->naming.context, rule->answer, &agent);
        machine_write_name(out, names_at(self->naming.agents, agent));
        fputs(" does ", out);
        machine_write_name(out, action);
        self->rule_count++;
    } else {
        fprintf(out, "goto s%d", rule->answer);
    }
    for (int i = 0; i < rule->guard.count; i++) {
        fprintf(out, "%s%s", i ? " and " : " if ", rule->guard.items[i].value ? "" : "not ");
        formula_write_name(out, names_at(self->naming.facts, rule->guard.items[i].bit));
    }
    fputc('\n', out);
}

static void begin_list(struct machine_writer *self)
{
    FILE *out = self->text.stream;
    if (self->writing == 0) {
        fputs("agents", out);
        SET_EACH(agent, self->coalition) {
            fputc(' ', out);
            machine_write_name(out, names_at(self->naming.agents, agent));
        }
        fputc('\n', out);
    }
    if (self->writing % 2 == 0)
        fprintf(out, "state s%d\n", self->writing / 2);
    self->decisions = decision_list_for(self, self->writing, true);
}

bool machine_writer_step(struct machine_writer *self)
{
    self->latest = 0;
    if (!self->decisions)
        begin_list(self);
    const struct guarded_rule *rule = decision_list_next(self->decisions);
    if (rule) {
        write_rule(self, rule);
        return false;
    }
    self->is_ambiguous |= decision_list_is_stuck(self->decisions);
    decision_list_free(self->decisions);
    self->decisions = NULL;
    return ++self->writing == self->examples.count;
}

char *machine_writer_latest_rule(struct machine_writer *self, int *state)
{
    if (self->latest <= 0)
        return NULL;
    fflush(self->text.stream);
    *state = self->writing / 2;
    const long length = ftell(self->text.stream) - self->latest - 1; /* without the line's end */
    return text_format("%.*s", (int)length, self->text.text + self->latest);
}

const char *machine_writer_text(struct machine_writer *self)
{
    fflush(self->text.stream);
    return self->is_ambiguous ? NULL : self->text.text;
}

int machine_writer_state_count(const struct machine_writer *self)
{
    return self->states.count;
}

int machine_writer_rule_count(const struct machine_writer *self)
{
    return self->rule_count;
}
