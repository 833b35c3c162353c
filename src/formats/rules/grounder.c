/* What grounding keeps track of: its budget, frames, guards and hazards. */
#include <inttypes.h>
#include <string.h>

#include "entente/base/watchdog.h"
#include "ground.h"

enum { STEPS_PER_POLL = 1 << 16, STEPS_PER_HAZARD = 100 };
enum { WORK_PER_TRY = 5000, MOST_TRIES = 20000, FAILED_TRY = 100 };

struct grounder grounder_begin(struct theory *theory, struct model *model, struct error *error)
{
    return (struct grounder){.theory = theory,
                             .model = model,
                             .pool = &model->pool,
                             .error = error,
                             .premise = EXPRESSION_TRUE,
                             .budget = GROUND_MAX_STEPS};
}

void grounder_end(struct grounder *self)
{
    free(self->locals.items);
    free(self->guards.items);
    interner_free(&self->calls);
    free(self->memo.items);
    self->pool->overflowed = false;
}

void ground_for(struct grounder *self, const char *noun, const struct node *culprit)
{
    self->noun = noun;
    self->culprit = culprit;
    self->budget = GROUND_MAX_STEPS;
}

bool ground_failure(struct grounder *self)
{
    self->failed = true;
    return false;
}

static bool refuse(struct grounder *self, const char *reason)
{
    if (self->noun)
        node_fail(self->culprit, self->error, "the %s '%s' %s", self->noun, self->culprit->name,
                  reason);
    else
        node_fail(self->culprit, self->error, "this %s", reason);
    return ground_failure(self);
}

bool ground_spend(struct grounder *self, double steps)
{
    const long before = self->budget;
    if (self->failed)
        return false;
    if (steps >= (double)before)
        return refuse(
            self, "is too large: spelling it out for every value takes more than 20,000,000 steps");
    self->budget -= (long)steps;
    if (self->pool->all.count > GROUND_MAX_EXPRESSIONS)
        return refuse(self, "is too large: it takes the game past 2,000,000 expressions");
    if (self->pool->overflowed || self->depth > THEORY_MAX_DEPTH)
        return refuse(self,
                      "nests more than 4,000 deep when it is spelt out, or has numbers past 10^18");
    if (before / STEPS_PER_POLL == self->budget / STEPS_PER_POLL || !watchdog_poll())
        return true;
    error_set(self->error, "%s", watchdog_reason());
    return ground_failure(self);
}

struct frame frame_enter(struct grounder *self, const int *arguments, int count, bool keeps_guards)
{
    const struct frame outer = {self->frame, self->first_guard, self->locals.count};
    self->frame = self->locals.count;
    self->first_guard = keeps_guards ? self->first_guard : self->guards.count;
    for (int i = 0; i < count; i++)
        LIST_PUSH(self->locals, arguments[i]);
    return outer;
}

struct frame frame_enter_values(struct grounder *self, const int64_t *values, int count)
{
    int arguments[MOST_ARITY];
    for (int i = 0; i < count; i++)
        arguments[i] = pool_constant(self->pool, values[i]);
    return frame_enter(self, arguments, count, false);
}

void frame_leave(struct grounder *self, struct frame frame)
{
    self->frame = frame.frame;
    self->first_guard = frame.first_guard;
    self->locals.count = frame.count;
}

int ground_guards(const struct grounder *self, int first)
{
    return first < self->guards.count ? pool_join(self->pool, OP_AND, self->guards.items + first,
                                                  self->guards.count - first)
                                      : EXPRESSION_TRUE;
}

/* Most hazards are ruled out by the conditions right around them, and then no play need be tried.
 */
static bool is_ruled_out(struct grounder *self, int condition)
{
    if (self->tries >= MOST_TRIES)
        return false;
    const bool is_refuted = pool_refutes(
        self->pool, pool_apply(self->pool, OP_AND, self->premise, condition), WORK_PER_TRY);
    self->tries += is_refuted ? 1 : FAILED_TRY;
    return is_refuted;
}

void ground_hazard(struct grounder *self, const struct node *node, int condition, char *message,
                   int shown, char *ending)
{
    struct hazard hazard = {
        .condition =
            pool_apply(self->pool, OP_AND, ground_guards(self, self->first_guard), condition),
        .shown = shown,
        .ending = ending};
    self->hazards_met += condition != EXPRESSION_FALSE;
    if (hazard.condition != EXPRESSION_FALSE && !self->failed &&
        !is_ruled_out(self, hazard.condition)) {
        node_fail(node, &hazard.error, "%s", message);
        ground_spend(self, STEPS_PER_HAZARD + self->guards.count +
                               (double)strlen(hazard.error.excerpt) / 4);
        LIST_PUSH(self->model->hazards, hazard);
    } else {
        free(ending);
    }
    free(message);
}

void ground_range_hazard(struct grounder *self, const struct node *node, int value,
                         const struct domain *domain, char *subject)
{
    const bool is_number = domain->type == TYPE_NUMBER;
    struct text_builder builder;
    fputs(is_number ? ", outside " : "a value outside ", text_begin(&builder));
    write_domain(builder.stream, self->theory, domain);
    ground_hazard(self, node, pool_not(self->pool, ground_member(self->pool, value, domain)),
                  subject, is_number ? value : -1, text_end(&builder));
}

bool refuse_sure_hazard(struct grounder *self, int first)
{
    for (int i = first; !self->failed && i < self->model->hazards.count; i++) {
        const struct hazard *hazard = &self->model->hazards.items[i];
        const struct interval shown =
            pool_at(self->pool, hazard->shown < 0 ? 0 : hazard->shown)->range;
        if (hazard->condition == EXPRESSION_TRUE)
            self->failed = !hazard_explain(hazard, shown.least, self->error);
    }
    return !self->failed;
}

int take_hazards(struct model *model, int first)
{
    int_list conditions = {0};
    for (int i = first; i < model->hazards.count; i++) {
        LIST_PUSH(conditions, model->hazards.items[i].condition);
        error_clear(&model->hazards.items[i].error);
        free(model->hazards.items[i].ending);
    }
    model->hazards.count = first;
    const int any = pool_join(&model->pool, OP_OR, conditions.items, conditions.count);
    free(conditions.items);
    return any;
}

bool ground_constant(struct grounder *self, const struct node *term, int64_t *value)
{
    const int first = self->model->hazards.count;
    self->culprit = self->culprit ? self->culprit : term;
    const int expression = ground_term(self, term);
    *value = pool_at(self->pool, expression)->range.least;
    const bool valid = ground_spend(self, 1) && refuse_sure_hazard(self, first);
    take_hazards(self->model, first);
    return valid;
}

struct choice choice_merge(struct pool *pool, const struct choice *choices, int count)
{
    if (count <= 1)
        return count ? choices[0] : (struct choice){EXPRESSION_FALSE, EXPRESSION_FALSE};
    const struct choice first = choice_merge(pool, choices, count / 2);
    const struct choice second = choice_merge(pool, choices + count / 2, count - count / 2);
    return (struct choice){pool_apply(pool, OP_OR, first.guard, second.guard),
                           pool_if(pool, first.guard, first.value, second.value)};
}

void add_change(struct model *model, int variable, struct choice change)
{
    LIST_PUSH(model->blocks, (struct block){0});
    struct line *line = model_add_line(model, change.guard, 0);
    LIST_PUSH(line->assignments, (struct assignment){variable, change.value});
}
