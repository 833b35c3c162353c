/* Seeded families of games. */
#ifndef ENTENTE_FORMATS_GENERATOR_H
#define ENTENTE_FORMATS_GENERATOR_H

#include "entente/base/option.h"
#include "entente/base/random.h"

struct tree;

/* It writes the text of a file, which is then read as any other; or it builds a tree, whose text
 * would be far larger than the tree itself. */
struct generator {
    const char *name, *summary;
    const char *extension; /* of the format that it writes */
    const struct option_spec *options;
    bool (*write)(FILE *out, const json_t *options, struct random *random, struct error *error);
    struct tree *(*build)(const json_t *options, struct random *random, struct error *error);
};

#define GENERATOR_SEED_OPTION                                                                      \
    {                                                                                              \
        "seed", OPTION_INTEGER, NULL, "seed, in place of the session's", .most = 1e15              \
    }

extern const struct generator generator_random, generator_autistic, generator_majority,
    generator_hitting, generator_routing, generator_flipit, generator_pursuit, generator_kuhn,
    generator_leduc, generator_tree, generator_terrain, generator_tileworld;

#endif
