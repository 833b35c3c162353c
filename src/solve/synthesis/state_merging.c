/* Greedy state merging. Each state joins the first earlier one that it can, which may force their
 * successors to be merged too. The result is small and not smallest: that problem is NP-hard. */
#include "state_merging.h"

#include <string.h>

#include "entente/base/map.h"

enum { MOST_WORK = 5000000 };

/* A class is known by its least state. */
static int class_of(const int *parents, int state)
{
    while (parents[state] != state)
        state = parents[state];
    return state;
}

/* Says whether the two were apart. */
static bool unite(int *parents, int state, int other)
{
    state = class_of(parents, state);
    other = class_of(parents, other);
    parents[state > other ? state : other] = state > other ? other : state;
    return state != other;
}

/* Merges what must follow from the merges so far. Fails if two outputs clash, or for want of work.
 */
static bool close_classes(const behaviour_list *behaviours, int *parents, long *work)
{
    bool is_valid = true;
    for (bool changed = true; is_valid && changed;) {
        struct map answers = {0};
        changed = false;
        for (int i = 0; is_valid && i < behaviours->count; i++) {
            const struct behaviour *own = &behaviours->items[i];
            const uint64_t key =
                map_pair(2 * class_of(parents, own->state) + own->is_transition, own->input);
            const int earlier = map_intern(&answers, key, own->answer);
            if (own->is_transition)
                changed |= unite(parents, earlier, own->answer);
            is_valid = (own->is_transition || earlier == own->answer) && ++*work < MOST_WORK;
        }
        map_free(&answers);
    }
    return is_valid;
}

int *merge_states(const behaviour_list *behaviours, int state_count)
{
    int *parents = memory_new(state_count, sizeof(int));
    int *trial = memory_new(state_count, sizeof(int));
    for (int state = 0; state < state_count; state++)
        parents[state] = state;
    long work = 0;
    for (int state = 1; state < state_count; state++) {
        for (int other = 0; other < state && parents[state] == state && work < MOST_WORK; other++) {
            work++;
            if (parents[other] != other)
                continue;
            memcpy(trial, parents, state_count * sizeof(int));
            work += state_count;
            unite(trial, state, other);
            if (close_classes(behaviours, trial, &work))
                memcpy(parents, trial, state_count * sizeof(int));
        }
    }
    for (int state = 0, count = 0; state < state_count; state++)
        trial[state] = parents[state] == state ? count++ : trial[parents[state]];
    free(parents);
    return trial;
}
