/* A result that the session keeps under a name. */
#ifndef ENTENTE_SHELL_RESULT_OBJECT_H
#define ENTENTE_SHELL_RESULT_OBJECT_H

#include "session.h"

/* Keeps a reference to the result. */
struct object *result_object_new(json_t *result);
json_t *result_object_fields(const struct object *object);

#endif
