/* Agents that are held to strategies, and the questions about such strategies. */
#ifndef ENTENTE_SOLVE_COMMITMENT_H
#define ENTENTE_SOLVE_COMMITMENT_H

#include "entente/base/values.h"
#include "entente/solve/logic.h"

/* Some strategies, with all that they need, so that it keeps its meaning when those change. It is
 * shared by counting, and does not change once it is. */
struct commitment {
    int references;
    text_list names;
    text_list machines; /* for each name the text of its machine, or NULL for a specification */
    json_t *specs;      /* all that had been typed, as the rule language takes them; or NULL */
};

typedef LIST(struct commitment *) commitment_list;

/* These keep the specifications, and copy the texts. */
struct commitment *commitment_new(json_t *specs);
void commitment_add(struct commitment *self, const char *name, const char *machine);
void commitment_release(struct commitment *self);

/* Fails if it is empty, or if nothing would follow from it for the game. */
bool commitment_suits(const struct commitment *self, const struct game *base, struct error *error);

/* The stored form is {"names": [name], "specs": {name: text}, "machines": {name: text}}. */
json_t *commitment_save(const struct commitment *self);
struct commitment *commitment_restore(const json_t *saved);

commitment_list commitments_copy(const commitment_list *list);
void commitments_clear(commitment_list *list);
bool commitments_equal(const commitment_list *list, const commitment_list *other);

/* A new list of the names of all their strategies. */
json_t *commitments_names(const commitment_list *list);

/* A new, unfinished fork of any game as a model, with some commitments imposed in turn; or NULL.
 * The list may be NULL. So may `notes`, which else becomes the `coalition` of the last commitment,
 * and any `warning`. */
struct model *fork_committed(struct game *base, const commitment_list *commitments, json_t *notes,
                             struct error *error);

/* Takes over a fork. Returns a new space cache of it, finished; or NULL. */
struct space_cache *space_cache_of_fork(struct model *fork, struct error *error);

/* Checks `NAME for AGENTS RULES` in a line. Returns a copy of the name, or NULL. */
char *specification_check(struct game *base, const struct place *place, int offset, int end,
                          struct error *error);

/* A new text of a specification as one choice among flat rules, or NULL. */
char *specification_standard_form(struct game *base, json_t *specs, const char *name,
                                  struct error *error);

/* Whether a goal is sure under some commitments, for each value of a game's parameters. */
struct verification {
    struct game *base;
    const char *text, *path; /* of its file, which is read again for each case of the ranges */
    json_t *parameters;      /* that it was read with */
    struct grid ranges;
    commitment_list commitments; /* the last is the one in question */
    struct place place;          /* of the line that states the goal */
    int offset, end;             /* of the goal there; `offset` is -1 if it has none */
    const char *goal;            /* for that case; NULL for the file's own */
    const char *engine;
    struct information information;
};

/* Takes over the ranges and the commitments, even if it fails, and copies the rest. */
struct run *verification_start(struct verification request, struct error *error);

/* Whether two strategies permit the same actions; or else whether they never apply together, or
 * without a second the rules of the first. */
struct comparison {
    const struct commitment *strategies[2];
    bool of_equivalence;
    int at_fault; /* after a failure, the strategy that could not be followed, or -1 */
};

struct run *comparison_start(struct game *base, struct comparison *request, struct error *error);

/* Adds `equivalent` or `disjoint`, `states`, and any `counterexample` with its `reasons`. */
void comparison_report(const struct comparison *request, struct run *run, json_t *result);

#endif
