/* A correlation device: a lottery over pure profiles, whose moves it recommends one at a time. What
 * is asked of it here is worked out on the tree, and so checks the program that made it. */
#ifndef ENTENTE_EQUILIBRIA_DEVICE_H
#define ENTENTE_EQUILIBRIA_DEVICE_H

#include "entente/tree/equilibrium.h"

struct ticket {
    int_list *pures;   /* by player */
    double **harvests; /* by player, once they have been needed */
    double probability;
};

struct device {
    const struct tree *tree;
    const struct efce_options *options;
    LIST(struct ticket) tickets;
};

/* A way to do better than obeying: when told `trigger`, play `sequences` from its set on. */
struct temptation {
    int player, trigger;
    int_list sequences;
    double gain;
};

/* Adds a copy of a profile, with no probability yet. */
void device_add(struct device *device, const int_list *pures);
void device_free(struct device *device);

/* The caller frees the profile. */
double *ticket_profile(const struct device *device, const struct ticket *ticket);

/* Calls `visit` with the best deviation from each signal that a player may get. */
void device_tempt(struct device *device, int player,
                  void (*visit)(void *context, const struct temptation *temptation), void *context);

/* Replaces `sequences` with those from one up to another, and all below them. */
void list_below(const struct treeplex *treeplex, int first, int end, int_list *sequences);

#endif
