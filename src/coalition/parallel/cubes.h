/* A search's space as cubes that do not overlap, and the order in which they are worked on. */
#ifndef ENTENTE_CUBES_H
#define ENTENTE_CUBES_H

#include "../seekers/seeker.h"

struct cubes {
    LIST(struct cube *) all;
    int64_t target, last_target; /* of the newest level, and of the one before */
    int64_t stride;              /* from one level to the next */
    long level_work;             /* of all the open cubes, when the newest level began */
    int levels;
    bool are_hands; /* of a seeker's own cases, one for each worker */
};

/* Fills in zeroed cubes with the whole space, or with the shard that the options name. `work` is
 * what the search has taken so far. */
void cubes_init(struct cubes *self, const struct seek *seek, long work);

/* Replaces the cubes by so many hands. */
void cubes_deal(struct cubes *self, int hands);
void cubes_clear(struct cubes *self);

/* The cube for one of so many workers to work on next, with its target set; or NULL if it has to
 * wait for the others. This may add a literal to a cube that is taken. */
struct cube *cubes_take(struct cubes *self, const struct seek *seek, int worker, int workers);

/* The least of their bounds. */
int64_t cubes_bound(const struct cubes *self);

/* Restoring fills in zeroed cubes, and returns false if they are damaged. */
json_t *cubes_save(const struct cubes *self);
bool cubes_restore(struct cubes *self, const struct seek *seek, const json_t *saved);

/* Whether the work on a cube has reached its target, or has left nothing in question there. */
bool cube_is_done(const struct cube *cube, const struct seek *seek);

/* Takes a step of a seeker that is confined to the cube. */
void cube_step(struct cube *cube, struct seek *seek, const struct seeker *seeker, void *state);

/* A cube's literals and bound, and the same put in place of those that it has. */
json_t *cube_save(const struct cube *cube);
bool cube_restore(struct cube *cube, const struct seek *seek, const json_t *saved);

#endif
