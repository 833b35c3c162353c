/* The answers that a subject has been given, kept for reports and drawings while they hold. */
#ifndef ENTENTE_SHELL_FINDINGS_H
#define ENTENTE_SHELL_FINDINGS_H

#include "session.h"

enum topic {
    TOPIC_NONE = -1,
    TOPIC_WINNER,
    TOPIC_BLOCK,
    TOPIC_MOVES,
    TOPIC_BUDGET,
    TOPIC_MOVES_BUDGET,
    TOPIC_POWER,
    TOPIC_RISK,
    TOPIC_COUNT
};

/* What the result of a command is about. */
enum topic topic_of(const char *command, const json_t *result);

/* Keeps a result for the subject as it is now, unless one that says more is kept already. The
 * options are those of its command, for a Tileworld's deadline. */
void findings_note(struct object *subject, enum topic topic, const json_t *options, json_t *result);

/* The result that is kept, if it holds for the present goal, costs and requirements; or NULL. */
json_t *findings_get(const struct object *subject, enum topic topic);

/* The deadline for which they were found, or NULL. */
json_t *findings_deadline(const struct object *subject);

/* Whether a search has shown its answer to be the cheapest, or that there is none. */
bool finding_is_proven(const json_t *result);

/* Saving returns NULL if there are none. */
json_t *findings_save(const struct object *subject);
void findings_restore(struct object *subject, const json_t *saved);
void findings_free(struct findings *self);

#endif
