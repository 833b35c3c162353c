/* Finding strategies by name. One that was typed is read when it is first needed. */
#include "spec_library.h"

#include <string.h>

#include "check.h"

struct spec_library *spec_library_new(struct model *fork, json_t *typed)
{
    struct spec_library *self = memory_new(1, sizeof(*self));
    *self = (struct spec_library){.theory = theory_of(fork) ? theory_of(fork) : theory_adopt(fork),
                                  .fork = fork,
                                  .typed = json_incref(typed)};
    self->theory->model = fork;
    return self;
}

void spec_library_free(struct spec_library *self)
{
    for (int i = 0; i < self->texts.count; i++) {
        syntax_free(self->texts.items[i]);
        free(self->texts.items[i]);
    }
    if (!theory_of(self->fork))
        theory_free(self->theory);
    map_free(&self->text_numbers);
    json_decref(self->typed);
    free(self->texts.items);
    free(self);
}

struct syntax *spec_library_scan(struct spec_library *self, const struct place *place, int offset,
                                 int end, struct error *error)
{
    struct syntax *syntax = memory_new(1, sizeof(*syntax));
    LIST_PUSH(self->texts, syntax);
    if (!syntax_scan(syntax, place, offset, end, error))
        return NULL;

    /* The names of a model in another language need not be words of ours. */
    if (!theory_of(self->fork)) {
        syntax->parser.spellings[0] = &self->theory->symbol_names;
        syntax->parser.spellings[1] = &self->theory->schema_names;
    }
    return syntax;
}

static const struct syntax *read_typed(struct spec_library *self, const struct place *place,
                                       int offset, int end, struct error *error)
{
    struct syntax *syntax = spec_library_scan(self, place, offset, end, error);
    if (!syntax || !parse_strategies(syntax))
        return NULL;
    for (int i = 0; i < syntax->declarations.count; i++)
        if (!check_declaration(self->theory, syntax, &syntax->declarations.items[i], error))
            return NULL;
    return syntax;
}

const char *spec_check(struct spec_library *self, const struct place *place, int offset, int end,
                       struct error *error)
{
    const struct syntax *syntax = read_typed(self, place, offset, end, error);
    return syntax ? syntax->declarations.items[0].head->name : NULL;
}

static bool file_has(const struct theory *theory, const char *name)
{
    EACH_DECLARATION(strategy, theory->syntax, KEY_STRATEGY)
        if (text_equal(strategy->head->name, name))
            return true;
    return false;
}

static bool refuse_name(const struct theory *theory, json_t *typed, const char *name,
                        bool may_be_action, struct error *error)
{
    struct near_miss miss = {.word = name};
    const char *other = NULL;
    const json_t *text = NULL;
    json_object_foreach(typed, other, text)
        near_miss_consider(&miss, other);
    EACH_DECLARATION(strategy, theory->syntax, KEY_STRATEGY)
        near_miss_consider(&miss, strategy->head->name);
    for (int i = 0; may_be_action && i < names_count(&theory->schema_names); i++)
        near_miss_consider(&miss, names_at(&theory->schema_names, i));
    error_set(error, "unknown %s '%s'%s", may_be_action ? "action or strategy" : "strategy", name,
              miss.best || may_be_action ? "" : "; `spec` lists them");
    return error_suggest(error, &miss);
}

const struct syntax *spec_library_find(struct spec_library *self, const char *name,
                                       bool may_be_action, struct error *error)
{
    const char *text = json_string_value(json_object_get(self->typed, name));
    if (text) {
        const int number = map_intern(&self->text_numbers, (uintptr_t)text, self->texts.count);
        if (number < self->texts.count)
            return self->texts.items[number];
        return read_typed(self, &(struct place){.text = text}, 0, (int)strlen(text), error);
    }
    if (file_has(self->theory, name))
        return &self->theory->syntax;
    refuse_name(self->theory, self->typed, name, may_be_action, error);
    return NULL;
}

bool spec_is_for(const struct spec_library *self, const struct declaration *declaration,
                 const char *name, int agent)
{
    if (!text_equal(declaration->head->name, name))
        return false;
    struct error unused = {0};
    struct set *agents = theory_agents(self->theory, declaration, &unused);
    const bool is_for = agents && set_has(agents, agent);
    error_clear(&unused);
    free(agents);
    return is_for;
}

static bool names_are_known(const struct theory *theory, const struct node *rule,
                            struct error *error)
{
    if (rule->kind == NODE_MOVE) {
        const struct node *action = node_part(rule, 0);
        return action->kind == NODE_ACTION || file_has(theory, action->name) ||
               refuse_name(theory, NULL, action->name, true, error) || node_blame(action, error);
    }
    for (int i = 0; rule->kind >= NODE_ALL && i < rule->parts.count; i++)
        if (!names_are_known(theory, node_part(rule, i), error))
            return false;
    return true;
}

bool spec_check_names(const struct theory *theory, struct error *error)
{
    EACH_DECLARATION(strategy, theory->syntax, KEY_STRATEGY)
        if (!names_are_known(theory, strategy->statement, error))
            return false;
    return true;
}

json_t *rules_strategies(const struct model *model)
{
    json_t *texts = json_object();
    const struct theory *theory = theory_of(model);
    for (int i = 0; theory && i < theory->syntax.declarations.count; i++) {
        const struct declaration *strategy = &theory->syntax.declarations.items[i];
        if (strategy->keyword != KEY_STRATEGY)
            continue;
        char *text = text_format("%s%.*s\n", result_get_text(texts, strategy->head->name),
                                 strategy->end[-1].end - strategy->first->offset,
                                 theory->text + strategy->first->offset);
        for (char *from = text, *to = text; (*to = *from); from++)
            to += *from != '\r';
        result_put_text(texts, strategy->head->name, text);
        free(text);
    }
    return texts;
}
