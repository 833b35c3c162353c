/* What a row was made from. Its cell SWEEP_INPUTS has a key, which is the same for the same script,
 * seed and parameters in any grid, and then `NAME=FINGERPRINT` for each file that the run read. */
#ifndef ENTENTE_PROVENANCE_H
#define ENTENTE_PROVENANCE_H

#include <time.h>

#include "entente/experiment/sweep.h"

/* Makes a run, and adds that cell to its row. */
void provenance_run(const struct sweep *sweep, json_t *row);

/* A new cell for a run that has not told what it read, with the files as they are now. If `since`
 * is given, a file that was modified later gets a fingerprint that matches none. */
char *provenance_guess(const struct sweep *sweep, long run, const struct timespec *since);

/* The key of a run, and the one in a cell, or 0 if that is empty. */
uint64_t provenance_key(const struct sweep *sweep, long run);
uint64_t provenance_key_in(const char *cell);

/* The new name of a file whose fingerprint in the cell is not the one `known` for it, or NULL. A
 * file that is not yet known becomes so: as it is on disk, or without a sweep as the cell has it.
 */
char *provenance_find_change(const char *cell, json_t *known, const struct sweep *sweep);

#endif
