/* A circuit in the session. Users know it as a game, since the coalition commands work on it. */
#ifndef ENTENTE_CIRCUIT_OBJECT_H
#define ENTENTE_CIRCUIT_OBJECT_H

#include "entente/game/circuit.h"
#include "source.h"

/* The circuit of any object, or NULL. */
struct circuit *object_circuit(const struct object *object);

struct object *circuit_object_read_open_psa(struct source *source, const char *file,
                                            struct error *error);
struct object *circuit_object_read_mulval(struct source *source, const char *file,
                                          struct error *error);
struct object *circuit_object_read_vote(struct source *source, const char *file,
                                        struct error *error);
struct object *circuit_object_read_text(struct source *source, const char *file,
                                        struct error *error);

#endif
