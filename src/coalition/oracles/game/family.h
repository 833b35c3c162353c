/* Algorithm 5 of the thesis: for each position at once, the coalitions that win from there, as a
 * diagram over the agents. A position's owner wins with any legal move if hired, and otherwise
 * there must be a legal move and each must win. */
#ifndef ENTENTE_GAME_FAMILY_H
#define ENTENTE_GAME_FAMILY_H

#include "entente/solve/arena_state.h"

struct family;

/* `trial_size`, `patient` and the step are as `struct oracle_ops` describes them. */
struct family *family_new(struct arena *arena, enum engine engine, long trial_size, bool patient);
enum family_state family_step(struct family *family, dd *winners);
void family_free(struct family *family);

#endif
