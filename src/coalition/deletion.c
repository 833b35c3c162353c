/* Deletion in runs. The coalition is the candidates, less the run on trial, and those who have
 * been found to be needed. */
#include "deletion.h"

static void set_membership_of_run(const struct deletion *self, struct set *coalition,
                                  bool is_member)
{
    for (int i = self->candidates.count - self->stride; i < self->candidates.count; i++)
        (is_member ? set_add : set_remove)(coalition, self->candidates.items[i]);
}

static void keep_only(struct deletion *self, struct set *coalition, const struct set *witness)
{
    int kept = 0;
    for (int i = 0; i < self->candidates.count; i++)
        if (set_has(witness, self->candidates.items[i]))
            self->candidates.items[kept++] = self->candidates.items[i];
        else
            set_remove(coalition, self->candidates.items[i]);
    self->candidates.count = kept;
}

bool deletion_advance(struct deletion *self, struct set *coalition, bool wins,
                      const struct set *witness)
{
    if (wins) {
        self->candidates.count -= self->stride;
        self->stride = self->stride > 0 ? 2 * self->stride : 1;
        if (witness)
            keep_only(self, coalition, witness);
    } else {
        set_membership_of_run(self, coalition, true);
        self->candidates.count -= self->stride == 1;
        self->stride = (self->stride + 1) / 2;
    }
    self->stride = self->stride < self->candidates.count ? self->stride : self->candidates.count;
    set_membership_of_run(self, coalition, false);
    return self->candidates.count > 0;
}
