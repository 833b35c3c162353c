/* Lemke's path from a prior to an equilibrium, in floating point. */
#ifndef ENTENTE_EQUILIBRIA_LEMKE_PATH_H
#define ENTENTE_EQUILIBRIA_LEMKE_PATH_H

#include "lemke_system.h"

struct lemke_path {
    struct lemke_system *system;
    struct sparse_lu *lu;
    long *work;
    double fineness;
    long pivots;
    uint64_t signature, old_signature; /* hashes of the basis, now and some pivots ago */
    int entering;
    double *prior_payoffs; /* the column of z, which it puts into the system when it needs it */
    int *basis;            /* a variable for each row */
    double *levels, *perturbations; /* of those variables */
    double *perturbed_side;         /* what the perturbations add to the right-hand side */
    double *column;                 /* zero between pivots */
    lu_entry_list direction;        /* how fast each variable falls as the entering one rises */
    struct lemke_pivot last;
};

/* Paths may share a system. Its work, in about nanoseconds, is added to `work`. */
struct lemke_path *lemke_path_new(struct lemke_system *system, long *work);
void lemke_path_free(struct lemke_path *path);

/* Begins anew, from a prior with a weight for the row of each sequence. The usual tolerances are
 * multiplied by `fineness`. */
enum lemke_status lemke_path_start(struct lemke_path *path, const double *prior, double fineness,
                                   struct random *random);

/* Unless the path is lost, `last` tells of the pivot. On arrival the factors are fresh. */
enum lemke_status lemke_path_pivot(struct lemke_path *path);

/* Writes the weight of each sequence, by its row. */
void lemke_path_weights(const struct lemke_path *path, double *weights);

#endif
