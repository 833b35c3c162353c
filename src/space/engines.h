/* The two engines. Each makes a space that has yet to be explored. */
#ifndef ENTENTE_ENGINES_H
#define ENTENTE_ENGINES_H

#include "entente/space.h"

struct space *listed_space_new(struct model *model);
struct space *diagram_space_new(struct model *model);

#endif
