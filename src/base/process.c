/* Forked workers and their sockets. A message goes as its size and its JSON, in one piece. */
#include "entente/base/process.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "entente/base/memory.h"
#include "entente/base/text.h"
#include "entente/base/watchdog.h"

enum { WAIT_MILLISECONDS = 50 };

static double ended_seconds;

static void detach(pid_t parent)
{
    const int nothing = open("/dev/null", O_RDWR);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        dup2(nothing, stream);
    /* What the parent ignores, as it does a hangup under nohup, stays ignored without a gap. An
     * alarm must end a run that is long past its limit. */
    for (int number = 1; number < SIGRTMIN; number++) {
        struct sigaction inherited = {0};
        sigaction(number, NULL, &inherited);
        if (inherited.sa_handler != SIG_IGN || number == SIGALRM)
            signal(number, number == SIGINT ? SIG_IGN : SIG_DFL);
    }
    watchdog_on_tick(NULL, NULL);
    watchdog_take_interrupt();
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(EXIT_FAILURE);
}

bool process_start(struct process *worker,
                   int (*serve)(void *context, const struct process *parent), void *context)
{
    assert(!worker->id);
    const pid_t parent = getpid();
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    fflush(NULL);
    const pid_t id = fork();
    if (id == 0) {
        detach(parent);
        _exit(serve(context, &(struct process){.socket = ends[1]}));
    }
    close(ends[1]);
    if (id < 0) {
        close(ends[0]);
        return false;
    }
    *worker = (struct process){.id = id, .socket = ends[0]};
    return true;
}

int process_end(struct process *worker)
{
    assert(worker->id > 0);
    int status = 0;
    struct rusage usage = {0};
    kill(worker->id, SIGKILL);
    close(worker->socket);
    while (wait4(worker->id, &status, 0, &usage) < 0 && errno == EINTR)
        continue;
    ended_seconds += (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                     (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
    *worker = (struct process){.socket = -1};
    return status;
}

double process_ended_seconds(void)
{
    return ended_seconds;
}

static bool send_bytes(const struct process *other, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t more =
            send(other->socket, bytes + done, size - done, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (more >= 0) {
            done += (size_t)more;
            continue;
        }
        if ((errno != EAGAIN && errno != EINTR) || (other->id && watchdog_poll()))
            return false;
        poll(&(struct pollfd){.fd = other->socket, .events = POLLOUT}, 1, WAIT_MILLISECONDS);
    }
    return true;
}

bool process_send(const struct process *other, const json_t *message)
{
    struct text_builder builder;
    size_t size = 0;
    fwrite(&size, sizeof(size), 1, text_begin(&builder));
    json_dumpf(message, builder.stream, JSON_COMPACT | JSON_ENCODE_ANY);
    char *bytes = text_end(&builder);
    size = builder.size - sizeof(size);
    memcpy(bytes, &size, sizeof(size));
    const bool is_sent = send_bytes(other, bytes, builder.size);
    free(bytes);
    return is_sent;
}

static bool receive_bytes(const struct process *other, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t more = recv(other->socket, (char *)bytes + done, size - done, 0);
        if (more == 0 || (more < 0 && errno != EINTR))
            return false;
        done += more > 0 ? (size_t)more : 0;
    }
    return true;
}

json_t *process_receive(const struct process *other)
{
    size_t size = 0;
    if (!receive_bytes(other, &size, sizeof(size)))
        return NULL;
    char *text = memory_new(size + 1, 1);
    json_t *message =
        receive_bytes(other, text, size) ? json_loadb(text, size, JSON_DECODE_ANY, NULL) : NULL;
    free(text);
    return message;
}

bool process_has_spoken(const struct process *other)
{
    return poll(&(struct pollfd){.fd = other->socket, .events = POLLIN}, 1, 0) > 0;
}
