/* How much memory the process has, and how much it may count on. All sizes are in bytes. */
#ifndef ENTENTE_BASE_CAPACITY_H
#define ENTENTE_BASE_CAPACITY_H

double capacity_resident(void);

/* The least limit of the process's control group and those above it, in version 1 or 2; infinite if
 * there is none. /proc and /sys are looked for under `root`, which is empty except in tests. */
double capacity_of_cgroup(const char *root);

/* Half of the machine's memory, half of the control group's or a third of the limit on addresses,
 * whichever is least. */
double capacity_default_limit(void);

/* In a newly forked worker, one of so many: leaves it an equal part of the room that was left. */
void capacity_share(int workers);

#endif
