/* A play of a turn-based game, with the game solved for a coalition so that each move is known to
 * win or lose for it. */
#ifndef ENTENTE_SOLVE_PLAY_H
#define ENTENTE_SOLVE_PLAY_H

#include "entente/machine/machine.h"
#include "entente/solve/arena.h"

/* Costs of actions as whole numbers, of which `scale` make one. Without `units`, all are free. */
struct prices {
    int64_t *units;
    double scale;
};

/* The caller frees the units. */
struct prices prices_copy(const struct prices *prices, const struct game *game);

enum play_state {
    PLAY_GOING,
    PLAY_WON,
    PLAY_LOST,   /* there is no move, or the goal can no longer be met */
    PLAY_LOOPED, /* the position has been seen before; play may go on */
};

struct play;

/* Returns NULL unless the game is turn-based and suits any prices. Those are copied. Of several
 * starts, `play_prepare` takes the coalition's best if it picks, and else its worst. */
struct play *play_new(struct arena *arena, const struct set *coalition, const struct prices *prices,
                      struct error *error);
void play_free(struct play *play);

/* Does a little of the solving, and returns whether it is done. Advice and reports need it done. */
bool play_prepare(struct play *play);

enum play_state play_state(const struct play *play);

/* Whether the position has been seen before, at this turn or a later one. */
bool play_repeats_since(const struct play *play, int turn);
int play_mover(const struct play *play);

/* The labels of the legal moves, valid until the next move. */
const int_list *play_choices(const struct play *play);

/* The label of the mover's best move: for the coalition if it is a member, and else against it. */
int play_advice(const struct play *play);

/* Whether the position is lost although one of its moves would win. */
bool play_can_block(const struct play *play);

/* Returns false if no legal move has this label. */
bool play_move(struct play *play, int label);
void play_undo(struct play *play);

int play_length(const struct play *play);
int play_label_at(const struct play *play, int turn);
int play_mover_at(const struct play *play, int turn);

/* Replaces `facts` with those that hold before a turn, or now if that is the length. */
void play_facts_at(const struct play *play, int turn, int_list *facts);

/* Adds `coalition`, `winning`, `state`, `mover`, `facts`, `choices` and the `moves` so far. */
void play_report(const struct play *play, json_t *result);

/* Whether the game has all the names that a machine uses. */
bool machine_suits(const struct machine *machine, const struct game *game, struct error *error);

/* The label that a machine gives for the mover, or the only legal one, or else -1. */
int play_machine_choice(const struct play *play, const struct machine *machine,
                        const struct game *game);

/* A run that explains the verdict by playing a new play out. It takes over the play. */
struct run *explanation_start(struct play *play);

/* A run whose product is the text of a machine, if the coalition wins. */
struct run *strategy_start(struct arena *arena, const struct set *coalition,
                           const struct prices *prices, const char *engine, struct error *error);

struct synthesis_options {
    const char *engine;
    const char *spec_name; /* NULL if no specification is wanted */
    int most_rules;        /* of that */
};

/* The same for any goal on a model, without prices. It keeps the space cache and takes over the
 * goal. */
struct run *synthesis_start(struct space_cache *spaces, struct sentence *goal,
                            const struct set *coalition, const struct synthesis_options *options);

#endif
