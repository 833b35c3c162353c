/* An order of small vertex separation, by beam search.
 *
 * The frontier of a set of agents is those outside it that are wired to it. A level of the diagram
 * grows exponentially with the frontier, so each round extends the most promising sets by one. */
#include <math.h>

#include "entente/base/interner.h"
#include "entente/base/map.h"
#include "entente/base/ranking.h"
#include "entente/base/watchdog.h"
#include "switches.h"

/* Each agent in the frontier is taken to multiply the size of a level by so much. */
enum { WIDEST = 64 };
static const double GROWTH = 2.5;

struct prefix {
    struct set *past, *frontier;
    int width;
    double cost;
    int link; /* its last in the search's links, or -1 */
};

struct extension {
    int prefix, agent, width;
};

struct link {
    int before, agent;
};

typedef LIST(struct prefix) prefix_list;

struct search {
    int count, beam;
    struct adjacency neighbours;
    double sizes[WIDEST + 1]; /* of a level, by its width */
    prefix_list prefixes;
    LIST(struct extension) extensions;
    LIST(struct ranked) ranking;
    LIST(struct link) links;
};

static struct adjacency find_neighbours(const struct switches *switches)
{
    int_list ends[2] = {0};
    struct map pairs = {0};
    for (int i = 0; i < 2 * switches->from.count; i++) {
        const int wire[] = {switches->from.items[i / 2], switches->to.items[i / 2]};
        const int one = switches->owners.items[wire[i % 2]];
        const int other = switches->owners.items[wire[1 - i % 2]];
        if (one < 0 || other < 0 || one == other ||
            map_intern(&pairs, map_pair(one, other), i) != i)
            continue;
        LIST_PUSH(ends[0], one);
        LIST_PUSH(ends[1], other);
    }
    const struct adjacency neighbours =
        adjacency_group(switches->agent_count, ends[0].items, ends[1].items, ends[0].count);
    map_free(&pairs);
    free(ends[0].items);
    free(ends[1].items);
    return neighbours;
}

static double size_of(const struct search *self, int width)
{
    return self->sizes[width < WIDEST ? width : WIDEST];
}

static void consider(struct search *self, int number, int agent)
{
    const struct prefix *prefix = &self->prefixes.items[number];
    int width = prefix->width - set_has(prefix->frontier, agent);
    for (int i = self->neighbours.first[agent]; i < self->neighbours.first[agent + 1]; i++)
        width += !set_has(prefix->past, self->neighbours.items[i]) &&
                 !set_has(prefix->frontier, self->neighbours.items[i]);
    LIST_PUSH(self->ranking,
              (struct ranked){prefix->cost + size_of(self, width), self->extensions.count});
    LIST_PUSH(self->extensions, (struct extension){number, agent, width});
}

/* Without a frontier any agent may come next. The best prefix tries them all. */
static void list_extensions(struct search *self)
{
    self->extensions.count = self->ranking.count = 0;
    for (int number = 0; number < self->prefixes.count; number++) {
        const struct prefix *prefix = &self->prefixes.items[number];
        SET_EACH(agent, prefix->frontier)
            consider(self, number, agent);
        for (int agent = 0; number == 0 && prefix->width == 0 && agent < self->count; agent++)
            if (!set_has(prefix->past, agent))
                consider(self, number, agent);
    }
    ranking_sort(self->ranking.items, self->ranking.count);
}

static void free_prefixes(prefix_list *prefixes)
{
    for (int i = 0; i < prefixes->count; i++) {
        free(prefixes->items[i].past);
        free(prefixes->items[i].frontier);
    }
    free(prefixes->items);
}

static void extend(struct search *self)
{
    list_extensions(self);
    prefix_list next = {0};
    struct interner seen = {0};
    for (int i = 0; i < self->ranking.count && next.count < self->beam; i++) {
        const struct extension extension = self->extensions.items[self->ranking.items[i].item];
        const struct prefix *old = &self->prefixes.items[extension.prefix];
        const int agent = extension.agent;
        struct set *past = set_copy(old->past);
        set_add(past, agent);
        if (interner_add(&seen, past->words, (self->count + 63) / 64 * sizeof(uint64_t)) <
            next.count) {
            free(past);
            continue;
        }
        struct set *frontier = set_copy(old->frontier);
        set_remove(frontier, agent);
        for (int at = self->neighbours.first[agent]; at < self->neighbours.first[agent + 1]; at++)
            if (!set_has(past, self->neighbours.items[at]))
                set_add(frontier, self->neighbours.items[at]);
        LIST_PUSH(next, (struct prefix){.past = past,
                                        .frontier = frontier,
                                        .width = extension.width,
                                        .cost = old->cost + size_of(self, extension.width),
                                        .link = self->links.count});
        LIST_PUSH(self->links, (struct link){old->link, agent});
    }
    interner_free(&seen);
    free_prefixes(&self->prefixes);
    self->prefixes = next;
}

struct layout_of_switches switches_lay_out(const struct switches *switches, int beam)
{
    const int count = switches->agent_count;
    struct search self = {.count = count, .beam = beam, .neighbours = find_neighbours(switches)};
    for (int width = 0; width <= WIDEST; width++)
        self.sizes[width] = pow(GROWTH, width);
    LIST_PUSH(self.prefixes,
              (struct prefix){.past = set_new(count), .frontier = set_new(count), .link = -1});
    int placed = 0;
    for (; placed < count && !watchdog_poll(); placed++)
        extend(&self);
    struct layout_of_switches layout = {0};
    if (placed == count) {
        layout = (struct layout_of_switches){.order = memory_new(count, sizeof(int)),
                                             .cost = self.prefixes.items[0].cost};
        for (int at = self.prefixes.items[0].link; at >= 0; at = self.links.items[at].before)
            layout.order[--placed] = self.links.items[at].agent;
    }
    adjacency_free(&self.neighbours);
    free_prefixes(&self.prefixes);
    free(self.extensions.items);
    free(self.ranking.items);
    free(self.links.items);
    return layout;
}
