/* The watchdog's side for guards and for the wrappers of libraries. A signal, the pulse, comes
 * after each hundredth of a second of computing, so that even work which never polls is watched. */
#ifndef ENTENTE_BASE_PULSE_H
#define ENTENTE_BASE_PULSE_H

#include <signal.h>

#include "entente/base/watchdog.h"

/* Set by each pulse and by Ctrl-C, and cleared by whoever then looks at the watchdog. */
extern volatile sig_atomic_t pulse_has_come;

/* Pulses that have come since the time ran out or Ctrl-C was pressed. */
extern volatile sig_atomic_t pulse_overrun;

/* Has `handler` called from each such pulse. It is a signal handler, and may jump out. */
void pulse_on_overrun(void (*handler)(void));

/* A poll that is cheap enough for an inner loop, since it looks only after a pulse. */
bool pulse_must_stop(void);

/* The reason to stop that a poll has given already, without looking for a new one. */
enum stop watchdog_noticed(void);

/* Whether `bytes` more would stay within a multiple of the limit. If not, work must stop. */
bool watchdog_tolerates(size_t bytes, double multiple);

/* Stops work because the system has refused memory. */
void watchdog_run_out(void);

#endif
