/* With `engine=auto`, an inquiry has a twin on the other engine, and the two race through every
 * sentence: the one that finds the states first may be the slower to solve on them.
 *
 * Invariant: the inquiry that the caller holds is the leader. The twins settle the same clauses in
 * the same order, and trade places when the trailer gets ahead, so each is reported once. */
#include "entente/base/race.h"
#include "model_checker.h"

/* Diagrams take about this much effort to set up, and this much more for each sentence. */
enum { HEAD_START = 1500000, HEAD_START_PER_SENTENCE = 50000 };

struct inquiry_race {
    struct race race;
    struct inquiry *trailer;
    enum lane leader;
    bool is_decided; /* the leader has the sentence to itself */
};

struct inquiry_race *inquiry_race_new(struct atlas *atlas, struct logic_options options)
{
    struct inquiry_race *self = memory_new(1, sizeof(*self));
    options.engine = "symbolic";
    *self = (struct inquiry_race){.trailer = inquiry_new(atlas, &options), .leader = LANE_EXPLICIT};
    race_give_head_start(&self->race, HEAD_START);
    return self;
}

void inquiry_race_free(struct inquiry_race *self)
{
    if (self)
        inquiry_free(self->trailer);
    free(self);
}

struct inquiry *inquiry_race_reopen(struct inquiry_race *self)
{
    race_give_head_start(&self->race, HEAD_START_PER_SENTENCE);
    self->is_decided = false;
    return self->trailer;
}

void inquiry_leave_race(struct inquiry *inquiry)
{
    if (!inquiry->is_racing || watchdog_poll())
        return;
    watchdog_end_ration();
    inquiry->is_racing = false;
}

static int progress_of(const struct inquiry *inquiry)
{
    int progress = (inquiry->space != NULL) + inquiry->constraints_found + inquiry->is_ready;
    for (int clause = 0; inquiry->is_ready && clause < inquiry->clause_count; clause++)
        progress += inquiry->settled[clause];
    return progress;
}

static void take_lead(struct inquiry *leader)
{
    struct inquiry_race *self = leader->race;
    const struct inquiry former = *leader;
    *leader = *self->trailer;
    *self->trailer = former;
    self->trailer->race = NULL;
    leader->race = self;
    self->leader = self->race.lane;
}

bool inquiry_race_step(struct inquiry *leader)
{
    struct inquiry_race *self = leader->race;
    if (self->is_decided)
        return inquiry_step_alone(leader);
    self->race.is_listing = !atlas_is_listed(leader->atlas);
    race_foresee(&self->race, LANE_EXPLICIT, atlas_effort_left(leader->atlas));
    struct inquiry *runner = race_begin_turn(&self->race) == self->leader ? leader : self->trailer;
    leader->latest = -1;
    runner->is_racing = true;
    const bool is_done = inquiry_step_alone(runner);
    self->is_decided = is_done || !runner->is_racing;
    runner->is_racing = false;
    race_end_turn(&self->race);
    if (self->race.runners[LANE_EXPLICIT].is_out)
        atlas_drop_listing(leader->atlas);
    if (self->is_decided)
        race_award(&self->race);
    if (runner != leader && (self->is_decided || progress_of(runner) > progress_of(leader)))
        take_lead(leader);
    return is_done;
}
