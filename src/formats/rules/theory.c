/* The table of symbols. */
#include "check.h"
#include "ground.h"

int theory_add_type(struct theory *self, const char *name)
{
    LIST_PUSH(self->types, (struct type){.name = text_copy(name)});
    return self->types.count - 1;
}

struct symbol *theory_find(const struct theory *self, const char *name)
{
    const int number = names_find(&self->symbol_names, name);
    return number < 0 ? NULL : self->symbols.items[number];
}

struct symbol *theory_add(struct theory *self, const char *name, struct symbol symbol)
{
    names_intern(&self->symbol_names, name);
    LIST_PUSH(self->symbols, memory_copy(&symbol, 1, sizeof(symbol)));
    return self->symbols.items[self->symbols.count - 1];
}

struct symbol *theory_add_ready(struct theory *self, const char *name, int type, int expression)
{
    const struct expression *value = pool_at(&self->model->pool, expression);
    return theory_add(self, name,
                      (struct symbol){.kind = SYMBOL_READY,
                                      .resolution = RESOLVED,
                                      .domain = {.type = type, .range = value->range},
                                      .uses = value->operation == OP_CONSTANT ? 0 : USES_STATE,
                                      .expression = expression});
}

struct theory *theory_new(struct model *model)
{
    struct theory *self = memory_new(1, sizeof(*self));
    self->model = model;
    self->syntax.parser =
        (struct parser){.words = &self->syntax.words, .dialect = &TERMS_IN_A_FILE};
    theory_add_type(self, "Bool");
    theory_add_type(self, "number");
    theory_add_type(self, "Agent");
    theory_add(self, "Bool",
               (struct symbol){.kind = SYMBOL_SORT,
                               .resolution = RESOLVED,
                               .domain = type_domain(self, TYPE_TRUTH)});
    theory_add(self, "Agent", (struct symbol){.kind = SYMBOL_SORT});
    return self;
}

void theory_free(struct theory *self)
{
    for (int i = 0; i < self->types.count; i++) {
        free(self->types.items[i].name);
        names_free(&self->types.items[i].values);
    }
    for (int i = 0; i < self->symbols.count; i++) {
        free(self->symbols.items[i]->initial.items);
        free(self->symbols.items[i]);
    }
    for (int i = 0; i < self->unions.count; i++)
        free(self->unions.items[i]);
    syntax_free(&self->syntax);
    names_free(&self->symbol_names);
    names_free(&self->schema_names);
    json_decref(self->parameters);
    void *const blocks[] = {
        self->types.items, self->symbols.items, self->schemas.items, self->indices.items,

        self->text,        self->file,          self->unions.items,  self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

struct theory *theory_of(const struct model *model)
{
    return (struct theory *)model->lexicon;
}

bool theory_may_declare(const struct theory *self, const struct node *node, const char *name,
                        struct error *error)
{
    const struct symbol *other = theory_find(self, name);
    if (other && other->declaration)
        return node_fail(node, error, "'%s' is declared on line %d too", name,
                         other->declaration->head->first->line + 1);
    return !other || node_fail(node, error, "the name '%s' is taken", name);
}

bool theory_constant(struct theory *self, struct node *term, int type, int64_t *value,
                     struct error *error)
{
    struct checker checker = checker_begin(self, &self->syntax.parser, 0, error);
    struct grounder grounder = grounder_begin(self, self->model, error);
    const bool valid =
        (type < 0 ? check_term(&checker, term) : check_typed(&checker, term, type)) &&
        ground_constant(&grounder, term, value);
    grounder_end(&grounder);
    checker_end(&checker);
    return valid;
}
