/* The oracle of `engine=auto`: a checker of each engine, which race for every answer. Checks,
 * prices and the winning family have a race each, since an engine may be good at only one. */
#include "entente/solve/arena_state.h"

struct racing_oracle {
    struct oracle oracle;
    struct oracle_ops ops;
    struct arena *arena; /* of the explicit checker, which keeps it */
    struct oracle *checkers[LANE_COUNT];
    struct race checks, prices, families;
    long work_when_asked[LANE_COUNT], own_work_when_asked;
    bool races_for_family;
};

static void note_question(struct racing_oracle *self, struct race *race)
{
    arena_note_question(race);
    self->own_work_when_asked = self->oracle.work;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        self->work_when_asked[lane] = self->checkers[lane]->work;
}

/* A seeker balances its own work against that of checks, and so is told only of the longer. */
static void end_turn(struct racing_oracle *self, struct race *race, bool has_answered)
{
    arena_end_turn(self->arena, race);
    if (has_answered)
        race_award(race);
    const long work = self->own_work_when_asked + self->checkers[race->lane]->work -
                      self->work_when_asked[race->lane];
    self->oracle.work = work > self->oracle.work ? work : self->oracle.work;
}

static struct oracle *begin_turn(struct racing_oracle *self, struct race *race)
{
    return self->checkers[arena_begin_turn(self->arena, race)];
}

static void ask(struct oracle *oracle, const struct question *question)
{
    struct racing_oracle *self = (struct racing_oracle *)oracle;
    note_question(self, &self->checks);
    for (int lane = 0; lane < LANE_COUNT; lane++)
        self->checkers[lane]->ops->ask(self->checkers[lane], question);
}

static void work(struct oracle *oracle, struct answer *answer)
{
    struct racing_oracle *self = (struct racing_oracle *)oracle;
    struct oracle *checker = begin_turn(self, &self->checks);
    checker->ops->work(checker, answer);
    end_turn(self, &self->checks, answer->verdict != VERDICT_PENDING);
}

static void ask_price(struct oracle *oracle, const struct set *coalition, int64_t enough)
{
    struct racing_oracle *self = (struct racing_oracle *)oracle;
    note_question(self, &self->prices);
    for (int lane = 0; lane < LANE_COUNT; lane++)
        self->checkers[lane]->ops->ask_price(self->checkers[lane], coalition, enough);
}

static bool work_price(struct oracle *oracle, int64_t *price)
{
    struct racing_oracle *self = (struct racing_oracle *)oracle;
    struct oracle *checker = begin_turn(self, &self->prices);
    const bool is_done = checker->ops->work_price(checker, price);
    end_turn(self, &self->prices, is_done);
    return is_done;
}

static void ask_family(struct oracle *oracle, long size, bool patient)
{
    struct racing_oracle *self = (struct racing_oracle *)oracle;
    struct oracle *lists = self->checkers[LANE_EXPLICIT];
    struct oracle *diagrams = self->checkers[LANE_SYMBOLIC];
    /* Trials are made on the graph. */
    self->races_for_family = size == 0 && diagrams->ops->ask_family;
    lists->ops->ask_family(lists, size, patient);
    if (self->races_for_family)
        diagrams->ops->ask_family(diagrams, size, patient);
    self->families = arena_race();
}

static enum family_state work_family(struct oracle *oracle, dd *winners)
{
    struct racing_oracle *self = (struct racing_oracle *)oracle;
    struct oracle *lists = self->checkers[LANE_EXPLICIT];
    if (!self->races_for_family)
        return lists->ops->work_family(lists, winners);
    struct oracle *checker = begin_turn(self, &self->families);
    const enum family_state state = checker->ops->work_family(checker, winners);
    arena_end_turn(self->arena, &self->families);
    return state;
}

static struct price_levels *price_levels(struct oracle *oracle)
{
    struct oracle *checker = ((struct racing_oracle *)oracle)->checkers[LANE_EXPLICIT];
    return checker->ops->price_levels(checker);
}

static enum verdict work_path(struct oracle *oracle, const int64_t *wages, int *turns)
{
    struct oracle *checker = ((struct racing_oracle *)oracle)->checkers[LANE_EXPLICIT];
    return checker->ops->work_path(checker, wages, turns);
}

static void weigh(struct oracle *oracle, const int64_t *wages)
{
    const struct racing_oracle *self = (const struct racing_oracle *)oracle;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        if (self->checkers[lane]->ops->weigh)
            self->checkers[lane]->ops->weigh(self->checkers[lane], wages);
}

static bool has_cached(const struct oracle *oracle, const struct set *coalition)
{
    return cache_has(&((const struct racing_oracle *)oracle)->arena->cache, coalition);
}

static bool find_idle(struct oracle *oracle, struct set *idle)
{
    return arena_find_idle(((struct racing_oracle *)oracle)->arena, idle);
}

static struct and_or *as_and_or(struct oracle *oracle, bool may_list)
{
    return arena_and_or(((struct racing_oracle *)oracle)->arena, may_list);
}

static struct game *as_game(struct oracle *oracle)
{
    return ((struct racing_oracle *)oracle)->arena->game;
}

static void free_oracle(struct oracle *oracle)
{
    struct racing_oracle *self = (struct racing_oracle *)oracle;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        self->checkers[lane]->ops->free(self->checkers[lane]);
    free(self);
}

struct oracle *checker_race_new(struct arena *arena, struct oracle *lists, struct oracle *diagrams)
{
    struct racing_oracle *self = memory_new(1, sizeof(*self));
    *self = (struct racing_oracle){
        .oracle = {.ops = &self->ops,
                   .agents = lists->agents,
                   /* A model's checker has cores only for a goal that needs no automaton. */
                   .has_frontiers = lists->has_frontiers && !arena->goal.text},
        .ops = {.ask = ask,
                .work = work,
                .ask_family = ask_family,
                .work_family = work_family,
                .free = free_oracle,
                .weigh = weigh,
                .has_cached = has_cached,
                .find_idle = find_idle,
                .as_and_or = as_and_or,
                .as_game = lists->ops->as_game ? as_game : NULL,
                .ask_price = lists->ops->ask_price ? ask_price : NULL,
                .work_price = work_price,
                .price_levels = price_levels,
                .work_path = lists->ops->work_path ? work_path : NULL},
        .arena = arena,
        .checkers = {[LANE_EXPLICIT] = lists, [LANE_SYMBOLIC] = diagrams},
        .checks = arena_race(),
        .prices = arena_race(),
    };
    return &self->oracle;
}
