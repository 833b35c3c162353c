/* From draws to lotteries: blocks with a line for each way in which their draws can come out.
 *
 * The changes that read a common draw become one block, and the others stay apart, so independent
 * draws do not multiply out. Within a block, draws that are never made in the same step share a
 * *die*, as do those of an agent's different actions. A line is a face of each die. */
#include <assert.h>

#include "compiler.h"

enum { MOST_LINES = 10000, WORK_PER_REFUTATION = 2000, STEPS_PER_REFUTATION = 50 };

struct die {
    int_list draws;
    fraction_list chances; /* of each face. Where none of its draws is made, the first is sure */
    int faces;
};

struct lottery {
    struct compiler *compiler;
    LIST(struct die) dice;
    int lines;
    int *outcomes; /* by draw; borrowed */
};

/* Adds the draws that an expression reads, with those that they are within. */
static void find_draws(struct compiler *self, int expression, int_list *draws)
{
    const struct pool *pool = self->grounder.pool;
    if (!pool_at(pool, expression)->acts)
        return;
    int_list parts = {0};
    pool_parts(pool, expression, &parts);
    ground_spend(&self->grounder, parts.count);
    for (int i = 0; i < parts.count; i++) {
        const struct expression *part = pool_at(pool, parts.items[i]);
        if (part->operation != OP_DRAW)
            continue;
        for (int draw = part->operands[0]; draw != NO_DRAW; draw = self->draws.items[draw].outer)
            LIST_PUSH(*draws, draw);
    }
    free(parts.items);
}

/* To miss that they do is safe, and only makes more lines. */
static bool exclude_each_other(struct grounder *grounder, const struct draw *a,
                               const struct draw *b)
{
    if (a->agent != JOINT && b->agent != JOINT &&
        (a->agent == b->agent ? a->action != b->action : grounder->model->has_turns))
        return true;
    return ground_spend(grounder, STEPS_PER_REFUTATION) &&
           pool_refutes(grounder->pool, pool_apply(grounder->pool, OP_AND, a->guard, b->guard),
                        WORK_PER_REFUTATION);
}

static bool may_share(struct compiler *compiler, const struct die *die, const struct draw *draw)
{
    ground_spend(&compiler->grounder, die->draws.count / 16.0);
    for (int i = die->draws.count - 1; i >= 0; i--)
        if (!exclude_each_other(&compiler->grounder, &compiler->draws.items[die->draws.items[i]],
                                draw))
            return false;
    return true;
}

static void add_draw(struct lottery *self, int number)
{
    struct grounder *grounder = &self->compiler->grounder;
    const struct draw *draw = &self->compiler->draws.items[number];
    int place = 0;
    while (place < self->dice.count && !may_share(self->compiler, &self->dice.items[place], draw))
        place++;
    if (place == self->dice.count)
        LIST_PUSH(self->dice, (struct die){.faces = 1});
    struct die *die = &self->dice.items[place];
    LIST_PUSH(die->draws, number);
    if (draw->count <= die->faces)
        return;
    const int others = self->lines / die->faces;
    if (draw->count > MOST_LINES / others) {
        node_fail(draw->node, grounder->error,
                  "this and the other draws that bear on the same fluents have more than 10,000 "
                  "outcomes in one step");
        ground_failure(grounder);
        return;
    }
    die->faces = draw->count;
    self->lines = others * die->faces;
}

static struct fraction chance_of_face(struct compiler *compiler, const struct die *die, int face)
{
    struct pool *pool = compiler->grounder.pool;
    choice_list numerators = {0};
    choice_list denominators = {0};
    for (int i = 0; i < die->draws.count; i++) {
        const struct draw *draw = &compiler->draws.items[die->draws.items[i]];
        if (face >= draw->count)
            continue;
        const struct fraction chance = compiler->chances.items[draw->first_chance + face];
        LIST_PUSH(numerators, (struct choice){draw->guard, chance.numerator});
        LIST_PUSH(denominators, (struct choice){draw->guard, chance.denominator});
    }
    const struct choice above = choice_merge(pool, numerators.items, numerators.count);
    const struct choice below = choice_merge(pool, denominators.items, denominators.count);
    free(numerators.items);
    free(denominators.items);
    return (struct fraction){pool_if(pool, above.guard, above.value, face == 0),
                             pool_if(pool, below.guard, below.value, 1)};
}

/* The list of draws may have repeats. It has no lines if grounding has failed. */
static struct lottery lottery_new(struct compiler *compiler, const int_list *draws, int *outcomes)
{
    struct lottery self = {.compiler = compiler, .lines = 1};
    struct set *distinct = set_new(compiler->draws.count);
    self.outcomes = outcomes;
    for (int i = 0; i < draws->count; i++)
        set_add(distinct, draws->items[i]);
    ground_for(&compiler->grounder, NULL, compiler->draws.items[draws->items[0]].node);
    SET_EACH(draw, distinct)
        if (!compiler->grounder.failed)
            add_draw(&self, draw);
    free(distinct);
    for (int i = 0; i < self.dice.count; i++) {
        struct die *die = &self.dice.items[i];
        for (int face = 0; face < die->faces && ground_spend(&compiler->grounder, die->draws.count);
             face++)
            LIST_PUSH(die->chances, chance_of_face(compiler, die, face));
    }
    self.lines = compiler->grounder.failed ? 0 : self.lines;
    return self;
}

static void lottery_free(struct lottery *self)
{
    for (int i = 0; i < self->dice.count; i++) {
        free(self->dice.items[i].draws.items);
        free(self->dice.items[i].chances.items);
    }
    free(self->dice.items);
}

/* Casts the dice for a line, whose digits are their faces. Begins a rewriting by the outcomes, adds
 * the faces' probabilities to `factors`, and returns where all of those are positive. */
static int cast(const struct lottery *self, int line, struct rewriting *given,
                fraction_list *factors)
{
    const struct compiler *compiler = self->compiler;
    struct pool *pool = compiler->grounder.pool;
    for (int i = 0, rest = line; i < self->dice.count; rest /= self->dice.items[i++].faces) {
        const struct die *die = &self->dice.items[i];
        const int face = rest % die->faces;
        for (int j = 0; j < die->draws.count; j++) {
            const int draw = die->draws.items[j];
            self->outcomes[draw] = face < compiler->draws.items[draw].count ? face : 0;
        }
    }
    *given = (struct rewriting){.pool = pool, .outcomes = self->outcomes};
    int is_possible = EXPRESSION_TRUE;
    for (int i = 0, rest = line; i < self->dice.count; rest /= self->dice.items[i++].faces) {
        const struct fraction chance =
            self->dice.items[i].chances.items[rest % self->dice.items[i].faces];
        const struct fraction factor = {pool_rewrite(given, chance.numerator),
                                        pool_rewrite(given, chance.denominator)};
        LIST_PUSH(*factors, factor);
        is_possible =
            pool_apply(pool, OP_AND, is_possible, pool_apply(pool, OP_LESS, 0, factor.numerator));
    }
    return is_possible;
}

static void end_rewriting(struct grounder *grounder, struct rewriting *given)
{
    ground_spend(grounder, 1 + given->done.count);
    map_free(&given->done);
}

/* A hazard is met if some outcome meets it. */
static void resolve_hazard(struct compiler *self, struct hazard *hazard, int *outcomes)
{
    struct grounder *grounder = &self->grounder;
    int_list draws = {0};
    find_draws(self, hazard->condition, &draws);
    if (hazard->shown >= 0)
        find_draws(self, hazard->shown, &draws);
    if (draws.count == 0)
        return;
    struct lottery lottery = lottery_new(self, &draws, outcomes);
    fraction_list factors = {0};
    choice_list cases = {0};
    for (int line = 0; line < lottery.lines && !grounder->failed; line++) {
        struct rewriting given;
        factors.count = 0;
        const int is_possible = cast(&lottery, line, &given, &factors);
        const int is_met = pool_apply(grounder->pool, OP_AND, is_possible,
                                      pool_rewrite(&given, hazard->condition));
        LIST_PUSH(cases, (struct choice){
                             is_met, hazard->shown < 0 ? 0 : pool_rewrite(&given, hazard->shown)});
        end_rewriting(grounder, &given);
    }
    const struct choice first = choice_merge(grounder->pool, cases.items, cases.count);
    hazard->condition = first.guard;
    hazard->shown = hazard->shown < 0 ? -1 : first.value;
    free(cases.items);
    free(factors.items);
    lottery_free(&lottery);
    free(draws.items);
}

/* Changes, each from a block of one line and one assignment, with the draws that they read. */
struct group {
    LIST(struct line) changes;
    int_list draws;
};

static void add_line(const struct lottery *lottery, const struct group *group, int number)
{
    struct grounder *grounder = &lottery->compiler->grounder;
    struct model *model = grounder->model;
    struct rewriting given;
    const int first_factor = model->factors.count;
    const int is_possible = cast(lottery, number, &given, &model->factors);
    if (is_possible == EXPRESSION_FALSE) {
        model->factors.count = first_factor;
        end_rewriting(grounder, &given);
        return;
    }
    struct line *line = model_add_line(model, is_possible, 0);
    line->first_factor = first_factor;
    line->factor_count = model->factors.count - first_factor;
    for (int i = 0; i < group->changes.count; i++) {
        const struct line *change = &group->changes.items[i];
        const struct assignment assignment = change->assignments.items[0];
        const int guard = pool_rewrite(&given, change->guard);
        if (guard == EXPRESSION_FALSE)
            continue;
        const int value = pool_rewrite(&given, assignment.value);
        LIST_PUSH(line->assignments,
                  (struct assignment){assignment.variable,
                                      pool_if(grounder->pool, guard, value,
                                              model_variable(model, assignment.variable))});
    }
    end_rewriting(grounder, &given);
}

static void add_lottery(struct compiler *self, const struct group *group, int *outcomes)
{
    struct model *model = self->grounder.model;
    struct lottery lottery = lottery_new(self, &group->draws, outcomes);
    LIST_PUSH(model->blocks, (struct block){0});
    for (int line = 0; line < lottery.lines && !self->grounder.failed; line++)
        add_line(&lottery, group, line);
    /* No outcome is possible only where a hazard says so. */
    if (model->blocks.items[model->blocks.count - 1].lines.count == 0)
        model->blocks.count--;
    lottery_free(&lottery);
}

static int leader_of(int *leaders, int draw)
{
    while (leaders[draw] != draw)
        draw = leaders[draw] = leaders[leaders[draw]];
    return draw;
}

/* Moves the blocks that read draws into new groups, by union-find. A group is at one of its draws.
 */
static struct group *take_groups(struct compiler *self)
{
    struct model *model = self->grounder.model;
    const int blocks = model->blocks.count;
    int_list *read = memory_new(blocks, sizeof(*read));
    int *leaders = memory_new(self->draws.count, sizeof(int));
    for (int draw = 0; draw < self->draws.count; draw++)
        leaders[draw] = draw;
    for (int i = 0; i < blocks && !self->grounder.failed; i++) {
        const struct line *line = model->blocks.items[i].lines.items;
        assert(model->blocks.items[i].lines.count == 1 && line->assignments.count == 1);
        find_draws(self, line->guard, &read[i]);
        find_draws(self, line->assignments.items[0].value, &read[i]);
        for (int j = 1; j < read[i].count; j++) {
            const int leader = leader_of(leaders, read[i].items[j]);
            leaders[leader] = leader_of(leaders, read[i].items[0]);
        }
    }
    struct group *groups = memory_new(self->draws.count, sizeof(*groups));
    model->blocks.count = 0;
    for (int i = 0; i < blocks; i++) {
        const struct block block = model->blocks.items[i];
        if (read[i].count == 0) {
            model->blocks.items[model->blocks.count++] = block;
            continue;
        }
        struct group *group = &groups[leader_of(leaders, read[i].items[0])];
        LIST_PUSH(group->changes, block.lines.items[0]);
        for (int j = 0; j < read[i].count; j++)
            LIST_PUSH(group->draws, read[i].items[j]);
        free(block.lines.items);
        free(read[i].items);
    }
    free(leaders);
    free(read);
    return groups;
}

/* Whether a step is carried out is settled before anything is drawn. */
static void refuse_drawn_prohibition(struct compiler *self)
{
    struct grounder *grounder = &self->grounder;
    int_list draws = {0};
    find_draws(self, grounder->model->forbidden, &draws);
    if (draws.count > 0 && !grounder->failed)
        grounder->failed = !node_fail(self->draws.items[draws.items[0]].node, grounder->error,
                                      "`forbid` reads the next value of a fluent that this draw "
                                      "decides, and cannot depend on chance");
    free(draws.items);
}

void compile_lotteries(struct compiler *self)
{
    struct grounder *grounder = &self->grounder;
    if (self->draws.count == 0)
        return;
    ground_for(grounder, NULL, self->draws.items[0].node);
    refuse_drawn_prohibition(self);
    struct group *groups = take_groups(self);
    int *outcomes = memory_new(self->draws.count, sizeof(int));
    for (int i = 0; i < self->draws.count; i++) {
        if (groups[i].changes.count > 0 && !grounder->failed)
            add_lottery(self, &groups[i], outcomes);
        for (int j = 0; j < groups[i].changes.count; j++)
            free(groups[i].changes.items[j].assignments.items);
        free(groups[i].changes.items);
        free(groups[i].draws.items);
    }
    for (int i = 0; i < grounder->model->hazards.count && !grounder->failed; i++)
        resolve_hazard(self, &grounder->model->hazards.items[i], outcomes);
    free(outcomes);
    free(groups);
}
