/* What the operations on diagrams need of the code that manages BuDDy's table. */
#ifndef ENTENTE_BDD_KERNEL_H
#define ENTENTE_BDD_KERNEL_H

/* To be called before each operation that may make nodes or use the caches. */
void kernel_begin_operation(void);

/* Adds the operation that has just ended to the watchdog's count of effort. */
void kernel_count_effort(void);

#endif
