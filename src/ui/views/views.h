/* The views of the table, and what they share. */
#ifndef ENTENTE_VIEWS_H
#define ENTENTE_VIEWS_H

#include <sys/param.h>

#include "window.h"

typedef void painter(struct area area, const struct scene *scene);

painter draw_lattice, draw_checks, draw_cores, draw_bounds, draw_curve, draw_layers, draw_descent;
painter draw_graph, draw_play, draw_state, draw_grid;
painter draw_tree, draw_table, draw_machine, draw_race, draw_gap;
painter draw_terrain, draw_tiles, draw_evolution;
painter draw_power, draw_importance, draw_plot, draw_events;

/* The part of an area from a row on. */
struct area rows_from(struct area area, int y);

/* The latest event of a kind at or before an event number, or 0. */
long latest_event(const struct run *run, long number, const char *kind);

/* Puts a value as people write it. */
int put_value(struct area area, int x, int y, enum style style, const json_t *value);

/* Puts an event as the transcript has it. */
void put_event(struct area area, int y, enum style style, const json_t *event);

/* What a search calls a set that wins, or one that loses. */
const char *verdict_word(const struct run *run, bool wins);

/* Puts the bounds and the best coalition, as they were at the run's position, on the first row. */
void put_standing(struct area area, const struct run *run);

/* Puts what the players expect from a tree's strategies, if that is known. Returns the rows. */
int put_expectation(struct area area, const struct scene *scene);

/* Puts who is to move in a play, and a row for each choice. Returns the number of rows. */
int put_choices(struct area area, const json_t *play);

/* Puts what there is to say of a state beside its values: how it came about, and what can be done
 * in it. Returns the number of rows. */
int put_situation(struct area area, const struct scene *scene);

/* A new object with the `values` of a play's or an event's state, and its `changes`. */
json_t *scene_state(const struct scene *scene);

/* Puts values in columns, with those that have changed marked. Returns the number of rows. */
int put_values(struct area area, json_t *values, const json_t *changes);

/* A word for a row of a legend. It is left out if it does not fit. */
int put_legend(struct area area, int x, int y, enum style style, const char *sign,
               const char *meaning);

#endif
