/* Sets of decisions that cannot all be kept. A decision gives a window an option. */
#ifndef ENTENTE_OBSERVED_NOGOODS_H
#define ENTENTE_OBSERVED_NOGOODS_H

#include "entente/base/memory.h"

struct nogood {
    int first, count; /* in `parts` */
    int next;         /* that watches the same window, plus one */
};

struct nogood_part {
    int window, option;
};

/* A zeroed store is empty. */
struct nogoods {
    LIST(struct nogood) all;
    LIST(struct nogood_part) parts;
    int_list watchers; /* by window: the first nogood that watches it, plus one */
};

/* Learns that some windows cannot all have their present options. The `watched` one is about to
 * lose its own. A nogood that is long, or one too many, is dropped. */
void nogoods_add(struct nogoods *self, const int_list *windows, int watched,
                 const int_list *options);

/* After a window has got its option: a nogood that the options now make up, or NULL. They are by
 * window, and negative where there is none. It adds to the work. */
const struct nogood *nogoods_find(struct nogoods *self, int window, const int_list *options,
                                  long *work);

void nogoods_clear(struct nogoods *self);

#endif
