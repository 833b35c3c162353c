/* How the commands of logic and strategy begin when their question is one of chance. */
#ifndef ENTENTE_SHELL_COMMANDS_CHANCE_H
#define ENTENTE_SHELL_COMMANDS_CHANCE_H

#include "../session/chance_object.h"
#include "commands.h"

extern const struct command chance_commands[];

/* Whether the subject is a PRISM model, or the formula compares a probability. */
bool call_asks_of_chance(const struct call *call);

struct run *begin_chance_reachable(struct call *call);
struct run *begin_chance_holds(struct call *call);
struct run *begin_chance_strategy(struct call *call);

#endif
