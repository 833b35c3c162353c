/* `chance` and `weights`: the probabilities of a draw's outcomes, and their effects. Each effect is
 * guarded by the draw's coming out its way, so that axioms and observations can read it. */
#include <inttypes.h>

#include "compiler.h"
#include "fraction.h"

/* A draw's outcomes are visited twice in the same order: for their amounts, and for their effects.
 */
struct drawing {
    struct compiler *compiler;
    const struct node *node;
    int first_guard;
    fraction_list amounts;
    struct fraction total; /* of all but `else` */
    bool has_rest;
    int number, input, visited;
};

static bool is_constant(const struct pool *pool, struct fraction value)
{
    return pool_at(pool, value.numerator)->operation == OP_CONSTANT &&
           pool_at(pool, value.denominator)->operation == OP_CONSTANT;
}

/* What is wrong whatever the state and the variables is an error, even if no play gets there. The
 * message is taken over. */
static void forbid(struct grounder *grounder, const struct node *node, int condition, char *message)
{
    if (condition != EXPRESSION_TRUE || grounder->locals.count > grounder->frame) {
        ground_hazard(grounder, node, condition, message, -1, NULL);
        return;
    }
    if (!grounder->failed)
        grounder->failed = !node_fail(node, grounder->error, "%s", message);
    free(message);
}

static void add_amount(struct grounder *grounder, const struct node *outcome, void *context)
{
    struct drawing *self = context;
    struct pool *pool = grounder->pool;
    const struct node *term = node_part(outcome, 0);
    if (term->kind == NODE_ANY) {
        self->has_rest = true;
        LIST_PUSH(self->amounts,
                  fraction_add(pool, OP_SUBTRACT, (struct fraction){1, 1}, self->total));
        return;
    }
    const struct fraction written = ground_fraction(grounder, term);
    forbid(grounder, term, pool_apply(pool, OP_LESS, written.numerator, 0),
           text_format("this %s would be negative", self->node->value ? "weight" : "probability"));
    const struct fraction amount = fraction_if(pool, ground_guards(grounder, self->first_guard),
                                               written, (struct fraction){0, 1});
    LIST_PUSH(self->amounts, amount);
    self->total = fraction_add(pool, OP_ADD, self->total, amount);
}

static char *describe_sum(const struct pool *pool, struct fraction total, const char *relation)
{
    if (!is_constant(pool, total))
        return text_format("these probabilities would add up to %s than 1", relation);
    const int64_t numerator = pool_at(pool, total.numerator)->range.least;
    const int64_t denominator = pool_at(pool, total.denominator)->range.least;
    if (denominator <= 1)
        return text_format("these probabilities add up to %" PRId64 ", which is %s than 1",
                           numerator, relation);
    return text_format("these probabilities add up to %" PRId64 "/%" PRId64 ", which is %s than 1",
                       numerator, denominator, relation);
}

/* Turns weights into probabilities, or checks those that were given. */
static void settle_amounts(struct grounder *grounder, struct drawing *self)
{
    struct pool *pool = grounder->pool;
    const struct fraction total = self->total;
    if (self->node->value) {
        forbid(grounder, self->node, pool_equals(pool, total.numerator, 0),
               text_copy("no outcome would have any weight"));
        for (int i = 0; i < self->amounts.count; i++)
            self->amounts.items[i] = fraction_divide(pool, self->amounts.items[i], total);
        return;
    }
    if (total.numerator == total.denominator)
        return;
    forbid(grounder, self->node, pool_apply(pool, OP_LESS, total.denominator, total.numerator),
           describe_sum(pool, total, "more"));
    if (!self->has_rest)
        forbid(grounder, self->node, pool_apply(pool, OP_LESS, total.numerator, total.denominator),
               describe_sum(pool, total, "less"));
}

static void add_effects(struct grounder *grounder, const struct node *outcome, void *context)
{
    struct drawing *self = context;
    struct pool *pool = grounder->pool;
    if (grounder->failed)
        return;
    const int number = self->visited++;
    const int is_possible = pool_apply(pool, OP_LESS, 0, self->amounts.items[number].numerator);
    if (is_possible == EXPRESSION_FALSE)
        return;
    self->compiler->draw = self->number;
    self->compiler->outcome = number;
    LIST_PUSH(grounder->guards,
              pool_apply(pool, OP_AND, is_possible, pool_equals(pool, self->input, number)));
    compile_effects(self->compiler, node_part(outcome, 1));
    grounder->guards.count--;
}

static void visit_outcomes(struct drawing *self, visitor *visit)
{
    for (int i = 0; i < self->node->parts.count; i++)
        ground_statement(&self->compiler->grounder, node_part(self->node, i), visit, self);
}

void compile_draw(struct compiler *self, const struct node *node)
{
    struct grounder *grounder = &self->grounder;
    struct drawing drawing = {.compiler = self,
                              .node = node,
                              .first_guard = grounder->guards.count,
                              .total = {0, 1},
                              .number = self->draws.count};
    if (grounder->anonymous > 0) {
        grounder->failed =
            !node_fail(node, grounder->error, "this would be drawn for unboundedly many objects");
        return;
    }
    grounder->model->game.has_chance = true;
    grounder->model->takes_turns = false;
    visit_outcomes(&drawing, add_amount);
    settle_amounts(grounder, &drawing);

    const struct draw draw = {.node = node,
                              .guard = ground_guards(grounder, grounder->first_guard),
                              .agent = self->agent,
                              .action = self->action,
                              .outer = self->draw,
                              .first_chance = self->chances.count,
                              .count = drawing.amounts.count};
    LIST_PUSH(self->draws, draw);
    for (int i = 0; i < draw.count; i++)
        LIST_PUSH(self->chances, drawing.amounts.items[i]);
    const int outer_outcome = self->outcome;
    if (draw.count > 0) {
        drawing.input = pool_input(grounder->pool, OP_DRAW, drawing.number,
                                   (struct interval){0, draw.count - 1});
        visit_outcomes(&drawing, add_effects);
    }
    self->draw = draw.outer;
    self->outcome = outer_outcome;
    free(drawing.amounts.items);
}
