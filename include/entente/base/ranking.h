/* Sorting numbered items by a key. */
#ifndef ENTENTE_BASE_RANKING_H
#define ENTENTE_BASE_RANKING_H

struct ranked {
    double key;
    int item;
};

/* By rising key, and among equals by item, so that the order is the same on every machine. */
void ranking_sort(struct ranked *ranking, int count);

#endif
