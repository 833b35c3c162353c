/* Building the clauses of a sentence, with what is known of each from its operands. */
#include "clauses.h"

static struct clause *at(const struct parser *parser, int clause)
{
    return &parser->sentence->clauses.items[clause];
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

int clause_push(const struct parser *parser, struct clause clause)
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
                                   : parser->sentence->strategies.count;
    for (int i = 0; i < 2 && (i ? clause.right : clause.left) >= 0; i++) {
        const struct clause *operand = at(parser, i ? clause.right : clause.left);
        clause.is_path |= form < FORM_NEXT && operand->is_path;
        clause.has_strategies |= operand->has_strategies;
        clause.oldest_used = smaller(clause.oldest_used, operand->oldest_used);
        clause.introduced_before = smaller(clause.introduced_before, operand->introduced_before);
        clause.depth = operand->depth >= clause.depth ? operand->depth + 1 : clause.depth;
    }
    LIST_PUSH(parser->sentence->clauses, clause);
    return parser->sentence->clauses.count - 1;
}

int clause_atom(const struct parser *parser, int expression)
{
    return expression < 0 ? -1
                          : clause_push(parser, (struct clause){.form = FORM_ATOM,
                                                                .left = -1,
                                                                .right = -1,
                                                                .expression = expression});
}

int clause_apply(const struct parser *parser, enum form form, int left, int right)
{
    struct pool *pool = &parser->model->pool;
    const bool is_binary =
        (form >= FORM_AND && form <= FORM_IFF) || form == FORM_UNTIL || form == FORM_RELEASE;
    if (left < 0 || (is_binary && right < 0))
        return -1;
    if (form > FORM_IFF || at(parser, left)->form != FORM_ATOM ||
        (is_binary && at(parser, right)->form != FORM_ATOM))
        return clause_push(parser, (struct clause){.form = form, .left = left, .right = right});
    const struct clause first = *at(parser, left);
    struct clause atom = {.form = FORM_ATOM,
                          .left = -1,
                          .right = -1,
                          .expression = pool_not(pool, first.expression),
                          .hazard = first.hazard};
    if (!is_binary)
        return clause_push(parser, atom);
    const struct clause *second = at(parser, right);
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
    return clause_push(parser, atom);
}

int clause_negate(const struct parser *parser, int operand)
{
    return clause_apply(parser, FORM_NOT, operand, -1);
}

int clause_spanning(const struct parser *parser, int clause, const struct word *first)
{
    for (int part = clause; part >= 0 && at(parser, part)->end == 0;
         part = at(parser, part)->form == FORM_NOT ? at(parser, part)->left : -1) {
        at(parser, part)->begin = first->offset;
        at(parser, part)->end = parser->words->next[-1].end;
        at(parser, part)->is_dual = part != clause;
    }
    return clause;
}

int clause_on_all_paths(const struct parser *parser, int operand)
{
    return clause_negate(parser,
                         clause_apply(parser, FORM_SOME, clause_negate(parser, operand), -1));
}

int clause_as_state(const struct parser *parser, int operand, bool under_bindings,
                    const struct word *first)
{
    if (operand < 0 || !at(parser, operand)->is_path)
        return operand;
    return clause_spanning(parser,
                           under_bindings ? clause_apply(parser, FORM_OUTCOMES, operand, -1)
                                          : clause_on_all_paths(parser, operand),
                           first);
}

int parser_add_strategy(const struct parser *parser, const char *name)
{
    LIST_PUSH(parser->sentence->strategies,
              (struct strategy){text_copy(name), set_new(parser->model->agents.count)});
    return parser->sentence->strategies.count - 1;
}

int clause_can(const struct parser *parser, struct set *coalition, int operand)
{
    if (operand < 0) {
        free(coalition);
        return -1;
    }
    const int clause =
        clause_push(parser, (struct clause){.form = FORM_CAN,
                                            .left = operand,
                                            .right = -1,
                                            .strategy = parser->sentence->strategies.count,
                                            .agents = coalition});
    SET_EACH(agent, coalition) {
        const int strategy =
            parser_add_strategy(parser, names_at(&parser->model->agent_names, agent));
        set_add(parser->sentence->strategies.items[strategy].agents, agent);
    }
    return clause;
}

struct sentence *sentence_of_condition(int condition)
{
    const struct parser parser = {.sentence = memory_new(1, sizeof(struct sentence))};
    parser.sentence->text = text_copy("");
    parser.sentence->root = clause_atom(&parser, condition);
    return parser.sentence;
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
