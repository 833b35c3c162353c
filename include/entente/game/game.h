/* A game on states, whatever it was read from: legal moves and successors here, and a controllable
 * predecessor in symbolic.h. Attractors know a game only so, and need it to be turn-based.
 *
 * A coalition wins if it can force the play into the goal. The choice among several successors of
 * one move is made against it, and so is that among several starts, unless the game has
 * `picks_start`. Outcomes may also have probabilities, which only questions of chance heed. A play
 * that stops stays where it is, so a dead end is won only if it is a goal. */
#ifndef ENTENTE_GAME_H
#define ENTENTE_GAME_H

#include "entente/base/names.h"
#include "entente/base/result.h"
#include "entente/bdd.h"

enum {
    GAME_MAX_AGENTS = 10000, /* unless it is given as its graph */
    GAME_EVERYONE = -1,      /* the mover of a state in which all agents choose at once */
    GAME_NOBODY = -2,        /* in a game with chance, that of a state with nothing to choose */
};

struct game;
struct symbolic_game;
struct bit_game;
struct model;

/* The moves of one state. A move with several outcomes is listed once for each, in a row. */
struct moves {
    int_list labels;
    LIST(uint64_t) successors; /* one packed state for each label */
    LIST(double) chances;      /* of each outcome, given its move; empty in a game without chance */
    const struct error
        *fault;      /* what is wrong with the game in this state, or NULL; it is the game's */
    bool is_partial; /* the watchdog cut the list short */
};

struct game_ops {
    void (*start)(const struct game *game, int index, uint64_t *state);
    int (*mover)(const struct game *game, const uint64_t *state);
    bool (*is_goal)(const struct game *game, const uint64_t *state);
    void (*moves)(const struct game *game, const uint64_t *state, struct moves *moves);

    /* Whose action a label is. Needed only in a turn-based game as the user loads it. */
    int (*owner)(const struct game *game, int label);

    /* A label's action as its owner names it, where that differs from the label's name. Optional.
     */
    const char *(*verb)(const struct game *game, int label);

    /* Writes a move of a state whose mover is GAME_EVERYONE, since that has no name. */
    void (*write_joint_action)(FILE *out, const struct game *game, const uint64_t *state,
                               int label);

    /* Adds the actions that a move takes. Optional, and then that is just its label. */
    void (*list_actions)(const struct game *game, const uint64_t *state, int label,
                         int_list *actions);

    bool (*holds)(const struct game *game, const uint64_t *state, int fact);

    /* Adds the facts that hold. Optional, for a game that can do better than try them all. */
    void (*list_facts)(const struct game *game, const uint64_t *state, int_list *facts);

    /* A new symbolic form, which the game must outlive, or NULL if the watchdog cut in. Optional,
     * as are the next two. */
    struct symbolic_game *(*symbolic)(const struct game *game);

    /* Returns a state's part in the symbolic form, and adds the variables that are true in it. */
    int (*locate)(const struct game *game, const struct symbolic_game *form, const uint64_t *state,
                  struct set *variables);

    /* The states of any part in which a fact holds, as a temporary. */
    dd (*fact_states)(const struct game *game, int fact);

    /* A new game with the same moves, less the facts that bear neither on them nor on the goal and
     * are not `kept`. A `goal` of facts that must all hold replaces the game's own. Optional. */
    struct game *(*slice)(struct game *game, const int_list *goal, const int_list *kept);

    /* Of a lasting game: whether a play that comes here again and again is won. */
    bool (*is_lasting)(const struct game *game, const uint64_t *state);

    /* Whether a play that stayed here for ever would be won. Optional, and then only a goal is. */
    bool (*wins_by_staying)(const struct game *game, const uint64_t *state);

    /* How much of its goal a play has behind it, where that takes memory. Optional. */
    int (*progress)(const struct game *game, const uint64_t *state);

    /* For questions of chance; optional. The first reads a condition on a state from one byte of a
     * line to another, as it is typed at the prompt, and returns a number for it, or -1. The second
     * returns 1 or 0, or else -1 with an error. */
    int (*read_condition)(struct game *game, const struct place *place, int offset, int end,
                          struct error *error);
    int (*satisfies)(const struct game *game, const uint64_t *state, int condition,
                     struct error *error);

    /* What a move earns of one of the `rewards`, with what is earned by leaving its state. The
     * label is negative where there is no move. Returns NAN with an error if that is negative or
     * has no value. */
    double (*reward)(const struct game *game, const uint64_t *state, int label, int reward,
                     struct error *error);

    /* A new object of a state's variables by name, as numbers, truth values or texts. Optional. */
    json_t *(*describe_state)(const struct game *game, const uint64_t *state);

    /* Adds the figures that `info` shows, and a phrase about them as `summary`. */
    void (*describe)(const struct game *game, json_t *result);

    void (*free)(struct game *game);
};

/* The first member of each kind of game. A game never changes, and is shared by counting. */
struct game {
    const struct game_ops *ops;
    int references;
    const struct names *agents;
    const struct names *facts;   /* what may be true of a state */
    const struct names *actions; /* the name of each label of a single mover */
    const struct names *rewards; /* the names of its reward structures, or NULL */
    int state_words;             /* the length of a packed state */
    int start_count;
    double position_bound;        /* no more positions than this can be reached */
    bool turn_based;              /* one mover in each state, and one outcome for each move */
    bool has_chance;              /* the outcomes of its moves have probabilities */
    bool lasting;                 /* a play can also be won by going on for ever */
    bool picks_start;             /* one won start is enough. Never with a symbolic form */
    const double *wages, *prices; /* of each agent and each action, if the game states any */
    const struct bit_game *bits;  /* the game as rules on bits, if it has that form */

    /* The actions that an agent may be bound to take during the move of another, or NULL. Such a
     * step is not labelled by them, so they can have neither a price nor an offer. */
    const struct set *concurrent_actions;

    /* If it is one; then the model checker decides who wins, and `model_list_starts` must come
     * before its starts are asked for. */
    struct model *model;
};

struct game *game_keep(struct game *game);
void game_release(struct game *game);

static inline int game_agent_count(const struct game *game)
{
    return names_count(game->agents);
}

/* Replaces `moves` with those of a state. */
void game_moves(const struct game *game, const uint64_t *state, struct moves *moves);

/* Replaces `facts` with those that hold in a state. */
void game_facts(const struct game *game, const uint64_t *state, int_list *facts);

/* Replaces `actions` with those that a move takes. */
void game_actions(const struct game *game, const uint64_t *state, int label, int_list *actions);

/* Adds a move, and returns its successor to be edited: a copy of `state`. */
uint64_t *moves_add(struct moves *moves, int label, const uint64_t *state, int state_words);
bool moves_have_one_outcome(const struct moves *moves);
void moves_free(struct moves *moves);

#endif
