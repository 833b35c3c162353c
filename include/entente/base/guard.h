/* Guards abandon work that cannot stop by itself, so that a limit or a lack of memory ends a
 * command and not the program. Work is abandoned by a jump, from an allocation or a `guard_check`,
 * to the innermost guard. Each guard then returns false, and `watchdog_reason` says why.
 *
 * Polling the watchdog is still the way to stop with an answer, or to be able to go on. */
#ifndef ENTENTE_BASE_GUARD_H
#define ENTENTE_BASE_GUARD_H

#include <stdbool.h>
#include <stddef.h>

/* Abandons `work` only if the system refuses memory. What it does not hold is lost. */
bool guard_try(void (*work)(void *context), void *context);

/* The same, and also if it goes far past a limit without having polled the watchdog. */
bool guard_limit(void (*work)(void *context), void *context);

/* Abandons `work` as soon as it must stop, and frees every block that it has allocated. So `work`
 * must not attach a new block to anything that is older, except to hand over its result. Inside
 * another of its kind, it is just a part of that one's work. */
bool guard_isolate(void (*work)(void *context), void *context);

/* Lets isolated work keep what it has made, and go on as under `guard_limit`. */
void guard_commit(void);

/* A point at which work may be abandoned, for a long loop that allocates nothing. It is cheap. */
void guard_check(void);

/* Has `release` called if the work is abandoned before it lets go. That is after the jump, so the
 * resource must not be on the work's stack. */
void guard_hold(void (*release)(void *resource), void *resource);
void guard_let_go(const void *resource);

/* Releases what a pointer holds before it is replaced. Its owner can then be freed even if the work
 * of making the replacement is abandoned. */
#define DISCARD(release, pointer) (release(pointer), (pointer) = NULL)

/* Between these two, work is abandoned only if memory is refused, and its blocks are not freed. */
void guard_suspend(void);
void guard_resume(void);

/* Abandons the work now. The watchdog must have a reason. With no guard, the program ends. */
_Noreturn void guard_abandon(void);

/* Like realloc, but it never fails, and may zero a new block. */
void *guard_allocate(void *block, size_t bytes, bool zeroed) __attribute__((returns_nonnull));

/* To be called when the system has refused memory. It returns if another try is worth while. */
void guard_make_room(void);

/* Has Jansson and GMP allocate through the guards. */
void guard_adopt_libraries(void);

/* For tests: the allocation after so many more is refused, none if that is negative. Only suspended
 * work is then saved by the reserve. Returns how many were still to come. */
long guard_refuse_after(long allocations);

#endif
