/* The files of sittings in the user's folder of state. */
#ifndef ENTENTE_SITTINGS_H
#define ENTENTE_SITTINGS_H

#include <time.h>

#include "entente/base/error.h"
#include "entente/base/memory.h"

/* One that no process is working on. */
struct sitting {
    char *path;
    struct timespec saved_at;
    bool cut_off; /* it crashed or was hung up on */
};

typedef LIST(struct sitting) sitting_list;

/* The latest is first. */
sitting_list sittings_list(void);
void sittings_free(sitting_list *sittings);

/* Chooses the path of a new sitting's file, and holds it by `lease` until it is released. The
 * caller frees the path. Returns NULL if there is no folder to write in. */
char *sittings_reserve(int *lease, struct error *error);
void sittings_release(const char *path, int lease);

/* Moves a sitting's file among those that have ended, and returns its new path or NULL. */
char *sittings_set_aside(const char *path, struct error *error);

/* Removes what killed processes left that holds no sitting, and sittings that ended long ago. */
void sittings_tidy(void);

#endif
