/* Local coordinates for Newton's method on behavioural strategies. At each set the likeliest action
 * is the *reference*. Every other action of the chart has an equation, about its advantage over the
 * reference, and an unknown, which moves its set's mixture towards it. */
#ifndef ENTENTE_EQUILIBRIA_NEWTON_CHART_H
#define ENTENTE_EQUILIBRIA_NEWTON_CHART_H

#include "multilinear.h"

/* Past these a dense Jacobian takes too much memory, or too long for one step. */
enum { CHART_MOST_SEQUENCES = 2000, CHART_MOST_WORK = 300000000 };

struct chart_unknown {
    int set, sequence, reference;
};

struct chart {
    struct multilinear *form;
    int *slots; /* of each sequence: its place among those of the chart, or -1 */
    int slot_count;
    struct chart_unknown *unknowns; /* in the order of their sequences */
    int size;                       /* the number of those */
    LIST(double) derivatives;       /* room for a matrix by slots */
    double *means;                  /* room for a number for each set */
};

struct chart chart_new(struct multilinear *form);
void chart_free(struct chart *chart);

/* Chooses the coordinates. `has` says which sequences are in the chart, or is NULL for all. With a
 * sequence it must have the one before, and all at its set whose shares are not zero. */
void chart_choose(struct chart *chart, const double *shares, const bool *has);

/* Each unknown's advantage, if the sequences have these values and later play keeps to the shares.
 * It overwrites the values. */
void chart_advantages(struct chart *chart, const double *shares, double *values,
                      double *advantages);

/* Fills rows of `width` entries with the derivatives of each advantage by each unknown. It leaves
 * out the effect of a player's own later moves, which is none where the equations hold. */
void chart_jacobian(struct chart *chart, const struct behaviour *behaviour, double *matrix,
                    int width);

#endif
