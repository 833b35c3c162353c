/* Each nogood watches one window that does not have the nogood's option, and so is looked at only
 * when that window is decided. To miss a nogood only costs time. */
#include "nogoods.h"

enum { MOST_PARTS = 10000000, MOST_PARTS_OF_ONE = 100 };

void nogoods_add(struct nogoods *self, const int_list *windows, int watched,
                 const int_list *options)
{
    if (windows->count > MOST_PARTS_OF_ONE || self->parts.count > MOST_PARTS)
        return;
    while (self->watchers.count < options->count)
        LIST_PUSH(self->watchers, 0);
    const struct nogood nogood = {
        .first = self->parts.count, .count = windows->count, .next = self->watchers.items[watched]};
    for (int i = 0; i < windows->count; i++)
        LIST_PUSH(self->parts, (struct nogood_part){.window = windows->items[i],
                                                    .option = options->items[windows->items[i]]});
    LIST_PUSH(self->all, nogood);
    self->watchers.items[watched] = self->all.count;
}

/* A window that does not have the nogood's option, by preference the watched one; or -1. */
static int find_open(const struct nogoods *self, const struct nogood *nogood, int watched,
                     const int_list *options)
{
    int open = -1;
    for (int i = nogood->first; open != watched && i < nogood->first + nogood->count; i++)
        if (options->items[self->parts.items[i].window] != self->parts.items[i].option)
            open = self->parts.items[i].window;
    return open;
}

const struct nogood *nogoods_find(struct nogoods *self, int window, const int_list *options,
                                  long *work)
{
    if (window >= self->watchers.count)
        return NULL;
    for (int *link = &self->watchers.items[window]; *link > 0; ++*work) {
        const int number = *link;
        struct nogood *nogood = &self->all.items[number - 1];
        const int open = find_open(self, nogood, window, options);
        if (open < 0)
            return nogood;
        if (open == window) {
            link = &nogood->next;
            continue;
        }
        *link = nogood->next;
        nogood->next = self->watchers.items[open];
        self->watchers.items[open] = number;
    }
    return NULL;
}

void nogoods_clear(struct nogoods *self)
{
    free(self->all.items);
    free(self->parts.items);
    free(self->watchers.items);
    *self = (struct nogoods){0};
}
