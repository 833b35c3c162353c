/* The searches through the states of a planning task, from its start. Both are complete: they lose
 * only when nothing is left to try. */
#ifndef ENTENTE_TASK_SEARCH_H
#define ENTENTE_TASK_SEARCH_H

#include <string.h>

#include "entente/game/states.h"
#include "entente/solve/task_solver.h"
#include "relaxed_task.h"

/* The first member of each search. */
struct task_search {
    /* Does a little work, which it counts in the relaxed task. A win fills the policy. */
    enum verdict (*step)(struct task_search *search, struct policy *policy);
    void (*free)(struct task_search *search);

    const struct task *task;
    struct literals goal;
    struct relaxed_task *relaxed;
    struct states states;
    struct set *state, *next; /* room to work in */
    int estimate;             /* the least so far */
};

/* The task must outlive these. The first is for one whose actions have one outcome each. */
struct task_search *plan_search_new(const struct task *task);
struct task_search *policy_search_new(const struct task *task);

/* These set up and free the shared part. */
void task_search_init(struct task_search *search, const struct task *task);
void task_search_clear(struct task_search *search);

/* Makes a known state the search's `state`. */
static inline void task_search_recall(struct task_search *search, int number)
{
    memcpy(search->state->words, states_at(&search->states, number),
           search->state->word_count * sizeof(uint64_t));
}

#endif
