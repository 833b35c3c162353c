/* The run behind `why`: the game solved for a coalition, and one play in which both sides do their
 * best. */
#include "turn_play.h"

enum { MOST_MOVES = 1000, MOVES_AFTER_BLOCK = 20 };

struct explanation {
    struct run run;
    struct play *play;
    int64_t untold; /* the level of the next layer to tell of */
    json_t *findings;
};

static void add_once(json_t *agents, const json_t *move)
{
    json_t *agent = json_object_get(move, "agent");
    for (size_t i = 0; i < json_array_size(agents); i++)
        if (json_equal(json_array_get(agents, i), agent))
            return;
    json_array_append(agents, agent);
}

/* Blockers turn down a move that would win. The other opponents who have a choice need not have let
 * the play get so far, which is to say that hiring the blockers may not be enough. */
static void name_opponents(json_t *findings)
{
    const json_t *moves = json_object_get(findings, "moves");
    json_t *blockers = json_array();
    json_t *others = json_array();
    for (size_t i = 0; !result_get_flag(findings, "winning") && i < json_array_size(moves); i++) {
        const json_t *move = json_array_get(moves, i);
        if (result_has(move, "instead"))
            add_once(blockers, move);
        else if (json_array_size(blockers) == 0 && !result_get_flag(move, "member") &&
                 !result_get_flag(move, "forced"))
            add_once(others, move);
    }
    result_put(findings, "blockers", blockers);
    result_put(findings, "other_choosers", others);
}

/* A long play is cut off, and soon after the point where it is first blocked. */
static void play_out(struct play *play)
{
    for (int left = MOST_MOVES; left > 0 && play->is_in_step; left--) {
        if (play->decider == PLAY_OVER || play->ops->repeats_since(play, 0))
            return;
        if (left > MOVES_AFTER_BLOCK && turn_play_can_block(play))
            left = MOVES_AFTER_BLOCK;
        play_decide(play, play->ops->advise(play), false);
    }
}

static void tell_verdict(struct explanation *self)
{
    const bool wins = result_get_flag(self->findings, "winning");
    run_say(&self->run, "verdict", json_pack("{sb}", "winning", wins), "%s",
            wins ? "the start is won, as a play in which both sides do their best shows"
                 : "the start is not won, as a play in which both sides do their best shows");
}

static void tell_move(struct explanation *self, json_t *move)
{
    const long step = result_get_index(move, "number");
    json_t *fields = json_copy(move);
    json_object_del(fields, "number");
    result_put_number(fields, "step", (double)step);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fprintf(out, "move %ld is %s's: %s", step, result_get_text(move, "agent"),
            result_get_text(move, "move"));
    if (result_has(move, "instead"))
        fprintf(out, " (%s would win)", result_get_text(move, "instead"));
    else if (result_get_flag(move, "forced"))
        fputs(" (it has no other)", out);
    result_put_built(fields, "text", &builder);
    run_tell(&self->run, "move", fields);
}

static bool step(struct run *run)
{
    static const char *const from_start[] = {"coalition", "winning", "within", "cost"};
    static const char *const from_end[] = {"moves", "state", "repeats", "facts",
                                           "mover", "stays", "broken"};
    struct explanation *self = (struct explanation *)run;
    const struct turn_play *rules = (const struct turn_play *)self->play;
    const bool is_ready = play_prepare(self->play);
    solution_tell_layers(&rules->solution, rules->prices.scale, run, &self->untold);
    if (!is_ready)
        return false;
    json_t *start = json_object();
    self->play->ops->report(self->play, start);
    play_out(self->play);
    /* If the work is stopped, nothing is committed, and the next step plays from the start. */
    const bool is_whole = play_commit(self->play);
    for (int i = 0; is_whole && i < COUNT_OF(from_start); i++)
        json_object_set(self->findings, from_start[i], json_object_get(start, from_start[i]));
    json_decref(start);
    if (!is_whole)
        return false;
    for (int i = 0; i < COUNT_OF(from_end); i++)
        json_object_set(self->findings, from_end[i],
                        json_object_get(self->play->report, from_end[i]));
    name_opponents(self->findings);
    tell_verdict(self);
    const json_t *moves = json_object_get(self->findings, "moves");
    for (size_t i = 0; i < json_array_size(moves); i++)
        tell_move(self, json_array_get(moves, i));
    return true;
}

static void report(const struct run *run, json_t *result)
{
    result_put(result, "winning", json_null());
    json_object_update(result, ((const struct explanation *)run)->findings);
}

static void free_explanation(struct run *run)
{
    struct explanation *self = (struct explanation *)run;
    play_free(self->play);
    json_decref(self->findings);
    free(self);
}

struct run *explanation_start(struct arena *arena, const struct set *coalition,
                              const struct prices *prices, struct error *error)
{
    static const char *const kinds[] = {"layer", "verdict", "move", NULL};
    static const struct run_type type = {.event_kinds = kinds,
                                         .is_aside = true,
                                         .step = step,
                                         .report = report,
                                         .free = free_explanation};
    struct play *play = turn_play_new(arena, coalition, prices, NULL, error);
    if (!play)
        return NULL;
    struct explanation *self = memory_new(1, sizeof(*self));
    *self = (struct explanation){.run.type = &type, .play = play, .findings = json_object()};
    return &self->run;
}
