/* The signals of a sitting. Handlers only take note, and wake whoever is waiting for a key. */
#ifndef ENTENTE_SIGNALS_H
#define ENTENTE_SIGNALS_H

#include <stdbool.h>

enum wake { WAKE_KEY, WAKE_SIGNAL, WAKE_TIME };

/* Ctrl-C goes to the watchdog, as does a hang-up or a request to terminate. */
void signals_watch(void);

/* Also notes resizing and Ctrl-Z. After a crash, the present modes of the terminal are restored
 * and `farewell` is written to it. */
void signals_watch_screen(const char *farewell);
void signals_release_screen(void);

/* Text for the terminal at the very moment of Ctrl-C, which may be in the middle of a long step. */
void signals_acknowledge_with(const char *text);

/* Waits without end if `seconds` is negative. */
enum wake signals_wait(double seconds);

/* Whether a signal has come since this was last asked. */
bool signals_take(int number);

/* The signal that asked the sitting to end, or 0. */
int signals_ending(void);

#endif
