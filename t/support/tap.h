/* The Test Anything Protocol. A test is a property, tried on many seeds. */
#ifndef ENTENTE_TAP_H
#define ENTENTE_TAP_H

#include <stdint.h>

#include "entente/base/text.h"

/* Fails the present test unless the condition holds, and gives the condition's value. */
#define EXPECT(condition) tap_expect(condition, #condition, __FILE__, __LINE__)

bool tap_expect(bool holds, const char *condition, const char *file, int line);

/* Tries a property on the seeds from 1 to `seeds`, up to the first that fails. */
void tap_property(const char *title, void (*property)(uint64_t seed), int seeds);

/* Checks what the properties so far have met between them. */
void tap_tally(const char *title, bool holds);

/* Prints the plan, and returns the exit status. */
int tap_done(void);

#endif
