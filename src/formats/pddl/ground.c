/* Builds the ground task from the instances that can be reached. A fact that cannot change is
 * folded away, unless it is for hire or in the goal.
 *
 * The `oneof`s of an effect are the digits of a counter, and each value of that is one outcome. */
#include "entente/base/guard.h"
#include "reachable.h"

enum { ALWAYS = -1, NEVER = -2, MOST_VISITS = 200000000 };

struct digit {
    int value, base;
};

struct grounder {
    const struct lifted *lifted;
    struct reachable reachable;
    struct task *task;
    int *tokens;  /* the task's fact for each object that is an agent */
    int *fluents; /* the same for each reachable fact, or ALWAYS */
    long visits;

    const struct schema *schema;
    int_list conditions, changes; /* of the effects that the walk is within */
    int_list outcome;             /* its effects so far, each two counts and so many literals */
    LIST(struct digit) digits;
    int next_digit;
};

/* The task's literal for an atom under the binding, or ALWAYS, or NEVER. */
static int ground_atom(struct grounder *self, const struct atom *atom)
{
    if (atom->predicate == PREDICATE_EQUAL)
        return reachable_refutes(&self->reachable, atom) ? NEVER : ALWAYS;
    const int fact = reachable_fact(&self->reachable, atom);
    if (fact >= 0 && self->fluents[fact] != ALWAYS)
        return literal_of(self->fluents[fact]) + atom->is_negated;
    return (fact >= 0) != atom->is_negated ? ALWAYS : NEVER;
}

/* Appends to the conditions. Returns false if they can never hold. */
static bool ground_condition(struct grounder *self, struct extent atoms)
{
    EXTENT_EACH(i, atoms) {
        const struct atom *atom = &self->lifted->atoms.items[i];
        const int literal =
            reachable_refutes(&self->reachable, atom) ? NEVER : ground_atom(self, atom);
        if (literal == NEVER)
            return false;
        if (literal != ALWAYS)
            LIST_PUSH(self->conditions, literal);
    }
    return true;
}

/* Moves the changes from `first` on into the outcome, under the present conditions. */
static void close_effect(struct grounder *self, int first)
{
    LIST_PUSH(self->outcome, self->conditions.count);
    LIST_PUSH(self->outcome, self->changes.count - first);
    for (int i = 0; i < self->conditions.count; i++)
        LIST_PUSH(self->outcome, self->conditions.items[i]);
    for (int i = first; i < self->changes.count; i++)
        LIST_PUSH(self->outcome, self->changes.items[i]);
    self->changes.count = first;
}

static int chosen_part(struct grounder *self, const struct effect *oneof)
{
    const struct effect *effects = self->lifted->effects.items;
    if (self->next_digit == self->digits.count)
        LIST_PUSH(self->digits, (struct digit){.base = sexp_count(oneof->source->first->next)});
    int part = oneof->first;
    for (int i = self->digits.items[self->next_digit++].value; i > 0; i--)
        part = effects[part].next;
    return part;
}

static void walk(struct grounder *self, int number)
{
    const struct effect *effect = &self->lifted->effects.items[number];
    const int conditions = self->conditions.count;
    const int changes = self->changes.count;
    if (++self->visits > MOST_VISITS)
        return;
    if (effect->kind == EFFECT_LITERAL) {
        const int literal = ground_atom(self, &self->lifted->atoms.items[effect->atoms.first]);
        if (literal >= 0)
            LIST_PUSH(self->changes, literal);
    } else if (effect->kind == EFFECT_ONEOF) {
        walk(self, chosen_part(self, effect));
    } else if (ground_condition(self, effect->atoms)) {
        for (bool is_first = true;
             reachable_bind(&self->reachable, self->schema, effect->variables, is_first);
             is_first = false)
            for (int part = effect->first; part >= 0; part = self->lifted->effects.items[part].next)
                walk(self, part);
        if (self->conditions.count > conditions && self->changes.count > changes)
            close_effect(self, changes);
    }
    self->conditions.count = conditions;
}

static bool count_on(struct grounder *self)
{
    for (; self->digits.count > 0; self->digits.count--) {
        struct digit *last = &self->digits.items[self->digits.count - 1];
        if (++last->value < last->base)
            return true;
    }
    return false;
}

static void add_outcome(struct grounder *self)
{
    for (const int *at = self->outcome.items; at < self->outcome.items + self->outcome.count;
         at += 2 + at[0] + at[1])
        task_add_effect(self->task, (struct literals){.items = at + 2, .count = at[0]},
                        (struct literals){.items = at + 2 + at[0], .count = at[1]});
    task_end_outcome(self->task);
}

/* Returns which limit is passed, or NULL. Files repeat an outcome to make it likelier. */
static const char *add_outcomes(struct grounder *self)
{
    struct interner seen = {0};
    const char *excess = NULL;
    int count = 0;
    do {
        guard_check();
        self->next_digit = self->outcome.count = self->conditions.count = 0;
        walk(self, self->schema->effect);
        close_effect(self, 0);
        const int distinct = seen.count;
        if (self->digits.count == 0 ||
            interner_add(&seen, self->outcome.items, self->outcome.count * sizeof(int)) == distinct)
            add_outcome(self);
        if (++count > PDDL_MAX_OUTCOMES)
            excess = "an action may have at most 1,024 outcomes";
        if (self->task->literals.count > PDDL_MAX_LITERALS || self->visits > MOST_VISITS)
            excess = "the ground actions may have at most 40,000,000 literals in all";
    } while (!excess && count_on(self));
    interner_free(&seen);
    return excess;
}

/* The objects are the first symbols, under their own numbers. */
static const char *add_action(struct grounder *self, int symbol, const int *arguments)
{
    struct task *task = self->task;
    const int count = self->schema->parameter_count;
    for (int i = 0; i < count; i++)
        self->reachable.binding[i] = arguments[i];
    self->conditions.count = 0;
    if (!ground_condition(self, self->schema->precondition))
        return NULL;
    for (int i = 0; i < count; i++)
        if (set_has(self->lifted->hired, arguments[i]))
            LIST_PUSH(self->conditions, literal_of(self->tokens[arguments[i]]));
    int_list precondition = self->conditions;
    LIST_DETACH(precondition);
    const char *excess = add_outcomes(self);
    task_end_action(task, literals_of(&precondition));
    free(precondition.items);
    LIST_PUSH(task->calls, symbol);
    for (int i = 0; i < count; i++)
        LIST_PUSH(task->calls, arguments[i]);
    LIST_PUSH(task->call_ends, task->calls.count);
    return excess;
}

static bool add_actions(struct grounder *self, struct error *error)
{
    const int_list *instances = &self->reachable.instances;
    self->task->symbols = names_copy(&self->lifted->objects);
    for (int at = 0; at < instances->count; at += 1 + self->schema->parameter_count) {
        self->schema = &self->lifted->schemas.items[instances->items[at]];
        const int symbol = names_intern(&self->task->symbols, self->schema->name->word);
        const char *excess = add_action(self, symbol, &instances->items[at + 1]);
        if (excess)
            return reachable_refuse(&self->reachable, self->schema, excess, error);
    }
    return true;
}

static const int *key_of(const struct grounder *self, int fact)
{
    return interner_key(&self->reachable.facts, fact);
}

static void add_fluent(struct grounder *self, int fact, text_list *names)
{
    const struct lifted *lifted = self->lifted;
    const int *key = key_of(self, fact);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs(names_at(&lifted->predicate_names, key[0]), out);
    for (int i = 0; i < lifted->predicates.items[key[0]].arity; i++)
        fprintf(out, ".%s", names_at(&lifted->objects, key[1 + i]));
    self->fluents[fact] = names->count;
    LIST_PUSH(*names, text_end(&builder));
}

/* Numbers and names the task's facts: the tokens, the facts for hire, and the rest. Returns how
 * many of them are agents. */
static int number_facts(struct grounder *self, text_list *names)
{
    const struct lifted *lifted = self->lifted;
    struct reachable *reachable = &self->reachable;
    EXTENT_EACH(i, lifted->goal)
        reachable_add(reachable, &lifted->atoms.items[i]);
    self->tokens = memory_new(lifted->hired->size, sizeof(int));
    self->fluents = memory_new(reachable->facts.count, sizeof(int));
    SET_EACH(object, lifted->hired) {
        self->tokens[object] = names->count;
        LIST_PUSH(*names, text_copy(names_at(&lifted->objects, object)));
    }
    for (int fact = 0; fact < reachable->facts.count; fact++) {
        self->fluents[fact] = ALWAYS;
        if (fact < reachable->initial_count &&
            lifted->predicates.items[*key_of(self, fact)].is_hired)
            add_fluent(self, fact, names);
    }
    const int agents = names->count;
    for (int fact = 0; fact < reachable->facts.count; fact++)
        if (self->fluents[fact] == ALWAYS &&
            (fact >= reachable->initial_count ||
             lifted->predicates.items[*key_of(self, fact)].is_deleted))
            add_fluent(self, fact, names);
    EXTENT_EACH(i, lifted->goal) {
        const int fact = reachable_fact(reachable, &lifted->atoms.items[i]);
        if (self->fluents[fact] == ALWAYS)
            add_fluent(self, fact, names);
    }
    return agents;
}

static void set_start_and_goal(struct grounder *self)
{
    struct task *task = self->task;
    for (int token = 0; token < task->token_count; token++)
        set_add(task->start, token);
    for (int fact = 0; fact < self->reachable.facts.count; fact++) {
        const int *key = key_of(self, fact);
        const bool holds =
            *key == PREDICATE_EQUAL ? key[1] == key[2] : fact < self->reachable.initial_count;
        if (holds && self->fluents[fact] != ALWAYS)
            set_add(task->start, self->fluents[fact]);
    }
    EXTENT_EACH(i, self->lifted->goal) {
        const struct atom *atom = &self->lifted->atoms.items[i];
        const int fluent = self->fluents[reachable_fact(&self->reachable, atom)];
        LIST_PUSH(self->conditions, literal_of(fluent) + atom->is_negated);
    }
    task->goal = task_add_literals(task, literals_of(&self->conditions));
}

/* Two schemas may share a name, and then no table can tell their actions apart. */
static void name_moves(struct task *task)
{
    for (int i = 0; task->actions.count <= TASK_MOST_MOVES && i < task->actions.count; i++) {
        char *name = task_action_name(task, i);
        names_intern(&task->moves, name);
        free(name);
    }
    if (names_count(&task->moves) < task->actions.count) {
        names_free(&task->moves);
        task->moves = (struct names){0};
    }
}

static bool build(struct grounder *self, struct error *error)
{
    text_list names = {0};
    const int agents = number_facts(self, &names);
    struct task *task = self->task = task_new(names.count);
    task->facts = names;
    task->token_count = set_count(self->lifted->hired);
    task->has_action_costs = self->lifted->has_action_costs;
    if (agents > PDDL_MAX_AGENTS)
        return error_set(error, "that would be %d agents, and a planning problem may have 10,000",
                         agents);
    for (int agent = 0; agent < agents; agent++)
        if (names_intern(&task->agents, names.items[agent]) != agent)
            return error_set(error, "two agents would both be called '%s'", names.items[agent]);
    set_start_and_goal(self);
    if (!add_actions(self, error))
        return false;
    name_moves(task);
    return true;
}

struct task *lifted_ground(const struct lifted *self, struct error *error)
{
    struct grounder grounder = {.lifted = self};
    if (!reachable_find(&grounder.reachable, self, error) || !build(&grounder, error))
        DISCARD(task_release, grounder.task);
    reachable_free(&grounder.reachable);
    void *const blocks[] = {grounder.tokens,           grounder.fluents,
                            grounder.conditions.items, grounder.changes.items,
                            grounder.outcome.items,    grounder.digits.items};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    return grounder.task;
}
