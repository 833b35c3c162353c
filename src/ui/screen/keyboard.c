/* Readline's input. Once a paste or an escape sequence has begun, Readline reads on to its end and
 * heeds no signal. That end may never come, so here it is supplied. */
#include "keyboard.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "entente/base/text.h"
#include "keys.h"
#include "signals.h"

/* Long enough for a slow link: the rest of a paste that was ended too soon counts as typed. */
static const double PASTE_SILENCE_SECONDS = 3;

static const char PASTE_BEGINS[] = "\033[200~", PASTE_ENDS[] = "\033[201~";

/* The rest of a key's sequence comes sooner than this. */
static const double ESCAPE_SECONDS = 0.1;

enum { ABORT_KEY = 'G' & 0x1f, ESCAPE = 0x1b };

static struct {
    char latest[sizeof(PASTE_BEGINS)];
    bool is_pasting;
    const char *supplied; /* the rest of an end marker, or NULL */
} keyboard;

/* Watches the latest bytes for the markers of a bracketed paste, and returns this one. */
static int note(unsigned char byte)
{
    const size_t last = sizeof(keyboard.latest) - 2;
    memmove(keyboard.latest, keyboard.latest + 1, last);
    keyboard.latest[last] = (char)byte;
    if (text_equal(keyboard.latest, PASTE_BEGINS))
        keyboard.is_pasting = true;
    if (text_equal(keyboard.latest, PASTE_ENDS))
        keyboard_settle();
    return byte;
}

/* The end of input would not do for a paste, whose text Readline 8.2 then leaves unterminated. */
static int give_up(int key)
{
    if (!keyboard.is_pasting)
        return key;
    if (!keyboard.supplied)
        keyboard.supplied = PASTE_ENDS;
    return note(*keyboard.supplied++);
}

int keyboard_read(FILE *stream)
{
    while (!keyboard.supplied) {
        const enum wake wake = signals_wait(keyboard.is_pasting ? PASTE_SILENCE_SECONDS : -1);
        if (wake == WAKE_TIME || (wake == WAKE_SIGNAL && signals_are_urgent()))
            break;
        if (wake == WAKE_SIGNAL)
            continue;
        unsigned char byte = 0;
        const ssize_t count = read(fileno(stream), &byte, 1);
        if (count == 1 && byte == ESCAPE && keys_are_browsing() &&
            signals_wait(ESCAPE_SECONDS) == WAKE_TIME)
            return KEYS_LEAVE_BROWSING;
        if (count == 1)
            return note(byte);
        if (count == 0 || (errno != EINTR && errno != EAGAIN))
            return give_up(EOF);
    }
    return give_up(ABORT_KEY);
}

void keyboard_settle(void)
{
    keyboard.is_pasting = false;
    keyboard.supplied = NULL;
}
