/* The columns of Lemke's system from a tree's exact amounts, in the units of the floating-point
 * ones, and the way back from exact weights to a profile. */
#include "lemke_exact.h"

/* A node inherits each player's payoff so far, and then the chance of getting there. */
enum { CHANCE_SO_FAR = 2, INHERITED };

enum { WORK_PER_LIMB = 60, WORK_PER_NODE = 30 };

struct exact_walk {
    const struct lemke_system *system;
    struct exact_column *columns;
    const bool *is_wanted; /* by variable */
    long work, most_work;
    int_list nodes; /* from the root to the latest */
    mpq_t *rows;    /* what those inherit, after a row for above the root */
    int known;      /* how many of the nodes have their rows yet */
    mpq_t shifts[2], units[2], term;
};

mpq_t *lemke_fractions_new(size_t count)
{
    mpq_t *fractions = memory_new(count + 1, sizeof(mpq_t));
    for (size_t i = 0; i < count; i++)
        mpq_init(fractions[i]);
    return fractions;
}

void lemke_fractions_free(mpq_t *fractions, size_t count)
{
    for (size_t i = 0; fractions && i < count; i++)
        mpq_clear(fractions[i]);
    free(fractions);
}

void lemke_column_add(struct exact_column *column, int row, const mpq_t value)
{
    if (mpq_sgn(value) == 0)
        return;
    struct exact_entry entry = {.row = row};
    mpq_init(entry.value);
    mpq_set(entry.value, value);
    LIST_PUSH(column->entries, entry);
}

/* The latest node's row. Rows are worked out only on the way to leaves that are wanted. */
static mpq_t *inherit(struct exact_walk *walk)
{
    const struct tree *tree = walk->system->tree;
    for (; walk->known < walk->nodes.count; walk->known++) {
        const struct tree_node *node = &tree->nodes.items[walk->nodes.items[walk->known]];
        mpq_t *row = walk->rows + (size_t)(walk->known + 1) * INHERITED;
        for (int i = 0; i < INHERITED; i++) {
            mpq_set(row[i], row[i - INHERITED]);
            walk->work += WORK_PER_LIMB * (long)mpz_size(mpq_denref(row[i]));
        }
        for (int player = 0; player < 2 && node->outcome >= 0; player++) {
            tree_exact_amount(tree, tree->payoffs.items[node->outcome * 2 + player], walk->term);
            mpq_add(row[player], row[player], walk->term);
        }
        if (node->parent >= 0 &&
            tree->sets.items[tree->nodes.items[node->parent].set].player == TREE_CHANCE) {
            tree_exact_amount(tree, tree->actions.items[node->branch].chance, walk->term);
            mpq_mul(row[CHANCE_SO_FAR], row[CHANCE_SO_FAR], walk->term);
        }
    }
    return walk->rows + (size_t)walk->known * INHERITED;
}

static void add_payoffs(void *context, const struct tree_place *place)
{
    struct exact_walk *walk = context;
    const struct tree *tree = walk->system->tree;
    const struct tree_node *node = &tree->nodes.items[place->node];
    while (walk->nodes.count > 0 && walk->nodes.items[walk->nodes.count - 1] != node->parent)
        walk->nodes.count--;
    if (walk->known > walk->nodes.count)
        walk->known = walk->nodes.count;
    LIST_PUSH(walk->nodes, place->node);
    if (node->set >= 0 || walk->work > walk->most_work)
        return;
    int rows[2];
    for (int player = 0; player < 2; player++)
        rows[player] = lemke_sequence_row(walk->system, player,
                                          tree_sequence(tree, place->last_actions[player]));
    for (int player = 0; player < 2; player++) {
        if (rows[player] == 0 || !walk->is_wanted[rows[1 - player]])
            continue;
        mpq_t *row = inherit(walk);
        mpq_sub(walk->term, row[player], walk->shifts[player]);
        mpq_mul(walk->term, walk->term, row[CHANCE_SO_FAR]);
        mpq_div(walk->term, walk->term, walk->units[player]);
        lemke_column_add(&walk->columns[rows[1 - player]], rows[player], walk->term);
        walk->work += 6L * WORK_PER_LIMB * (long)mpz_size(mpq_denref(walk->term));
    }
}

/* The entries that are not payoffs are 1 or -1, which floating point has exactly. */
static void add_structure(struct exact_walk *walk, int variable)
{
    const struct lemke_system *system = walk->system;
    LU_COLUMN(entry, &system->matrix, variable)
    {
        if (variable < system->sequence_count && entry->row > 0 &&
            entry->row < system->sequence_count)
            continue;
        mpq_set_d(walk->term, entry->value);
        lemke_column_add(&walk->columns[variable], entry->row, walk->term);
        walk->work += 2L * WORK_PER_LIMB;
    }
}

static int count_levels(const struct tree *tree)
{
    int most = 1;
    for (int node = 1, latest = 0, levels = 1; node < tree->nodes.count; latest = node++) {
        for (; latest != tree->nodes.items[node].parent; levels--)
            latest = tree->nodes.items[latest].parent;
        most = ++levels > most ? levels : most;
    }
    return most;
}

struct exact_column *lemke_columns_new(const struct lemke_system *system, const int *basis,
                                       long *work, long most_work)
{
    const int variables = lemke_variable_count(system);
    const size_t inherited = (size_t)(count_levels(system->tree) + 1) * INHERITED;
    bool *is_wanted = memory_new(variables, sizeof(bool));
    for (int i = 0; i < (basis ? system->size : variables); i++)
        is_wanted[basis ? basis[i] : i] = true;
    is_wanted[lemke_prior_variable(system)] = false;
    struct exact_walk walk = {.system = system,
                              .columns = memory_new(variables, sizeof(struct exact_column)),
                              .is_wanted = is_wanted,
                              .work = *work + (long)WORK_PER_NODE * system->tree->nodes.count,
                              .most_work = most_work,
                              .rows = lemke_fractions_new(inherited)};
    mpq_inits(walk.shifts[0], walk.shifts[1], walk.units[0], walk.units[1], walk.term, NULL);
    mpq_set_ui(walk.rows[CHANCE_SO_FAR], 1, 1);
    for (int player = 0; player < 2; player++) {
        mpq_set_d(walk.shifts[player], system->form->sides[player].scale.shift);
        mpq_set_d(walk.units[player], system->form->sides[player].scale.unit);
    }
    for (int variable = 0; variable < variables && walk.work <= most_work; variable++)
        if (is_wanted[variable])
            add_structure(&walk, variable);
    tree_visit(system->tree, add_payoffs, &walk);
    mpq_clears(walk.shifts[0], walk.shifts[1], walk.units[0], walk.units[1], walk.term, NULL);
    lemke_fractions_free(walk.rows, inherited);
    free(walk.nodes.items);
    free(is_wanted);
    *work = walk.work;
    if (walk.work <= most_work)
        return walk.columns;
    lemke_columns_free(system, walk.columns);
    return NULL;
}

void lemke_columns_free(const struct lemke_system *system, struct exact_column *columns)
{
    for (int variable = 0; columns && variable < lemke_variable_count(system); variable++) {
        for (int i = 0; i < columns[variable].entries.count; i++)
            mpq_clear(columns[variable].entries.items[i].value);
        free(columns[variable].entries.items);
    }
    free(columns);
}

mpq_t *lemke_exact_profile(const struct lemke_system *system, mpq_t *weights)
{
    const struct tree *tree = system->tree;
    mpq_t *profile = lemke_fractions_new(tree->actions.count);
    for (int action = 0; action < tree->actions.count; action++) {
        const struct tree_set *set = &tree->sets.items[tree->actions.items[action].set];
        if (set->player == TREE_CHANCE) {
            tree_exact_amount(tree, tree->actions.items[action].chance, profile[action]);
            continue;
        }
        const int row = lemke_sequence_row(system, set->player, tree_sequence(tree, action));
        const int above =
            lemke_sequence_row(system, set->player, tree_sequence(tree, set->last_action));
        if (mpq_sgn(weights[above]) > 0)
            mpq_div(profile[action], weights[row], weights[above]);
        else
            mpq_set_ui(profile[action], 1, set->action_count);
    }
    return profile;
}
