/* Who is for hire in a PDDL problem: objects, or the initial facts of predicates. To hire must
 * never be a drawback, so a fact that could stand in the way is refused. */
#include <string.h>

#include "lifted.h"

enum { CANDIDATES_SHOWN = 12 };

static bool can_harm(const struct lifted *self, int number)
{
    const struct effect *effect = &self->effects.items[number];
    if (effect->kind == EFFECT_LITERAL) {
        const struct atom *atom = &self->atoms.items[effect->atoms.first];
        return atom->is_negated || self->predicates.items[atom->predicate].harm;
    }
    for (int part = effect->first; part >= 0; part = self->effects.items[part].next)
        if (can_harm(self, part))
            return true;
    return false;
}

/* The condition of an effect does harm if the effect deletes, or adds what does harm. */
static void spread_harm(struct lifted *self)
{
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        for (int i = 0; i < self->effects.count; i++) {
            const struct effect *effect = &self->effects.items[i];
            if (effect->kind != EFFECT_WHEN || !can_harm(self, i))
                continue;
            EXTENT_EACH(j, effect->atoms) {
                struct predicate *predicate =
                    &self->predicates.items[self->atoms.items[j].predicate];
                has_spread |= !predicate->harm;
                predicate->harm = predicate->harm ? predicate->harm : effect->source;
            }
        }
    }
}

static bool has_initial_fact(const struct lifted *self, int predicate)
{
    EXTENT_EACH(i, self->init)
        if (self->atoms.items[i].predicate == predicate)
            return true;
    return false;
}

static bool hire_facts(struct lifted *self, int number, struct error *error)
{
    struct predicate *predicate = &self->predicates.items[number];
    const char *name = names_at(&self->predicate_names, number);
    if (predicate->harm) {
        error_set(error, "'%s' cannot be for hire, since here it may be better for it to be false",
                  name);
        return sexp_blame(predicate->harms_goal ? &self->problem_tree : self->domain_tree,
                          predicate->harm, error);
    }
    if (!has_initial_fact(self, number))
        return error_set(error, "the start has no fact of '%s' that could be hired", name);
    predicate->is_hired = true;
    return true;
}

static bool is_named_type(const struct lifted *self, int type)
{
    return type != TYPE_OBJECT && *names_at(&self->type_names, type) != '(' &&
           !set_is_empty(self->types.items[type].members);
}

/* The types are the likely agents. A domain without any has predicates in their place. */
static char *list_candidates(const struct lifted *self)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    int count = 0;
    for (int type = 0; type < self->types.count && count < CANDIDATES_SHOWN; type++)
        if (is_named_type(self, type))
            fprintf(out, "%s%s", count++ ? ", " : "; the types are ",
                    names_at(&self->type_names, type));
    const bool has_types = count > 0;
    for (int i = 0; !has_types && i < self->predicates.count && count < CANDIDATES_SHOWN; i++)
        if (!self->predicates.items[i].harm && has_initial_fact(self, i))
            fprintf(out, "%s%s", count++ ? ", " : "; the start has facts of ",
                    names_at(&self->predicate_names, i));
    fputs(count == CANDIDATES_SHOWN ? ", ..." : "", out);
    return text_end(&builder);
}

static bool refuse_name(const struct lifted *self, const char *name, struct error *error)
{
    const struct names *const tables[] = {&self->type_names, &self->predicate_names,
                                          &self->objects};
    struct near_miss miss = {.word = name};
    for (int i = 0; i < COUNT_OF(tables); i++)
        for (int j = 0; j < names_count(tables[i]); j++)
            near_miss_consider(&miss, names_at(tables[i], j));
    char *candidates = list_candidates(self);
    error_set(error, "'%s' is not a type, a predicate or an object%s", name,
              miss.best ? "" : candidates);
    free(candidates);
    return error_suggest(error, &miss);
}

static bool hire(struct lifted *self, const char *name, struct error *error)
{
    const int type = names_find(&self->type_names, name);
    const int predicate = names_find(&self->predicate_names, name);
    const int object = names_find(&self->objects, name);
    if (type >= 0 && set_is_empty(self->types.items[type].members))
        return error_set(error, "the problem has no object of the type '%s'", name);
    if (type >= 0)
        set_unite(self->hired, self->types.items[type].members);
    else if (predicate >= 0)
        return hire_facts(self, predicate, error);
    else if (object >= 0)
        set_add(self->hired, object);
    else
        return refuse_name(self, name, error);
    return true;
}

/* The names are folded and cut apart as the file's own words are. */
static bool hire_named(struct lifted *self, const char *names, struct error *error)
{
    char *text = text_copy(names);
    for (char *at = text; (at = strpbrk(at, ",;{}()"));)
        *at = ' ';
    struct sexp_tree words = {.text = text};
    bool is_valid = sexp_read(&words, error);
    if (is_valid && !words.root->first)
        is_valid = error_set(error, "agents= needs a type, a predicate or an object");
    for (const struct sexp *word = words.root->first; is_valid && word; word = word->next)
        is_valid = hire(self, word->word, error);
    sexp_free(&words);
    free(text);
    return is_valid;
}

bool lifted_hire(struct lifted *self, const char *names, struct error *error)
{
    self->hired = set_new(names_count(&self->objects));
    spread_harm(self);
    if (names)
        return hire_named(self, names, error);
    for (int i = 0; i < self->schemas.count; i++) {
        const struct schema *schema = &self->schemas.items[i];
        if (schema->has_agent)
            set_unite(self->hired, self->types.items[schema->types.items[0]].members);
    }
    if (!set_is_empty(self->hired))
        return true;
    char *candidates = list_candidates(self);
    error_set(error,
              "the problem names no agents, so say what is for hire with agents=TYPE or "
              "agents=PREDICATE%s",
              candidates);
    free(candidates);
    return false;
}
