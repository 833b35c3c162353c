/* A machine in the session. */
#ifndef ENTENTE_SHELL_MACHINE_OBJECT_H
#define ENTENTE_SHELL_MACHINE_OBJECT_H

#include "../call.h"
#include "entente/machine/machine.h"
#include "source.h"

struct machine_object {
    struct object object;
    struct source *source;
    struct machine *machine;
};

struct object *machine_object_read(struct source *source, const char *file, struct error *error);

const struct machine_object *call_machine(const struct call *call, const char *name);

/* Adds a machine to the session as `session_add_or_replace` does. It takes over the text. */
struct object *call_keep_machine(const struct call *call, char *text, const char *name,
                                 const char *hint);

/* Keeps the machine that a run has made, and reports its name and, if it is short, its text. */
bool call_keep_strategy(const struct call *call, const struct run *run, const char *name,
                        const char *hint);

#endif
