/* All extreme equilibria of a two-player normal form, by vertex enumeration in whole numbers.
 *
 * With payoffs made positive, a player's *best-response polytope* has its mixtures, each scaled so
 * that no strategy of the other earns more than 1 against it. An extreme equilibrium is a pair of
 * vertices, other than the origins, at which each strategy is either unplayed or a best response.
 *
 * Only the polytope that seems to have fewer vertices, the *outer* one, is searched in full. A
 * vertex of it has its partners in one face of the *inner* polytope: where only best responses to
 * it are played, and all that it plays are best responses. Most such faces are seen to be empty
 * without a pivot. Each pair is confirmed from the table of payoffs before it is listed. */
#include <math.h>
#include <string.h>

#include "entente/tree/normal_equilibria.h"
#include "equilibrium_list.h"
#include "vertices.h"

enum { LEAST_PROBES = 8, PROBE_BUDGET = 5000000, TRIAL_BUDGET = 300000 };
static const double PROBE_SHARE = 0.1;

/* A player, and its polytope. */
struct side {
    int player, count, stride;
    mpz_t *constraints; /* for each strategy of the other: its payoffs, and then their bound */
    struct vertex_search search;
};

struct extreme {
    struct run run;
    struct exact_game game;
    struct equilibrium_list list;
    struct side outer, inner;
    double *rough; /* the outer player's payoffs, rounded so as to keep their order */

    /* Of the present outer vertex. */
    int_list support, responses;
    int mixture; /* its number in the list, or -1 while it has no partner */
    bool is_in_face;

    struct interner partners; /* inner vertices, by their supports and best responses */
    int_list partner_mixtures;
    LIST(bool *) best; /* of a listed mixture: whether each strategy is a best response to it */
    long vertices;
    bool is_complete, has_failed;
};

struct vertex {
    long number;
    int support_count, response_count;
    int strategies[];
};

static const char *const EVENT_KINDS[] = {"vertex", "equilibrium", NULL};

static mpz_ptr constraint_at(const struct side *side, int reply, int own)
{
    return side->constraints[(size_t)reply * (side->count + 1) + own];
}

/* What must be added to a player's numerators to make them positive: a whole payoff. */
static void find_shift(const struct payoff_table *table, int player, mpz_t shift)
{
    mpz_srcptr least = payoff_table_at(table, player, 0);
    for (int cell = 1; cell < table->form->cell_count; cell++)
        if (mpz_cmp(payoff_table_at(table, player, cell), least) < 0)
            least = payoff_table_at(table, player, cell);
    mpz_cdiv_q(shift, least, table->denominators[player]);
    mpz_ui_sub(shift, 1, shift);
    mpz_mul(shift, shift, table->denominators[player]);
}

/* Each constraint is put in its lowest terms, which keeps the minors small. */
static void build_polytope(const struct payoff_table *table, struct side *side,
                           const struct side *other)
{
    const size_t size = (size_t)other->count * (side->count + 1);
    side->constraints = memory_new(size, sizeof(mpz_t));
    for (size_t i = 0; i < size; i++)
        mpz_init(side->constraints[i]);
    mpz_t shift;
    mpz_t divisor;
    mpz_inits(shift, divisor, NULL);
    find_shift(table, other->player, shift);
    for (int reply = 0; reply < other->count; reply++) {
        mpz_set(divisor, table->denominators[other->player]);
        mpz_set(constraint_at(side, reply, side->count), divisor);
        for (int own = 0; own < side->count; own++) {
            const int cell = own * side->stride + reply * other->stride;
            mpz_add(constraint_at(side, reply, own), payoff_table_at(table, other->player, cell),
                    shift);
            mpz_gcd(divisor, divisor, constraint_at(side, reply, own));
        }
        for (int own = 0; own <= side->count; own++)
            mpz_divexact(constraint_at(side, reply, own), constraint_at(side, reply, own), divisor);
    }
    mpz_clears(shift, divisor, NULL);
}

/* The search passes the origin, which is no mixture. */
static void search_polytope(struct side *side, const struct side *other)
{
    struct dictionary *whole = vertex_search_reset(&side->search, other->count, side->count);
    for (int reply = 0; reply < other->count; reply++)
        for (int own = 0; own <= side->count; own++)
            mpz_set(dictionary_at(whole, reply, own), constraint_at(side, reply, own));
    vertex_search_step(&side->search);
}

/* The polytope of fewer dimensions is usually the smaller, but one whose constraints are mostly
 * redundant is smaller still. Both are probed, for a small part of what the search will
 * take. The estimates are rough, so they must differ clearly. */
static bool is_inner_smaller(struct extreme *self)
{
    const double work = vertex_search_work(self->inner.count, self->outer.count);
    struct random random = {1};
    double budget = PROBE_BUDGET;
    double outer = 0;
    double inner = 0;
    for (int probes = 1;; probes++) {
        const double first = vertex_search_probe(&self->outer.search, &random, &budget);
        const double second = vertex_search_probe(&self->inner.search, &random, &budget);
        if (isinf(first) || isinf(second))
            break;
        outer += first;
        inner += second;
        if (probes >= LEAST_PROBES &&
            PROBE_BUDGET - budget > PROBE_SHARE * work * fmin(outer, inner) / probes)
            break;
    }
    return 2 * inner < outer;
}

/* A few probes can miss most of a polytope of many dimensions. So the one of fewer is first
 * searched for a while, and if that ends, there is nothing to gain. The search is left at its root.
 */
static bool is_outer_small(struct extreme *self)
{
    const double work = vertex_search_work(self->inner.count, self->outer.count);
    enum vertex_outcome outcome = VERTEX_BUSY;
    for (long steps = (long)(TRIAL_BUDGET / work); outcome != VERTEX_NONE_LEFT && steps > 0;
         steps--)
        outcome = vertex_search_step(&self->outer.search);
    search_polytope(&self->outer, &self->inner);
    return outcome == VERTEX_NONE_LEFT;
}

static void prepare(struct extreme *self)
{
    const struct payoff_table *table = self->game.table;
    struct side *outer = &self->outer;
    struct side *inner = &self->inner;
    build_polytope(table, outer, inner);
    build_polytope(table, inner, outer);
    search_polytope(outer, inner);
    search_polytope(inner, outer);
    if (!is_outer_small(self) && is_inner_smaller(self)) {
        const struct side smaller = *inner;
        *inner = *outer;
        *outer = smaller;
    }

    self->rough = memory_new(table->form->cell_count, sizeof(double));
    mpq_t payoff;
    mpq_init(payoff);
    mpq_set_den(payoff, table->denominators[outer->player]);
    for (int cell = 0; cell < table->form->cell_count; cell++) {
        mpq_set_num(payoff, payoff_table_at(table, outer->player, cell));
        self->rough[cell] = mpq_get_d(payoff);
    }
    mpq_clear(payoff);
}

/* A variable's value times the determinant, or NULL if that is 0. */
static mpz_srcptr positive_value(const struct dictionary *vertex, int variable)
{
    const int place = vertex->place[variable];
    return place < 0 && mpz_sgn(dictionary_value(vertex, ~place)) > 0
               ? dictionary_value(vertex, ~place)
               : NULL;
}

/* Whether a rival pays more than a strategy against each best response to the outer vertex. */
static bool is_beaten(const struct extreme *self, int strategy, int rival)
{
    for (int i = 0; i < self->responses.count; i++) {
        const int cell = self->responses.items[i] * self->inner.stride;
        if (self->rough[cell + rival * self->outer.stride] <=
            self->rough[cell + strategy * self->outer.stride])
            return false;
    }
    return true;
}

static bool may_have_partner(const struct extreme *self)
{
    for (int i = 0; i < self->support.count; i++)
        for (int rival = 0; rival < self->outer.count; rival++)
            if (is_beaten(self, self->support.items[i], rival))
                return false;
    return true;
}

/* The columns are the best responses. The objective is less the slacks of the support, so it
 * reaches 0 on the face of the partners. */
static void enter_face(struct extreme *self)
{
    struct side *inner = &self->inner;
    const int columns = self->responses.count;
    struct dictionary *face = vertex_search_reset(&inner->search, self->outer.count, columns);
    for (int column = 0; column <= columns; column++) {
        const int own = column < columns ? self->responses.items[column] : inner->count;
        for (int row = 0; row < face->rows; row++)
            mpz_set(dictionary_at(face, row, column), constraint_at(inner, row, own));
        for (int i = 0; i < self->support.count; i++)
            mpz_sub(dictionary_cost(face, column), dictionary_cost(face, column),
                    constraint_at(inner, self->support.items[i], own));
    }
    self->is_in_face = true;
    self->mixture = -1;
}

static void emit_vertex(struct extreme *self)
{
    const int played = self->support.count;
    const int replies = self->responses.count;
    struct vertex *event =
        run_emit(&self->run, "vertex", sizeof(*event) + (played + replies) * sizeof(int));
    if (!event)
        return;
    *event = (struct vertex){
        .number = self->vertices, .support_count = played, .response_count = replies};
    memcpy(event->strategies, self->support.items, played * sizeof(int));
    memcpy(event->strategies + played, self->responses.items, replies * sizeof(int));
}

static void visit_outer_vertex(struct extreme *self)
{
    const struct dictionary *vertex = vertex_search_vertex(&self->outer.search);
    self->support.count = self->responses.count = 0;
    for (int own = 0; own < self->outer.count; own++)
        if (positive_value(vertex, own))
            LIST_PUSH(self->support, own);
    for (int reply = 0; reply < self->inner.count; reply++)
        if (!positive_value(vertex, self->outer.count + reply))
            LIST_PUSH(self->responses, reply);
    self->vertices++;
    emit_vertex(self);
    if (may_have_partner(self))
        enter_face(self);
}

/* Lists the mixture of a side's vertex, whose columns stand for these strategies, or for all if
 * that is NULL. Its best responses are worked out from the table, and owe nothing to the search. */
static int keep_mixture(struct extreme *self, const struct side *side, const int *strategies)
{
    const struct side *other = side == &self->outer ? &self->inner : &self->outer;
    const struct dictionary *vertex = vertex_search_vertex(&side->search);
    struct mixture *mixture = mixture_new(side->player);
    for (int column = 0; column < vertex->columns; column++)
        if (positive_value(vertex, column))
            mixture_add(mixture, strategies ? strategies[column] : column,
                        positive_value(vertex, column));

    bool *best = memory_new(other->count, sizeof(bool));
    int first_best = 0;
    mpz_t payoff;
    mpz_t most;
    mpz_inits(payoff, most, NULL);
    for (int reply = 0; reply < other->count; reply++) {
        mixture_payoff(mixture, &self->game, other->player, reply * other->stride, payoff);
        if (reply == 0 || mpz_cmp(payoff, most) > 0) {
            mpz_set(most, payoff);
            first_best = reply;
        }
        best[reply] = mpz_cmp(payoff, most) == 0;
    }
    memset(best, 0, first_best * sizeof(bool));
    mpz_clears(payoff, most, NULL);
    LIST_PUSH(self->best, best);
    return equilibrium_list_keep(&self->list, mixture);
}

/* The number in the list of the present inner vertex, which other faces may have had too. */
static int partner_mixture(struct extreme *self)
{
    const struct dictionary *vertex = vertex_search_vertex(&self->inner.search);
    for (int column = 0; column < vertex->columns; column++)
        if (positive_value(vertex, column))
            interner_draft_int(&self->partners, self->responses.items[column]);
    for (int reply = 0; reply < vertex->rows; reply++)
        if (!positive_value(vertex, vertex->columns + reply))
            interner_draft_int(&self->partners, ~reply);
    const int number = interner_close(&self->partners);
    if (number == self->partner_mixtures.count)
        LIST_PUSH(self->partner_mixtures, keep_mixture(self, &self->inner, self->responses.items));
    return self->partner_mixtures.items[number];
}

static bool responds_best(const struct extreme *self, int mixture, int other)
{
    const int_list *support = &self->list.mixtures.items[mixture]->strategies;
    for (int i = 0; i < support->count; i++)
        if (!self->best.items[other][support->items[i]])
            return false;
    return support->count > 0;
}

static void visit_partner(struct extreme *self)
{
    if (self->mixture < 0)
        self->mixture = keep_mixture(self, &self->outer, NULL);
    int pair[2];
    pair[self->outer.player] = self->mixture;
    pair[self->inner.player] = partner_mixture(self);
    if (responds_best(self, pair[0], pair[1]) && responds_best(self, pair[1], pair[0]))
        equilibrium_list_add(&self->list, &self->game, pair, &self->run);
    else
        self->has_failed = true;
}

static bool step(struct run *run)
{
    struct extreme *self = (struct extreme *)run;
    if (!payoff_table_fill(self->game.table))
        return false;
    if (!self->rough) {
        prepare(self);
        return false;
    }
    if (self->is_in_face) {
        const enum vertex_outcome outcome = vertex_search_step(&self->inner.search);
        if (outcome == VERTEX_FOUND)
            visit_partner(self);
        self->is_in_face = outcome != VERTEX_NONE_LEFT;
        return self->has_failed;
    }
    const enum vertex_outcome outcome = vertex_search_step(&self->outer.search);
    if (outcome == VERTEX_FOUND)
        visit_outer_vertex(self);
    self->is_complete = outcome == VERTEX_NONE_LEFT;
    return self->is_complete;
}

static void report(const struct run *run, json_t *result)
{
    const struct extreme *self = (const struct extreme *)run;
    result_put_text(result, "method", "extreme");
    if (self->has_failed)
        result_put_text(result, "failure",
                        "a pair of vertices is no equilibrium; this is a fault in Entente");
    result_put_number(result, "vertices", (double)self->vertices);
    equilibrium_list_report(&self->list, &self->game, self->is_complete, result);
}

static void describe(const struct run *run, const struct event *event, json_t *fields)
{
    const struct extreme *self = (const struct extreme *)run;
    const struct exact_game *game = &self->game;
    if (text_equal(event->kind, "equilibrium")) {
        equilibrium_list_describe(&self->list, game, event, fields);
        return;
    }
    const struct vertex *vertex = (const struct vertex *)event->payload;
    const char *player = names_at(&game->tree->agents, self->outer.player);
    json_t *support =
        exact_game_names(game, self->outer.player, vertex->strategies, vertex->support_count);
    json_t *responses =
        exact_game_names(game, self->inner.player, vertex->strategies + vertex->support_count,
                         vertex->response_count);
    struct text_builder builder;
    FILE *text = text_begin(&builder);
    fprintf(text, "%s plays ", player);
    result_write_value(text, support);
    fprintf(text, ", and %s does best with ", names_at(&game->tree->agents, self->inner.player));
    result_write_value(text, responses);
    result_put_number(fields, "vertices", (double)vertex->number);
    result_put_text(fields, "player", player);
    result_put(fields, "support", support);
    result_put(fields, "responses", responses);
    result_put_built(fields, "text", &builder);
}

static void free_side(struct side *side, const struct side *other)
{
    for (size_t i = 0; side->constraints && i < (size_t)other->count * (side->count + 1); i++)
        mpz_clear(side->constraints[i]);
    free(side->constraints);
    vertex_search_free(&side->search);
}

static void free_run(struct run *run)
{
    struct extreme *self = (struct extreme *)run;
    free_side(&self->outer, &self->inner);
    free_side(&self->inner, &self->outer);
    for (int i = 0; i < self->best.count; i++)
        free(self->best.items[i]);
    free(self->best.items);
    free(self->rough);
    free(self->support.items);
    free(self->responses.items);
    free(self->partner_mixtures.items);
    interner_free(&self->partners);
    equilibrium_list_free(&self->list);
    exact_game_free(&self->game);
    free(self);
}

static const struct run_type type = {.event_kinds = EVENT_KINDS,
                                     .step = step,
                                     .report = report,
                                     .describe = describe,
                                     .free = free_run};

static struct side side_of(const struct normal_form *form, int player)
{
    return (struct side){.player = player,
                         .count = form->players[player].count,
                         .stride = form->players[player].stride};
}

struct run *extreme_equilibria_begin(struct tree *tree, struct error *error)
{
    if (tree->players.count != 2) {
        error_set(error,
                  "all=yes is for two players, and this game has %d; pure=yes is for any number",
                  tree->players.count);
        return NULL;
    }
    struct exact_game game;
    if (!exact_game_init(&game, tree, error))
        return NULL;
    const int outer = game.form->players[1].count < game.form->players[0].count;
    struct extreme *self = memory_new(1, sizeof(*self));
    *self = (struct extreme){.run = {.type = &type},
                             .game = game,
                             .outer = side_of(game.form, outer),
                             .inner = side_of(game.form, 1 - outer)};
    return &self->run;
}
