/* What a machine prescribes, by its product with the model. The machine's state is a new variable,
 * which holds the state before the position in hand is read. */
#include <string.h>

#include "check.h"
#include "entente/game/features.h"
#include "spec_library.h"

struct follower {
    struct spec_library *library;
    const struct machine *machine;
    struct pool *pool;
    int *facts; /* the condition of each of the machine's */
};

/* A name that is no fact's or variable's may be a formula. */
static int read_fact(struct spec_library *self, const char *name, struct error *error)
{
    int condition = feature_condition(self->fork, name);
    struct syntax *text = condition < 0 ? spec_library_scan(self, &(struct place){.text = name}, 0,
                                                            (int)strlen(name), error)
                                        : NULL;
    struct node *term = text ? parse_term(&text->parser) : NULL;
    if (term) {
        struct checker checker =
            checker_begin(self->theory, &text->parser, USES_STATE | USES_LAST | USES_PAYOFF, error);
        struct grounder grounder = grounder_begin(self->theory, self->fork, error);
        ground_for(&grounder, NULL, term);
        if ((text->words.next->kind == WORD_END || words_expected(&text->words, "an operator")) &&
            check_typed(&checker, term, TYPE_TRUTH))
            condition = ground_term(&grounder, term);
        condition = grounder.failed ? -1 : condition;
        grounder_end(&grounder);
        checker_end(&checker);
    }
    if (condition < 0)
        error_set(error, "the machine has the fact '%s', and the game does not (%s)", name,
                  error->message);
    return condition;
}

static int condition_of(const struct follower *self, const struct formula *guard)
{
    if (!guard)
        return EXPRESSION_TRUE;
    int *values = memory_new(guard->terms.count, sizeof(int));
    for (int i = 0; i < guard->terms.count; i++) {
        const struct term *term = &guard->terms.items[i];
        const enum connective sign = term->connective;
        const int left = term->left < 0 ? EXPRESSION_FALSE : values[term->left];
        values[i] = sign == TERM_NAME  ? self->facts[term->name]
                    : sign == TERM_NOT ? pool_not(self->pool, left)
                    : term->right < 0
                        ? term->value > 0
                        : pool_apply(self->pool,
                                     sign == TERM_AND   ? OP_AND
                                     : sign == TERM_IFF ? OP_EQUAL
                                                        : OP_OR,
                                     sign == TERM_IMPLIES ? pool_not(self->pool, left) : left,
                                     values[term->right]);
    }
    const int whole = values[formula_root(guard)];
    free(values);
    return whole;
}

/* Returns the state once the position is read. */
static int add_memory(const struct follower *self)
{
    struct model *fork = self->library->fork;
    const struct machine *machine = self->machine;
    if (machine->states.count == 1)
        return 0;
    char *name = text_format("(machine %d)", fork->variables.count);
    const int number =
        model_add_variable(fork, name, (struct interval){0, machine->states.count - 1});
    const int before = model_variable(fork, number);
    choice_list choices = {0};
    fork->variables.items[number].values = names_copy(&machine->state_names);
    fork->start = pool_apply(self->pool, OP_AND, fork->start, pool_equals(self->pool, before, 0));
    for (int state = 0; state < machine->states.count; state++) {
        for (int i = 0; i < machine->states.items[state].transitions.count; i++) {
            const struct machine_transition *transition =
                &machine->states.items[state].transitions.items[i];
            LIST_PUSH(choices, (struct choice){pool_apply(self->pool, OP_AND,
                                                          pool_equals(self->pool, before, state),
                                                          condition_of(self, transition->guard)),
                                               pool_constant(self->pool, transition->next)});
        }
    }
    const struct choice change = choice_merge(self->pool, choices.items, choices.count);
    add_change(fork, number, change);
    free(choices.items);
    free(name);
    return pool_if(self->pool, change.guard, change.value, before);
}

static bool prescribe(const struct follower *self, int own, int memory,
                      struct prescription *prescription, struct error *error)
{
    struct model *fork = self->library->fork;
    const struct machine *machine = self->machine;
    const int agent = names_find(&fork->agent_names, names_at(&machine->agents, own));
    if (agent < 0)
        return error_set(error, "the machine has the agent '%s', and the game does not",
                         names_at(&machine->agents, own));
    const struct model_agent *actor = &fork->agents.items[agent];
    choice_list choices = {0};
    bool valid = true;
    for (int state = 0; valid && state < machine->states.count; state++) {
        for (int i = 0; valid && i < machine->states.items[state].outputs.count; i++) {
            const struct machine_output *output = &machine->states.items[state].outputs.items[i];
            const char *name = names_at(&machine->actions, output->action);
            const int action = output->agent == own ? names_find(&actor->actions, name) : -1;
            valid = output->agent != own || action >= 0 ||
                    error_set(error, "the machine has %s do %s, which it never can",
                              names_at(&machine->agents, own), name);
            if (action < 0)
                continue;
            const int parts[] = {pool_equals(self->pool, memory, state),
                                 condition_of(self, output->guard), actor->allowed.items[action]};
            LIST_PUSH(choices,
                      (struct choice){pool_join(self->pool, OP_AND, parts, COUNT_OF(parts)),
                                      pool_constant(self->pool, action)});
        }
    }
    const struct choice chosen = choice_merge(self->pool, choices.items, choices.count);
    choices.count = 0;
    for (int action = 0; action < actor->allowed.count; action++)
        LIST_PUSH(choices,
                  (struct choice){pool_apply(self->pool, OP_AND, chosen.guard,
                                             pool_equals(self->pool, chosen.value, action)),
                                  action});
    prescription_add(prescription, fork, agent, &choices);
    free(choices.items);
    return valid;
}

bool spec_follow_machine(struct spec_library *self, const struct machine *machine,
                         struct prescription *prescription, struct error *error)
{
    const struct follower follower = {self, machine, &self->fork->pool,
                                      memory_new(names_count(&machine->facts), sizeof(int))};
    bool valid = true;
    for (int fact = 0; valid && fact < names_count(&machine->facts); fact++)
        valid =
            (follower.facts[fact] = read_fact(self, names_at(&machine->facts, fact), error)) >= 0;
    const int memory = valid ? add_memory(&follower) : 0;
    for (int own = 0; valid && own < names_count(&machine->agents); own++)
        valid = prescribe(&follower, own, memory, prescription, error);
    free(follower.facts);
    return valid && (!self->fork->pool.overflowed ||
                     error_set(error, "a guard of the machine chains more than 4,000 operators"));
}
