/* The memory that there is, as Linux tells it. Nothing here allocates, since it is asked when
 * memory is short. */
#include "entente/base/capacity.h"

#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Of the machine's or the group's memory, what this process may use; zero until it is known. */
static double portion;

/* A file that cannot be read is taken to be empty. */
static void read_small_file(const char *path, char *text, size_t size)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t length = file < 0 ? 0 : read(file, text, size - 1);
    text[length < 0 ? 0 : length] = 0;
    if (file >= 0)
        close(file);
}

double capacity_resident(void)
{
    char pages[128];
    read_small_file("/proc/self/statm", pages, sizeof(pages));
    const char *second_field = strchr(pages, ' ');
    return second_field ? strtod(second_field, NULL) * (double)sysconf(_SC_PAGESIZE) : 0;
}

/* A container may see its own group at the top of the mount, and no folder for the rest. */
static double least_up_from(const char *root, const char *mount, const char *group,
                            const char *file)
{
    double least = INFINITY;
    for (int length = (int)strlen(group); length >= 0; length--) {
        char path[PATH_MAX];
        char text[64];
        if (group[length] && group[length] != '/')
            continue;
        if (snprintf(path, sizeof(path), "%s%s%.*s/%s", root, mount, length, group, file) >=
            PATH_MAX)
            continue;
        read_small_file(path, text, sizeof(text));
        const double limit = strtod(text, NULL); /* zero for `max` */
        least = limit > 0 ? fmin(least, limit) : least;
    }
    return least;
}

static bool controls_memory(char *controllers)
{
    for (const char *name = NULL; (name = strsep(&controllers, ","));)
        if (strcmp(name, "memory") == 0)
            return true;
    return false;
}

/* Each line is NUMBER:CONTROLLERS:GROUP, and that of version 2 has no controllers. */
double capacity_of_cgroup(const char *root)
{
    char path[PATH_MAX];
    char text[4 * PATH_MAX];
    snprintf(path, sizeof(path), "%s/proc/self/cgroup", root);
    read_small_file(path, text, sizeof(text));
    double least = INFINITY;
    for (char *rest = text, *line = NULL; (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        if (!line)
            continue;
        if (!*controllers)
            least = fmin(least, fmin(least_up_from(root, "/sys/fs/cgroup", line, "memory.max"),
                                     least_up_from(root, "/sys/fs/cgroup", line, "memory.high")));
        else if (controls_memory(controllers))
            least = fmin(
                least, least_up_from(root, "/sys/fs/cgroup/memory", line, "memory.limit_in_bytes"));
    }
    return least;
}

static double own_portion(void)
{
    if (portion == 0) {
        const double machine = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
        portion = fmin(machine, capacity_of_cgroup("")) / 2;
    }
    return portion;
}

/* Growing tables reserve more than they touch, so a limit on addresses counts for less. Each
 * process has that limit to itself. */
double capacity_default_limit(void)
{
    struct rlimit addresses;
    getrlimit(RLIMIT_AS, &addresses);
    return fmin(own_portion(), (double)addresses.rlim_cur / 3);
}

/* What a worker inherits counts as resident in each, but is there only once. */
void capacity_share(int workers)
{
    const double inherited = fmin(capacity_resident(), own_portion());
    portion = inherited + (own_portion() - inherited) / workers;
}
