/* Grounding by semi-naive evaluation, with the action schemas as the rules of a Datalog program.
 * Each schema is joined once with the initial facts, and then each new fact is tried in each
 * precondition that it fits. There only older facts may fill the earlier preconditions, so that no
 * instance is found twice.
 *
 * A join always goes on with the precondition that has the fewest facts to try. */
#include "reachable.h"

#include "entente/base/guard.h"
#include "entente/base/map.h"

enum { MOST_TRIES = 100000000, MOST_FACTS = 5000000, UNBOUND = -1, NO_TRIGGER = -1 };

struct trigger {
    int schema, atom;
};

struct join {
    struct reachable *reachable;
    const struct lifted *lifted;
    struct error *error;

    /* The facts that have had their turn, by predicate, and by an argument's place and object. */
    int_list *by_predicate;
    int *first_place; /* of each predicate */
    struct map list_numbers;
    LIST(int_list) lists;
    int newest;

    const struct schema *schema;
    int trigger;                    /* the atom that the newest fact fills */
    int levels[PDDL_MAX_VARIABLES]; /* at which each parameter was bound */
    long tries, *tries_by_schema;
    int count, *counts_by_schema;
};

static int object_of(const struct reachable *self, int term)
{
    return term >= 0 ? term : self->binding[~term];
}

/* Returns the size of the key. */
static size_t make_key(struct reachable *self, const struct atom *atom)
{
    const int arity = self->lifted->predicates.items[atom->predicate].arity;
    const int *terms = self->lifted->terms.items + atom->terms;
    self->key[0] = atom->predicate;
    for (int i = 0; i < arity; i++)
        self->key[1 + i] = object_of(self, terms[i]);
    return (1 + arity) * sizeof(int);
}

int reachable_fact(struct reachable *self, const struct atom *atom)
{
    return interner_find(&self->facts, self->key, make_key(self, atom));
}

int reachable_add(struct reachable *self, const struct atom *atom)
{
    return interner_add(&self->facts, self->key, make_key(self, atom));
}

bool reachable_refutes(struct reachable *self, const struct atom *atom)
{
    const struct predicate *predicate = &self->lifted->predicates.items[atom->predicate];
    const int *terms = self->lifted->terms.items + atom->terms;
    if (atom->predicate == PREDICATE_EQUAL)
        return (object_of(self, terms[0]) == object_of(self, terms[1])) == atom->is_negated;
    if (predicate->is_added || predicate->is_deleted)
        return false;
    const int fact = reachable_fact(self, atom);
    return (fact >= 0 && fact < self->initial_count) == atom->is_negated;
}

static const struct set *range_of(const struct lifted *lifted, const struct schema *schema,
                                  int variable)
{
    return lifted->types.items[schema->types.items[variable]].members;
}

bool reachable_bind(struct reachable *self, const struct schema *schema, struct extent variables,
                    bool is_first)
{
    EXTENT_EACH(variable, variables) {
        const struct set *range = range_of(self->lifted, schema, variable);
        const int next = is_first ? -1 : set_next(range, self->binding[variable] + 1);
        self->binding[variable] = next >= 0 ? next : set_next(range, 0);
        if (next >= 0 || self->binding[variable] < 0)
            return next >= 0;
    }
    return is_first;
}

bool reachable_refuse(const struct reachable *self, const struct schema *schema, const char *excess,
                      struct error *error)
{
    error_set(error, "the action '%s' is too large to ground: %s", schema->name->word, excess);
    return sexp_blame(self->lifted->domain_tree, schema->name, error);
}

static int schema_number(const struct join *self)
{
    return (int)(self->schema - self->lifted->schemas.items);
}

/* Past a limit, the blame goes to the schema that has had the most of it. */
static bool count_try(struct join *self)
{
    self->tries_by_schema[schema_number(self)]++;
    if (++self->tries % 4096 == 0)
        guard_check();
    if (self->tries <= MOST_TRIES)
        return true;
    int worst = 0;
    for (int i = 0; i < self->lifted->schemas.count; i++)
        worst = self->tries_by_schema[i] > self->tries_by_schema[worst] ? i : worst;
    return reachable_refuse(self->reachable, &self->lifted->schemas.items[worst],
                            "more than 100,000,000 bindings would have to be tried", self->error);
}

static bool count_instance(struct join *self)
{
    self->counts_by_schema[schema_number(self)]++;
    if (++self->count <= PDDL_MAX_ACTIONS)
        return true;
    int worst = 0;
    for (int i = 0; i < self->lifted->schemas.count; i++)
        worst = self->counts_by_schema[i] > self->counts_by_schema[worst] ? i : worst;
    return reachable_refuse(self->reachable, &self->lifted->schemas.items[worst],
                            "a problem may have at most 2,000,000 ground actions", self->error);
}

/* Adds what an effect may make true. Of a condition, only what never changes is heeded. */
static bool add_facts(struct join *self, int number)
{
    struct reachable *reachable = self->reachable;
    const struct effect *effect = &self->lifted->effects.items[number];
    const struct atom *atoms = self->lifted->atoms.items;
    if (effect->kind == EFFECT_LITERAL) {
        if (atoms[effect->atoms.first].is_negated ||
            reachable_add(reachable, &atoms[effect->atoms.first]) < MOST_FACTS)
            return true;
        return reachable_refuse(reachable, self->schema,
                                "a problem may have at most 5,000,000 facts", self->error);
    }
    EXTENT_EACH(i, effect->atoms)
        if (reachable_refutes(reachable, &atoms[i]))
            return true;
    for (bool is_first = true; reachable_bind(reachable, self->schema, effect->variables, is_first);
         is_first = false) {
        if (effect->kind == EFFECT_FORALL && !count_try(self))
            return false;
        for (int part = effect->first; part >= 0; part = self->lifted->effects.items[part].next)
            if (!add_facts(self, part))
                return false;
    }
    return true;
}

static bool add_instance(struct join *self)
{
    struct reachable *reachable = self->reachable;
    LIST_PUSH(reachable->instances, schema_number(self));
    for (int i = 0; i < self->schema->parameter_count; i++)
        LIST_PUSH(reachable->instances, reachable->binding[i]);
    return count_instance(self) && add_facts(self, self->schema->effect);
}

static bool is_recent_enough(const struct join *self, int atom, int fact)
{
    return fact >= 0 && (atom < self->trigger ? fact < self->newest : fact <= self->newest);
}

/* Binds what is unbound in an atom so that it is a fact, if the rest agrees. */
static bool unify(struct join *self, const struct atom *atom, int fact, int level)
{
    const int *objects = (const int *)interner_key(&self->reachable->facts, fact) + 1;
    const int *terms = self->lifted->terms.items + atom->terms;
    for (int i = 0; i < self->lifted->predicates.items[atom->predicate].arity; i++) {
        const int object = object_of(self->reachable, terms[i]);
        if (object != UNBOUND && object != objects[i])
            return false;
        if (object != UNBOUND)
            continue;
        if (!set_has(range_of(self->lifted, self->schema, ~terms[i]), objects[i]))
            return false;
        self->reachable->binding[~terms[i]] = objects[i];
        self->levels[~terms[i]] = level;
    }
    return true;
}

static void unbind_from(struct join *self, int level)
{
    for (int i = 0; i < self->schema->parameter_count; i++)
        if (self->levels[i] >= level)
            self->reachable->binding[i] = UNBOUND;
}

/* The level at which an atom's last variable was bound, or -1 if one is not. */
static int level_of(const struct join *self, const struct atom *atom)
{
    const int *terms = self->lifted->terms.items + atom->terms;
    int level = 0;
    for (int i = 0; i < self->lifted->predicates.items[atom->predicate].arity; i++) {
        if (object_of(self->reachable, terms[i]) == UNBOUND)
            return -1;
        if (terms[i] < 0 && self->levels[~terms[i]] > level)
            level = self->levels[~terms[i]];
    }
    return level;
}

static bool is_joined(const struct atom *atom)
{
    return !atom->is_negated && atom->predicate != PREDICATE_EQUAL;
}

static const int_list *facts_to_try(const struct join *self, const struct atom *atom)
{
    static const int_list none = {0};
    const int *terms = self->lifted->terms.items + atom->terms;
    const int_list *fewest = &self->by_predicate[atom->predicate];
    for (int i = 0; i < self->lifted->predicates.items[atom->predicate].arity; i++) {
        const int object = object_of(self->reachable, terms[i]);
        if (object == UNBOUND)
            continue;
        const int list =
            map_find(&self->list_numbers, map_pair(self->first_place[atom->predicate] + i, object));
        if (list < 0)
            return &none;
        if (self->lists.items[list].count < fewest->count)
            fewest = &self->lists.items[list];
    }
    return fewest;
}

static bool join_from(struct join *self, int level, int matched);

/* A parameter that no fact binds takes each object of its type. */
static bool enumerate(struct join *self, int level)
{
    int *binding = self->reachable->binding;
    int variable = 0;
    while (variable < self->schema->parameter_count && binding[variable] != UNBOUND)
        variable++;
    if (variable == self->schema->parameter_count)
        return add_instance(self);
    SET_EACH(object, range_of(self->lifted, self->schema, variable)) {
        binding[variable] = object;
        self->levels[variable] = level + 1;
        if (!count_try(self) || !join_from(self, level + 1, -1))
            return false;
    }
    binding[variable] = UNBOUND;
    return true;
}

/* Goes on from the bindings of a level, which made the atom `matched` true. It fails only at a
 * limit. */
static bool join_from(struct join *self, int level, int matched)
{
    const struct atom *atoms = self->lifted->atoms.items;
    const int_list *fewest = NULL;
    int next = -1;
    EXTENT_EACH(i, self->schema->precondition) {
        const int bound_at = level_of(self, &atoms[i]);
        if (bound_at == level && i != matched &&
            (is_joined(&atoms[i])
                 ? !is_recent_enough(self, i, reachable_fact(self->reachable, &atoms[i]))
                 : reachable_refutes(self->reachable, &atoms[i])))
            return true;
        const int_list *facts =
            bound_at < 0 && is_joined(&atoms[i]) ? facts_to_try(self, &atoms[i]) : NULL;
        if (facts && facts->count == 0)
            return true;
        if (facts && (!fewest || facts->count < fewest->count)) {
            fewest = facts;
            next = i;
        }
    }
    if (!fewest)
        return enumerate(self, level);
    for (int i = 0; i < fewest->count && is_recent_enough(self, next, fewest->items[i]); i++) {
        if (!count_try(self))
            return false;
        if (unify(self, &atoms[next], fewest->items[i], level + 1) &&
            !join_from(self, level + 1, next))
            return false;
        unbind_from(self, level + 1);
    }
    return true;
}

static bool join_schema(struct join *self, struct trigger trigger)
{
    self->schema = &self->lifted->schemas.items[trigger.schema];
    self->trigger = trigger.atom;
    unbind_from(self, 0);
    if (trigger.atom != NO_TRIGGER &&
        !unify(self, &self->lifted->atoms.items[trigger.atom], self->newest, 0))
        return true;
    return count_try(self) && join_from(self, 0, trigger.atom);
}

/* Gives the next fact its turn, and returns its predicate. */
static int index_next(struct join *self)
{
    const int *key = interner_key(&self->reachable->facts, ++self->newest);
    LIST_PUSH(self->by_predicate[key[0]], self->newest);
    for (int i = 0; i < self->lifted->predicates.items[key[0]].arity; i++) {
        const int list =
            map_intern(&self->list_numbers, map_pair(self->first_place[key[0]] + i, key[1 + i]),
                       self->lists.count);
        if (list == self->lists.count)
            LIST_PUSH(self->lists, (int_list){0});
        LIST_PUSH(self->lists.items[list], self->newest);
    }
    return key[0];
}

static bool saturate(struct join *self)
{
    const struct lifted *lifted = self->lifted;
    LIST(struct trigger) *triggers = memory_new(lifted->predicates.count, sizeof(*triggers));
    while (self->newest + 1 < self->reachable->initial_count)
        index_next(self);
    bool fits = true;
    for (int schema = 0; fits && schema < lifted->schemas.count; schema++) {
        EXTENT_EACH(i, lifted->schemas.items[schema].precondition)
            if (is_joined(&lifted->atoms.items[i]))
                LIST_PUSH(triggers[lifted->atoms.items[i].predicate],
                          (struct trigger){.schema = schema, .atom = i});
        fits = join_schema(self, (struct trigger){.schema = schema, .atom = NO_TRIGGER});
    }
    while (fits && self->newest + 1 < self->reachable->facts.count) {
        const int predicate = index_next(self);
        for (int i = 0; fits && i < triggers[predicate].count; i++)
            fits = join_schema(self, triggers[predicate].items[i]);
    }
    for (int i = 0; i < lifted->predicates.count; i++)
        free(triggers[i].items);
    free(triggers);
    return fits;
}

bool reachable_find(struct reachable *self, const struct lifted *lifted, struct error *error)
{
    const int predicates = lifted->predicates.count;
    struct join join = {.reachable = self,
                        .lifted = lifted,
                        .error = error,
                        .by_predicate = memory_new(predicates, sizeof(int_list)),
                        .first_place = memory_new(predicates + 1, sizeof(int)),
                        .newest = -1,
                        .tries_by_schema = memory_new(lifted->schemas.count, sizeof(long)),
                        .counts_by_schema = memory_new(lifted->schemas.count, sizeof(int))};
    for (int i = 0; i < predicates; i++)
        join.first_place[i + 1] = join.first_place[i] + lifted->predicates.items[i].arity;
    *self = (struct reachable){.lifted = lifted,
                               .key = memory_new(1 + join.first_place[predicates], sizeof(int))};
    EXTENT_EACH(i, lifted->init)
        reachable_add(self, &lifted->atoms.items[i]);
    self->initial_count = self->facts.count;
    const bool fits = saturate(&join);
    for (int i = 0; i < predicates; i++)
        free(join.by_predicate[i].items);
    for (int i = 0; i < join.lists.count; i++)
        free(join.lists.items[i].items);
    map_free(&join.list_numbers);
    void *const blocks[] = {join.by_predicate, join.first_place, join.lists.items,
                            join.tries_by_schema, join.counts_by_schema};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    return fits;
}

void reachable_free(struct reachable *self)
{
    interner_free(&self->facts);
    free(self->instances.items);
    free(self->key);
}
