/* The closed set of a search in a Tileworld, as pages of bits. */
#include "closed_set.h"

#include <string.h>

/* Tiles are sorted, so that placements which differ only in their order are one. */
static int context_of(struct closed_set *self, struct placement context)
{
    memset(context.agents, 0, KEYED_AGENTS * sizeof(*context.agents));
    for (int i = 1; i < self->board->tile_count; i++) {
        const uint16_t cell = context.tiles[i];
        int place = i;
        for (; place > 0 && context.tiles[place - 1] < cell; place--)
            context.tiles[place] = context.tiles[place - 1];
        context.tiles[place] = cell;
    }
    interner_draft(&self->contexts, context.agents, self->board->agent_count * sizeof(uint16_t));
    interner_draft(&self->contexts, context.tiles, self->board->tile_count * sizeof(uint16_t));
    return interner_close(&self->contexts);
}

/* The context has 31 bits of a page's key, and the digits, of under 14 bits each, have the rest. */
static bool mark(struct closed_set *self, int context, const struct placement *placement)
{
    uint64_t digits = 0;
    for (int agent = KEYED_AGENTS - 1; agent >= 0; agent--)
        digits = digits * self->floor_count + self->digits[placement->agents[agent]];
    const uint64_t key = (uint64_t)context << 33 | digits / 64 / PAGE_WORDS;
    if (key != self->last_key || self->pages.count == 0) {
        self->last_page = map_intern(&self->page_numbers, key, self->pages.count);
        self->last_key = key;
    }
    if (self->last_page == self->pages.count)
        LIST_PUSH(self->pages, (struct page){0});
    uint64_t *word = &self->pages.items[self->last_page].words[digits / 64 % PAGE_WORDS];
    const uint64_t bit = UINT64_C(1) << digits % 64;
    const bool is_new = !(*word & bit);
    *word |= bit;
    return is_new;
}

bool closed_set_add(struct closed_set *self, int parent, int agent, enum way way,
                    enum effect effect, const struct placement *after)
{
    const int context = effect == EFFECT_WALK && agent < KEYED_AGENTS
                            ? self->all.items[parent].context
                            : context_of(self, *after);
    if (!mark(self, context, after))
        return false;
    LIST_PUSH(self->all,
              (struct search_node){.context = context,
                                   .parent = parent,
                                   .cells = {after->agents[0], after->agents[1], after->agents[2]},
                                   .agent = (uint8_t)agent,
                                   .way = (uint8_t)way});
    return true;
}

struct closed_set *closed_set_new(const struct board *board, const struct placement *start)
{
    struct closed_set *self = memory_new(1, sizeof(*self));
    self->board = board;
    for (int cell = 0; cell < cell_at(board->rows, 0); cell++)
        if (board->ground[cell] == GROUND_FLOOR)
            self->digits[cell] = (uint16_t)self->floor_count++;
    closed_set_add(self, -1, 0, WAY_STAY, EFFECT_NONE, start);
    return self;
}

void closed_set_free(struct closed_set *self)
{
    if (!self)
        return;
    interner_free(&self->contexts);
    map_free(&self->page_numbers);
    free(self->pages.items);
    free(self->all.items);
    free(self);
}

void closed_set_recall(const struct closed_set *self, int node, struct placement *placement)
{
    const int agents = self->board->agent_count;
    const uint16_t *context = interner_key(&self->contexts, self->all.items[node].context);
    *placement = (struct placement){0};
    memcpy(placement->agents, context, agents * sizeof(*context));
    memcpy(placement->tiles, context + agents, self->board->tile_count * sizeof(*context));
    memcpy(placement->agents, self->all.items[node].cells, sizeof(self->all.items[node].cells));
}
