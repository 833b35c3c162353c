/* If everyone cooperates, a STRIPS game is a planning task: its facts are the bits, and some that
 * say whose turn it is.
 *
 * A *pass* is a rule that only hands on the turn. A heuristic sees no progress in one, so passes
 * are no actions here. A rule is instead offered wherever passes lead to its owner, and agents who
 * can pass to each other share one fact. The passes are put back into the plan at the end. */
#include "game_plan.h"

#include <assert.h>

#include "entente/game/bit_game.h"
#include "entente/game/strips.h"
#include "entente/solve/task_solver.h"

enum { MOST_WORK = 2000000000, MOST_STATES = 1000000, MOST_RULES_TIMES_AGENTS = 2000000 };

enum { AT_SOURCE = -1, OUT_OF_REACH = -2 };

struct game_plan {
    struct task_solver *solver;
    struct task_attempt *attempt;
    struct game *game;
    const struct bit_game *bits; /* of that */
    struct set *passes;          /* among the rules */
    int_list rules;              /* of each action */
};

static void set_literals(int_list *literals, const cube *conjunction)
{
    literals->count = 0;
    for (int i = 0; i < conjunction->count; i++)
        LIST_PUSH(*literals, literal_of(conjunction->items[i].bit) + !conjunction->items[i].value);
}

/* For each agent, the last pass on a shortest way there from `source`, in a new array. */
static int *passes_from(const struct game_plan *self, int source)
{
    const struct bit_game *bits = self->bits;
    int *arrivals = memory_new(bits->agent_count, sizeof(int));
    int_list queue = {0};
    for (int agent = 0; agent < bits->agent_count; agent++)
        arrivals[agent] = agent == source ? AT_SOURCE : OUT_OF_REACH;
    LIST_PUSH(queue, source);
    for (int at = 0; at < queue.count; at++) {
        const int *first = &bits->rules_of.first[queue.items[at]];
        for (int i = first[0]; i < first[1]; i++) {
            const int rule = bits->rules_of.items[i];
            const int next = bits->rules.items[rule].next;
            if (set_has(self->passes, rule) && arrivals[next] == OUT_OF_REACH) {
                arrivals[next] = rule;
                LIST_PUSH(queue, next);
            }
        }
    }
    free(queue.items);
    return arrivals;
}

/* The agents to whom each can pass the turn, and the least of those who can pass it back. */
struct turns {
    set_list reach;
    int *leaders;
};

static struct turns find_turns(const struct game_plan *self)
{
    const int count = self->bits->agent_count;
    struct turns turns = {.leaders = memory_new(count, sizeof(int))};
    for (int source = 0; source < count; source++) {
        int *arrivals = passes_from(self, source);
        LIST_PUSH(turns.reach, set_new(count));
        turns.leaders[source] = source;
        for (int agent = count - 1; agent >= 0; agent--) {
            if (arrivals[agent] == OUT_OF_REACH)
                continue;
            set_add(turns.reach.items[source], agent);
            if (agent < source && set_has(turns.reach.items[agent], source))
                turns.leaders[source] = agent;
        }
        free(arrivals);
    }
    return turns;
}

static void add_rule(struct task *task, const struct bit_rule *rule, int turn, int next_turn)
{
    int_list literals = {0};
    set_literals(&literals, &rule->effect);
    if (next_turn != turn) {
        LIST_PUSH(literals, literal_not(literal_of(turn)));
        LIST_PUSH(literals, literal_of(next_turn));
    }
    task_add_effect(task, (struct literals){0}, literals_of(&literals));
    task_end_outcome(task);
    set_literals(&literals, &rule->guard);
    LIST_PUSH(literals, literal_of(turn));
    task_end_action(task, literals_of(&literals));
    free(literals.items);
}

static struct task *new_task(struct game_plan *self, const struct set *allowed)
{
    const struct bit_game *bits = self->bits;
    struct task *task = task_new(bits->bit_count + bits->agent_count);
    struct turns turns = find_turns(self);
    for (int agent = 0; agent < bits->agent_count; agent++) {
        if (turns.leaders[agent] != agent)
            continue;
        SET_EACH(owner, turns.reach.items[agent]) {
            for (int i = bits->rules_of.first[owner]; i < bits->rules_of.first[owner + 1]; i++) {
                const int number = bits->rules_of.items[i];
                const struct bit_rule *rule = &bits->rules.items[number];
                if (!set_has(allowed, number) || set_has(self->passes, number))
                    continue;
                add_rule(task, rule, bits->bit_count + agent,
                         bits->bit_count + turns.leaders[rule->next]);
                LIST_PUSH(self->rules, number);
            }
        }
    }
    SET_EACH(bit, bits->start)
        set_add(task->start, bit);
    set_add(task->start, bits->bit_count + turns.leaders[bits->first_mover]);
    int_list goal = {0};
    set_literals(&goal, &bits->goal);
    task->goal = task_add_literals(task, literals_of(&goal));
    free(goal.items);
    set_list_clear(&turns.reach);
    free(turns.leaders);
    return task;
}

struct game_plan *game_plan_new(struct game *game, const int64_t *wages, bool by_moves)
{
    /* Bits that encode a group of propositions would leave the relaxation nothing to go by. */
    struct game *plain = strips_ungrouped(game);
    const struct bit_game *bits = plain->bits;
    const bool may_skip_passes =
        (long)bits->rules.count * bits->agent_count <= MOST_RULES_TIMES_AGENTS;
    struct game_plan *self = memory_new(1, sizeof(*self));
    *self = (struct game_plan){.game = plain, .bits = bits, .passes = set_new(bits->rules.count)};
    struct set *allowed = set_new(bits->rules.count);
    for (int i = 0; i < bits->rules.count; i++) {
        const struct bit_rule *rule = &bits->rules.items[i];
        if (wages[by_moves ? rule->label : rule->owner] < 0)
            continue;
        set_add(allowed, i);
        if (may_skip_passes && rule->guard.count + rule->effect.count == 0)
            set_add(self->passes, i);
    }
    struct task *task = new_task(self, allowed);
    self->solver = task_solver_new(task);
    self->attempt = task_attempt_new(self->solver, task->start, task_literals(task, task->goal));
    task_release(task);
    free(allowed);
    return self;
}

void game_plan_free(struct game_plan *self)
{
    if (!self)
        return;
    task_attempt_free(self->attempt);
    task_solver_free(self->solver);
    free(self->rules.items);
    free(self->passes);
    game_release(self->game);
    free(self);
}

static void append_passes(const struct game_plan *self, const int *arrivals, int agent,
                          int_list *labels)
{
    assert(arrivals[agent] != OUT_OF_REACH);
    if (arrivals[agent] == AT_SOURCE)
        return;
    const struct bit_rule *pass = &self->bits->rules.items[arrivals[agent]];
    append_passes(self, arrivals, pass->owner, labels);
    LIST_PUSH(*labels, pass->label);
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
    for (int i = 0, mover = self->bits->first_mover; i < attempt->policy.steps.count; i++) {
        const int number = self->rules.items[attempt->policy.steps.items[i].action];
        const struct bit_rule *rule = &self->bits->rules.items[number];
        int *arrivals = passes_from(self, mover);
        append_passes(self, arrivals, rule->owner, labels);
        free(arrivals);
        LIST_PUSH(*labels, rule->label);
        mover = rule->next;
    }
    return VERDICT_WINS;
}
