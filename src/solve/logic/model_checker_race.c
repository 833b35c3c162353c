/* With `engine=auto`, a model checker has a twin on the other engine, and the two race through
 * every sentence: the one that finds the states first may be the slower to solve on them.
 *
 * Invariant: the model checker that the caller holds is the leader. The twins label the same
 * clauses in the same order, and trade places when the trailer gets ahead, so each is reported
 * once. */
#include "entente/base/race.h"
#include "model_checker.h"

/* Diagrams take about this much effort to set up, and this much more for each sentence. */
enum { HEAD_START = 1500000, HEAD_START_PER_SENTENCE = 50000 };

struct model_checker_race {
    struct race race;
    struct model_checker *trailer;
    enum lane leader;
    bool is_decided; /* the leader has the sentence to itself */
};

struct model_checker_race *model_checker_race_new(struct space_cache *spaces,
                                                  struct logic_options options)
{
    struct model_checker_race *self = memory_new(1, sizeof(*self));
    options.engine = "symbolic";
    *self = (struct model_checker_race){.trailer = model_checker_new(spaces, &options),
                                        .leader = LANE_EXPLICIT};
    race_give_head_start(&self->race, HEAD_START);
    return self;
}

void model_checker_race_free(struct model_checker_race *self)
{
    if (self)
        model_checker_free(self->trailer);
    free(self);
}

struct model_checker *model_checker_race_reopen(struct model_checker_race *self)
{
    race_give_head_start(&self->race, HEAD_START_PER_SENTENCE);
    self->is_decided = false;
    return self->trailer;
}

void model_checker_leave_race(struct model_checker *checker)
{
    if (!checker->is_racing || watchdog_poll())
        return;
    watchdog_end_ration();
    checker->is_racing = false;
}

static int progress_of(const struct model_checker *checker)
{
    int progress = (checker->space != NULL) + checker->constraints_found + checker->is_ready;
    for (int clause = 0; checker->is_ready && clause < checker->clause_count; clause++)
        progress += checker->labelled[clause];
    return progress;
}

/* Only the verdict is left to give, so the rival gets no further turn. */
static bool has_labelled_all(const struct model_checker *checker)
{
    return checker->is_ready && checker->sentence && checker->labelled[checker->sentence->root];
}

static void take_lead(struct model_checker *leader)
{
    struct model_checker_race *self = leader->race;
    const struct model_checker former = *leader;
    *leader = *self->trailer;
    *self->trailer = former;
    self->trailer->race = NULL;
    leader->race = self;
    self->leader = self->race.lane;
}

bool model_checker_race_step(struct model_checker *leader)
{
    struct model_checker_race *self = leader->race;
    if (self->is_decided)
        return model_checker_step_alone(leader);
    self->race.is_listing = !space_cache_is_listed(leader->spaces);
    race_foresee(&self->race, LANE_EXPLICIT, space_cache_effort_left(leader->spaces));
    struct model_checker *runner =
        race_begin_turn(&self->race) == self->leader ? leader : self->trailer;
    leader->latest = -1;
    runner->is_racing = true;
    const bool is_done = model_checker_step_alone(runner);
    self->is_decided = is_done || !runner->is_racing || has_labelled_all(runner);
    runner->is_racing = false;
    race_end_turn(&self->race);
    if (self->race.runners[LANE_EXPLICIT].is_out)
        space_cache_drop_listing(leader->spaces);
    if (self->is_decided)
        race_award(&self->race);
    if (runner != leader && (self->is_decided || progress_of(runner) > progress_of(leader)))
        take_lead(leader);
    return is_done;
}
