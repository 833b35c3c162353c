/* Building the clauses of a sentence, with what is known of each from its operands. */
#include "clauses.h"

#include <assert.h>

static struct clause *at(const struct lowering *self, int clause)
{
    return &self->sentence->clauses.items[clause];
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

int clause_push(const struct lowering *self, struct clause clause)
{
    const enum form form = clause.form;
    clause.is_path = form >= FORM_NEXT && form <= FORM_RELEASE;
    clause.has_strategies =
        form == FORM_CAN || form == FORM_SAME || (form >= FORM_OUTCOMES && form <= FORM_BIND);
    clause.oldest_used = form == FORM_SAME   ? smaller(clause.strategy, clause.other)
                         : form == FORM_BIND ? clause.strategy
                                             : INT32_MAX;
    clause.introduced_before = form == FORM_EXISTS || form == FORM_FORALL
                                   ? clause.strategy
                                   : self->sentence->strategies.count;
    clause.size = 1;
    for (int i = 0; i < 2 && (i ? clause.right : clause.left) >= 0; i++) {
        const struct clause *operand = at(self, i ? clause.right : clause.left);
        clause.is_path |= form < FORM_NEXT && operand->is_path;
        clause.has_strategies |= operand->has_strategies;
        clause.oldest_used = smaller(clause.oldest_used, operand->oldest_used);
        clause.introduced_before = smaller(clause.introduced_before, operand->introduced_before);
        clause.depth = operand->depth >= clause.depth ? operand->depth + 1 : clause.depth;
        clause.size += smaller(operand->size, INT32_MAX - clause.size);
    }
    LIST_PUSH(self->sentence->clauses, clause);
    return self->sentence->clauses.count - 1;
}

int clause_atom(const struct lowering *self, int expression)
{
    return expression < 0 ? -1
                          : clause_push(self, (struct clause){.form = FORM_ATOM,
                                                              .left = -1,
                                                              .right = -1,
                                                              .expression = expression});
}

int clause_apply(const struct lowering *self, enum form form, int left, int right)
{
    struct pool *pool = &self->model->pool;
    const bool is_binary =
        (form >= FORM_AND && form <= FORM_IFF) || form == FORM_UNTIL || form == FORM_RELEASE;
    if (left < 0 || (is_binary && right < 0))
        return -1;
    if (form > FORM_IFF || at(self, left)->form != FORM_ATOM ||
        (is_binary && at(self, right)->form != FORM_ATOM))
        return clause_push(self, (struct clause){.form = form, .left = left, .right = right});
    const struct clause first = *at(self, left);
    struct clause atom = {.form = FORM_ATOM,
                          .left = -1,
                          .right = -1,
                          .expression = pool_not(pool, first.expression),
                          .hazard = first.hazard};
    if (!is_binary)
        return clause_push(self, atom);
    const struct clause *second = at(self, right);
    /* The second operand may have no meaning where the first decides. */
    const int matters = form == FORM_AND  ? first.expression
                        : form == FORM_OR ? atom.expression
                                          : EXPRESSION_TRUE;
    atom.hazard =
        pool_apply(pool, OP_OR, first.hazard, pool_apply(pool, OP_AND, matters, second->hazard));
    atom.expression = pool_apply(pool,
                                 form == FORM_AND  ? OP_AND
                                 : form == FORM_OR ? OP_OR
                                                   : OP_EQUAL,
                                 first.expression, second->expression);
    return clause_push(self, atom);
}

int clause_negate(const struct lowering *self, int operand)
{
    return clause_apply(self, FORM_NOT, operand, -1);
}

int clause_within(const struct lowering *self, enum form form, int left, int right, int steps)
{
    assert(form == FORM_UNTIL || form == FORM_RELEASE);
    if (right < 0)
        return -1;
    /* This is just `right`, but must stay a formula of paths: a goal that is none is to be reached.
     */
    if (steps == 0)
        return clause_apply(self, FORM_UNTIL, clause_atom(self, EXPRESSION_FALSE), right);
    const bool is_until = form == FORM_UNTIL;
    int rest = right;
    int countdown = 0;
    for (int step = 0; step < steps; step++) {
        rest = clause_apply(self, FORM_NEXT, rest, -1);
        if (left >= 0)
            rest = clause_apply(self, is_until ? FORM_AND : FORM_OR, left, rest);
        rest = clause_apply(self, is_until ? FORM_OR : FORM_AND, right, rest);
        countdown = countdown ? countdown : rest;
        at(self, rest)->countdown = countdown;
    }
    return rest;
}

void clause_span(const struct lowering *self, int clause, const struct word *first,
                 const struct word *end)
{
    /* Under a negation that spells out a dual, the operand has no text of its own. */
    for (int part = clause; part >= 0 && at(self, part)->end == 0;
         part = at(self, part)->form == FORM_NOT ? at(self, part)->left : -1) {
        at(self, part)->begin = first->offset;
        at(self, part)->end = end[-1].end;
        at(self, part)->is_dual = part != clause;
    }
}

int clause_on_all_paths(const struct lowering *self, int operand)
{
    return clause_negate(self, clause_apply(self, FORM_SOME, clause_negate(self, operand), -1));
}

int clause_as_state(const struct lowering *self, int operand, bool under_bindings,
                    const struct word *first, const struct word *end)
{
    if (operand < 0 || !at(self, operand)->is_path)
        return operand;
    const int clause = under_bindings ? clause_apply(self, FORM_OUTCOMES, operand, -1)
                                      : clause_on_all_paths(self, operand);
    clause_span(self, clause, first, end);
    return clause;
}

int clause_add_strategy(const struct lowering *self, const char *name)
{
    LIST_PUSH(self->sentence->strategies,
              (struct strategy){text_copy(name), set_new(self->model->agents.count)});
    return self->sentence->strategies.count - 1;
}

int clause_can(const struct lowering *self, struct set *coalition, int operand)
{
    if (operand < 0) {
        free(coalition);
        return -1;
    }
    const int clause =
        clause_push(self, (struct clause){.form = FORM_CAN,
                                          .left = operand,
                                          .right = -1,
                                          .strategy = self->sentence->strategies.count,
                                          .agents = coalition});
    SET_EACH(agent, coalition) {
        const int strategy = clause_add_strategy(self, names_at(&self->model->agent_names, agent));
        set_add(self->sentence->strategies.items[strategy].agents, agent);
    }
    return clause;
}

struct sentence *sentence_of_condition(int condition)
{
    const struct lowering self = {.sentence = memory_new(1, sizeof(struct sentence))};
    self.sentence->text = text_copy("");
    self.sentence->root = clause_atom(&self, condition);
    return self.sentence;
}

void sentence_free(struct sentence *sentence)
{
    if (!sentence)
        return;
    free(sentence->refusal);
    free(sentence->warning);
    for (int i = 0; i < sentence->clauses.count; i++)
        free(sentence->clauses.items[i].agents);
    for (int i = 0; i < sentence->strategies.count; i++) {
        free(sentence->strategies.items[i].name);
        free(sentence->strategies.items[i].agents);
    }
    free(sentence->clauses.items);
    free(sentence->strategies.items);
    free(sentence->text);
    free(sentence);
}
