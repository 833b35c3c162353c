/* A correlation device (Definition C.1 of the machines paper): a lottery over pure profiles, whose
 * moves it recommends one at a time. What is asked of it here is worked out on the tree, and so
 * checks the program that made it. */
#ifndef ENTENTE_EQUILIBRIA_DEVICE_H
#define ENTENTE_EQUILIBRIA_DEVICE_H

#include "entente/tree/equilibrium.h"

struct pure_profile {
    int_list *pures; /* by player */
    double **values; /* by player: counterfactual values, once they are needed */
    double probability;
};

struct device {
    const struct tree *tree;
    const struct efce_options *options;
    LIST(struct pure_profile) profiles;
};

/* A trigger deviation: when told `trigger`, play `sequences` from its set on. */
struct deviation {
    int player, trigger;
    int_list sequences;
    double gain;
};

/* Adds a copy of a profile, with no probability yet. */
void device_add(struct device *device, const int_list *pures);
void device_free(struct device *device);

/* The caller frees the profile. */
double *device_profile(const struct device *device, const struct pure_profile *drawn);

/* Calls `visit` with the best deviation from each signal that a player may get. */
void device_best_deviations(struct device *device, int player,
                            void (*visit)(void *context, const struct deviation *deviation),
                            void *context);

/* Replaces `sequences` with those from one up to another, and all below them. */
void sequences_below(const struct treeplex *treeplex, int first, int end, int_list *sequences);

#endif
