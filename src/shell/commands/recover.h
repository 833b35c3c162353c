/* The `recover` command. */
#ifndef ENTENTE_RECOVER_H
#define ENTENTE_RECOVER_H

#include "../call.h"

bool execute_recover(struct call *call);

#endif
