/* The views of the table, and what they share. */
#ifndef ENTENTE_VIEWS_H
#define ENTENTE_VIEWS_H

#include "entente/ui/view.h"

void draw_lattice(struct area area, const struct scene *scene);
void draw_search(struct area area, const struct scene *scene);
void draw_cores(struct area area, const struct scene *scene);
void draw_bounds(struct area area, const struct scene *scene);
void draw_curve(struct area area, const struct scene *scene);
void draw_layers(struct area area, const struct scene *scene);
void draw_descent(struct area area, const struct scene *scene);
void draw_play(struct area area, const struct scene *scene);
void draw_tree(struct area area, const struct scene *scene);
void draw_machine(struct area area, const struct scene *scene);
void draw_race(struct area area, const struct scene *scene);
void draw_gap(struct area area, const struct scene *scene);
void draw_evidence(struct area area, const struct scene *scene);
void draw_match(struct area area, const struct scene *scene);
void draw_terrain(struct area area, const struct scene *scene);
void draw_board(struct area area, const struct scene *scene);
void draw_evolution(struct area area, const struct scene *scene);

/* A field at evenly spread events, of which the last is the run's position; NAN where there is
 * none. The caller frees the array. */
double *sample_field(const struct run *run, const char *field, int count);

/* The row of a value in a chart, or -1 for NAN. */
int chart_row(double value, double least, double most, int rows);

/* Fills the area with a vertical axis and the values at its ends. */
void put_axis(struct area area, double least, double most);

/* The latest event of a kind at or before an event number, or 0. */
long latest_event(const struct run *run, long number, const char *kind);

/* Puts a value as people write it. */
int put_value(struct area area, int x, int y, enum style style, const json_t *value);

/* What a search calls a set that wins, or one that loses. */
const char *verdict_word(const struct run *run, bool wins);

/* Puts the bounds and the best coalition, as they were at the run's position, on the first row. */
void put_standing(struct area area, const struct run *run);

/* Puts who is to move in a play, and a row for each choice. Returns the number of rows. */
int put_choices(struct area area, const json_t *play);

/* A word for a row of a legend. It is left out if it does not fit. */
int put_legend(struct area area, int x, int y, enum style style, const char *sign,
               const char *meaning);

#endif
