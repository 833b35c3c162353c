/* Tileworld teams and a deadline, as a problem. An agent on the board can be in the way, so a
 * larger team could lose where a smaller wins. But one that is hired need not be put on the board:
 * a team wins if any part of it does, which is monotone. */
#include "entente/coalition/problem.h"
#include "entente/sim/tiles.h"

struct deadline_oracle {
    struct oracle oracle;
    struct board *board;
    int deadline;
    unsigned team, part; /* that is asked about, and the part of it that is being planned for */
    struct planner *planner;
    enum verdict verdicts[1 << BOARD_MAX_AGENTS]; /* with just those on the board */
};

static void ask(struct oracle *oracle, const struct question *question)
{
    struct deadline_oracle *self = (struct deadline_oracle *)oracle;
    planner_free(self->planner);
    self->planner = NULL;
    self->team = 0;
    SET_EACH(agent, question->coalition)
        self->team |= 1U << agent;
}

/* If it is still open, this chooses a smallest part that is, since those are the quickest to plan
 * for. */
static enum verdict verdict_so_far(struct deadline_oracle *self)
{
    enum verdict verdict = VERDICT_LOSES;
    for (unsigned part = 0; part <= self->team; part++) {
        if (part & ~self->team || self->verdicts[part] == VERDICT_LOSES)
            continue;
        if (self->verdicts[part] == VERDICT_WINS)
            return VERDICT_WINS;
        if (verdict == VERDICT_LOSES || __builtin_popcount(part) < __builtin_popcount(self->part))
            self->part = part;
        verdict = VERDICT_PENDING;
    }
    return verdict;
}

static void work(struct oracle *oracle, struct answer *answer)
{
    enum { WORK_PER_STEP = 100000 };
    struct deadline_oracle *self = (struct deadline_oracle *)oracle;
    oracle->work += WORK_PER_STEP;
    answer->source = "plan";
    answer->verdict = self->planner ? VERDICT_PENDING : verdict_so_far(self);
    if (answer->verdict != VERDICT_PENDING)
        return;
    if (!self->planner) {
        const struct placement start = board_start_with(self->board, self->part);
        self->planner = planner_new(self->board, &start, 0, self->deadline);
    }
    if (!planner_step(self->planner))
        return;
    self->verdicts[self->part] =
        planner_bounds(self->planner).upper <= self->deadline ? VERDICT_WINS : VERDICT_LOSES;
    planner_free(self->planner);
    self->planner = NULL;
}

static void free_oracle(struct oracle *oracle)
{
    struct deadline_oracle *self = (struct deadline_oracle *)oracle;
    planner_free(self->planner);
    board_release(self->board);
    free(self);
}

struct deadline_problem {
    struct problem problem;
    struct board *board;
    int deadline;
};

static struct oracle *new_oracle(const struct problem *problem,
                                 const struct checker_options *options, struct error *error)
{
    (void)options, (void)error;
    static const struct oracle_ops ops = {.ask = ask, .work = work, .free = free_oracle};
    const struct deadline_problem *teams = (const struct deadline_problem *)problem;
    struct deadline_oracle *self = memory_new(1, sizeof(*self));
    *self = (struct deadline_oracle){.oracle = {.ops = &ops, .agents = problem->agents},
                                     .board = board_keep(teams->board),
                                     .deadline = teams->deadline};
    return &self->oracle;
}

static void free_problem(struct problem *problem)
{
    board_release(((struct deadline_problem *)problem)->board);
    free(problem);
}

struct problem *deadline_problem(struct board *board, int deadline, struct terms *terms)
{
    static const struct problem_ops ops = {.oracle = new_oracle, .free = free_problem};
    struct deadline_problem *self = memory_new(1, sizeof(*self));
    *self = (struct deadline_problem){.problem = {.ops = &ops,
                                                  .agents = &board->agents,
                                                  .terms = terms,
                                                  .knowledge = knowledge_new(board->agent_count),
                                                  .own_knowledge = true},
                                      .board = board_keep(board),
                                      .deadline = deadline};
    return &self->problem;
}
