/* What the tests of proofs share. */
#ifndef ENTENTE_FORGERY_H
#define ENTENTE_FORGERY_H

#include "bench.h"

/* Changes or removes one value, somewhere below a list or an object. */
void tamper(json_t *value, struct random *random);

/* Writes the proof to a file, and audits that. */
bool is_valid(struct bench *bench, const json_t *proof, const char *path);

#endif
