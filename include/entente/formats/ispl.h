/* What the parts of the ISPL reader share. */
#ifndef ENTENTE_FORMATS_ISPL_H
#define ENTENTE_FORMATS_ISPL_H

#include "entente/game/condition.h"
#include "entente/game/lexicon.h"

/* Moves past `end SECTION`, if that is next. */
bool ispl_ends(struct words *words, const char *section);
const struct word *ispl_name(struct words *words, const char *what);

/* Reads `{a, b};` of names that are known. */
bool ispl_members(struct words *words, const struct names *known, const char *noun,
                  int_list *members);

/* The two passes over an agent, from after its name. The first adds its Obsvars to the list. */
bool ispl_declare_agent(const struct scope *scope, int_list *public_variables);
bool ispl_define_agent(const struct scope *scope, bool single);

/* Makes names of all words but MCMAS's keywords, which it knows in one letter case only. */
void ispl_take_strictly(struct words *words);

#endif
