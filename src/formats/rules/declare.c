/* From declarations to symbols. */
#include <string.h>

#include "check.h"

/* A number, a truth value, or another parameter. */
static bool read_given(struct theory *self, const struct symbol *symbol, const char *text,
                       int64_t *value, struct error *error)
{
    const struct node *head = symbol->declaration->head;
    struct symbol *other = theory_find(self, text);
    if (other && other->declaration && other->declaration->keyword == KEY_PARAMETER) {
        if (!theory_resolve(self, other, head, error))
            return false;
        *value = other->domain.range.least;
        if (other->domain.type == symbol->domain.type)
            return true;
    }
    if (symbol->domain.type == TYPE_TRUTH) {
        *value = text_equal(text, "true") || text_equal(text, "yes");
        return *value || text_equal(text, "false") || text_equal(text, "no") ||
               error_set(error, "%s is true or false, not '%s'", head->name, text);
    }
    char *end = NULL;
    *value = strtoll(text, &end, 10);
    return (end > text && !*end && strlen(text) <= MOST_DIGITS) ||
           error_set(error, "%s is a whole number or another parameter, not '%s'", head->name,
                     text);
}

static bool resolve_parameter(struct theory *self, struct symbol *symbol, struct error *error)
{
    const struct declaration *declaration = symbol->declaration;
    const char *given =
        json_string_value(json_object_get(self->parameters, declaration->head->name));
    int64_t value = 0;
    if (!theory_constant(self, declaration->body, -1, &value, error))
        return false;
    symbol->domain.type = declaration->body->type;
    if (symbol->domain.type > TYPE_NUMBER)
        return node_fail(declaration->body, error, "a parameter is a number or a truth value");
    if (given && !read_given(self, symbol, given, &value, error))
        return false;
    symbol->domain.range = (struct interval){value, value};
    symbol->expression = pool_constant(&self->model->pool, value);
    return true;
}

/* A parameter whose sort is not given and cannot be told is a number. */
static bool resolve_definition(struct theory *self, struct symbol *symbol, struct error *error)
{
    const struct declaration *declaration = symbol->declaration;
    const struct node *head = declaration->head;
    struct checker checker = checker_begin(self, &self->syntax.parser, ~0, error);
    bool valid = true;
    for (int i = 0; valid && i < head->parts.count; i++) {
        struct node *parameter = node_part(head, i);
        valid = parameter->sort ? sort_domain(self, parameter->sort, NULL, error)
                                : infer_domain(&checker, parameter, declaration->body);
        parameter->domain = parameter->sort ? parameter->sort->domain
                            : parameter->has_domain
                                ? parameter->domain
                                : (struct domain){.type = TYPE_NUMBER, .range = {0, -1}};
        symbol->signature.domains[symbol->signature.arity++] = parameter->domain;
    }
    valid = valid && check_parameters(&checker, head) && check_term(&checker, declaration->body);
    symbol->domain = (struct domain){.type = declaration->body->type, .range = {0, -1}};
    symbol->uses = checker.used;
    checker_end(&checker);
    return valid;
}

bool theory_resolve(struct theory *self, struct symbol *symbol, const struct node *use,
                    struct error *error)
{
    if (symbol->resolution != UNRESOLVED)
        return symbol->resolution == RESOLVED ||
               node_fail(use, error, "'%s' is defined in terms of itself", use->name);
    if (self->depth > THEORY_MAX_DEPTH)
        return node_fail(use, error, "the definitions nest too deep");
    symbol->resolution = RESOLVING;
    self->depth += 4;
    const bool valid = !symbol->declaration            ? resolve_agents(self, error)
                       : symbol->kind == SYMBOL_READY  ? resolve_parameter(self, symbol, error)
                       : symbol->kind == SYMBOL_SORT   ? resolve_sort(self, symbol, error)
                       : symbol->kind == SYMBOL_FLUENT ? resolve_fluent(self, symbol, error)
                                                       : resolve_definition(self, symbol, error);
    self->depth -= 4;
    symbol->resolution = RESOLVED;
    return valid;
}

static bool name_symbols(struct theory *self, struct error *error)
{
    static const enum symbol_kind kinds[] = {[KEY_PARAMETER] = SYMBOL_READY,
                                             [KEY_SORT] = SYMBOL_SORT,
                                             [KEY_FLUENT] = SYMBOL_FLUENT,
                                             [KEY_DEFINE] = SYMBOL_DEFINITION};
    for (int i = 0; i < self->syntax.declarations.count; i++) {
        struct declaration *declaration = &self->syntax.declarations.items[i];
        const struct node *head = declaration->head;
        if (declaration->keyword >= COUNT_OF(kinds) || declaration->keyword == KEY_AGENT)
            continue;
        if (!theory_may_declare(self, head, head->name, error))
            return false;
        theory_add(self, head->name,
                   (struct symbol){.kind = kinds[declaration->keyword],
                                   .declaration = declaration,
                                   .first_variable = -1});
    }
    return true;
}

static bool attach_axiom(struct theory *self, const struct declaration *axiom, struct error *error)
{
    const struct node *head = axiom->head;
    struct symbol *fluent = theory_find(self, head->name);
    if (!fluent || fluent->kind != SYMBOL_FLUENT)
        return node_fail(head, error, "`next` needs a fluent, and '%s' is none", head->name);
    if (fluent->axiom || names_find(&self->syntax.targets, head->name) >= 0)
        return node_fail(head, error, "'%s' has %s, so it cannot have this axiom too", head->name,
                         fluent->axiom ? "an axiom" : "effects");
    fluent->axiom = axiom;
    return true;
}

static bool knows_given(struct theory *self, struct error *error)
{
    struct names names = {0};
    EACH_DECLARATION(parameter, self->syntax, KEY_PARAMETER)
        names_intern(&names, parameter->head->name);
    const char *name = NULL;
    const json_t *text = NULL;
    bool valid = true;
    json_object_foreach(self->parameters, name, text)
        valid = valid && names_require(&names, name, "parameter", error) >= 0;
    names_free(&names);
    return valid;
}

bool head_signature(struct theory *self, const struct node *head, struct signature *signature,
                    struct error *error)
{
    for (signature->arity = 0; signature->arity < head->parts.count; signature->arity++) {
        struct node *parameter = node_part(head, signature->arity);
        if (!parameter->sort)
            return node_fail(parameter, error, "give '%s' a sort, as in `%s: 0..3`",
                             parameter->name, parameter->name);
        if (!sort_domain(self, parameter->sort, head->name, error))
            return false;
        signature->domains[signature->arity] = parameter->domain = parameter->sort->domain;
        parameter->has_domain = true;
    }
    return true;
}

static bool declare_schema(struct theory *self, const struct node *head, struct error *error)
{
    struct signature own;
    if (!head_signature(self, head, &own, error))
        return false;
    const int schema = names_intern(&self->schema_names, head->name);
    if (schema == 0)
        return node_fail(head, error,
                         "`nop` is what an agent does when it has no action; call this `wait`");
    if (schema == self->schemas.count)
        LIST_PUSH(self->schemas, own);
    bool agrees = own.arity == self->schemas.items[schema].arity;
    for (int i = 0; agrees && i < own.arity; i++) {
        agrees = domain_widen(self, &self->schemas.items[schema].domains[i], &own.domains[i]);
        self->acts_on_objects |= own.domains[i].is_open;
    }
    return agrees ||
           node_fail(head, error, "an earlier '%s' has other kinds of parameters", head->name);
}

static bool resolve_each(struct theory *self, enum keyword keyword, struct error *error)
{
    EACH_DECLARATION(declaration, self->syntax, keyword)
        if (!theory_resolve(self, theory_find(self, declaration->head->name), declaration->head,
                            error))
            return false;
    return true;
}

/* Sets within a fluent's declaration name values, which any formula may use. */
static bool declare_values(struct theory *self, struct error *error)
{
    EACH_DECLARATION(fluent, self->syntax, KEY_FLUENT) {
        if (!head_signature(self, fluent->head, &(struct signature){0}, error) ||
            (fluent->sort && !sort_domain(self, fluent->sort, fluent->head->name, error)))
            return false;
    }
    names_intern(&self->schema_names, "nop");
    LIST_PUSH(self->schemas, (struct signature){0});
    EACH_DECLARATION(action, self->syntax, KEY_ACTION)
        if (!declare_schema(self, action->head, error))
            return false;
    return true;
}

static void list_parameters(struct theory *self)
{
    json_decref(self->parameters);
    self->parameters = json_object();
    EACH_DECLARATION(parameter, self->syntax, KEY_PARAMETER) {
        const struct domain *domain = &theory_find(self, parameter->head->name)->domain;
        result_put(self->parameters, parameter->head->name,
                   domain->type == TYPE_TRUTH ? json_boolean(domain->range.least)
                                              : json_integer(domain->range.least));
    }
}

bool theory_declare(struct theory *self, struct error *error)
{
    bool valid = knows_given(self, error) && name_symbols(self, error);
    EACH_DECLARATION(axiom, self->syntax, KEY_NEXT)
        valid = valid && attach_axiom(self, axiom, error);
    valid =
        valid && resolve_each(self, KEY_PARAMETER, error) &&
        theory_resolve(self, theory_find(self, "Agent"), &(struct node){.name = "Agent"}, error) &&
        declare_states(self, error) && resolve_each(self, KEY_SORT, error) &&
        declare_values(self, error) && resolve_each(self, KEY_FLUENT, error) &&
        resolve_each(self, KEY_DEFINE, error);
    if (valid)
        list_parameters(self);
    return valid;
}
