/* The search for a cheapest winning coalition, over any oracle. */
#ifndef ENTENTE_SEEK_H
#define ENTENTE_SEEK_H

#include "entente/knowledge.h"
#include "entente/oracle.h"
#include "entente/run.h"

struct seek_options {
    const char *method;
    const int64_t *wages; /* of each agent, not negative; NULL for one each */
    uint64_t seed;
};

/* The names of the methods, then NULL. */
const char *seek_method_name(int index);

/* The run takes over the oracle, even if it is refused. It reads and adds to the knowledge. */
struct run *seek_start(struct oracle *oracle, struct knowledge *knowledge,
                       const struct seek_options *options, struct error *error);

#endif
