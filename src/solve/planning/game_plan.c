/* If everyone cooperates, a bit game is a planning task: its facts are the bits, and one for each
 * agent that says whose turn it is. */
#include "game_plan.h"

#include "entente/game/bit_game.h"
#include "entente/solve/task_solver.h"

enum { MOST_WORK = 2000000000, MOST_STATES = 1000000 };

struct game_plan {
    struct task_solver *solver;
    struct task_attempt *attempt;
    int_list labels; /* of each action */
};

static void set_literals(int_list *literals, const cube *conjunction)
{
    literals->count = 0;
    for (int i = 0; i < conjunction->count; i++)
        LIST_PUSH(*literals, literal_of(conjunction->items[i].bit) + !conjunction->items[i].value);
}

static void add_rule(struct task *task, const struct bit_game *bits, const struct bit_rule *rule,
                     int_list *literals)
{
    const int turn = literal_of(bits->bit_count + rule->owner);
    set_literals(literals, &rule->effect);
    if (rule->next != rule->owner) {
        LIST_PUSH(*literals, literal_not(turn));
        LIST_PUSH(*literals, literal_of(bits->bit_count + rule->next));
    }
    task_add_effect(task, (struct literals){0}, literals_of(literals));
    task_end_outcome(task);
    set_literals(literals, &rule->guard);
    LIST_PUSH(*literals, turn);
    task_end_action(task, literals_of(literals));
}

struct game_plan *game_plan_new(const struct game *game, const int64_t *wages, bool by_moves)
{
    const struct bit_game *bits = game->bits;
    struct game_plan *self = memory_new(1, sizeof(*self));
    struct task *task = task_new(bits->bit_count + bits->agent_count);
    int_list literals = {0};
    for (int i = 0; i < bits->rules.count; i++) {
        const struct bit_rule *rule = &bits->rules.items[i];
        if (wages[by_moves ? rule->label : rule->owner] < 0)
            continue;
        add_rule(task, bits, rule, &literals);
        LIST_PUSH(self->labels, rule->label);
    }
    SET_EACH(bit, bits->start)
        set_add(task->start, bit);
    set_add(task->start, bits->bit_count + bits->first_mover);
    set_literals(&literals, &bits->goal);
    task->goal = task_add_literals(task, literals_of(&literals));
    self->solver = task_solver_new(task);
    self->attempt = task_attempt_new(self->solver, task->start, literals_of(&literals));
    task_release(task);
    free(literals.items);
    return self;
}

void game_plan_free(struct game_plan *self)
{
    if (!self)
        return;
    task_attempt_free(self->attempt);
    task_solver_free(self->solver);
    free(self->labels.items);
    free(self);
}

enum verdict game_plan_step(struct game_plan *self, int_list *labels)
{
    const struct task_attempt *attempt = self->attempt;
    const enum verdict verdict = task_attempt_step(self->attempt);
    if (verdict == VERDICT_PENDING && attempt->work < MOST_WORK &&
        attempt->state_count < MOST_STATES)
        return VERDICT_PENDING;
    if (verdict != VERDICT_WINS)
        return VERDICT_GAVE_UP;
    for (int i = 0; i < attempt->policy.steps.count; i++)
        LIST_PUSH(*labels, self->labels.items[attempt->policy.steps.items[i].action]);
    return VERDICT_WINS;
}
