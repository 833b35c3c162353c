/* The linear program of a SEFCE, on the correlation plans of von Stengel and Forges (2008), as
 * Cermak, Bosansky, Durkota, Lisy and Kiekintveld (2016) use it.
 *
 * A column is the probability that the leader plays a sequence and the follower is told to play
 * another. Only relevant pairs have one: a set of the follower needs just the leader's sequences at
 * and below its own nodes. */
#include "relaxation.h"

#include <assert.h>

#include "accumulator.h"
#include "entente/base/map.h"

/* What GLPK and the model take for each line, about. */
enum { BYTES_PER_COLUMN = 1500 };

struct pair {
    int set;   /* of the follower */
    int other; /* in a block, the leader's sequence; in a flow, its set; or else a column */
};

struct builder {
    struct relaxation *self;
    const struct side *leader, *follower;
    struct map block_numbers, flows_seen;
    LIST(struct pair) blocks, flows;
    int column_count;
    int *obedient_values; /* by the follower's sequence: the column of what obeying gets from there
                             on */
    struct accumulator row;
    bool stopped;
};

static void need_block(struct builder *builder, int set, int sequence)
{
    if (map_intern(&builder->block_numbers, map_pair(set, sequence), builder->column_count) <
        builder->column_count)
        return;
    LIST_PUSH(builder->blocks, (struct pair){set, sequence});
    LIST_PUSH(builder->self->blocks[set], builder->column_count);
    builder->column_count += treeplex_action_count(builder->follower->treeplex, set);
    if (builder->blocks.count % 4096 == 0)
        builder->stopped =
            !watchdog_allows((size_t)builder->column_count * BYTES_PER_COLUMN) || watchdog_poll();
}

/* Finds the relevant pairs. A set of the leader is relevant to each of the follower's sets on the
 * way to it; from one that has met it before, all above have too. */
static void note_node(void *context, const struct tree_place *place)
{
    struct builder *builder = context;
    const struct tree *tree = builder->self->form->tree;
    const struct treeplex *treeplex = builder->follower->treeplex;
    if (tree->nodes.items[place->node].set < 0 || builder->stopped)
        return;
    const struct tree_set *here = &tree->sets.items[tree->nodes.items[place->node].set];
    if (here->player == builder->follower->player)
        need_block(builder, here->index,
                   tree_sequence(tree, place->last_actions[builder->leader->player]));
    if (here->player != builder->leader->player)
        return;
    const int last = tree_sequence(tree, place->last_actions[builder->follower->player]);
    for (int set = treeplex->owner[last]; set >= 0; set = treeplex->owner[treeplex->parent[set]]) {
        const int fresh = builder->flows.count;
        if (map_intern(&builder->flows_seen, map_pair(set, here->index), fresh) != fresh)
            break;
        LIST_PUSH(builder->flows, (struct pair){set, here->index});
        TREEPLEX_SEQUENCES(sequence, builder->leader->treeplex, here->index)
            need_block(builder, set, sequence);
    }
}

static int column_of(const struct builder *builder, int leaders, int followers)
{
    const struct treeplex *treeplex = builder->follower->treeplex;
    const int set = treeplex->owner[followers];
    if (set < 0)
        return leaders;
    const int block = map_find(&builder->block_numbers, map_pair(set, leaders));
    assert(block >= 0);
    return block + followers - treeplex->first[set];
}

static void add_flow(const struct builder *builder, int leaders_set, int followers)
{
    const struct treeplex *treeplex = builder->leader->treeplex;
    struct lp *lp = builder->self->lp;
    const int row = lp_add_row(lp, 0, 0);
    lp_put(lp, row, column_of(builder, treeplex->parent[leaders_set], followers), -1);
    TREEPLEX_SEQUENCES(sequence, treeplex, leaders_set)
        lp_put(lp, row, column_of(builder, sequence, followers), 1);
}

/* The flow equations of both players. The leader's under a set's first signal follow from the
 * others. */
static void add_consistency(const struct builder *builder)
{
    const struct treeplex *treeplex = builder->follower->treeplex;
    struct lp *lp = builder->self->lp;
    for (int set = 0; set < builder->leader->treeplex->set_count; set++)
        add_flow(builder, set, 0);
    for (int i = 0; i < builder->flows.count; i++) {
        const struct pair *flow = &builder->flows.items[i];
        for (int sequence = treeplex->first[flow->set] + 1;
             sequence < treeplex->first[flow->set + 1]; sequence++)
            add_flow(builder, flow->other, sequence);
    }
    for (int i = 0; i < builder->blocks.count; i++) {
        const struct pair *block = &builder->blocks.items[i];
        const int row = lp_add_row(lp, 0, 0);
        lp_put(lp, row, column_of(builder, block->other, treeplex->parent[block->set]), -1);
        TREEPLEX_SEQUENCES(sequence, treeplex, block->set)
            lp_put(lp, row, column_of(builder, block->other, sequence), 1);
    }
}

/* Adds to the row what the follower gets by ending with one sequence when it was told another. */
static void add_leaf_payoffs(struct builder *builder, int played, int told, double sign)
{
    const struct payoff_matrix *matrix = &builder->follower->matrix;
    SEQUENCE_FORM_ENTRIES(entry, matrix, played)
        accumulator_add(&builder->row, column_of(builder, matrix->others[entry], told),
                        sign * matrix->layers[FOLLOWER][entry]);
}

static int end_row(struct builder *builder)
{
    const int row = lp_add_row(builder->self->lp, 0, INFINITY);
    double value = 0;
    for (int column = 0; accumulator_take(&builder->row, &column, &value);)
        lp_put(builder->self->lp, row, column, value);
    return row;
}

static bool is_last(const struct treeplex *treeplex, int sequence)
{
    return treeplex->below[sequence] == treeplex->below[sequence + 1];
}

static int add_free_column(const struct builder *builder)
{
    return lp_add_column(builder->self->lp, 0, -INFINITY, INFINITY);
}

/* A column for what obeying gets from a signal on; those further down must be there already. A last
 * sequence needs none, as its leaves stand for it. */
static void add_obedient_value(struct builder *builder, int told)
{
    const struct treeplex *treeplex = builder->follower->treeplex;
    const int first = treeplex->first[treeplex->below[told]];
    const int end = treeplex->first[treeplex->below[told + 1]];
    add_leaf_payoffs(builder, told, told, 1);
    for (int next = first; next < end; next++)
        if (is_last(treeplex, next))
            add_leaf_payoffs(builder, next, next, 1);
    const int row = end_row(builder);
    for (int next = first; next < end; next++)
        if (!is_last(treeplex, next))
            lp_put(builder->self->lp, row, builder->obedient_values[next], 1);
    builder->obedient_values[told] = add_free_column(builder);
    lp_put(builder->self->lp, row, builder->obedient_values[told], -1);
}

/* The incentive constraints. Obeying must get as much as any way to go on from the same set. Each
 * set on such a way has a column for the most that it gives. */
static void add_incentives(struct builder *builder, int told)
{
    const struct treeplex *treeplex = builder->follower->treeplex;
    LIST(struct pair) open = {0};
    LIST_PUSH(open, (struct pair){treeplex->owner[told],
                                  is_last(treeplex, told) ? -1 : builder->obedient_values[told]});
    for (int i = 0; i < open.count; i++) {
        const struct pair place = open.items[i];
        TREEPLEX_SEQUENCES(played, treeplex, place.set) {
            if (played == told)
                continue;
            add_leaf_payoffs(builder, played, told, -1);
            if (place.other < 0)
                add_leaf_payoffs(builder, told, told, 1);
            const int row = end_row(builder);
            if (place.other >= 0)
                lp_put(builder->self->lp, row, place.other, 1);
            TREEPLEX_BELOW(set, treeplex, played) {
                LIST_PUSH(open, (struct pair){set, add_free_column(builder)});
                lp_put(builder->self->lp, row, open.items[open.count - 1].other, -1);
            }
        }
    }
    builder->stopped = !watchdog_allows((size_t)open.count * BYTES_PER_COLUMN) || watchdog_poll();
    free(open.items);
}

struct relaxation *relaxation_new(const struct sequence_form *form)
{
    const struct treeplex *treeplex = form->sides[FOLLOWER].treeplex;
    struct relaxation *self = memory_new(1, sizeof(*self));
    *self = (struct relaxation){.form = form,
                                .lp = lp_new(sequence_form_is_wide(form)),
                                .blocks = memory_new(treeplex->set_count, sizeof(int_list))};
    struct builder builder = {.self = self,
                              .leader = &form->sides[LEADER],
                              .follower = &form->sides[FOLLOWER],
                              .column_count = form->sides[LEADER].treeplex->sequence_count,
                              .obedient_values = memory_new(treeplex->sequence_count, sizeof(int))};
    tree_visit(form->tree, note_node, &builder);
    if (!builder.stopped) {
        /* The first column is the pair of empty sequences, which is certain. */
        for (int column = 0; column < builder.column_count; column++)
            lp_add_column(self->lp, 0, column == 0, column == 0 ? 1 : INFINITY);
        add_consistency(&builder);
        builder.row = accumulator_new(builder.column_count);
    }
    const struct payoff_matrix *matrix = &builder.follower->matrix;
    for (int told = treeplex->sequence_count - 1; told >= 0 && !builder.stopped; told--) {
        SEQUENCE_FORM_ENTRIES(entry, matrix, told)
            lp_set_cost(self->lp, column_of(&builder, matrix->others[entry], told),
                        -matrix->layers[LEADER][entry]);
        if (told > 0 && !is_last(treeplex, told))
            add_obedient_value(&builder, told);
        if (told > 0)
            add_incentives(&builder, told);
    }

    accumulator_free(&builder.row);
    map_free(&builder.block_numbers);
    map_free(&builder.flows_seen);
    free(builder.blocks.items);
    free(builder.flows.items);
    free(builder.obedient_values);
    if (!builder.stopped)
        return self;
    relaxation_free(self);
    return NULL;
}

void relaxation_free(struct relaxation *self)
{
    if (!self)
        return;
    for (int set = 0; set < self->form->sides[FOLLOWER].treeplex->set_count; set++)
        free(self->blocks[set].items);
    free(self->blocks);
    lp_free(self->lp);
    free(self);
}

void relaxation_allow(const struct relaxation *self, int sequence, bool allowed)
{
    const struct treeplex *treeplex = self->form->sides[FOLLOWER].treeplex;
    const int set = treeplex->owner[sequence];
    for (int i = 0; i < self->blocks[set].count; i++)
        lp_bound_column(self->lp, self->blocks[set].items[i] + sequence - treeplex->first[set], 0,
                        allowed ? INFINITY : 0);
}

double *relaxation_signals(const struct relaxation *self)
{
    const struct treeplex *treeplex = self->form->sides[FOLLOWER].treeplex;
    double *signals = treeplex_vector(treeplex);
    for (int set = 0; set < treeplex->set_count; set++)
        for (int i = 0; i < self->blocks[set].count; i++)
            TREEPLEX_SEQUENCES(sequence, treeplex, set)
                signals[sequence] += lp_value(self->lp, self->blocks[set].items[i] + sequence -
                                                            treeplex->first[set]);
    return signals;
}
