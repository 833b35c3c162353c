/* `.part` files: making them, and clearing away those of a process that was killed.
 *
 * Browsers and users make such files too, so the program's own are known by their whole name,
 * `entente-draft.PROCESS.SERIAL.HOST.part`. One is abandoned if nobody leases it and its process
 * is gone. Another machine's processes cannot be seen, nor always its locks, so its files must also
 * have lain untouched for a day. */
#include "entente/base/part.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "entente/base/file.h"
#include "entente/base/lease.h"
#include "entente/base/memory.h"

enum { DAY_SECONDS = 24 * 60 * 60, CROWDED_ENTRIES = 1000, CROWDED_REST_SECONDS = 60 };

static const char PREFIX[] = "entente-draft.";

/* The end of the names that this machine makes. The caller frees it. */
static char *own_ending(void)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof(host) - 1);
    for (char *at = host; *at; at++)
        if (!isalnum((unsigned char)*at))
            *at = '-';
    return text_format("%s.part", host);
}

/* Reads a number and the dot after it. Returns what follows, or NULL. */
static const char *skip_number(const char *text, long *number)
{
    if (!text || !isdigit((unsigned char)*text))
        return NULL;
    char *end = NULL;
    *number = strtol(text, &end, 10);
    return *end == '.' ? end + 1 : NULL;
}

/* How long a file must have lain untouched to count as abandoned, or -1 if it never does. A name
 * of the form `TARGET.PROCESS.part`, which earlier releases used, tells no machine. */
static long rest_needed(const char *name, const char *target_name, const char *ending)
{
    long process = 0;
    long serial = 0;
    if (text_starts_with(name, PREFIX)) {
        const char *rest = skip_number(skip_number(name + strlen(PREFIX), &process), &serial);
        if (!rest || !file_has_extension(rest, "part"))
            return -1;
        return text_equal(rest, ending) && !lease_process_lives(process) ? 0 : DAY_SECONDS;
    }
    const size_t length = strlen(target_name);
    if (!text_starts_with(name, target_name) || name[length] != '.' || name[length + 1] == '0')
        return -1;
    const char *rest = skip_number(name + length + 1, &process);
    return rest && text_equal(rest, "part") && !lease_process_lives(process) ? DAY_SECONDS : -1;
}

static void remove_if_abandoned(const char *path, long rest)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid() ||
        (rest > 0 && time(NULL) - status.st_mtime < rest))
        return;
    const int lease = lease_open(path, O_NOFOLLOW);
    if (lease < 0)
        return;
    unlink(path);
    close(lease);
}

void part_clear_abandoned(const char *target)
{
    /* A loop that fills a folder would otherwise read all of it for each file. */
    static struct {
        struct stat status;
        time_t read_at;
    } crowded;

    char *folder = file_resolve(target, ".");
    struct stat status = {0};
    const bool rests = stat(folder, &status) == 0 && status.st_dev == crowded.status.st_dev &&
                       status.st_ino == crowded.status.st_ino &&
                       time(NULL) - crowded.read_at < CROWDED_REST_SECONDS;
    DIR *entries = rests ? NULL : opendir(folder);
    free(folder);
    if (!entries)
        return;
    const char *slash = strrchr(target, '/');
    char *ending = own_ending();
    long count = 0;
    for (const struct dirent *entry; (entry = readdir(entries)); count++) {
        const long rest = rest_needed(entry->d_name, slash ? slash + 1 : target, ending);
        if (rest < 0)
            continue;
        char *path = file_resolve(target, entry->d_name);
        remove_if_abandoned(path, rest);
        free(path);
    }
    closedir(entries);
    free(ending);
    if (count > CROWDED_ENTRIES) {
        crowded.status = status;
        crowded.read_at = time(NULL);
    }
}

FILE *part_open(const char *target, char **path)
{
    part_clear_abandoned(target);
    char *ending = own_ending();
    char *candidate = NULL;
    int lease = -1;
    int serial = 0;
    do {
        char *name = text_format("%s%ld.%d.%s", PREFIX, (long)getpid(), serial++, ending);
        free(candidate);
        candidate = file_resolve(target, name);
        free(name);
        lease = lease_open(candidate, O_CREAT | O_EXCL);
    } while (lease < 0 && (errno == EEXIST || errno == EWOULDBLOCK));
    const int reason = errno;
    free(ending);
    if (lease < 0) {
        free(candidate);
        errno = reason;
        return NULL;
    }
    *path = candidate;
    return memory_checked(fdopen(lease, "w"));
}
