/* Writes a tree as .efg, or as the .nfg of its reduced normal form. */
#include "entente/gambit.h"
#include "entente/roster.h"

enum { MOST_PROFILES = 1000000 };

void gambit_write_string(FILE *out, const char *text)
{
    fputc(' ', out);
    text_write_quoted(out, text);
}

static void write_amount(FILE *out, const struct tree *tree, struct amount amount)
{
    if (amount.spelling)
        fprintf(out, " %s", tree_text(tree, amount.spelling));
    else
        fprintf(out, " %.15g", amount.value + 0.0);
}

static void write_header(FILE *out, const struct tree *tree, const char *format)
{
    fputs(format, out);
    gambit_write_string(out, tree_text(tree, tree->title));
    fputs(" {", out);
    for (int player = 0; player < tree->players.count; player++)
        gambit_write_string(out, tree_text(tree, tree->players.items[player].label));
    fputs(" }\n", out);
}

static void write_set(FILE *out, const struct tree *tree, const struct tree_set *set)
{
    if (set->player != TREE_CHANCE)
        fprintf(out, " %d", set->player + 1);
    fprintf(out, " %d", set->number);
    gambit_write_string(out, tree_text(tree, set->label));
    fputs(" {", out);
    for (int i = set->first_action; i < set->first_action + set->action_count; i++) {
        gambit_write_string(out, tree_text(tree, tree->actions.items[i].label));
        if (set->player == TREE_CHANCE)
            write_amount(out, tree, tree->actions.items[i].chance);
    }
    fputs(" }", out);
}

static void write_payoffs(FILE *out, const struct tree *tree, int outcome, const char *separator)
{
    for (int player = 0; player < tree->players.count; player++) {
        fputs(player ? separator : "", out);
        write_amount(out, tree, tree->payoffs.items[outcome * tree->players.count + player]);
    }
}

void gambit_write_tree(FILE *out, const struct tree *tree)
{
    write_header(out, tree, "EFG 2 R");
    gambit_write_string(out, tree_text(tree, tree->comment));
    fputs("\n\n", out);
    for (int i = 0; i < tree->nodes.count; i++) {
        const struct tree_node *node = &tree->nodes.items[i];
        const struct tree_set *set = node->set < 0 ? NULL : &tree->sets.items[node->set];
        fputc(!set ? 't' : set->player == TREE_CHANCE ? 'c' : 'p', out);
        gambit_write_string(out, tree_text(tree, node->label));
        if (set)
            write_set(out, tree, set);
        fprintf(out, " %d", node->outcome + 1);
        if (node->outcome >= 0) {
            gambit_write_string(out, tree_text(tree, tree->outcome_labels.items[node->outcome]));
            fputs(" {", out);
            write_payoffs(out, tree, node->outcome, ",");
            fputs(" }", out);
        }
        fputc('\n', out);
    }
}

/* What a profile of pure strategies comes to. */
struct cell_of_table {
    double payoffs[TREE_MAX_PLAYERS];
    int outcome_count, outcome; /* the last of them */
    bool by_chance;
};

static void collect(const struct tree *tree, struct cell_of_table *cell, int outcome, double chance)
{
    for (int player = 0; player < tree->players.count; player++)
        cell->payoffs[player] +=
            chance * tree->payoffs.items[outcome * tree->players.count + player].value;
    cell->outcome_count++;
    cell->outcome = outcome;
    cell->by_chance |= chance != 1;
}

/* `taken` is each set's chosen action. A single outcome is written exactly as it was read. */
static void write_cell(FILE *out, const struct tree *tree, const int *taken)
{
    struct cell_of_table cell = {0};
    LIST(struct tree_place) stack = {0};
    LIST_PUSH(stack, (struct tree_place){.node = 0, .chance = 1});
    while (stack.count > 0) {
        const struct tree_place here = stack.items[--stack.count];
        const struct tree_node *node = &tree->nodes.items[here.node];
        if (node->outcome >= 0)
            collect(tree, &cell, node->outcome, here.chance);
        for (int child = here.node + 1; child < node->end; child = tree->nodes.items[child].end) {
            const int action = tree->nodes.items[child].branch;
            const double chance = tree->sets.items[node->set].player == TREE_CHANCE
                                      ? tree->actions.items[action].chance.value
                                      : taken[node->set] == action;
            if (chance > 0)
                LIST_PUSH(stack, (struct tree_place){child, here.chance * chance});
        }
    }
    free(stack.items);
    if (cell.outcome_count == 1 && !cell.by_chance)
        write_payoffs(out, tree, cell.outcome, "");
    else
        for (int player = 0; player < tree->players.count; player++)
            fprintf(out, " %.17g", cell.payoffs[player]);
    fputc('\n', out);
}

static void write_strategies(FILE *out, const struct roster *roster, int_list *pure)
{
    fputs("{", out);
    for (int member = 0; member < roster->count; member++) {
        roster_member(roster, member, pure);
        struct text_builder builder;
        FILE *name = text_begin(&builder);
        for (int i = 1; i < pure->count; i++)
            fprintf(name, "%s%s", i > 1 ? " " : "",
                    tree_action_name(roster->tree,
                                     tree_action_of(roster->tree, roster->player, pure->items[i])));
        char *text = text_end(&builder);
        gambit_write_string(out, text);
        free(text);
    }
    fputs(" }\n", out);
}

static void write_table(FILE *out, const struct tree *tree, struct roster *const *rosters,
                        int profiles)
{
    int_list pure = {0};
    int *taken = memory_new(tree->sets.count, sizeof(int));
    write_header(out, tree, "NFG 1 R");
    fputs("{ ", out);
    for (int player = 0; player < tree->players.count; player++)
        write_strategies(out, rosters[player], &pure);
    fputs("}", out);
    gambit_write_string(out, tree_text(tree, tree->comment));
    fputs("\n\n", out);
    for (int profile = 0; profile < profiles; profile++) {
        for (int player = 0, rest = profile; player < tree->players.count; player++) {
            roster_member(rosters[player], rest % rosters[player]->count, &pure);
            rest /= rosters[player]->count;
            for (int i = 1; i < pure.count; i++) {
                const int action = tree_action_of(tree, player, pure.items[i]);
                taken[tree->actions.items[action].set] = action;
            }
        }
        write_cell(out, tree, taken);
    }
    free(taken);
    free(pure.items);
}

bool gambit_write_table(FILE *out, const struct tree *tree, struct error *error)
{
    struct roster *rosters[TREE_MAX_PLAYERS] = {0};
    double profiles = 1;
    bool valid = tree_require_recall(tree, error);
    for (int player = 0; valid && player < tree->players.count; player++) {
        rosters[player] = roster_of_all(tree, player, error);
        valid = rosters[player] && (profiles *= rosters[player]->count) <= MOST_PROFILES;
        if (!valid)
            error_set(error, "the normal form has more than %d cells; write .efg", MOST_PROFILES);
    }
    if (valid)
        write_table(out, tree, rosters, (int)profiles);
    for (int player = 0; player < tree->players.count; player++)
        roster_free(rosters[player]);
    return valid;
}
