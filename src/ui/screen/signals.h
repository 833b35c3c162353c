/* The signals of a sitting. Handlers only take note, and wake whoever is waiting for a key. */
#ifndef ENTENTE_SCREEN_SIGNALS_H
#define ENTENTE_SCREEN_SIGNALS_H

#include <stdbool.h>

enum wake { WAKE_KEY, WAKE_SIGNAL, WAKE_TIME };

/* Bytes for the terminal, made ready for a handler to write. Padding may put zeros among them. */
struct control {
    char bytes[1024];
    int length;
};

/* Ctrl-C goes to the watchdog, as does a hang-up or a request to terminate. Going on after a stop
 * is noted as SIGCONT. */
void signals_watch(void);

/* Also notes resizing and Ctrl-Z. After a crash, the present modes of the terminal are restored
 * and `restore` is written to it. */
void signals_watch_screen(const struct control *restore);
void signals_release_screen(void);

/* Whether Ctrl-Z is only noted, so that the terminal can be given back first, or stops at once. */
void signals_defer_stop(bool defer);

/* Text for the terminal at the very moment of Ctrl-C, which may be in the middle of a long step. */
void signals_acknowledge_with(const struct control *text);

/* Waits without end if `seconds` is negative. */
enum wake signals_wait(double seconds);

/* Whether a signal has come since this was last asked. */
bool signals_take(int number);

/* Whether Ctrl-C, Ctrl-Z or the end of the sitting is waiting to be dealt with. */
bool signals_are_urgent(void);

/* The signal that asked the sitting to end, or 0. */
int signals_ending(void);

#endif
