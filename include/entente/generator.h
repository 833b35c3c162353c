/* Seeded families of games. A generator writes the text of a file, which is then read as any other.
 */
#ifndef ENTENTE_GENERATOR_H
#define ENTENTE_GENERATOR_H

#include "entente/option.h"
#include "entente/random.h"

struct generator {
    const char *name, *summary;
    const char *extension; /* of the format that it writes */
    const struct option_spec *options;
    bool (*write)(FILE *out, const json_t *options, struct random *random, struct error *error);
};

#define GENERATOR_SEED_OPTION                                                                      \
    {                                                                                              \
        "seed", OPTION_INTEGER, NULL, "seed, in place of the session's", .most = 1e15              \
    }

extern const struct generator generator_random, generator_autistic, generator_majority,
    generator_hitting, generator_routing;

#endif
