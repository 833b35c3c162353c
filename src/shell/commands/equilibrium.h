/* What the commands about the equilibria of trees share. */
#ifndef ENTENTE_SHELL_EQUILIBRIUM_H
#define ENTENTE_SHELL_EQUILIBRIUM_H

#include "../session/trees.h"

// clang-format off
#define CLASSES_OPTION                                                                             \
    {.name = "classes", .type = OPTION_TEXT, .help = "classes that hold their players, as `a,b`"}
// clang-format on

/* Fills `classes` by player, from the option or the call's memo. On failure, none are to free. */
bool call_read_classes(struct call *call, const struct tree *tree, const char *option,
                       struct strategy_class **classes);

/* Makes the result's strategy, if it has one, the current one. */
bool adopt_strategy(struct call *call, struct run_object *self);

extern const struct option_spec nash_options[];
struct run *begin_nash(struct call *call);
bool conclude_nash(struct call *call, struct run_object *self);

#endif
