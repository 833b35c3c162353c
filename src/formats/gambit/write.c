/* Writes a tree as .efg, or as the .nfg of its reduced normal form, within the rules of Gambit 16.7
 * and later for labels and numbers. */
#include <string.h>

#include "entente/base/guard.h"
#include "entente/base/map.h"
#include "entente/tree/normal_form.h"
#include "text.h"

enum { NUMBER_SIZE = 32, LONGEST_EXPONENT = 6 };

/* Gambit takes no plus sign, and no exponent on a number that begins with its point. */
static void write_number(FILE *out, const char *text)
{
    text += *text == '+';
    fputs(*text == '.' ? " 0" : " ", out);
    for (; *text; text++)
        if (*text != '+')
            fputc(*text, out);
}

static void write_rounded(FILE *out, double value, int digits)
{
    char text[NUMBER_SIZE];
    snprintf(text, sizeof(text), "%.*g", digits, value + 0.0);
    write_number(out, text);
}

/* Gambit would work out a power of ten in full, even for a zero. */
static void write_amount(FILE *out, const struct tree *tree, struct amount amount)
{
    const char *spelling = tree_text(tree, amount.spelling);
    const char *exponent = strpbrk(spelling, "eE");
    if (*spelling && !(amount.value == 0 && exponent && strlen(exponent) > LONGEST_EXPONENT))
        write_number(out, spelling);
    else
        write_rounded(out, amount.value, 15);
}

/* Writes the next of `count` labels that must be distinct and not empty. Gambit first calls them
 * 1, 2 and so on, and renames each in turn, so the number of a later one is taken too. */
static void write_member(FILE *out, const char *label, struct names *taken, int index, int count)
{
    char position[NUMBER_SIZE];
    snprintf(position, sizeof(position), "%d", index + 1);
    label = *label ? label : position;
    const long number = label[strspn(label, "0123456789")] ? 0 : strtol(label, NULL, 10);
    const bool is_taken = names_find(taken, label) >= 0 || (number > index + 1 && number <= count);
    names_intern(taken, label);
    gambit_write_label(out, label, is_taken ? index + 1 : 0);
}

static void write_header(FILE *out, const struct tree *tree, const char *format)
{
    struct names taken = {0};
    names_intern(&taken, "Chance");
    fputs(format, out);
    gambit_write_string(out, tree_text(tree, tree->title));
    fputs(" {", out);
    for (int player = 0; player < tree->players.count; player++)
        write_member(out, tree_text(tree, tree->players.items[player].label), &taken, player,
                     tree->players.count);
    fputs(" }\n", out);
    names_free(&taken);
}

/* `first_sets` has, for a player and a label, the first set that was written with it. */
static void write_set(FILE *out, const struct tree *tree, int number, struct map *first_sets)
{
    const struct tree_set *set = &tree->sets.items[number];
    if (set->player != TREE_CHANCE)
        fprintf(out, " %d", set->player + 1);
    fprintf(out, " %d", set->number);
    const bool is_taken =
        set->label &&
        map_intern(first_sets, map_pair(set->player + 1, set->label), number) != number;
    gambit_write_label(out, tree_text(tree, set->label), is_taken ? set->number + 1 : 0);
    fputs(" {", out);
    struct names taken = {0};
    for (int i = 0; i < set->action_count; i++) {
        const struct tree_action *action = &tree->actions.items[set->first_action + i];
        write_member(out, tree_text(tree, action->label), &taken, i, set->action_count);
        if (set->player == TREE_CHANCE)
            write_amount(out, tree, action->chance);
    }
    names_free(&taken);
    fputs(" }", out);
}

static void write_payoffs(FILE *out, const struct tree *tree, int outcome, const char *separator)
{
    for (int player = 0; player < tree->players.count; player++) {
        fputs(player ? separator : "", out);
        write_amount(out, tree, tree->payoffs.items[outcome * tree->players.count + player]);
    }
}

/* A generated tree has coarse observations without having said so. */
static void write_comment(FILE *out, const struct tree *tree)
{
    const char *comment = tree_text(tree, tree->comment);
    bool must_say = false;
    for (int set = 0; set < tree->sets.count; set++)
        must_say |= tree->sets.items[set].signal != 0;
    must_say &= !strstr(comment, GAMBIT_NODES_OBSERVE);
    char *text = text_format("%s%s%s", comment, must_say && *comment ? " " : "",
                             must_say ? GAMBIT_NODES_OBSERVE : "");
    gambit_write_string(out, text);
    free(text);
}

void gambit_write_tree(FILE *out, const struct tree *tree)
{
    struct map first_sets = {0};
    int *uses = memory_new(names_count(&tree->texts), sizeof(int)); /* of each label, by nodes */
    write_header(out, tree, "EFG 2 R");
    write_comment(out, tree);
    fputs("\n\n", out);
    for (int i = 0; i < tree->nodes.count; i++) {
        const struct tree_node *node = &tree->nodes.items[i];
        const struct tree_set *set = node->set < 0 ? NULL : &tree->sets.items[node->set];
        fputc(!set ? 't' : set->player == TREE_CHANCE ? 'c' : 'p', out);
        const int label = !node->label && set && set->first_node == i ? set->signal : node->label;
        const bool is_taken = label && ++uses[label] > 1;
        gambit_write_label(out, tree_text(tree, label), is_taken ? uses[label] : 0);
        if (set)
            write_set(out, tree, node->set, &first_sets);
        fprintf(out, " %d", node->outcome + 1);
        if (node->outcome >= 0) {
            gambit_write_label(out, tree_text(tree, tree->outcome_labels.items[node->outcome]), 0);
            fputs(" {", out);
            write_payoffs(out, tree, node->outcome, ",");
            fputs(" }", out);
        }
        fputc('\n', out);
    }
    free(uses);
    map_free(&first_sets);
}

/* Payoffs that are those of a single, certain outcome are written exactly as they were read. */
static void write_cell(FILE *out, struct normal_form *form, int cell)
{
    const struct tree *tree = form->tree;
    double payoffs[TREE_MAX_PLAYERS];
    normal_form_payoffs(form, cell, payoffs);
    if (form->reached.count == 1 && form->reached.items[0].chance == 1)
        write_payoffs(out, tree, tree->nodes.items[form->reached.items[0].node].outcome, "");
    else
        for (int player = 0; player < tree->players.count; player++)
            write_rounded(out, payoffs[player], 17);
    fputc('\n', out);
}

static void write_strategies(FILE *out, const struct normal_form *form, int player)
{
    const int count = form->players[player].count;
    struct names taken = {0};
    fputs("{", out);
    for (int strategy = 0; strategy < count; strategy++) {
        char *label = normal_form_label(form, player, strategy);
        write_member(out, label, &taken, strategy, count);
        free(label);
    }
    names_free(&taken);
    fputs(" }\n", out);
}

bool gambit_write_table(FILE *out, const struct tree *tree, struct error *error)
{
    struct error refusal = {0};
    struct normal_form *form = normal_form_new(tree, &refusal);
    if (!form) {
        error_set(error, "%s; write .efg", refusal.message);
        error_clear(&refusal);
        return false;
    }
    write_header(out, tree, "NFG 1 R");
    fputs("{ ", out);
    for (int player = 0; player < tree->players.count; player++)
        write_strategies(out, form, player);
    fputs("}", out);
    gambit_write_string(out, tree_text(tree, tree->comment));
    fputs("\n\n", out);
    for (int cell = 0; cell < form->cell_count; cell++) {
        guard_check();
        write_cell(out, form, cell);
    }
    normal_form_free(form);
    return true;
}
