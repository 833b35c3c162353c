/* The exact payoffs of a normal form. A cell's payoff is a sum of *terms*, one for each node with
 * an outcome that its plays reach: the outcome's payoff times the probability that chance plays
 * towards the node. No term depends on the strategies, so all are first brought to a common
 * denominator, and a cell then takes only additions of whole numbers. */
#include <math.h>

#include "entente/tree/normal_form.h"

enum { NODES_PER_SLICE = 5000, WORK_PER_SLICE = 100000 };

struct payoff_terms {
    LIST(__mpq_struct) chances; /* the first is 1 */
    int *chance_of;             /* of a node: which of those is its probability */
    int *first;                 /* of a node with an outcome: its first player's term */
    LIST(__mpq_struct) values;
    int weighed, scaled, summed; /* the nodes, terms and cells that are done */
};

struct payoff_table *payoff_table_new(struct normal_form *form)
{
    const struct tree *tree = form->tree;
    struct payoff_terms *terms = memory_new(1, sizeof(*terms));
    terms->chance_of = memory_new(tree->nodes.count, sizeof(int));
    terms->first = memory_new(tree->nodes.count, sizeof(int));
    mpq_t one;
    mpq_init(one);
    mpq_set_ui(one, 1, 1);
    LIST_PUSH(terms->chances, *one);

    const size_t entries = (size_t)form->cell_count * tree->players.count;
    struct payoff_table *table = memory_new(1, sizeof(*table));
    *table = (struct payoff_table){.form = form,
                                   .denominators = memory_new(tree->players.count, sizeof(mpz_t)),
                                   .numerators = memory_new(entries, sizeof(mpz_t)),
                                   .terms = terms};
    for (int player = 0; player < tree->players.count; player++)
        mpz_init_set_ui(table->denominators[player], 1);
    for (size_t i = 0; i < entries; i++)
        mpz_init(table->numerators[i]);
    return table;
}

/* Most amounts are whole, and need not go through their decimals. */
static void init_amount(mpq_t exact, const struct tree *tree, struct amount amount)
{
    mpq_init(exact);
    if (!amount.spelling && fabs(amount.value) < 1e15 && amount.value == floor(amount.value))
        mpz_set_d(mpq_numref(exact), amount.value);
    else
        tree_exact_amount(tree, amount, exact);
}

/* Divides the probability of a chance node among its children. */
static void share_chance(struct payoff_terms *terms, const struct tree *tree, int node)
{
    const struct tree_node *nodes = tree->nodes.items;
    const int first = terms->chances.count;
    mpq_t sum;
    mpq_t share;
    mpq_inits(sum, share, NULL);
    for (int child = node + 1; child < nodes[node].end; child = nodes[child].end) {
        mpq_t chance;
        init_amount(chance, tree, tree->actions.items[nodes[child].branch].chance);
        mpq_add(sum, sum, chance);
        terms->chance_of[child] = terms->chances.count;
        LIST_PUSH(terms->chances, *chance);
    }
    mpq_div(sum, &terms->chances.items[terms->chance_of[node]], sum);
    /* A product that is abandoned leaves its result unfit to be freed, so that is a local. */
    for (int i = first; i < terms->chances.count; i++) {
        mpq_mul(share, &terms->chances.items[i], sum);
        mpq_swap(share, &terms->chances.items[i]);
    }
    mpq_clears(sum, share, NULL);
}

static void weigh_node(struct payoff_table *table, int number)
{
    struct payoff_terms *terms = table->terms;
    const struct tree *tree = table->form->tree;
    const struct tree_node *node = &tree->nodes.items[number];
    const int players = tree->players.count;
    if (node->parent >= 0 && !terms->chance_of[number])
        terms->chance_of[number] = terms->chance_of[node->parent];
    if (node->set >= 0 && tree->sets.items[node->set].player == TREE_CHANCE)
        share_chance(terms, tree, number);
    terms->first[number] = terms->values.count;
    for (int player = 0; node->outcome >= 0 && player < players; player++) {
        mpq_t term;
        init_amount(term, tree, tree->payoffs.items[node->outcome * players + player]);
        if (terms->chance_of[number])
            mpq_mul(term, term, &terms->chances.items[terms->chance_of[number]]);
        if (!mpz_divisible_p(table->denominators[player], mpq_denref(term)))
            mpz_lcm(table->denominators[player], table->denominators[player], mpq_denref(term));
        LIST_PUSH(terms->values, *term);
    }
}

/* Only the numerator means anything afterwards. */
static void scale_term(struct payoff_table *table, int number)
{
    mpq_ptr term = &table->terms->values.items[number];
    mpz_divexact(mpq_denref(term), table->denominators[number % table->form->tree->players.count],
                 mpq_denref(term));
    mpz_mul(mpq_numref(term), mpq_numref(term), mpq_denref(term));
}

/* Returns the work that it took. */
static long sum_cell(struct payoff_table *table, int cell)
{
    struct normal_form *form = table->form;
    const struct payoff_terms *terms = table->terms;
    const long work = normal_form_play(form, cell);
    for (int player = 0; player < form->tree->players.count; player++) {
        mpz_ptr sum = table->numerators[(size_t)player * form->cell_count + cell];
        for (int i = 0; i < form->reached.count; i++) {
            const int term = terms->first[form->reached.items[i].node] + player;
            mpz_add(sum, sum, mpq_numref(&terms->values.items[term]));
        }
    }
    return work;
}

static void free_terms(struct payoff_terms *terms)
{
    if (!terms)
        return;
    for (int i = 0; i < terms->chances.count; i++)
        mpq_clear(&terms->chances.items[i]);
    for (int i = 0; i < terms->values.count; i++)
        mpq_clear(&terms->values.items[i]);
    free(terms->chances.items);
    free(terms->values.items);
    free(terms->chance_of);
    free(terms->first);
    free(terms);
}

bool payoff_table_fill(struct payoff_table *table)
{
    struct payoff_terms *terms = table->terms;
    if (!terms)
        return true;
    for (long work = 0; work < WORK_PER_SLICE;) {
        if (terms->weighed < table->form->tree->nodes.count) {
            weigh_node(table, terms->weighed++);
            work += WORK_PER_SLICE / NODES_PER_SLICE;
        } else if (terms->scaled < terms->values.count) {
            scale_term(table, terms->scaled++);
            work++;
        } else if (terms->summed < table->form->cell_count) {
            work += sum_cell(table, terms->summed++);
        } else {
            free_terms(terms);
            table->terms = NULL;
            return true;
        }
    }
    return false;
}

void payoff_table_free(struct payoff_table *table)
{
    if (!table)
        return;
    const int players = table->form->tree->players.count;
    for (int player = 0; player < players; player++)
        mpz_clear(table->denominators[player]);
    for (size_t i = 0; i < (size_t)table->form->cell_count * players; i++)
        mpz_clear(table->numerators[i]);
    free(table->denominators);
    free(table->numerators);
    free_terms(table->terms);
    free(table);
}
