/* The linear complementarity problem of the sequence form, with a prior as its covering vector:
 * its matrix, its first basis and the names of its variables. */
#include "lemke_system.h"

#include <assert.h>

#include "entente/base/text.h"
#include "entente/base/watchdog.h"

/* The factors and the vectors of a path take about this much for each row, if there is no fill. */
enum { BYTES_PER_ROW = 400, MOST_PERTURBATION = 1 << 20 };

static void add_entry(struct lu_matrix *matrix, int row, double value)
{
    LIST_PUSH(matrix->entries, (struct lu_entry){.row = row, .value = value});
}

/* What a sequence's weight does for the sets below it, and for the other player's sequences. */
static void add_consequences(struct lemke_system *system, int player, int sequence)
{
    const struct side *side = &system->form->sides[player];
    TREEPLEX_BELOW(set, side->treeplex, sequence)
        add_entry(&system->matrix, lemke_set_row(system, player, set), -1);
    SEQUENCE_FORM_ENTRIES(entry, &side->matrix, sequence) {
        const int row = lemke_sequence_row(system, 1 - player, side->matrix.others[entry]);
        const double payoff = side->matrix.layers[1 - player][entry];
        if (row > 0 && payoff != 0)
            add_entry(&system->matrix, row, payoff);
    }
}

static void add_columns(struct lemke_system *system)
{
    struct lu_matrix *matrix = &system->matrix;
    int columns = 0;
    add_entry(matrix, 0, 1);
    for (int player = 0; player < 2; player++)
        add_consequences(system, player, 0);
    matrix->first[++columns] = matrix->entries.count;
    for (int player = 0; player < 2; player++) {
        const struct treeplex *treeplex = system->form->sides[player].treeplex;
        for (int sequence = 1; sequence < treeplex->sequence_count; sequence++) {
            add_entry(matrix, lemke_set_row(system, player, treeplex->owner[sequence]), 1);
            add_consequences(system, player, sequence);
            matrix->first[++columns] = matrix->entries.count;
        }
    }
    for (int player = 0; player < 2; player++) {
        const struct treeplex *treeplex = system->form->sides[player].treeplex;
        for (int set = 0; set < treeplex->set_count; set++) {
            if (treeplex->parent[set] > 0)
                add_entry(matrix, lemke_sequence_row(system, player, treeplex->parent[set]), 1);
            TREEPLEX_SEQUENCES(sequence, treeplex, set)
                add_entry(matrix, lemke_sequence_row(system, player, sequence), -1);
            matrix->first[++columns] = matrix->entries.count;
        }
    }
    assert(columns == lemke_prior_variable(system));
    for (int row = 0; row < system->sequence_count; row++)
        add_entry(matrix, row, row == 0);
    matrix->first[++columns] = matrix->entries.count;
    for (int row = 1; row < system->sequence_count; row++) {
        add_entry(matrix, row, 1);
        matrix->first[++columns] = matrix->entries.count;
    }
    assert(columns == lemke_variable_count(system));
}

struct lemke_system *lemke_system_new(const struct tree *tree)
{
    struct sequence_form *form = sequence_form_new(tree, 0, NULL, NULL);
    if (!form)
        return NULL;
    const struct treeplex *first = form->sides[0].treeplex;
    const struct treeplex *second = form->sides[1].treeplex;
    const int sequences = first->sequence_count + second->sequence_count - 1;
    const int size = sequences + first->set_count + second->set_count;
    if (!watchdog_allows(4 * sizeof(struct lu_entry) * sequence_form_size(form) +
                         (size_t)BYTES_PER_ROW * size)) {
        sequence_form_free(form);
        return NULL;
    }
    struct lemke_system *system = memory_new(1, sizeof(*system));
    *system = (struct lemke_system){
        .tree = tree,
        .form = form,
        .sequence_count = sequences,
        .size = size,
        .sequence_offsets = {0, first->sequence_count - 1},
        .set_offsets = {sequences, sequences + first->set_count},
        .matrix = {.row_count = size, .first = memory_new(size + sequences + 1, sizeof(int))}};
    add_columns(system);
    return system;
}

void lemke_system_free(struct lemke_system *system)
{
    if (!system)
        return;
    sequence_form_free(system->form);
    free(system->matrix.first);
    free(system->matrix.entries.items);
    free(system);
}

void lemke_set_prior(struct lemke_system *system, const double *payoffs)
{
    struct lu_entry *column =
        system->matrix.entries.items + system->matrix.first[lemke_prior_variable(system)];
    for (int row = 1; row < system->sequence_count; row++)
        column[row].value = payoffs[row];
}

void lemke_first_basis(const struct lemke_system *system, const int *choices, struct random *random,
                       int *basis, double *perturbations)
{
    basis[0] = lemke_prior_variable(system);
    perturbations[0] = 0;
    for (int player = 0; player < 2; player++) {
        const struct treeplex *treeplex = system->form->sides[player].treeplex;
        for (int set = 0; set < treeplex->set_count; set++) {
            const int set_row = lemke_set_row(system, player, set);
            const int above = lemke_sequence_row(system, player, treeplex->parent[set]);
            basis[set_row] = set_row;
            perturbations[set_row] = 0;
            TREEPLEX_SEQUENCES(sequence, treeplex, set) {
                const int row = lemke_sequence_row(system, player, sequence);
                basis[row] = row == choices[set_row] ? row : lemke_complement(system, row);
                perturbations[row] = random_between(random, 1, MOST_PERTURBATION);
            }
            if (basis[above] == above)
                perturbations[choices[set_row]] += perturbations[above];
        }
    }
}

char *lemke_variable_name(const struct lemke_system *system, int variable)
{
    assert(!lemke_is_value(system, variable));
    const bool is_weight = variable < system->size;
    const int row = is_weight ? variable : lemke_complement(system, variable);
    if (row == 0)
        return text_format("the weight of %s", is_weight ? "the best responses" : "the prior");
    const struct tree *tree = system->tree;
    const int player = row > system->sequence_offsets[1];
    const int action = tree_action_of(tree, player, row - system->sequence_offsets[player]);
    const bool has_sets = tree->players.items[player].sets.count > 1;
    return text_format("%s's %s %s%s%s", names_at(&tree->agents, player),
                       is_weight ? "weight on" : "regret for", tree_action_name(tree, action),
                       has_sets ? " at " : "",
                       has_sets ? tree_set_name(tree, tree->actions.items[action].set) : "");
}
