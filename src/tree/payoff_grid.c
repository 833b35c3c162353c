/* The reduced normal form for display: its payoffs, its best responses, which are compared as whole
 * numbers, and the mixed strategies that Kuhn's theorem gives for behavioural ones. */
#include "entente/tree/payoff_grid.h"

#include "entente/base/exact.h"
#include "entente/tree/normal_form.h"
#include "entente/tree/profile.h"

static bool is_within_limits(const struct tree *tree, struct error *error)
{
    if (tree->nodes.count > PAYOFF_GRID_MAX_NODES)
        return error_set(error, "a table is drawn for a game of at most %d nodes, and this has %d",
                         PAYOFF_GRID_MAX_NODES, tree->nodes.count);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    double cells = 1;
    for (int player = 0; player < tree->players.count; player++) {
        const int count = normal_form_count(tree, player, PAYOFF_GRID_MAX_CELLS);
        const bool is_over = count > PAYOFF_GRID_MAX_CELLS;
        fprintf(out, "%s%s%d", player ? " by " : "", is_over ? "over " : "", count - is_over);
        cells *= count;
    }
    char *sizes = text_end(&builder);
    if (cells > PAYOFF_GRID_MAX_CELLS)
        error_set(error, "a table is drawn with at most %d cells, and this has %s strategies",
                  PAYOFF_GRID_MAX_CELLS, sizes);
    free(sizes);
    return cells <= PAYOFF_GRID_MAX_CELLS;
}

/* A line is the cells that differ from `first` only in the player's strategy. */
static void fill_line(struct payoff_grid *grid, const struct payoff_table *table, int player,
                      int first)
{
    const int stride = table->form->players[player].stride;
    const int end = first + stride * table->form->players[player].count;
    mpz_srcptr most = payoff_table_at(table, player, first);
    for (int cell = first; cell < end; cell += stride)
        if (mpz_cmp(payoff_table_at(table, player, cell), most) > 0)
            most = payoff_table_at(table, player, cell);
    mpq_t payoff;
    mpq_init(payoff);
    for (int cell = first; cell < end; cell += stride) {
        const int entry = cell * names_count(&grid->players) + player;
        mpq_set_num(payoff, payoff_table_at(table, player, cell));
        mpq_set_den(payoff, table->denominators[player]);
        mpq_canonicalize(payoff);
        grid->payoffs[entry] = exact_to_double(payoff);
        grid->is_best[entry] = mpz_cmp(payoff_table_at(table, player, cell), most) == 0;
    }
    mpq_clear(payoff);
}

static bool is_absent_minded(const struct tree *tree)
{
    int *ends = memory_new(tree->sets.count, sizeof(int)); /* of the set's last subtree */
    bool is_passed_twice = false;
    for (int i = 0; i < tree->nodes.count && !is_passed_twice; i++) {
        const struct tree_node *node = &tree->nodes.items[i];
        if (node->set < 0 || tree->sets.items[node->set].player == TREE_CHANCE)
            continue;
        is_passed_twice = i < ends[node->set] && tree->sets.items[node->set].action_count > 1;
        ends[node->set] = node->end;
    }
    free(ends);
    return is_passed_twice;
}

static void fill_mix(struct payoff_grid *grid, const struct normal_form *form,
                     const json_t *strategies)
{
    double *profile = profile_new(form->tree);
    profile_read_all(form->tree, profile, strategies);
    grid->mix = memory_new(form->tree->players.count, sizeof(double *));
    for (int player = 0; player < form->tree->players.count; player++) {
        const struct reduced_strategies *own = &form->players[player];
        grid->mix[player] = memory_new(own->count, sizeof(double));
        for (int strategy = 0; strategy < own->count; strategy++) {
            double share = 1;
            for (int i = own->first.items[strategy]; i < own->first.items[strategy + 1]; i++)
                share *= profile[own->actions.items[i]];
            grid->mix[player][strategy] = profile_tidy(share);
        }
    }
    free(profile);
}

struct payoff_grid *payoff_grid_new(const struct tree *tree, const json_t *strategies,
                                    struct error *error)
{
    struct normal_form *form = is_within_limits(tree, error) ? normal_form_new(tree, error) : NULL;
    if (!form)
        return NULL;
    const int players = tree->players.count;
    const size_t entries = (size_t)form->cell_count * players;
    struct payoff_grid *grid = memory_new(1, sizeof(*grid));
    *grid = (struct payoff_grid){.players = names_copy(&tree->agents),
                                 .strategies = memory_new(players, sizeof(struct names)),
                                 .rows = players > 0 ? form->players[0].count : 1,
                                 .columns = players > 1 ? form->players[1].count : 1,
                                 .cell_count = form->cell_count,
                                 .payoffs = memory_new(entries, sizeof(double)),
                                 .is_best = memory_new(entries, sizeof(bool))};
    grid->pages = grid->cell_count / (grid->rows * grid->columns);
    struct payoff_table *table = payoff_table_new(form);
    while (!payoff_table_fill(table))
        continue;
    for (int player = 0; player < players; player++) {
        grid->strategies[player] = normal_form_names(form, player);
        for (int cell = 0; cell < form->cell_count; cell++)
            if (normal_form_strategy(form, cell, player) == 0)
                fill_line(grid, table, player, cell);
    }
    if (strategies && !is_absent_minded(tree))
        fill_mix(grid, form, strategies);
    payoff_table_free(table);
    normal_form_free(form);
    return grid;
}

void payoff_grid_free(struct payoff_grid *grid)
{
    if (!grid)
        return;
    for (int player = 0; player < names_count(&grid->players); player++) {
        names_free(&grid->strategies[player]);
        if (grid->mix)
            free(grid->mix[player]);
    }
    names_free(&grid->players);
    free(grid->strategies);
    free(grid->payoffs);
    free(grid->is_best);
    free(grid->mix);
    free(grid);
}

int payoff_grid_strategy(const struct payoff_grid *grid, int cell, int player)
{
    for (int before = 0; before < player; before++)
        cell /= names_count(&grid->strategies[before]);
    return cell % names_count(&grid->strategies[player]);
}

bool payoff_grid_is_equilibrium(const struct payoff_grid *grid, int cell)
{
    const int players = names_count(&grid->players);
    for (int player = 0; player < players; player++)
        if (!grid->is_best[cell * players + player])
            return false;
    return true;
}
