/* Whether a coalition has *uniform* strategies, which act alike after the same observations, and
 * which together win from all of some starts. */
#ifndef ENTENTE_OBSERVED_UNIFORM_H
#define ENTENTE_OBSERVED_UNIFORM_H

#include "knowledge_sets.h"
#include "window_search.h"

enum uniform_stage {
    UNIFORM_BUILDING,
    UNIFORM_GLANCING, /* a short search without memory */
    UNIFORM_POOLING,  /* all members as one */
    UNIFORM_RECALLING,
    UNIFORM_SEARCHING,
    UNIFORM_DONE
};

struct uniform_solver {
    struct uniform_goal goal;
    struct information information;
    int_list members, starts;
    enum uniform_stage stage;
    json_t *news; /* an event that the last step has to tell, or NULL */

    /* Once it is done. */
    bool wins;
    bool is_final;       /* no more memory would change the verdict */
    const char *failure; /* why there is no verdict, or NULL */

    struct team_game *whole;
    int_list groups;        /* by member: the first who sees alike */
    int group;              /* that is in hand, by its first member */
    struct team_game *part; /* of that group, unless it is everyone */

    /* The stage in hand has one of these, and a win leaves it. */
    struct knowledge_sets *sets;
    struct window_search *search;
    int memory;       /* of that search */
    int least_memory; /* less is known to lose */
};

/* The members are agents who have a choice somewhere, in rising order. It copies the lists. */
struct uniform_solver *uniform_solver_new(struct uniform_goal goal, struct information information,
                                          const int_list *members, const int_list *starts);
void uniform_solver_free(struct uniform_solver *self);

/* Does a little work, and says whether it is done. */
bool uniform_solver_step(struct uniform_solver *self);

enum { RECALL_AT_START = -1 };

/* After a win: what a member remembers once it has seen a state, and the place among its options of
 * its action then, which is -1 if any will do. */
int uniform_solver_recall(struct uniform_solver *self, int member, int before, int state);
int uniform_solver_option(const struct uniform_solver *self, int member, int memory, int state);

struct unfolded {
    int state;
    int before, after; /* the memories, until the state is seen and from then on */
    int parent;        /* a row, or -1 */
};

/* The winning strategies, unfolded: the states that they can lead to, each with what the members
 * remember there. A member that is free takes its first action. */
struct unfolding {
    struct uniform_solver *solver;
    struct interner memories; /* each member's, together; the first is that of the start */
    struct map numbers;
    LIST(struct unfolded) rows;
    int expanded;
    int *key;
};

/* Set the solver, and zero the rest. Does a little work, and says whether it is done. */
bool unfolding_step(struct unfolding *self);
void unfolding_clear(struct unfolding *self);

static inline int unfolding_memory(const struct unfolding *unfolding, int memories, int member)
{
    return ((const int *)interner_key(&unfolding->memories, memories))[member];
}

/* As `uniform_solver_option`, for a row. */
int unfolding_option(const struct unfolding *self, int row, int member);

/* A new list of the first decisions of the winning strategies, as `holds` reports them. */
json_t *uniform_solver_describe(struct uniform_solver *self);

#endif
