/* Lowers a syntax tree to the clauses of a sentence, by recursion on its structure.
 *
 * Derived operators are spelt out by their duals, and a Boolean combination of atoms becomes one
 * atom. A quantifier over objects becomes a conjunction or a disjunction, with its body lowered
 * once for each value. Each function returns the clause that it made, or -1. */
#include <assert.h>
#include <string.h>

#include "clauses.h"
#include "entente/game/condition.h"

enum { MOST_CLAUSES = 100000, MOST_UNSHARED_CLAUSES = 2000000 };

static struct words *words_of(const struct lowering *self)
{
    return self->objects.parser->words;
}

/* The agent that a node's term stands for, or -1. */
static int agent_of_term(const struct lowering *self, struct node *member)
{
    if (member->parts.count == 0)
        return -1;
    const int agent =
        self->model->lexicon->ops->agent(self->model, &self->objects, node_part(member, 0));
    /* A term that failed may be half checked, and must not be tried again. */
    member->parts.count = agent >= 0;
    return agent;
}

static bool add_member(const struct lowering *self, struct node *member, struct set *agents)
{
    const struct words *words = words_of(self);
    int agent = agent_of_term(self, member);
    if (agent < 0 && member->kind == NODE_AGENT)
        agent = (int)member->value;

    if (agent >= 0) {
        set_add(agents, agent);
    } else if (member->kind == NODE_GROUP) {
        set_unite(agents, self->model->groups.items[member->value]);
    } else if (member->kind == NODE_ANY) {
        for (int i = 0; i < agents->size; i++)
            set_add(agents, i);
    } else {
        char *name = member->end == member->first + 1
                         ? text_copy(member->name)
                         : text_slice(words->origin.text + member->first->offset,
                                      member->end[-1].end - member->first->offset);
        names_require(&self->model->agent_names, name,
                      member->parent->kind == NODE_BIND ? "agent" : "agent or group", words->error);
        free(name);
        return node_blame(member, words->error);
    }
    return true;
}

/* A new set of the agents in a node's first parts, or NULL. */
static struct set *lower_members(const struct lowering *self, const struct node *node, int count)
{
    struct set *agents = set_new(self->model->agents.count);
    for (int i = 0; i < count; i++) {
        if (!add_member(self, node_part(node, i), agents)) {
            free(agents);
            return NULL;
        }
    }
    return agents;
}

static int lower_coalition(struct lowering *self, const struct node *node)
{
    struct set *coalition = lower_members(self, node, node->parts.count - 1);
    if (!coalition)
        return -1;
    const int operand = clause_lower(self, node_part(node, -1));
    if (!node->value)
        return clause_can(self, coalition, operand);
    return clause_negate(self, clause_can(self, coalition, clause_negate(self, operand)));
}

/* The last part of a node, as a formula of states. */
static int lower_body(struct lowering *self, const struct node *node, bool under_bindings)
{
    const struct node *body = node_part(node, -1);
    return clause_as_state(self, clause_lower(self, body), under_bindings, body->first, body->end);
}

static int lower_modal(struct lowering *self, const struct node *node)
{
    static const enum form forms[] = {[MODALITY_K] = FORM_EVERYBODY_KNOWS,
                                      [MODALITY_GK] = FORM_EVERYBODY_KNOWS,
                                      [MODALITY_DK] = FORM_DISTRIBUTED,
                                      [MODALITY_GCK] = FORM_COMMON,
                                      [MODALITY_O] = FORM_OUGHT};
    struct set *agents = lower_members(self, node, node->parts.count - 1);
    const int body = agents ? lower_body(self, node, false) : -1;
    if (body < 0) {
        free(agents);
        return -1;
    }
    return clause_push(
        self,
        (struct clause){.form = forms[node->value], .left = body, .right = -1, .agents = agents});
}

static int lower_quantifier(struct lowering *self, const struct node *node)
{
    const int strategy = clause_add_strategy(self, node->name);
    LIST_PUSH(self->scope, strategy);
    const int body = lower_body(self, node, true);
    self->scope.count--;
    if (body < 0)
        return -1;
    return clause_push(
        self, (struct clause){.form = node->value == FOLD_EXISTS ? FORM_EXISTS : FORM_FORALL,
                              .left = body,
                              .right = -1,
                              .strategy = strategy});
}

static int strategy_of(const struct lowering *self, const struct node *local)
{
    assert(local->kind == NODE_LOCAL && local->value < self->scope.count);
    return self->scope.items[local->value];
}

static int lower_binding(struct lowering *self, const struct node *node)
{
    struct set *agents = lower_members(self, node, 1);
    const int body = agents ? lower_body(self, node, true) : -1;
    if (body < 0) {
        free(agents);
        return -1;
    }
    const int strategy = strategy_of(self, node_part(node, 1));
    set_unite(self->sentence->strategies.items[strategy].agents, agents);
    return clause_push(
        self,
        (struct clause){
            .form = FORM_BIND, .left = body, .right = -1, .strategy = strategy, .agents = agents});
}

static int lower_sameness(const struct lowering *self, const struct node *node)
{
    const struct clause same = {.form = FORM_SAME,
                                .left = -1,
                                .right = -1,
                                .strategy = strategy_of(self, node_part(node, 0)),
                                .other = strategy_of(self, node_part(node, 1))};
    const int clause =
        same.strategy == same.other ? clause_atom(self, EXPRESSION_TRUE) : clause_push(self, same);
    return node->value ? clause_negate(self, clause) : clause;
}

static int lower_atom(const struct lowering *self, struct node *inner)
{
    if (self->model->lexicon) {
        struct clause atom = {.form = FORM_ATOM, .left = -1, .right = -1};
        if (!self->model->lexicon->ops->lower(self->model, &self->objects, inner, &atom))
            return -1;
        return clause_push(self, atom);
    }
    const struct scope scope = {.model = self->model,
                                .words = words_of(self),
                                .agent = -1,
                                .at_prompt = true,
                                .warning = &self->sentence->warning};
    return clause_atom(self, condition_lower(&scope, inner));
}

/* Some solvers go into a shared clause once for each use, so nested bounds multiply their work. */
static int lower_bounded(struct lowering *self, enum form form, int left, const struct node *bound)
{
    const int right = clause_lower(self, node_part(bound, 0));
    const int whole = clause_within(self, form, left, right, (int)bound->value);
    if (whole < 0)
        return -1;
    const struct clause *clause = sentence_at(self->sentence, whole);
    if (clause->depth <= EXPRESSION_MAX_DEPTH && clause->size <= MOST_UNSHARED_CLAUSES &&
        self->sentence->clauses.count <= MOST_CLAUSES)
        return whole;
    error_set(words_of(self)->error,
              "spelt out for each step, this formula is too large; use fewer or smaller bounds");
    words_refuse(words_of(self), bound->first);
    return -1;
}

static int lower_temporal(struct lowering *self, const struct node *node)
{
    const struct node *operand = node_part(node, 0);
    int letters = (int)strlen(node->name);
    int clause = -1;
    if (operand->kind == NODE_BOUND) {
        letters--;
        clause = lower_bounded(self, node->name[letters] == 'F' ? FORM_UNTIL : FORM_RELEASE, -1,
                               operand);
    } else {
        clause = clause_lower(self, operand);
    }
    for (int i = letters - 1; i >= 0 && clause >= 0; i--) {
        const char letter = node->name[i];
        if (letter == 'F')
            clause = clause_apply(self, FORM_UNTIL, clause_atom(self, EXPRESSION_TRUE), clause);
        else if (letter == 'G')
            clause = clause_apply(self, FORM_RELEASE, clause_atom(self, EXPRESSION_FALSE), clause);
        else if (letter == 'A')
            clause = clause_on_all_paths(self, clause);
        else
            clause = clause_apply(self, letter == 'E' ? FORM_SOME : FORM_NEXT, clause, -1);
    }
    return clause;
}

static int expand(struct lowering *self, const struct node *fold, int index);

/* The values of one binder from a place to before another, as a balanced tree. */
static int expand_range(struct lowering *self, const struct node *fold, int index, int from,
                        int end)
{
    if (end - from > 1) {
        const int left = expand_range(self, fold, index, from, (from + end) / 2);
        const int right = left < 0 ? -1 : expand_range(self, fold, index, (from + end) / 2, end);
        return clause_apply(self, fold->value == FOLD_EXISTS ? FORM_OR : FORM_AND, left, right);
    }
    if (self->sentence->clauses.count > MOST_CLAUSES) {
        error_set(words_of(self)->error, "spelt out for each object, this has more than %d parts",
                  MOST_CLAUSES);
        words_refuse(words_of(self), node_part(fold, index + 1)->first - 1);
        return -1;
    }
    self->objects.bound.items[self->objects.bound.count - 1].place = from;
    return expand(self, fold, index + 1);
}

/* A quantifier over objects, from one of its binders on. */
static int expand(struct lowering *self, const struct node *fold, int index)
{
    struct node *part = node_part(fold, index);
    if (index == fold->parts.count - 1)
        return clause_lower(self, part);
    if (!words_descend(words_of(self)))
        return -1;
    const int count = self->model->lexicon->ops->count(self->model, &self->objects, part);
    if (count < 0)
        return -1;
    LIST_PUSH(self->objects.bound, (struct bound_object){.binder = part});
    const int clause = expand_range(self, fold, index, 0, count);
    self->objects.bound.count--;
    words_of(self)->depth--;
    return clause;
}

static int lower_operand(struct lowering *self, const struct node *node)
{
    const struct model *model = self->model;
    switch (node->kind) {
    case NODE_TRUTH:
        return clause_atom(self, node->value ? EXPRESSION_TRUE : EXPRESSION_FALSE);
    case NODE_FACT:
        return clause_atom(self, model->facts.items[node->value]);
    case NODE_GOAL:
        return clause_atom(self, model->goal);
    case NODE_GREEN:
        return clause_atom(self, model->agents.items[node->value].green);
    case NODE_ATOM:
        return lower_atom(self, node_part(node, 0));
    case NODE_NOT:
        return clause_negate(self, clause_lower(self, node_part(node, 0)));
    case NODE_TEMPORAL:
        return lower_temporal(self, node);
    case NODE_COALITION:
        return lower_coalition(self, node);
    case NODE_MODAL:
        return lower_modal(self, node);
    case NODE_STRATEGY:
        return lower_quantifier(self, node);
    case NODE_BIND:
        return lower_binding(self, node);
    case NODE_SAME:
        return lower_sameness(self, node);
    case NODE_FOLD:
        return expand(self, node, 0);
    default:
        assert(node->kind == NODE_TUPLE);
        return clause_lower(self, node_part(node, 0));
    }
}

static int join(struct lowering *self, enum node_kind kind, int left, const struct node *part)
{
    static const enum form forms[] = {
        [NODE_IFF] = FORM_IFF, [NODE_IMPLIES] = FORM_OR,  [NODE_OR] = FORM_OR,
        [NODE_AND] = FORM_AND, [NODE_UNTIL] = FORM_UNTIL, [NODE_RELEASE] = FORM_RELEASE};
    if (part->kind == NODE_BOUND)
        return lower_bounded(self, forms[kind], left, part);
    const int right = clause_lower(self, part);
    if (right >= 0 && kind == NODE_IMPLIES)
        left = clause_negate(self, left);
    return clause_apply(self, forms[kind], left, right);
}

/* Joins an operator's later parts to the clause of its first. */
static int lower_infix(struct lowering *self, const struct node *node, int left)
{
    struct pool *pool = &self->model->pool;
    for (int i = 1; i < node->parts.count; i++) {
        const struct node *part = node_part(node, i);
        left = join(self, node->kind, left, part);
        if (left < 0)
            return -1;
        clause_span(self, left, node->first, part->end);
        if (sentence_at(self->sentence, left)->depth > EXPRESSION_MAX_DEPTH || pool->overflowed) {
            pool->overflowed = false;
            error_set(words_of(self)->error, "a formula may chain at most %d operators",
                      EXPRESSION_MAX_DEPTH);
            words_refuse(words_of(self), part->first - 1);
            return -1;
        }
    }
    return left;
}

int clause_lower(struct lowering *self, const struct node *node)
{
    const struct node *at = node_leftmost(node);
    int clause = lower_operand(self, at);
    clause_span(self, clause, at->first, at->end);
    while (clause >= 0 && at != node) {
        at = at->parent;
        clause = lower_infix(self, at, clause);
    }
    return clause;
}
