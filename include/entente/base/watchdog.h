/* Decides when a computation must stop: on Ctrl-C, or at a limit. Its state is global, as signals
 * and the memory of the process are. */
#ifndef ENTENTE_BASE_WATCHDOG_H
#define ENTENTE_BASE_WATCHDOG_H

#include <stdbool.h>
#include <stddef.h>

enum stop { STOP_NONE, STOP_INTERRUPT, STOP_TIME, STOP_MEMORY, STOP_SIZE, STOP_RATION };

/* Starts the clock for one command. Zero means no time limit, and the default limit on memory,
 * which capacity.h describes. */
void watchdog_arm(double seconds, double megabytes);

/* Why work must stop. Once there is a reason, it stays until the watchdog is armed again. */
enum stop watchdog_poll(void);

/* Whether `bytes` more would fit. If not, work must stop. */
bool watchdog_allows(size_t bytes);

/* In bytes. */
double watchdog_memory_limit(void);

/* Stops work at one of the program's stated limits, or where a library cannot go on. `reason` must
 * be a constant. */
void watchdog_refuse(const char *reason);

/* Effort is work that is counted and not timed, so that it is the same in every run. A unit takes
 * about a nanosecond. These add to the effort of the process, and return it. */
void watchdog_count(long effort);
long watchdog_effort(void);

/* Work must also stop after so much more effort, until the ration is ended. That forgets such a
 * stop, and returns any other. */
void watchdog_ration(long effort);
enum stop watchdog_end_ration(void);

/* Forgets why work had to stop, for a caller that has another way to go on. */
void watchdog_pardon(void);

/* A phrase that says what stopped the work. */
const char *watchdog_reason(void);

/* Safe in a signal handler. The request stands until it is taken. */
void watchdog_interrupt(void);
bool watchdog_take_interrupt(void);

/* Has `tick` called about ten times a second during work. It must not use decision diagrams. */
void watchdog_on_tick(void (*tick)(void *context), void *context);

/* Seconds since an arbitrary moment: on the wall, and of processor time. */
double watchdog_clock(void);
double watchdog_processor_clock(void);

#endif
