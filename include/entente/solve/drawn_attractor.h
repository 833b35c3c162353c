/* What a coalition wins of a game that is drawn whole, for a view to show. It touches no arena, so
 * looking at a search cannot change its course. */
#ifndef ENTENTE_SOLVE_DRAWN_ATTRACTOR_H
#define ENTENTE_SOLVE_DRAWN_ATTRACTOR_H

#include "entente/formats/drawing.h"

/* For turn-based reachability. Marks the won positions and, unless it stops after some `layers`
 * (which is negative otherwise), the barricade of a loser. If no play is marked yet, it marks the
 * cheapest that wins, or the shortest to the barricade. */
void drawing_mark_attractor(struct drawing *drawing, const struct marks *marks, int layers);

#endif
