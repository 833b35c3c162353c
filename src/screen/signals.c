#include "signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "entente/memory.h"
#include "entente/watchdog.h"

enum { LONGEST_TEXT = 256 };

static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGQUIT};

static volatile sig_atomic_t arrived[NSIG], ending;
static int wake_pipe[2] = {-1, -1};
static char acknowledgement[LONGEST_TEXT], last_words[LONGEST_TEXT];
static struct termios first_modes;

/* A handler can do nothing about a failure. */
static void send(int descriptor, const char *text)
{
    const ssize_t written = write(descriptor, text, strlen(text));
    (void)written;
}

static void on_signal(int number)
{
    const int saved = errno;
    arrived[number] = 1;
    if (number == SIGHUP || number == SIGTERM)
        ending = number;
    if (number == SIGINT)
        send(STDOUT_FILENO, acknowledgement);
    if (number == SIGINT || ending)
        watchdog_interrupt();
    send(wake_pipe[1], "!");
    errno = saved;
}

static void on_crash(int number)
{
    send(STDOUT_FILENO, last_words);
    tcsetattr(STDIN_FILENO, TCSANOW, &first_modes);
    raise(number);
}

static void handle(int number, void (*handler)(int number), int flags)
{
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

void signals_watch(void)
{
    if (pipe2(wake_pipe, O_NONBLOCK | O_CLOEXEC) != 0)
        perror("entente: pipe");
    handle(SIGINT, on_signal, 0);
    handle(SIGHUP, on_signal, 0);
    handle(SIGTERM, on_signal, 0);
}

void signals_watch_screen(const char *farewell)
{
    snprintf(last_words, sizeof(last_words), "%s", farewell);
    tcgetattr(STDIN_FILENO, &first_modes);
    handle(SIGWINCH, on_signal, SA_RESTART);
    handle(SIGTSTP, on_signal, SA_RESTART);
    for (int i = 0; i < COUNT_OF(CRASHES); i++)
        handle(CRASHES[i], on_crash, (int)SA_RESETHAND);
}

void signals_release_screen(void)
{
    signals_acknowledge_with("");
    handle(SIGTSTP, SIG_DFL, 0);
    for (int i = 0; i < COUNT_OF(CRASHES); i++)
        handle(CRASHES[i], SIG_DFL, 0);
}

/* The first byte is written last, so the handler never sees half a text. */
void signals_acknowledge_with(const char *text)
{
    acknowledgement[0] = 0;
    if (*text)
        snprintf(acknowledgement + 1, sizeof(acknowledgement) - 1, "%s", text + 1);
    acknowledgement[0] = *text;
}

enum wake signals_wait(double seconds)
{
    struct pollfd sources[] = {{STDIN_FILENO, POLLIN, 0}, {wake_pipe[0], POLLIN, 0}};
    const int ready = poll(sources, COUNT_OF(sources), seconds < 0 ? -1 : (int)(seconds * 1000));
    char notes[64];
    if (sources[0].revents & (POLLHUP | POLLERR | POLLNVAL))
        ending = SIGHUP;
    if (read(wake_pipe[0], notes, sizeof(notes)) > 0 || ready < 0 || ending)
        return WAKE_SIGNAL;
    return ready > 0 ? WAKE_KEY : WAKE_TIME;
}

bool signals_take(int number)
{
    const bool was = arrived[number];
    arrived[number] = 0;
    return was;
}

int signals_ending(void)
{
    return ending;
}
