/* Large JSON texts, read and written so that the limits hold. */
#ifndef ENTENTE_BASE_JSON_TEXT_H
#define ENTENTE_BASE_JSON_TEXT_H

#include <jansson.h>

/* Like json_loads. If the watchdog stops it, the text of the fault is the reason. */
json_t *json_text_read(const char *text, size_t flags, json_error_t *fault);

/* Like json_dumps, but it never returns NULL. */
char *json_text_write(const json_t *value, size_t flags);

#endif
