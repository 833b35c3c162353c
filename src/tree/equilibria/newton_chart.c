/* The Jacobian of the actions' advantages, by the chain rule: from the derivatives of the sequence
 * form, with one backward induction over its rows and one over its columns. */
#include "newton_chart.h"

#include <assert.h>
#include <string.h>

#include "newton_matrix.h"

struct chart chart_new(struct multilinear *form)
{
    return (struct chart){.form = form,
                          .slots = memory_new(form->sequence_count, sizeof(int)),
                          .unknowns =
                              memory_new(form->sequence_count, sizeof(struct chart_unknown)),
                          .means = memory_new(form->set_count, sizeof(double))};
}

void chart_free(struct chart *chart)
{
    free(chart->slots);
    free(chart->unknowns);
    free(chart->derivatives.items);
    free(chart->means);
}

void chart_choose(struct chart *chart, const double *shares, const bool *has)
{
    struct multilinear *form = chart->form;
    chart->slots[0] = -1;
    chart->slot_count = chart->size = 0;
    for (int set = 0; set < form->set_count; set++) {
        int reference = form->first[set];
        TREEPLEX_SEQUENCES(sequence, form, set)
            reference = shares[sequence] > shares[reference] ? sequence : reference;
        TREEPLEX_SEQUENCES(sequence, form, set) {
            chart->slots[sequence] = !has || has[sequence] ? chart->slot_count++ : -1;
            if (chart->slots[sequence] < 0 || sequence == reference)
                continue;
            assert(!has || has[reference]);
            chart->unknowns[chart->size++] =
                (struct chart_unknown){.set = set, .sequence = sequence, .reference = reference};
        }
    }
    form->work += 4L * form->sequence_count;
}

void chart_advantages(struct chart *chart, const double *shares, double *values, double *advantages)
{
    struct multilinear *form = chart->form;
    for (int set = form->set_count - 1; set >= 0; set--)
        TREEPLEX_SEQUENCES(sequence, form, set)
            values[form->parent[set]] += shares[sequence] * values[sequence];
    for (int i = 0; i < chart->size; i++)
        advantages[i] = values[chart->unknowns[i].sequence] - values[chart->unknowns[i].reference];
    form->work += 3L * form->sequence_count;
}

/* Adds to each sequence's row the rows of those that follow it, weighted by their shares. */
static void gather_rows(struct chart *chart, const double *shares)
{
    const struct multilinear *form = chart->form;
    const int length = chart->slot_count;
    double *rows = chart->derivatives.items;
    for (int set = form->set_count - 1; set >= 0; set--) {
        const int above = chart->slots[form->parent[set]];
        TREEPLEX_SEQUENCES(sequence, form, set)
            if (above >= 0 && chart->slots[sequence] >= 0 && shares[sequence] > 0)
                newton_add_row(rows + above * length, rows + chart->slots[sequence] * length,
                               shares[sequence], length);
    }
}

/* Turns derivatives by the plan, which it overwrites, into those by the unknowns. */
static void change_variables(struct chart *chart, const struct behaviour *behaviour,
                             double *by_slot, double *by_unknown)
{
    const struct multilinear *form = chart->form;
    const int *slots = chart->slots;
    for (int set = form->set_count - 1; set >= 0; set--) {
        const int parent = form->parent[set];
        if (parent > 0 && slots[parent] < 0)
            continue;
        double mean = 0;
        TREEPLEX_SEQUENCES(sequence, form, set)
            if (slots[sequence] >= 0)
                mean += behaviour->shares[sequence] * by_slot[slots[sequence]];
        chart->means[set] = mean;
        if (parent > 0)
            by_slot[slots[parent]] += mean;
    }
    for (int i = 0; i < chart->size; i++) {
        const struct chart_unknown *unknown = &chart->unknowns[i];
        by_unknown[i] = behaviour->plan[form->parent[unknown->set]] *
                        (by_slot[slots[unknown->sequence]] - chart->means[unknown->set]);
    }
}

void chart_jacobian(struct chart *chart, const struct behaviour *behaviour, double *matrix,
                    int width)
{
    const int length = chart->slot_count;
    assert(length <= CHART_MOST_SEQUENCES && width >= chart->size);
    double *rows = LIST_RESERVE(chart->derivatives, length * length + 1);
    memset(rows, 0, (size_t)length * length * sizeof(double));
    multilinear_derive(chart->form, behaviour->plan, chart->slots, length, rows);
    gather_rows(chart, behaviour->shares);
    for (int i = 0; i < chart->size; i++) {
        double *row = rows + chart->slots[chart->unknowns[i].sequence] * length;
        newton_add_row(row, rows + chart->slots[chart->unknowns[i].reference] * length, -1, length);
        change_variables(chart, behaviour, row, matrix + i * width);
    }
    chart->form->work +=
        (long)length * length / 2 + (long)chart->size * (3 * length + chart->form->set_count);
}
