/* Results as text and as files. A renderer reads nothing but its result. */
#ifndef ENTENTE_SHELL_RENDER_H
#define ENTENTE_SHELL_RENDER_H

#include "entente/base/result.h"

void render_result(FILE *out, const json_t *result);
void render_events(FILE *out, const json_t *events);
void render_objects(FILE *out, const json_t *objects, const char *if_none);

/* Writes the first of a list of objects with the same fields, as a table. */
void render_rows(FILE *out, const json_t *rows, size_t most);

/* Writes an object's name and summary. */
void render_summary(FILE *out, const json_t *result);

/* Writes the result's `text`. */
void render_text(FILE *out, const json_t *result);

/* Writes why a run stopped early, if it did, and returns whether it is done. */
bool render_status(FILE *out, const json_t *result);

/* Writes a field's value between two pieces of text. */
void render_field(FILE *out, const char *before, const json_t *result, const char *field,
                  const char *after);

/* Writes a play's moves from the one at index `first` on. */
void render_moves(FILE *out, const json_t *moves, size_t first);

/* Writes how a play that is won or lost has ended. */
void render_ending(FILE *out, const json_t *result);

/* Writes the name and size of that machine, and returns whether it is short. */
bool render_strategy_size(FILE *out, const json_t *result);

/* Writes the last line of a search's result. */
void render_bounds(FILE *out, const json_t *result);

/* Writes a result, or a list of them, as JSON or CSV according to the path. */
bool export_value(FILE *out, const json_t *value, const char *path, struct error *error);

/* Writes the moves of a planning problem as the planning competitions do. */
bool export_plan(FILE *out, const json_t *moves, struct error *error);

/* Writes a play of a model, from the move at index `first` on, and how it ends. */
void render_steps(FILE *out, const json_t *play, size_t first);

void render_payoffs(FILE *out, const char *before, json_t *payoffs);

/* Writes who is demanded and who is barred. */
void render_fixed(FILE *out, const json_t *result);

json_t *power_rows(const json_t *result);
json_t *risk_rows(const json_t *result);
json_t *ranking_rows(const json_t *result);
json_t *block_rows(const json_t *result);

/* A new figure of a budget's curve, or JSON null if no attack has a cost to show. */
json_t *budget_figure(const json_t *result);

/* The figure that ends the text of a result with a curve, and its rows. One point makes none. */
void render_figure(FILE *out, const json_t *result);
int render_figure_rows(const json_t *result);

/* The `render` of each command. */
typedef void renderer(FILE *out, const json_t *result);

renderer render_check, render_seek, render_block, render_necessity, render_knowledge;
renderer render_cost, render_offers, render_bargain;
renderer render_derivation, render_why_of_task;
renderer render_budget;
renderer render_stackelberg, render_nash, render_efce, render_evaluation;
renderer render_sweep, render_merge, render_record, render_summarize, render_plot;
renderer render_why, render_play;
renderer render_winners, render_power;
renderer render_odds, render_risk;
renderer render_reachable, render_holds, render_pure_nash;
renderer render_machine, render_consistent, render_equivalent, render_minimum, render_class;
renderer render_start, render_advance, render_position, render_trace, render_runs;
renderer render_info, render_list, render_tree, render_export, render_saved, render_examples,
    render_recovered, render_echo, render_settings, render_words;
renderer render_spec, render_commit, render_comparison, render_verify, render_synthesize;
renderer render_episode, render_evolve, render_plan, render_simulate;

#endif
