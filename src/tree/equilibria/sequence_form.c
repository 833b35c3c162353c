/* The payoff matrices of the sequence form (Koller, Megiddo and von Stengel 1996; von Stengel
 * 1996), filled by counting sort. A side that is held to a class gets a row for each member, which
 * is the sum of its sequences' rows: the restriction of Section 4 of the machines paper. */
#include "sequence_form.h"

#include <assert.h>
#include <string.h>

#include "entente/tree/profile.h"

static const size_t ENTRY_BYTES = sizeof(int) + LAYER_COUNT * sizeof(double);

static void matrix_resize(struct payoff_matrix *matrix, size_t entries)
{
    matrix->others = memory_resize(matrix->others, entries + 1, sizeof(int));
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        matrix->layers[layer] = memory_resize(matrix->layers[layer], entries + 1, sizeof(double));
}

static void matrix_free(struct payoff_matrix *matrix)
{
    free(matrix->first);
    free(matrix->others);
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        free(matrix->layers[layer]);
    *matrix = (struct payoff_matrix){0};
}

/* Turns counts, each filed two places after its sequence, into places to fill from. Filling moves
 * each on to where the next sequence begins. */
static void matrix_lay_out(struct payoff_matrix *matrix, int sequences)
{
    for (int sequence = 0; sequence < sequences; sequence++)
        matrix->first[sequence + 2] += matrix->first[sequence + 1];
    matrix_resize(matrix, matrix->first[sequences + 1]);
}

static void count_leaf(void *context, const struct tree_place *place)
{
    struct sequence_form *form = context;
    struct side *side = &form->sides[0];
    if (form->tree->nodes.items[place->node].set < 0 && place->chance > 0)
        side->matrix.first[tree_sequence(form->tree, place->last_actions[side->player]) + 2]++;
}

static void file_leaf(void *context, const struct tree_place *place)
{
    struct sequence_form *form = context;
    if (form->tree->nodes.items[place->node].set >= 0 || place->chance <= 0)
        return;
    struct payoff_matrix *matrix = &form->sides[0].matrix;
    const int entry =
        matrix->first[tree_sequence(form->tree, place->last_actions[form->sides[0].player]) + 1]++;
    matrix->others[entry] = tree_sequence(form->tree, place->last_actions[form->sides[1].player]);
    matrix->layers[CHANCE][entry] = place->chance;
    for (int side = 0; side < 2; side++)
        matrix->layers[side][entry] =
            place->chance *
            payoff_scale_in(&form->sides[side].scale, place->payoffs[form->sides[side].player]);
}

/* Adds a sequence's entries to the row of `sum` that runs from `start` to `end`, and returns the
 * new end. `places` holds one more than where each of the other side's sequences was last put. */
static int add_row(struct payoff_matrix *sum, int start, int end, int *places,
                   const struct payoff_matrix *matrix, int from, int to)
{
    for (int entry = from; entry < to; entry++) {
        const int other = matrix->others[entry];
        const bool is_new = places[other] <= start;
        if (is_new)
            places[other] = ++end;
        const int place = places[other] - 1;
        sum->others[place] = other;
        for (int layer = 0; layer < LAYER_COUNT; layer++)
            sum->layers[layer][place] =
                matrix->layers[layer][entry] + (is_new ? 0 : sum->layers[layer][place]);
    }
    return end;
}

/* Makes the other side's matrix from this one's. */
static void transpose(struct sequence_form *form, int side)
{
    const struct payoff_matrix *matrix = &form->sides[side].matrix;
    const int sequences = form->sides[side].treeplex->sequence_count;
    const int others = form->sides[1 - side].treeplex->sequence_count;
    struct payoff_matrix *turned = &form->sides[1 - side].matrix;
    matrix_free(turned);
    turned->first = memory_new(others + 2, sizeof(int));
    for (int entry = 0; entry < matrix->first[sequences]; entry++)
        turned->first[matrix->others[entry] + 2]++;
    matrix_lay_out(turned, others);
    for (int sequence = 0; sequence < sequences; sequence++) {
        SEQUENCE_FORM_ENTRIES(entry, matrix, sequence) {
            const int place = turned->first[matrix->others[entry] + 1]++;
            turned->others[place] = sequence;
            for (int layer = 0; layer < LAYER_COUNT; layer++)
                turned->layers[layer][place] = matrix->layers[layer][entry];
        }
    }
}

/* Fails if the watchdog stops it. */
static bool restrict_to_class(struct sequence_form *form, int number,
                              const struct strategy_class *strategies)
{
    struct side *side = &form->sides[number];
    const int others = form->sides[1 - number].treeplex->sequence_count;
    struct payoff_matrix sums = {.first = memory_new(strategies->count + 2, sizeof(int))};
    int *places = memory_new(others, sizeof(int));
    int_list pure = {0};
    size_t capacity = 0;
    for (int member = 0; member < strategies->count && !watchdog_poll(); member++) {
        const int start = sums.first[member + 1];
        /* A row has at most one entry for each of the other side's sequences. */
        if ((size_t)start + others > capacity) {
            capacity = 2 * ((size_t)start + others);
            if (capacity > INT32_MAX || !watchdog_allows(2 * capacity * ENTRY_BYTES)) {
                watchdog_refuse("the payoffs of so many machines do not fit; use a smaller class");
                break;
            }
            matrix_resize(&sums, capacity);
        }
        strategy_class_member(strategies, member, &pure);
        int end = start;
        for (int i = 0; i < pure.count; i++)
            end = add_row(&sums, start, end, places, &side->matrix,
                          side->matrix.first[pure.items[i]], side->matrix.first[pure.items[i] + 1]);
        sums.first[member + 2] = end;
    }
    free(pure.items);
    free(places);
    matrix_free(&side->matrix);
    side->matrix = sums;
    side->strategies = strategies;
    side->class_treeplex = treeplex_new(1, (const int[]){0}, &strategies->count);
    side->treeplex = &side->class_treeplex;
    if (watchdog_poll())
        return false;
    transpose(form, number);
    return true;
}

struct sequence_form *sequence_form_new(const struct tree *tree, int first_player,
                                        const struct strategy_class *first_class,
                                        const struct strategy_class *second_class)
{
    assert(tree->players.count == 2 && tree->forgetful_set < 0);
    if (!watchdog_allows(2 * ENTRY_BYTES * tree->leaf_count))
        return NULL;
    struct sequence_form *form = memory_new(1, sizeof(*form));
    form->tree = tree;
    for (int side = 0; side < 2; side++) {
        const int player = side ^ first_player;
        form->sides[side] = (struct side){.player = player,
                                          .treeplex = &tree->players.items[player].treeplex,
                                          .scale = payoff_scale_of(tree, player)};
    }
    const int sequences = form->sides[0].treeplex->sequence_count;
    form->sides[0].matrix.first = memory_new(sequences + 2, sizeof(int));
    tree_visit(tree, count_leaf, form);
    matrix_lay_out(&form->sides[0].matrix, sequences);
    tree_visit(tree, file_leaf, form);
    /* Leaves that differ only in moves of chance become one entry, in place. */
    struct payoff_matrix *matrix = &form->sides[0].matrix;
    int *places = memory_new(form->sides[1].treeplex->sequence_count, sizeof(int));
    for (int sequence = 0, from = 0; sequence < sequences; sequence++) {
        const int to = matrix->first[sequence + 1];
        const int start = matrix->first[sequence];
        matrix->first[sequence + 1] = add_row(matrix, start, start, places, matrix, from, to);
        from = to;
    }
    free(places);
    transpose(form, 0);

    const struct strategy_class *const classes[] = {first_class, second_class};
    for (int side = 0; side < 2; side++) {
        if (classes[side] && !restrict_to_class(form, side, classes[side])) {
            sequence_form_free(form);
            return NULL;
        }
    }
    return form;
}

void sequence_form_free(struct sequence_form *form)
{
    for (int side = 0; form && side < 2; side++) {
        matrix_free(&form->sides[side].matrix);
        treeplex_free(&form->sides[side].class_treeplex);
    }
    free(form);
}

static inline void add_multiple_of_row(const struct payoff_matrix *matrix, enum layer layer,
                                       int sequence, double weight, double *restrict values)
{
    const double *payoffs = matrix->layers[layer];
    SEQUENCE_FORM_ENTRIES(entry, matrix, sequence)
        values[matrix->others[entry]] += weight * payoffs[entry];
}

void sequence_form_multiply(const struct sequence_form *form, int side, enum layer layer,
                            const double *plan, double factor, double *values)
{
    for (int sequence = 0; sequence < form->sides[side].treeplex->sequence_count; sequence++)
        if (plan[sequence] != 0)
            add_multiple_of_row(&form->sides[side].matrix, layer, sequence, factor * plan[sequence],
                                values);
}

void sequence_form_multiply_pure(const struct sequence_form *form, int side, enum layer layer,
                                 const int_list *pure, double factor, double *values)
{
    for (int i = 0; i < pure->count; i++)
        add_multiple_of_row(&form->sides[side].matrix, layer, pure->items[i], factor, values);
}

void sequence_form_set_profile(const struct sequence_form *form, int side, const double *plan,
                               double *profile)
{
    const struct side *self = &form->sides[side];
    double *mixed = treeplex_vector(&form->tree->players.items[self->player].treeplex);
    int_list pure = {0};
    for (int member = 0; self->strategies && member < self->strategies->count; member++) {
        if (plan[member + 1] <= 0)
            continue;
        strategy_class_member(self->strategies, member, &pure);
        for (int i = 0; i < pure.count; i++)
            mixed[pure.items[i]] += plan[member + 1];
    }
    profile_set_plan(form->tree, profile, self->player, self->strategies ? mixed : plan);
    free(pure.items);
    free(mixed);
}

long sequence_form_size(const struct sequence_form *form)
{
    const int sequences = form->sides[0].treeplex->sequence_count;
    return (long)form->sides[0].matrix.first[sequences] + sequences +
           form->sides[1].treeplex->sequence_count;
}

bool sequence_form_is_wide(const struct sequence_form *form)
{
    return payoff_scale_is_wide(&form->sides[0].scale) ||
           payoff_scale_is_wide(&form->sides[1].scale);
}
