/* The conditions and effects of PDDL, and so its actions, initial state and goal. Files often
 * declare requirements that they do not use, so it is a construct that is refused. */
#include "reader.h"

static const struct {
    const char *word, *what;
} REFUSED[] = {
    {.word = "or", .what = "a disjunction"},
    {.word = "imply", .what = "an implication"},
    {.word = "exists", .what = "an existential condition"},
    {.word = "forall", .what = "a universal condition"},
    {.word = "preference", .what = "a preference"},
    {.word = "probabilistic", .what = "a probabilistic effect"},
    {.word = "unknown", .what = "an uncertain start"},
    {.word = "oneof", .what = "a choice outside an effect"},
    {.word = "when", .what = "a condition in this place"},
    {.word = "and", .what = "a conjunction in this place"},
    {.word = "not", .what = "a negation in this place"},
    {.word = "<", .what = "a numeric condition"},
    {.word = "<=", .what = "a numeric condition"},
    {.word = ">", .what = "a numeric condition"},
    {.word = ">=", .what = "a numeric condition"},
    {.word = "assign", .what = "a numeric effect"},
    {.word = "increase", .what = "a numeric effect on anything but (total-cost)"},
    {.word = "decrease", .what = "a numeric effect"},
    {.word = "scale-up", .what = "a numeric effect"},
    {.word = "scale-down", .what = "a numeric effect"},
};

static int read_predicate(const struct pddl_reader *self, const struct sexp *atom)
{
    const char *name = sexp_head(atom);
    const int predicate = names_find(&self->lifted->predicate_names, name);
    if (predicate >= 0)
        return predicate;
    for (int i = 0; i < COUNT_OF(REFUSED); i++) {
        if (text_equal(name, REFUSED[i].word)) {
            pddl_fail(self, atom, "`%s`, %s, is not supported", name, REFUSED[i].what);
            return -1;
        }
    }
    if (names_find(&self->lifted->schema_names, name) >= 0)
        pddl_fail(self, atom, "a constraint on concurrent actions, as on '%s', is not supported",
                  name);
    else if (!*name)
        pddl_fail(self, atom, "expected a fact in brackets, such as (at van depot)");
    else
        pddl_require(self, &self->lifted->predicate_names, atom->first, "predicate");
    return -1;
}

static bool read_term(struct pddl_reader *self, const struct sexp *term)
{
    struct lifted *lifted = self->lifted;
    if (!term->word)
        return pddl_fail(self, term, "a function or a timed fact is not supported here");
    if (*term->word != '?') {
        const int object = pddl_require(self, &lifted->objects, term, "object");
        LIST_PUSH(lifted->terms, object);
        return object >= 0;
    }
    for (int variable = self->scope.count - 1; variable >= 0; variable--) {
        if (text_equal_or_null(self->scope.items[variable], term->word)) {
            LIST_PUSH(lifted->terms, ~variable);
            return true;
        }
    }
    return pddl_fail(self, term, "the variable %s is not declared here", term->word);
}

/* Appends one atom. */
static bool read_literal(struct pddl_reader *self, const struct sexp *literal)
{
    struct lifted *lifted = self->lifted;
    const bool is_negated = sexp_is(literal->first, "not");
    if (is_negated && sexp_count(literal->first) != 2)
        return pddl_fail(self, literal, "`not` takes one fact");
    const struct sexp *atom = is_negated ? literal->first->next : literal;
    const int predicate = read_predicate(self, atom);
    if (predicate < 0)
        return false;
    SEXP_EACH(term, atom->first->next)
        if (!term->word)
            return read_term(self, term);
    const int arity = lifted->predicates.items[predicate].arity;
    if (sexp_count(atom->first->next) != arity)
        return pddl_fail(self, atom, "'%s' takes %d argument%s", sexp_head(atom), arity,
                         text_plural(arity));
    LIST_PUSH(lifted->atoms, (struct atom){.predicate = predicate,
                                           .is_negated = is_negated,
                                           .terms = lifted->terms.count});
    SEXP_EACH(term, atom->first->next)
        if (!read_term(self, term))
            return false;
    return true;
}

static const struct atom *last_atom(const struct pddl_reader *self)
{
    return &self->lifted->atoms.items[self->lifted->atoms.count - 1];
}

static bool is_empty_list(const struct sexp *expression)
{
    return !expression->word && !expression->first;
}

static bool read_conjuncts(struct pddl_reader *self, const struct sexp *condition)
{
    if (is_empty_list(condition))
        return true;
    if (sexp_is(condition->first, "and")) {
        SEXP_EACH(part, condition->first->next)
            if (!read_conjuncts(self, part))
                return false;
        return true;
    }
    if (!read_literal(self, condition))
        return false;
    struct predicate *predicate = &self->lifted->predicates.items[last_atom(self)->predicate];
    if (last_atom(self)->is_negated && !predicate->harm) {
        predicate->harm = condition;
        predicate->harms_goal = !self->schema;
    }
    return true;
}

static bool read_condition(struct pddl_reader *self, const struct sexp *condition,
                           struct extent *atoms)
{
    atoms->first = self->lifted->atoms.count;
    const bool is_valid = read_conjuncts(self, condition);
    atoms->end = self->lifted->atoms.count;
    return is_valid;
}

static bool declare_variables(struct pddl_reader *self, const struct sexp *first,
                              const struct sexp *end)
{
    typed_list list = {0};
    bool is_valid = pddl_read_typed(self, first, end, &list);
    for (int i = 0; is_valid && i < list.count; i++) {
        const struct sexp *name = list.items[i].name;
        const int type = pddl_read_type(self, list.items[i].type);
        if (type < 0)
            is_valid = false;
        else if (*name->word != '?')
            is_valid = pddl_fail(self, name, "expected a variable, which begins with '?'");
        else if (self->scope.count == PDDL_MAX_VARIABLES)
            is_valid = pddl_fail(self, name, "an action may have at most %d variables",
                                 PDDL_MAX_VARIABLES);
        LIST_PUSH(self->scope, name->word);
        LIST_PUSH(self->schema->types, type);
    }
    free(list.items);
    return is_valid;
}

static int read_effect(struct pddl_reader *self, const struct sexp *source);

static bool read_parts(struct pddl_reader *self, struct effect *whole, const struct sexp *first)
{
    int last = -1;
    SEXP_EACH(source, first) {
        const int part = read_effect(self, source);
        if (part < 0)
            return false;
        *(last < 0 ? &whole->first : &self->lifted->effects.items[last].next) = part;
        last = part;
    }
    return true;
}

static bool read_forall(struct pddl_reader *self, struct effect *effect)
{
    const struct sexp *variables = effect->source->first->next;
    if (sexp_count(variables) != 2 || variables->word)
        return pddl_fail(self, effect->source, "expected (forall (VARIABLES) EFFECT)");
    effect->kind = EFFECT_FORALL;
    effect->variables.first = self->scope.count;
    if (!declare_variables(self, variables->first, NULL))
        return false;
    effect->variables.end = self->scope.count;
    const bool is_valid = read_parts(self, effect, variables->next);
    EXTENT_EACH(variable, effect->variables)
        self->scope.items[variable] = NULL;
    return is_valid;
}

static bool read_when(struct pddl_reader *self, struct effect *effect)
{
    const struct sexp *condition = effect->source->first->next;
    if (sexp_count(condition) != 2)
        return pddl_fail(self, effect->source, "expected (when CONDITION EFFECT)");
    effect->kind = EFFECT_WHEN;
    return read_condition(self, condition, &effect->atoms) &&
           read_parts(self, effect, condition->next);
}

static bool read_change(struct pddl_reader *self, struct effect *effect)
{
    struct lifted *lifted = self->lifted;
    if (!read_literal(self, effect->source))
        return false;
    const struct atom *atom = last_atom(self);
    if (atom->predicate == PREDICATE_EQUAL)
        return pddl_fail(self, effect->source, "an action cannot change what is equal");
    struct predicate *predicate = &lifted->predicates.items[atom->predicate];
    *(atom->is_negated ? &predicate->is_deleted : &predicate->is_added) = true;
    effect->kind = EFFECT_LITERAL;
    effect->atoms = (struct extent){.first = lifted->atoms.count - 1, .end = lifted->atoms.count};
    return true;
}

static bool is_action_cost(const struct sexp *effect)
{
    if (!sexp_is(effect->first, "increase") || !effect->first->next)
        return false;
    const struct sexp *function = effect->first->next;
    return sexp_is(function->word ? function : function->first, "total-cost");
}

/* Returns its number, or -1. */
static int read_effect(struct pddl_reader *self, const struct sexp *source)
{
    struct effect effect = {.kind = EFFECT_AND, .first = -1, .next = -1, .source = source};
    const char *head = sexp_head(source);
    bool is_valid = true;
    if (!source->first) {
        is_valid = is_empty_list(source) || read_change(self, &effect);
    } else if (is_action_cost(source)) {
        self->lifted->has_action_costs = true;
    } else if (text_equal(head, "oneof") && !source->first->next) {
        is_valid = pddl_fail(self, source, "`oneof` needs an outcome");
    } else if (text_equal(head, "and") || text_equal(head, "oneof")) {
        effect.kind = text_equal(head, "and") ? EFFECT_AND : EFFECT_ONEOF;
        is_valid = read_parts(self, &effect, source->first->next);
    } else if (text_equal(head, "forall")) {
        is_valid = read_forall(self, &effect);
    } else if (text_equal(head, "when")) {
        is_valid = read_when(self, &effect);
    } else {
        is_valid = read_change(self, &effect);
    }
    LIST_PUSH(self->lifted->effects, effect);
    return is_valid ? self->lifted->effects.count - 1 : -1;
}

enum { PART_AGENT, PART_PARAMETERS, PART_PRECONDITION, PART_EFFECT, PART_COUNT };

static const char *const PARTS[PART_COUNT] = {[PART_AGENT] = ":agent",
                                              [PART_PARAMETERS] = ":parameters",
                                              [PART_PRECONDITION] = ":precondition",
                                              [PART_EFFECT] = ":effect"};

/* What follows one keyword of an action, up to the next. */
struct part {
    const struct sexp *first, *end;
};

static bool is_keyword(const struct sexp *expression)
{
    return expression->word && *expression->word == ':';
}

static bool find_parts(const struct pddl_reader *self, const struct sexp *key, struct part *parts)
{
    while (key) {
        int part = 0;
        while (part < PART_COUNT && !sexp_is(key, PARTS[part]))
            part++;
        if (part == PART_COUNT && is_keyword(key))
            return pddl_fail(self, key, "`%s` in an action is not supported", key->word);
        if (part == PART_COUNT)
            return pddl_fail(self, key, "expected :parameters, :precondition or :effect");
        if (parts[part].first)
            return pddl_fail(self, key, "the action has `%s` twice", key->word);
        const struct sexp *value = key->next;
        if (!value || is_keyword(value) || (part != PART_AGENT && value->word))
            return pddl_fail(self, key, "expected %s after `%s`",
                             part == PART_AGENT ? "a variable" : "brackets", key->word);
        key = value->next;
        while (part == PART_AGENT && key && !is_keyword(key))
            key = key->next;
        parts[part] = (struct part){.first = value, .end = key};
    }
    return true;
}

static bool read_schema(struct pddl_reader *self, struct schema *schema)
{
    static const struct sexp nothing = {0};
    struct part parts[PART_COUNT] = {0};
    if (!find_parts(self, schema->name->next, parts) ||
        !declare_variables(self, parts[PART_AGENT].first, parts[PART_AGENT].end))
        return false;
    schema->has_agent = parts[PART_AGENT].first != NULL;
    if (schema->has_agent && self->scope.count != 1)
        return pddl_fail(self, parts[PART_AGENT].first, "an action has one agent");
    for (int part = PART_PARAMETERS; part < PART_COUNT; part++)
        parts[part].first = parts[part].first ? parts[part].first : &nothing;
    if (!declare_variables(self, parts[PART_PARAMETERS].first->first, NULL))
        return false;
    schema->parameter_count = self->scope.count;
    for (int i = 0; i < self->scope.count; i++)
        for (int j = 0; j < i; j++)
            if (text_equal(self->scope.items[i], self->scope.items[j]))
                return pddl_fail(self, schema->name, "this action has two parameters called %s",
                                 self->scope.items[i]);
    if (!read_condition(self, parts[PART_PRECONDITION].first, &schema->precondition))
        return false;
    schema->effect = read_effect(self, parts[PART_EFFECT].first);
    return schema->effect >= 0;
}

bool pddl_read_action(struct pddl_reader *self, const struct sexp *section)
{
    struct lifted *lifted = self->lifted;
    const struct sexp *name = section->first->next;
    if (!name || !name->word || is_keyword(name))
        return pddl_fail(self, section, "an action needs a name");
    LIST_PUSH(lifted->schemas, (struct schema){.name = name});
    self->schema = &lifted->schemas.items[lifted->schemas.count - 1];
    const bool is_valid = read_schema(self, self->schema);
    self->schema = NULL;
    self->scope.count = 0;
    return is_valid;
}

/* As no condition or other effect may speak of a function, its value can only be a cost. */
static bool is_function_value(const struct sexp *fact)
{
    double value = 0;
    if (!sexp_is(fact->first, "=") || sexp_count(fact->first) != 3)
        return false;
    const struct sexp *number = fact->first->next->next;
    return number->word && text_to_number(number->word, &value);
}

static bool read_facts(struct pddl_reader *self, const struct sexp *first)
{
    SEXP_EACH(fact, first) {
        if (is_function_value(fact))
            continue;
        if (sexp_is(fact->first, "and") ? !read_facts(self, fact->first->next)
                                        : !read_literal(self, fact))
            return false;
        if (sexp_is(fact->first, "and"))
            continue;
        if (last_atom(self)->predicate == PREDICATE_EQUAL)
            return pddl_fail(self, fact, "the start cannot say what is equal");
        /* What is not listed is false anyway. */
        self->lifted->atoms.count -= last_atom(self)->is_negated;
    }
    return true;
}

bool pddl_read_init(struct pddl_reader *self, const struct sexp *section)
{
    self->lifted->init.first = self->lifted->atoms.count;
    const bool is_valid = read_facts(self, section->first->next);
    self->lifted->init.end = self->lifted->atoms.count;
    return is_valid;
}

bool pddl_read_goal(struct pddl_reader *self, const struct sexp *section)
{
    if (sexp_count(section->first) != 2)
        return pddl_fail(self, section, "a goal is one condition; join several with `and`");
    return read_condition(self, section->first->next, &self->lifted->goal);
}
