/* What a session of version 1 may have worked out under a rule that has since been corrected. */
#ifndef ENTENTE_OUTDATED_H
#define ENTENTE_OUTDATED_H

#include "session.h"

/* Whether some coalition may have been called a winner, or a loser, wrongly. */
bool outdated_knowledge(const struct object *subject);

/* Whether a command's answer about a subject may have been wrong. */
bool outdated_answer(const struct object *subject, const char *command);

/* Sets aside the kept results that may be wrong, and adds their names. A result does not say what
 * it was about, so it goes if it could be wrong of any subject. Games with observations
 * get the reading that `load` would now give them. */
void outdated_set_results_aside(struct workspace *work, struct names *names);

/* A new text that says what must be worked out again. */
char *outdated_describe(const struct names *names);

#endif
