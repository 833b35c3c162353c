/* The explicit engine: every state with its joint actions and their outcomes, and regions as bits.
 */
#ifndef ENTENTE_SPACE_LISTED_H
#define ENTENTE_SPACE_LISTED_H

#include "engines.h"
#include "entente/base/adjacency.h"
#include "entente/game/census.h"
#include "entente/game/states.h"
#include "entente/game/stepper.h"

struct bits {
    int references;
    struct set *states;
};

struct listed {
    struct space space;
    struct stepper *stepper;
    struct starts *starts; /* NULL once all are found */
    int start_count;
    struct states states;
    long effort;          /* of the search so far */
    struct census census; /* until that is over */

    /* A menu has, for each agent, where its options begin in `options`, and then where the last
     * ends. */
    int_list menus, options;
    struct interner menu_numbers;
    int_list menu_of, first_move; /* by state */
    int_list first_target, targets;
    struct adjacency sources;

    LIST(struct bits) regions;
    int_list unused; /* numbers of regions */
    int *actions, *strides;
};

/* Does a little of the search, and says whether it is over. */
bool listed_explore(struct listed *self);

#endif
