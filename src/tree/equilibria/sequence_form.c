#include "sequence_form.h"

#include <string.h>

#include "entente/tree/profile.h"

static const size_t ENTRY_BYTES = sizeof(int) + LAYER_COUNT * sizeof(double);

static void table_resize(struct table *table, size_t entries)
{
    table->others = memory_resize(table->others, entries + 1, sizeof(int));
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        table->layers[layer] = memory_resize(table->layers[layer], entries + 1, sizeof(double));
}

static void table_free(struct table *table)
{
    free(table->first);
    free(table->others);
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        free(table->layers[layer]);
    *table = (struct table){0};
}

/* Turns counts, each filed two places after its sequence, into places to fill from. Filling moves
 * each on to where the next sequence begins. */
static void table_lay_out(struct table *table, int sequences)
{
    for (int sequence = 0; sequence < sequences; sequence++)
        table->first[sequence + 2] += table->first[sequence + 1];
    table_resize(table, table->first[sequences + 1]);
}

static void count_leaf(void *context, const struct tree_place *place)
{
    struct duel *duel = context;
    struct side *side = &duel->sides[0];
    if (duel->tree->nodes.items[place->node].set < 0 && place->chance > 0)
        side->table.first[tree_sequence(duel->tree, place->last_actions[side->player]) + 2]++;
}

static void file_leaf(void *context, const struct tree_place *place)
{
    struct duel *duel = context;
    if (duel->tree->nodes.items[place->node].set >= 0 || place->chance <= 0)
        return;
    struct table *table = &duel->sides[0].table;
    const int entry =
        table->first[tree_sequence(duel->tree, place->last_actions[duel->sides[0].player]) + 1]++;
    table->others[entry] = tree_sequence(duel->tree, place->last_actions[duel->sides[1].player]);
    table->layers[CHANCE][entry] = place->chance;
    for (int side = 0; side < 2; side++)
        table->layers[side][entry] =
            place->chance *
            gauge_in(&duel->sides[side].gauge, place->payoffs[duel->sides[side].player]);
}

/* Adds a sequence's entries to the row of `sum` that runs from `start` to `end`, and returns the
 * new end. `places` holds one more than where each of the other side's sequences was last put. */
static int add_row(struct table *sum, int start, int end, int *places, const struct table *table,
                   int from, int to)
{
    for (int entry = from; entry < to; entry++) {
        const int other = table->others[entry];
        const bool is_new = places[other] <= start;
        places[other] = is_new ? ++end : places[other];
        const int place = places[other] - 1;
        sum->others[place] = other;
        for (int layer = 0; layer < LAYER_COUNT; layer++)
            sum->layers[layer][place] =
                table->layers[layer][entry] + (is_new ? 0 : sum->layers[layer][place]);
    }
    return end;
}

/* Leaves that differ only in moves of chance become one entry. */
static void merge_leaves(struct duel *duel)
{
    struct table *table = &duel->sides[0].table;
    int *places = memory_new(duel->sides[1].plex->sequence_count, sizeof(int));
    for (int sequence = 0, from = 0; sequence < duel->sides[0].plex->sequence_count; sequence++) {
        const int to = table->first[sequence + 1];
        const int start = table->first[sequence];
        table->first[sequence + 1] = add_row(table, start, start, places, table, from, to);
        from = to;
    }
    free(places);
}

/* Makes the other side's table from this one's. */
static void transpose(struct duel *duel, int side)
{
    const struct table *table = &duel->sides[side].table;
    const int sequences = duel->sides[side].plex->sequence_count;
    const int others = duel->sides[1 - side].plex->sequence_count;
    struct table *turned = &duel->sides[1 - side].table;
    table_free(turned);
    turned->first = memory_new(others + 2, sizeof(int));
    for (int entry = 0; entry < table->first[sequences]; entry++)
        turned->first[table->others[entry] + 2]++;
    table_lay_out(turned, others);
    for (int sequence = 0; sequence < sequences; sequence++) {
        DUEL_ENTRIES(entry, table, sequence) {
            const int place = turned->first[table->others[entry] + 1]++;
            turned->others[place] = sequence;
            for (int layer = 0; layer < LAYER_COUNT; layer++)
                turned->layers[layer][place] = table->layers[layer][entry];
        }
    }
}

static bool hold_to_class(struct duel *duel, int number, const struct roster *roster)
{
    struct side *side = &duel->sides[number];
    const int others = duel->sides[1 - number].plex->sequence_count;
    struct table sums = {memory_new(roster->count + 2, sizeof(int))};
    int *places = memory_new(others, sizeof(int));
    int_list pure = {0};
    size_t capacity = 0;
    for (int member = 0; member < roster->count && !watchdog_poll(); member++) {
        const int start = sums.first[member + 1];
        if ((size_t)start + others > capacity) {
            capacity = 2 * ((size_t)start + others);
            if (capacity > INT32_MAX || !watchdog_allows(2 * capacity * ENTRY_BYTES)) {
                watchdog_refuse("the payoffs of so many machines do not fit; use a smaller class");
                break;
            }
            table_resize(&sums, capacity);
        }
        roster_member(roster, member, &pure);
        int end = start;
        for (int i = 0; i < pure.count; i++)
            end = add_row(&sums, start, end, places, &side->table, side->table.first[pure.items[i]],
                          side->table.first[pure.items[i] + 1]);
        sums.first[member + 2] = end;
    }
    free(pure.items);
    free(places);
    table_free(&side->table);
    side->table = sums;
    side->roster = roster;
    side->class_plex = plex_new(1, (const int[]){0}, &roster->count);
    side->plex = &side->class_plex;
    if (watchdog_poll())
        return false;
    transpose(duel, number);
    return true;
}

struct duel *duel_new(const struct tree *tree, int first_player, const struct roster *first_class,
                      const struct roster *second_class)
{
    if (!watchdog_allows(2 * ENTRY_BYTES * tree->leaf_count))
        return NULL;
    struct duel *duel = memory_new(1, sizeof(*duel));
    duel->tree = tree;
    for (int side = 0; side < 2; side++) {
        const int player = side ^ first_player;
        duel->sides[side] = (struct side){player, .plex = &tree->players.items[player].plex,
                                          .gauge = gauge_of(tree, player)};
    }
    const int sequences = duel->sides[0].plex->sequence_count;
    duel->sides[0].table.first = memory_new(sequences + 2, sizeof(int));
    tree_visit(tree, count_leaf, duel);
    table_lay_out(&duel->sides[0].table, sequences);
    tree_visit(tree, file_leaf, duel);
    merge_leaves(duel);
    transpose(duel, 0);
    if ((!first_class || hold_to_class(duel, 0, first_class)) &&
        (!second_class || hold_to_class(duel, 1, second_class)))
        return duel;
    duel_free(duel);
    return NULL;
}

void duel_free(struct duel *duel)
{
    for (int side = 0; duel && side < 2; side++) {
        table_free(&duel->sides[side].table);
        plex_free(&duel->sides[side].class_plex);
    }
    free(duel);
}

static inline void push_sequence(const struct table *table, enum layer layer, int sequence,
                                 double weight, double *restrict values)
{
    const double *payoffs = table->layers[layer];
    DUEL_ENTRIES(entry, table, sequence)
        values[table->others[entry]] += weight * payoffs[entry];
}

void duel_push(const struct duel *duel, int side, enum layer layer, const double *plan,
               double factor, double *values)
{
    for (int sequence = 0; sequence < duel->sides[side].plex->sequence_count; sequence++)
        if (plan[sequence] != 0)
            push_sequence(&duel->sides[side].table, layer, sequence, factor * plan[sequence],
                          values);
}

void duel_push_pure(const struct duel *duel, int side, enum layer layer, const int_list *pure,
                    double factor, double *values)
{
    for (int i = 0; i < pure->count; i++)
        push_sequence(&duel->sides[side].table, layer, pure->items[i], factor, values);
}

void duel_set_profile(const struct duel *duel, int side, const double *plan, double *profile)
{
    const struct side *self = &duel->sides[side];
    double *mixed = plex_vector(&duel->tree->players.items[self->player].plex);
    int_list pure = {0};
    for (int member = 0; self->roster && member < self->roster->count; member++) {
        if (plan[member + 1] <= 0)
            continue;
        roster_member(self->roster, member, &pure);
        for (int i = 0; i < pure.count; i++)
            mixed[pure.items[i]] += plan[member + 1];
    }
    profile_set_plan(duel->tree, profile, self->player, self->roster ? mixed : plan);
    free(pure.items);
    free(mixed);
}

long duel_size(const struct duel *duel)
{
    const int sequences = duel->sides[0].plex->sequence_count;
    return (long)duel->sides[0].table.first[sequences] + sequences +
           duel->sides[1].plex->sequence_count;
}

bool duel_is_wide(const struct duel *duel)
{
    return gauge_is_wide(&duel->sides[0].gauge) || gauge_is_wide(&duel->sides[1].gauge);
}
