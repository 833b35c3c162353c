/* The signal handlers of a sitting. They wake `signals_wait` through a pipe, so that a signal just
 * before the wait is not missed. */
#include "signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <termios.h>
#include <unistd.h>

#include "entente/base/memory.h"
#include "entente/base/watchdog.h"

static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGQUIT};

static volatile sig_atomic_t arrived[NSIG], ending;
static int wake_pipe[2] = {-1, -1};
static struct control acknowledgement, restoring_text;
static volatile sig_atomic_t acknowledges;
static struct termios first_modes;

/* A handler can do nothing about a failure. */
static void send(int descriptor, const char *bytes, int length)
{
    const ssize_t written = write(descriptor, bytes, length);
    (void)written;
}

static void on_signal(int number)
{
    const int saved = errno;
    arrived[number] = 1;
    if (number == SIGHUP || number == SIGTERM)
        ending = number;
    if (number == SIGINT && acknowledges)
        send(STDOUT_FILENO, acknowledgement.bytes, acknowledgement.length);
    if (number == SIGINT || ending)
        watchdog_interrupt();
    send(wake_pipe[1], "!", 1);
    errno = saved;
}

static void on_crash(int number)
{
    send(STDOUT_FILENO, restoring_text.bytes, restoring_text.length);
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
    handle(SIGCONT, on_signal, SA_RESTART);
}

void signals_defer_stop(bool defer)
{
    handle(SIGTSTP, defer ? on_signal : SIG_DFL, SA_RESTART);
}

void signals_watch_screen(const struct control *restore)
{
    restoring_text = *restore;
    tcgetattr(STDIN_FILENO, &first_modes);
    handle(SIGWINCH, on_signal, SA_RESTART);
    signals_defer_stop(true);
    for (int i = 0; i < COUNT_OF(CRASHES); i++)
        handle(CRASHES[i], on_crash, (int)SA_RESETHAND);
}

void signals_release_screen(void)
{
    acknowledges = false;
    signals_defer_stop(false);
    for (int i = 0; i < COUNT_OF(CRASHES); i++)
        handle(CRASHES[i], SIG_DFL, 0);
}

/* The fences keep the handler from seeing half a text. */
void signals_acknowledge_with(const struct control *text)
{
    acknowledges = false;
    atomic_signal_fence(memory_order_seq_cst);
    acknowledgement = *text;
    atomic_signal_fence(memory_order_seq_cst);
    acknowledges = text->length > 0;
}

enum wake signals_wait(double seconds)
{
    struct pollfd sources[] = {{.fd = STDIN_FILENO, .events = POLLIN},
                               {.fd = wake_pipe[0], .events = POLLIN}};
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

bool signals_are_urgent(void)
{
    const bool interrupted = watchdog_take_interrupt();
    if (interrupted)
        watchdog_interrupt();
    return interrupted || arrived[SIGTSTP] || ending;
}

int signals_ending(void)
{
    return ending;
}
