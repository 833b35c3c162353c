/* Where Readline gets its bytes. */
#ifndef ENTENTE_SCREEN_KEYBOARD_H
#define ENTENTE_SCREEN_KEYBOARD_H

#include <stdio.h>

/* The next byte, for `rl_getc_function`. It does not wait on after Ctrl-C, Ctrl-Z or a hang-up. */
int keyboard_read(FILE *stream);

/* Readline has returned, so it is within no paste. */
void keyboard_settle(void);

#endif
