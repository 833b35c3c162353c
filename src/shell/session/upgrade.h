/* Brings the content of an older session file up to date. */
#ifndef ENTENTE_UPGRADE_H
#define ENTENTE_UPGRADE_H

#include "entente/base/result.h"

/* Changes the content of a file of version 1 in place. Returns a new warning if one of its edge
 * lists would be read otherwise today, and else NULL. */
char *upgrade_from_version_1(json_t *content);

#endif
