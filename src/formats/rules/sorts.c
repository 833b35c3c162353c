/* Sorts: agents, ranges, sets, and the finite stand-ins for an unbounded one. */
#include <inttypes.h>

#include "theory.h"

enum { MOST_BOUND = 1000 };

bool theory_add_value(struct theory *self, const struct node *node, const char *name, int type,
                      struct error *error)
{
    if (!theory_may_declare(self, node, name, error))
        return false;
    const int value = names_intern(&self->types.items[type].values, name);
    theory_add_ready(self, name, type, pool_constant(&self->model->pool, value));
    return true;
}

static bool add_agent(struct theory *self, const struct node *node, const char *name, int64_t index,
                      struct error *error)
{
    if (self->model->agents.count == GAME_MAX_AGENTS)
        return node_fail(node, error, "a game has at most %d agents", GAME_MAX_AGENTS);
    if (!theory_add_value(self, node, name, TYPE_AGENT, error))
        return false;
    const int number = model_add_agent(self->model, name);
    names_intern(&self->model->agents.items[number].actions, "nop");
    LIST_PUSH(self->indices, (int)index);
    return true;
}

/* The family's name is the sort of its members, and gives each by its number. */
static bool add_family(struct theory *self, struct declaration *family, struct error *error)
{
    const struct node *head = family->head;
    const int first = self->model->agents.count;
    if (family->sort->kind != NODE_RANGE)
        return node_fail(family->sort, error, "a family has a range, as in `%s(1..3)`", head->name);
    bool valid = sort_domain(self, family->sort, NULL, error) &&
                 theory_may_declare(self, head, head->name, error);
    const struct interval numbers = family->sort->domain.range;
    if (valid && (numbers.least < 0 || numbers.least > GAME_MAX_AGENTS))
        return node_fail(family->sort, error, "a family's numbers begin from 0 to %d",
                         GAME_MAX_AGENTS);
    for (int64_t number = numbers.least; valid && number <= numbers.most; number++) {
        char *name = text_format("%s%" PRId64, head->name, number);
        valid = add_agent(self, head, name, number, error);
        free(name);
    }
    if (valid)
        theory_add(self, head->name,
                   (struct symbol){.kind = SYMBOL_SORT,
                                   .declaration = family,
                                   .resolution = RESOLVED,
                                   .signature = {1, {family->sort->domain}},
                                   .domain = {.type = TYPE_AGENT,
                                              .range = {first, self->model->agents.count - 1}}});
    return valid;
}

static bool add_turn(struct theory *self, struct error *error)
{
    struct model *model = self->model;
    const struct node word = {.words = &self->syntax.words, .first = self->syntax.alternate};
    if (theory_find(self, "turn"))
        return node_fail(&word, error, "`alternate` supplies `turn`, which is declared too");
    const struct domain agents = type_domain(self, TYPE_AGENT);
    const int turn = model_variable(model, add_typed_variable(self, model, "turn", &agents));
    theory_add_ready(self, "turn", TYPE_AGENT, turn);
    model->start =
        pool_apply(&model->pool, OP_AND, model->start, pool_equals(&model->pool, turn, 0));
    return true;
}

bool resolve_agents(struct theory *self, struct error *error)
{
    bool valid = true;
    EACH_DECLARATION(agent, self->syntax, KEY_AGENT)
        valid = valid && (agent->sort ? add_family(self, agent, error)
                                      : add_agent(self, agent->head, agent->head->name,
                                                  self->model->agents.count + 1, error));
    if (valid && self->model->agents.count == 0)
        return error_at(error, &(struct place){.file = self->file, .line = 1}, -1,
                        "a game needs agents, as in `agents ann, bob`");
    theory_find(self, "Agent")->domain = type_domain(self, TYPE_AGENT);
    return valid && (!self->syntax.alternate || add_turn(self, error));
}

static bool add_agents_of(struct theory *self, struct node *node, struct set *agents,
                          struct error *error)
{
    struct symbol *sort = node->parts.count ? NULL : theory_find(self, node->name);
    if (!sort && word_is(node->first, "all"))
        sort = theory_find(self, "Agent");
    if (!sort || sort->kind != SYMBOL_SORT) {
        int64_t agent = 0;
        if (!theory_constant(self, node, TYPE_AGENT, &agent, error))
            return false;
        set_add(agents, (int)agent);
        return true;
    }
    if (!theory_resolve(self, sort, node, error))
        return false;
    for (int i = 0; sort->domain.type == TYPE_AGENT && i < (int)domain_size(&sort->domain); i++)
        set_add(agents, (int)domain_value(&sort->domain, i));
    return sort->domain.type == TYPE_AGENT ||
           node_fail(node, error, "'%s' is not a sort of agents", node->name);
}

struct set *theory_agents(struct theory *self, const struct declaration *declaration,
                          struct error *error)
{
    const int count = names_count(&self->types.items[TYPE_AGENT].values);
    if (!declaration->agents)
        return set_new_full(count);
    struct set *agents = set_new(count);
    for (int i = 0; i < declaration->agents->parts.count; i++) {
        if (!add_agents_of(self, node_part(declaration->agents, i), agents, error)) {
            free(agents);
            return NULL;
        }
    }
    return agents;
}

static bool is_new_name(const struct theory *self, const struct node *node)
{
    return node->kind == NODE_NAME && node->parts.count == 0 && !theory_find(self, node->name);
}

static bool add_type(struct theory *self, struct node *set, const char *name, struct error *error)
{
    const int type = theory_add_type(self, name);
    for (int i = 0; i < set->parts.count; i++) {
        const struct node *member = node_part(set, i);
        if (member->kind != NODE_NAME || member->parts.count > 0)
            return node_fail(member, error, "expected a new name, like those before it");
        if (!theory_add_value(self, member, member->name, type, error))
            return false;
    }
    self->types.items[type].named = set->parts.count;
    set->domain = type_domain(self, type);
    return true;
}

static int rising(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static bool gather_members(struct theory *self, struct node *set, struct error *error)
{
    const int count = set->parts.count;
    int64_t *members = set->members = memory_new(count, sizeof(int64_t));
    for (int i = 0; i < count; i++)
        if (!theory_constant(self, node_part(set, i), i ? node_part(set, 0)->type : -1, &members[i],
                             error))
            return false;
    qsort(members, count, sizeof(*members), rising);
    for (int i = 1; i < count; i++)
        if (members[i] == members[i - 1])
            return node_fail(set, error, "this set has a value twice");
    set->domain = (struct domain){.type = node_part(set, 0)->type,
                                  .range = {members[0], members[count - 1]},
                                  .members = members,
                                  .member_count = count};
    return true;
}

static bool range_domain(struct theory *self, struct node *sort, struct error *error)
{
    struct interval *range = &sort->domain.range;
    sort->domain.type = TYPE_NUMBER;
    return theory_constant(self, node_part(sort, 0), TYPE_NUMBER, &range->least, error) &&
           theory_constant(self, node_part(sort, 1), TYPE_NUMBER, &range->most, error) &&
           (range->least <= range->most ||
            node_fail(sort, error, "a sort cannot be empty, and this is %" PRId64 "..%" PRId64,
                      range->least, range->most));
}

static bool named_domain(struct theory *self, struct node *sort, struct error *error)
{
    if (sort->kind != NODE_NAME || sort->parts.count > 0)
        return node_fail(sort, error, "expected a sort: a name, `0..9` or `{a, b}`");
    struct symbol *symbol = theory_find(self, sort->name);
    if (symbol && symbol->kind == SYMBOL_SORT) {
        const bool valid = theory_resolve(self, symbol, sort, error);
        sort->domain = symbol->domain;
        return valid;
    }
    struct near_miss miss = {.word = sort->name};
    for (int i = 0; i < self->symbols.count; i++)
        if (self->symbols.items[i]->kind == SYMBOL_SORT)
            near_miss_consider(&miss, names_at(&self->symbol_names, i));
    node_fail(sort, error, "unknown sort '%s'%s", sort->name,
              miss.best ? "" : "; numbers need a range, such as 0..9");
    return error_suggest(error, &miss);
}

bool sort_domain(struct theory *self, struct node *sort, const char *name, struct error *error)
{
    if (sort->has_domain)
        return true;
    if (sort->kind == NODE_SET && (sort->value || sort->parts.count == 0))
        return node_fail(
            sort, error,
            sort->value ? "an unbounded sort needs a name and a bound: `sort Job = {...} bound 3`"
                        : "a sort cannot be empty");
    sort->has_domain = sort->kind == NODE_RANGE ? range_domain(self, sort, error)
                       : sort->kind != NODE_SET ? named_domain(self, sort, error)
                       : name && is_new_name(self, node_part(sort, 0))
                           ? add_type(self, sort, name, error)
                           : gather_members(self, sort, error);
    return sort->has_domain;
}

/* The most objects of a sort that the actions of one step can name, or -1. */
static int objects_in_a_step(struct theory *self, const char *sort, struct error *error)
{
    int *most = memory_new(self->model->agents.count, sizeof(int));
    int total = 0;
    EACH_DECLARATION(action, self->syntax, KEY_ACTION) {
        struct set *agents = total < 0 ? NULL : theory_agents(self, action, error);
        int count = 0;
        for (int i = 0; i < action->head->parts.count; i++)
            count += node_part(action->head, i)->sort &&
                     text_equal(node_part(action->head, i)->sort->name, sort);
        for (int agent = 0; agents && agent < agents->size; agent++)
            most[agent] = set_has(agents, agent) && count > most[agent] ? count : most[agent];
        total = agents ? 0 : -1;
        free(agents);
    }
    for (int agent = 0; total >= 0 && agent < self->model->agents.count; agent++)
        total = !self->syntax.alternate ? total + most[agent]
                : most[agent] > total   ? most[agent]
                                        : total;
    free(most);
    return total;
}

/* With as many stand-ins as can be in use and named in a step, every step of the unbounded game has
 * a copy. doc/rules.md has the argument. */
static bool add_unbounded(struct theory *self, struct symbol *symbol, struct error *error)
{
    const struct declaration *declaration = symbol->declaration;
    const char *name = declaration->head->name;
    int64_t bound = 0;
    if (!add_type(self, declaration->sort, name, error) ||
        !theory_constant(self, declaration->body, TYPE_NUMBER, &bound, error))
        return false;
    if (bound < 0 || bound > MOST_BOUND)
        return node_fail(declaration->body, error, "a bound is from 0 to %d", MOST_BOUND);
    const int fresh = objects_in_a_step(self, name, error);
    struct type *type = &self->types.items[declaration->sort->domain.type];
    type->unbounded = declaration;
    type->bound = (int)bound;
    for (int i = 1; names_count(&type->values) < type->named + bound + (fresh > 0 ? fresh : 1);
         i++) {
        char *stand_in = text_format("%s'%d", name, i);
        names_intern(&type->values, stand_in);
        free(stand_in);
    }
    symbol->domain = type_domain(self, declaration->sort->domain.type);
    self->model->abstracts = true;
    return fresh >= 0;
}

bool resolve_sort(struct theory *self, struct symbol *symbol, struct error *error)
{
    const struct declaration *declaration = symbol->declaration;
    struct node *sort = declaration->sort;
    if (!theory_resolve(self, theory_find(self, "Agent"), declaration->head, error))
        return false;
    if (declaration->body)
        return sort->kind == NODE_SET && sort->value
                   ? add_unbounded(self, symbol, error)
                   : node_fail(declaration->body, error,
                               "only a sort that ends with `...` has a bound");
    if (!sort_domain(self, sort, declaration->head->name, error))
        return false;
    symbol->domain = sort->domain;
    return !symbol->domain.is_open ||
           node_fail(sort, error, "an unbounded sort can have no second name");
}
