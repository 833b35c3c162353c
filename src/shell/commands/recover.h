/* The `recover` command. */
#ifndef ENTENTE_RECOVER_H
#define ENTENTE_RECOVER_H

#include "../call.h"

bool execute_recover(struct call *call);
void render_recovered(FILE *out, const json_t *result);

#endif
