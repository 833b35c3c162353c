/* The names that the current subject knows, and the places in a line that take them. */
#ifndef ENTENTE_NAMES_OF_H
#define ENTENTE_NAMES_OF_H

#include "session.h"

enum name_kind {
    NAMES_OF_NOTHING,
    NAMES_OF_AGENTS,
    NAMES_OF_FACTS,
    NAMES_OF_ACTIONS,
    NAMES_OF_REWARDS,
    NAMES_OF_FILE, /* of a file that is yet to be read */
};

/* The table is empty if the subject has no such names. */
const struct names *session_vocabulary(const struct session *session, enum name_kind kind);

/* What the value of an option names. */
enum name_kind option_name_kind(const char *option);

#endif
