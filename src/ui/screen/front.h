/* What differs between the full screen and the plain prompt. */
#ifndef ENTENTE_SCREEN_FRONT_H
#define ENTENTE_SCREEN_FRONT_H

#include "entente/shell.h"

enum activity { ACTIVITY_READING, ACTIVITY_WORKING, ACTIVITY_ANIMATING };

struct front_end {
    /* Returns false if the terminal does not allow it. */
    bool (*open)(struct session *session);
    void (*close)(void);
    void (*write)(enum channel channel, const char *text);

    /* Brings the terminal up to date. */
    void (*update)(enum activity activity);

    /* The command that a key has asked for, or NULL. */
    const char *(*take_command)(void);
    bool has_panes;
};

extern const struct front_end plain_front, screen_front;

#endif
