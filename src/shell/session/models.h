/* The commands' parts that are for models. */
#ifndef ENTENTE_SESSION_MODELS_H
#define ENTENTE_SESSION_MODELS_H

#include "entente/solve/logic.h"
#include "game_object.h"
#include "run_object.h"

const char *logic_engine(int index);

#define LOGIC_ENGINE_OPTION                                                                        \
    {                                                                                              \
        "engine", OPTION_CHOICE, "auto",                                                           \
            "explicit lists the states, and auto lets the engines race", .choice = logic_engine    \
    }

/* A play of a model. It is saved as its start and its decisions, and solved again when it is next
 * needed. */
struct match_object {
    struct object object;
    struct game_object *subject; /* a snapshot */
    struct set *coalition, *control;
    uint64_t *start;    /* NULL until it is known */
    int_list decisions; /* all of them, the user's and the replies */
    int_list users;     /* where the user's are among those */
    struct sentence *goal;
    struct model_checker *checker;
    struct model_play *match;
    json_t *report; /* as of the last decision, or NULL */
};

/* Takes over the snapshot and the sets, even if it fails. */
struct match_object *match_object_new(struct object *subject, struct set *coalition,
                                      struct set *control, struct error *error);

/* What `play`, `move` and `undo` do on a model. The first takes over a snapshot and the sets. */
bool match_begin(struct call *call, struct object *subject, struct set *coalition,
                 struct set *control);
bool match_move(struct call *call);
bool match_undo(struct call *call);
void render_match(FILE *out, const json_t *result);

#endif
