/* The declarations of PDDL: types, objects and predicates. Privacy is of no account to a coalition
 * that plans as one, so MA-PDDL's `:private` is only unwrapped. */
#include "entente/base/guard.h"
#include "reader.h"

bool pddl_fail(const struct pddl_reader *self, const struct sexp *culprit, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_vset(self->error, format, arguments);
    va_end(arguments);
    return sexp_blame(self->tree, culprit, self->error);
}

int pddl_require(const struct pddl_reader *self, const struct names *names, const struct sexp *word,
                 const char *noun)
{
    if (!word->word) {
        pddl_fail(self, word, "expected the name of %s %s", *noun == 'o' ? "an" : "a", noun);
        return -1;
    }
    const int number = names_require(names, word->word, noun, self->error);
    if (number < 0)
        sexp_blame(self->tree, word, self->error);
    return number;
}

bool pddl_read_typed(const struct pddl_reader *self, const struct sexp *first,
                     const struct sexp *end, typed_list *list)
{
    int untyped = list->count;
    for (const struct sexp *at = first; at != end; at = at->next) {
        if (!at->word)
            return pddl_fail(self, at, "expected a name, or '-' and a type");
        if (*at->word != '-') {
            LIST_PUSH(*list, (struct typed_name){.name = at});
            continue;
        }
        /* Some files have no blank after the dash. */
        if (sexp_is(at, "-") && at->next == end)
            return pddl_fail(self, at, "expected a type after '-'");
        at = sexp_is(at, "-") ? at->next : at;
        while (untyped < list->count)
            list->items[untyped++].type = at;
    }
    return true;
}

static int declare_type(struct lifted *lifted, const char *name)
{
    const int type = names_intern(&lifted->type_names, name + (*name == '-'));
    if (type == lifted->types.count)
        LIST_PUSH(lifted->types, (struct type){0});
    return type;
}

int pddl_read_type(struct pddl_reader *self, const struct sexp *type)
{
    struct lifted *lifted = self->lifted;
    if (!type)
        return TYPE_OBJECT;
    if (type->word) {
        struct sexp bare = *type;
        bare.word += *type->word == '-';
        return pddl_require(self, &lifted->type_names, &bare, "type");
    }
    if (!sexp_is(type->first, "either")) {
        pddl_fail(self, type, "expected a type, or (either ...)");
        return -1;
    }
    char *name = text_format("(either %d)", lifted->types.count);
    const int either = declare_type(lifted, name);
    free(name);
    SEXP_EACH(member, type->first->next) {
        const int part = pddl_require(self, &lifted->type_names, member, "type");
        if (part < 0)
            return -1;
        LIST_PUSH(lifted->types.items[part].parents, either);
    }
    return either;
}

bool pddl_read_types(struct pddl_reader *self, const struct sexp *section)
{
    struct lifted *lifted = self->lifted;
    typed_list list = {0};
    bool is_valid = pddl_read_typed(self, section->first->next, NULL, &list);
    for (int i = 0; is_valid && i < list.count; i++) {
        const struct sexp *parent = list.items[i].type;
        const int type = declare_type(lifted, list.items[i].name->word);
        if (parent && !parent->word) {
            is_valid = pddl_fail(self, parent, "the parent of a type must be one type");
        } else if (parent) {
            const int number = declare_type(lifted, parent->word);
            LIST_PUSH(lifted->types.items[type].parents, number);
        }
    }
    free(list.items);
    return is_valid;
}

static bool declare_objects(struct pddl_reader *self, const struct sexp *first,
                            const struct sexp *end)
{
    typed_list list = {0};
    bool is_valid = pddl_read_typed(self, first, end, &list);
    for (int i = 0; is_valid && i < list.count; i++) {
        const struct typed_name typed = list.items[i];
        if (*typed.name->word == '?' || (typed.type && !typed.type->word)) {
            is_valid = pddl_fail(self, typed.name, "expected an object of one type");
            break;
        }
        const int type = pddl_read_type(self, typed.type);
        is_valid = type >= 0;
        LIST_PUSH(self->typings,
                  (struct typing){.object = names_intern(&self->lifted->objects, typed.name->word),
                                  .type = type});
    }
    free(list.items);
    return is_valid;
}

bool pddl_read_objects(struct pddl_reader *self, const struct sexp *section)
{
    const struct sexp *first = section->first->next;
    SEXP_EACH(element, first) {
        if (!sexp_is(element->first, ":private"))
            continue;
        const struct sexp *owner = element->first->next;
        if (!declare_objects(self, first, element) ||
            !declare_objects(self, owner ? owner->next : NULL, NULL))
            return false;
        first = element->next;
    }
    return declare_objects(self, first, NULL);
}

static bool declare_predicate(struct pddl_reader *self, const struct sexp *declaration)
{
    struct lifted *lifted = self->lifted;
    const char *name = sexp_head(declaration);
    if (!*name || *name == '?')
        return pddl_fail(self, declaration, "expected a predicate, such as (at ?x ?y)");
    typed_list list = {0};
    const bool is_valid = pddl_read_typed(self, declaration->first->next, NULL, &list);
    free(list.items);
    if (!is_valid)
        return false;
    const int number = names_intern(&lifted->predicate_names, name);
    if (number == lifted->predicates.count)
        LIST_PUSH(lifted->predicates, (struct predicate){.arity = list.count});
    if (lifted->predicates.items[number].arity != list.count)
        return pddl_fail(self, declaration, "'%s' is declared again, with other arguments", name);
    return true;
}

bool pddl_read_predicates(struct pddl_reader *self, const struct sexp *section)
{
    SEXP_EACH(element, section->first->next) {
        if (!sexp_is(element->first, ":private")) {
            if (!declare_predicate(self, element))
                return false;
            continue;
        }
        /* The words before the predicates name their owner. */
        SEXP_EACH(hidden, element->first->next)
            if (!hidden->word && !declare_predicate(self, hidden))
                return false;
    }
    return true;
}

void pddl_declare_builtins(struct lifted *lifted)
{
    declare_type(lifted, "object");
    names_intern(&lifted->predicate_names, "=");
    LIST_PUSH(lifted->predicates, (struct predicate){.arity = 2});
}

void pddl_sort_objects(const struct pddl_reader *self)
{
    struct type *types = self->lifted->types.items;
    for (int type = 0; type < self->lifted->types.count; type++)
        types[type].members = set_new(names_count(&self->lifted->objects));
    int_list open = {0};
    for (int i = 0; i < self->typings.count; i++) {
        const int object = self->typings.items[i].object;
        guard_check();
        LIST_PUSH(open, TYPE_OBJECT);
        LIST_PUSH(open, self->typings.items[i].type);
        while (open.count > 0) {
            const struct type *type = &types[open.items[--open.count]];
            if (set_has(type->members, object))
                continue;
            set_add(type->members, object);
            for (int j = 0; j < type->parents.count; j++)
                LIST_PUSH(open, type->parents.items[j]);
        }
    }
    free(open.items);
}
