/* The path of logit quantal response equilibria, from a prior at precision 0 towards a Nash
 * equilibrium as the precision grows. */
#ifndef ENTENTE_EQUILIBRIA_LOGIT_PATH_H
#define ENTENTE_EQUILIBRIA_LOGIT_PATH_H

#include "newton_chart.h"

/* A place, or a direction. */
struct logit_vector {
    double *logs;  /* of each sequence's share */
    double lambda; /* the precision, by a typical payoff */
};

struct logit_path {
    struct multilinear *form;
    struct chart chart;
    double *prior;  /* what each sequence is worth beside its payoffs, at any precision */
    double caution; /* 1 or more: it shortens the strides */

    struct logit_vector point, tangent; /* the last point that was accepted */
    int orientation;                    /* the sign of the determinant there */
    double stride;                      /* the length of the next prediction */

    struct logit_vector trial;
    struct behaviour behaviour; /* at the trial */
    int corrections;            /* of the trial so far; 0 if there is none */
    double first_distance, last_distance;

    double *weights; /* of each unknown in the measure of length, and then of the precision */
    double *values, *advantages, *matrix; /* room for the equations */
};

enum logit_progress { LOGIT_CORRECTING, LOGIT_AT_POINT, LOGIT_LOST };

struct logit_path *logit_path_new(struct multilinear *form);
void logit_path_free(struct logit_path *path);

/* Goes to the start of the path of `prior`. */
void logit_path_start(struct logit_path *path);

/* Solves one system of linear equations. At a new point, `behaviour` is that of the point. */
enum logit_progress logit_path_step(struct logit_path *path);

#endif
