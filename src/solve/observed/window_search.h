/* The search for a team's strategies that remember a fixed number of observations. A *window* is an
 * agent's present view with those before it. */
#ifndef ENTENTE_OBSERVED_WINDOW_SEARCH_H
#define ENTENTE_OBSERVED_WINDOW_SEARCH_H

#include "team_game.h"

enum search_state { SEARCH_GOING, SEARCH_FOUND, SEARCH_EXHAUSTED };

enum { WINDOW_AT_START = -1 };

/* The team's game must be solved, and must outlive the search. */
struct window_search *window_search_new(const struct team_game *team, int memory);
void window_search_free(struct window_search *self);

enum search_state window_search_step(struct window_search *self);

/* The work so far, and how many partial strategies have failed. */
long window_search_work(const struct window_search *self);
long window_search_failures(const struct window_search *self);

/* A member's window after another and the sight of a state. */
int window_search_recall(struct window_search *self, int member, int before, int state);

/* Once it has found strategies: the place among its options of the action in a window, or -1 if it
 * does not matter. */
int window_search_option(const struct window_search *self, int window);

#endif
