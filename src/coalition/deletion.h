/* Making a winner minimal by deletion. Often most members are not needed, so they are tried in
 * runs, which double after a win and halve after a loss. */
#ifndef ENTENTE_COALITION_DELETION_H
#define ENTENTE_COALITION_DELETION_H

#include "entente/base/set.h"

/* Its owner fills the candidates, and frees them. The last are tried first. */
struct deletion {
    int_list candidates;
    int stride; /* how many of the last are being tried without; 0 at first */
};

/* Takes the verdict on a coalition, which at first is the winner, and changes it into the next to
 * check. Returns false if there is none, and it is then minimal. A win may come with a `witness`,
 * a part that wins too. */
bool deletion_advance(struct deletion *self, struct set *coalition, bool wins,
                      const struct set *witness);

#endif
