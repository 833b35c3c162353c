/* Dead ends, overflow and fairness, against trying every strategy without memory on a tiny game.
 * For one F or G and one fairness constraint, memory is of no use. Sets of states are bits. */
#include <string.h>

#include "support/structure.h"
#include "support/tap.h"

struct graph {
    unsigned next[MOST_STATES];
};

struct reference {
    const struct structure *game;
    unsigned universe; /* the states that begin a fair play */
    unsigned dead, voids;
    bool is_safety;
};

/* The coalition's joint action in each state is an octal digit of its strategy. */
static struct graph graph_of(const struct reference *self, unsigned coalition, unsigned strategy)
{
    struct graph graph = {{0}};
    for (int state = 0; state < self->game->count; state++) {
        for (unsigned joint = 0; joint < JOINTS; joint++)
            if (structure_allows(self->game, state, (int)joint) &&
                !((joint ^ strategy >> (AGENTS * state)) & coalition))
                graph.next[state] |= self->game->outcomes[state][joint];
        graph.next[state] |= self->dead & 1U << state;
        graph.next[state] &= self->universe;
    }
    return graph;
}

/* Where one or more steps lead, passing only through some states. */
static unsigned beyond(const struct graph *graph, unsigned from, unsigned through)
{
    unsigned reached = 0;
    for (int round = 0; round < MOST_STATES; round++)
        for (int state = 0; state < MOST_STATES; state++)
            if ((from | (reached & through)) >> state & 1)
                reached |= graph->next[state];
    return reached;
}

static unsigned on_fair_cycles(const struct reference *self, const struct graph *graph,
                               unsigned within)
{
    const unsigned fair = self->game->shape.fair ? self->game->facts[1] : ~0U;
    unsigned states = 0;
    for (int state = 0; state < self->game->count; state++)
        states |= beyond(graph, 1U << state, within) & within & fair & 1U << state;
    return states;
}

static unsigned leading_to(const struct graph *graph, unsigned targets)
{
    unsigned states = targets;
    for (int state = 0; state < MOST_STATES; state++)
        states |= (unsigned)((beyond(graph, 1U << state, ~0U) & targets) != 0) << state;
    return states;
}

static struct reference reference_of(const struct structure *game, bool is_safety)
{
    struct reference self = {.game = game, .universe = ~0U, .is_safety = is_safety};
    const struct graph bare = graph_of(&self, 0, 0);
    for (int state = 0; state < game->count; state++) {
        const bool acts =
            game->allowed[state][0] && game->allowed[state][1] && game->allowed[state][2];
        self.dead |= (unsigned)!bare.next[state] << state;
        self.voids |= (unsigned)(!bare.next[state] && acts) << state;
    }
    unsigned lasting = self.dead & ~self.voids;
    for (int state = 0; state < game->count; state++)
        lasting |= beyond(&bare, 1U << state, ~0U) & 1U << state;
    if (!(leading_to(&bare, lasting) & 1))
        self.voids = 0;
    const struct graph whole = graph_of(&self, 0, 0);
    self.universe = leading_to(&whole, on_fair_cycles(&self, &whole, ~0U));
    return self;
}

/* Until the goal is decided, every state that is reached must have a future that counts. */
static bool strategy_wins(const struct reference *self, unsigned coalition, unsigned strategy)
{
    const struct graph graph = graph_of(self, coalition, strategy);
    const unsigned fact = self->game->facts[0];
    if (self->is_safety) {
        const unsigned reached = 1 | beyond(&graph, 1, ~0U);
        const unsigned hopeful = leading_to(&graph, on_fair_cycles(self, &graph, ~0U));
        return !(reached & ~(fact & hopeful & ~self->voids));
    }
    const unsigned open = fact & 1 ? 0 : (1 | beyond(&graph, 1, ~fact)) & ~fact;
    return !(open & ~leading_to(&graph, fact)) && !on_fair_cycles(self, &graph, open);
}

static bool wins(const struct reference *self, unsigned coalition)
{
    unsigned choices = 0;
    for (int state = 0; state < self->game->count; state++)
        for (int agent = 0; agent < AGENTS; agent++)
            if (coalition >> agent & 1 && self->game->allowed[state][agent] == 3)
                choices |= 1U << (AGENTS * state + agent);
    for (unsigned strategy = choices; !strategy_wins(self, coalition, strategy);) {
        if (strategy == 0)
            return false;
        strategy = (strategy - 1) & choices;
    }
    return true;
}

/* The coalition's strategies are chosen first, and the others' after them. */
static char *with_quantifiers(unsigned coalition, const char *goal)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (unsigned side = 0; side < 2; side++)
        for (int agent = 0; agent < AGENTS; agent++)
            if ((coalition >> agent & 1) != side)
                fprintf(out, "%s x%d. ", side ? "forall" : "exists", agent);
    fprintf(out, "(a0, x0)(a1, x1)(a2, x2) %s", goal);
    return text_end(&builder);
}

static void ask_about(struct structure *game, unsigned coalition, const char *goal, bool is_won)
{
    char *members = text_slice(braces(coalition) + 1, strlen(braces(coalition)) - 2);
    char *sentence = with_quantifiers(coalition, goal);
    EXPECT(structure_holds(game, "<<%s>> %s", members, goal) == is_won);
    EXPECT(structure_holds(game, "memory=0 <<%s>> %s", members, goal) == is_won);
    EXPECT(structure_holds(game, "%s", sentence) == is_won);
    EXPECT(structure_holds(game, "memory=0 %s", sentence) == is_won);
    const char *ending = result_get_text(ask(&game->bench, "why {%s}", members), "state");
    EXPECT(!text_equal(ending, is_won ? "lost" : "won") && !text_equal(ending, "void"));
    EXPECT(!is_won || !text_equal(ending, "overflow"));
    EXPECT(result_get_flag(ask(&game->bench, "synthesize information=perfect {%s}", members),
                           "winning") == is_won);
    free(sentence);
    free(members);
}

static struct structure sample(uint64_t seed)
{
    return structure_new(seed, (struct shape){.branches = true,
                                              .turns = seed % 5 == 0,
                                              .fair = seed % 4 < 2,
                                              .stops = seed % 3 == 0,
                                              .overflows = seed % 4 > 0});
}

static void coalitions_win_honestly(uint64_t seed)
{
    struct structure game = sample(seed);
    const struct reference reference = reference_of(&game, random_chance(&game.bench.random, 0.5));
    const char *goal = reference.is_safety ? "G p0" : "F p0";
    ask(&game.bench, "goal %s", goal);
    EXPECT(bench_try(&game.bench, "seek") == (reference.universe & 1));
    const long cost = result_get_index(game.bench.result, "cost");
    int cheapest = -1;
    int winners = 0;
    for (unsigned coalition = 0; reference.universe & 1 && coalition < JOINTS; coalition++) {
        const bool is_won = wins(&reference, coalition);
        if (is_won && (cheapest < 0 || __builtin_popcount(coalition) < cheapest))
            cheapest = __builtin_popcount(coalition);
        winners += is_won;
        ask_about(&game, coalition, goal, is_won);
    }
    EXPECT(cost == cheapest);
    if (reference.universe & 1) {
        /* The Environment is an agent too, and doubles the count. */
        ask(&game.bench, "forget");
        EXPECT(result_get_index(ask(&game.bench, "seek method=position"), "cost") == cheapest);
        EXPECT(strtol(result_get_text(ask(&game.bench, "winners"), "winning_count"), NULL, 10) ==
               2 * winners);
    }
    bench_free(&game.bench);
}

/* With any goal, more members never hurt, and a strategy that is found passes `verify`. */
static void strategies_are_sound(uint64_t seed)
{
    struct structure game = sample(seed);
    const struct reference reference = reference_of(&game, true);
    const struct path path = path_sample(&game.bench.random, 4, "!&|XFGUR");
    const bool ends_by_overflow = reference.dead && !reference.voids && game.shape.overflows;
    bool has_won = false;
    for (unsigned coalition = 1; reference.universe & 1 && coalition < JOINTS;
         coalition = 2 * coalition + 1) {
        const bool is_won = result_get_flag(
            ask(&game.bench, "synthesize information=perfect %s %s", braces(coalition), path.text),
            "winning");
        EXPECT(is_won || !has_won);
        if (is_won && !ends_by_overflow)
            EXPECT(result_get_flag(ask(&game.bench, "verify plan %s", path.text), "holds"));
        has_won = is_won;
    }
    bench_free(&game.bench);
}

/* Whoever chooses later answers the earlier choices, in one step of the game or of the tree. */
static void alternation_agrees_with_histories(uint64_t seed)
{
    struct structure game = structure_new(seed, (struct shape){.stops = true, .overflows = true});
    static const char *const prefixes[] = {"forall x. exists y. forall z.",
                                           "forall x, y. exists z."};
    const char *prefix = prefixes[seed % 2];
    EXPECT(structure_holds(&game, "%s (a0, x)(a1, y)(a2, z) X p0", prefix) ==
           structure_holds(&game, "memory=0 %s (a0, x)(a1, y)(a2, z) X p0", prefix));
    bench_free(&game.bench);
}

int main(void)
{
    tap_property("nobody wins by overflow or unfairness, and a play that stops stays",
                 coalitions_win_honestly, 200);
    tap_property("a strategy that is found passes verify", strategies_are_sound, 300);
    tap_property("alternating quantifiers agree with strategies as variables",
                 alternation_agrees_with_histories, 100);
    return tap_done();
}
