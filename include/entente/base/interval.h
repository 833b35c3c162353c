/* The whole numbers from one to another. */
#ifndef ENTENTE_BASE_INTERVAL_H
#define ENTENTE_BASE_INTERVAL_H

#include <stdint.h>

struct interval {
    int64_t least, most;
};

#endif
