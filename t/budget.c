/* The curve of `block budget=`, against trying every fix and every attack. Sets are bit masks. */
#include <string.h>
#include <unistd.h>

#include "support/sample.h"
#include "support/tap.h"

enum { MOST_FIXES = 1 << 10, FORBIDDEN = -1 };

/* What each fix costs, or FORBIDDEN; and what the cheapest attack then does, or NONE. */
struct truth {
    int count; /* of things to fix */
    char names[10][16];
    int prices[MOST_FIXES], attacks[MOST_FIXES];
    int totals[MOST_FIXES][SETS]; /* of each coalition as an attack */
};

static struct truth truth;
static int long_curves, helpful_fixes, guesses, retrials;

static void price_fixes(struct sample *self)
{
    const int spread = below(self, 3) ? 5 : 40;
    truth.prices[0] = 0;
    for (int i = 0; i < truth.count; i++) {
        const int price = below(self, spread);
        ask(&self->bench, "cost block \"%s\"=%d", truth.names[i], price);
        for (unsigned fix = 0; fix < 1U << i; fix++)
            truth.prices[fix | 1U << i] = truth.prices[fix] + price;
    }
}

static void require_of_fixes(struct sample *self)
{
    /* What comes before each of two names. */
    static const char *const texts[][2] = {
        {"", "or false and"}, {"not", "and not"}, {"not", "or not"}, {"", "or"}, {"", "->"}};
    const int choice = below(self, 2 * COUNT_OF(texts));
    const int one = below(self, truth.count);
    const int other = below(self, truth.count);
    if (choice >= COUNT_OF(texts))
        return;
    ask(&self->bench, "require block %s \"%s\" %s \"%s\"", texts[choice][0], truth.names[one],
        texts[choice][1], truth.names[other]);
    for (unsigned fix = 0; fix < 1U << truth.count; fix++) {
        const bool a = fix >> one & 1;
        const bool b = fix >> other & 1;
        const bool holds[] = {a, !a && !b, !(a && b), a || b, !a || b};
        if (!holds[choice])
            truth.prices[fix] = FORBIDDEN;
    }
}

/* The hiring cost of each coalition, or NONE. Returns those who are always there. */
static unsigned set_terms_of_attack(struct sample *self, int *hiring)
{
    const int one = below(self, self->count);
    const int other = (one + 1) % self->count;
    const int choice = one == other ? -1 : below(self, 8);
    if (choice == 0)
        ask(&self->bench, "require a%d", one);
    if (choice == 1)
        ask(&self->bench, "require not a%d", one);
    if (choice == 2)
        ask(&self->bench, "require a%d -> a%d", one, other);
    if (choice == 3)
        ask(&self->bench, "cost formula 3 * a0 + 5 * max(a%d, a%d) - 2 * a%d", one, other, other);
    for (unsigned set = 0; set < 1U << self->count; set++) {
        const int a = (int)(set >> one & 1);
        const int b = (int)(set >> other & 1);
        const bool is_ruled_out =
            (choice == 0 && !a) || (choice == 1 && a) || (choice == 2 && a > b);
        hiring[set] = is_ruled_out  ? NONE
                      : choice == 3 ? 3 * (int)(set & 1) + 5 * (a | b) - 2 * b
                                    : sample_price(self, set);
    }
    return choice == 0 ? 1U << one : 0;
}

static void find_cheapest_attacks(int agent_count)
{
    for (unsigned fix = 0; fix < 1U << truth.count; fix++) {
        truth.attacks[fix] = NONE;
        for (unsigned set = 0; set < 1U << agent_count; set++)
            if (truth.totals[fix][set] < truth.attacks[fix])
                truth.attacks[fix] = truth.totals[fix][set];
    }
}

static unsigned fix_of(const json_t *names)
{
    unsigned fix = 0;
    for (size_t i = 0; i < json_array_size(names); i++)
        for (int member = 0; member < truth.count; member++)
            if (text_equal(json_string_value(json_array_get(names, i)), truth.names[member]))
                fix |= 1U << member;
    EXPECT((size_t)__builtin_popcount(fix) == json_array_size(names));
    return fix;
}

/* A Tileworld's agents have no letter before their number. */
static unsigned attack_of(const json_t *names)
{
    unsigned set = 0;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        set |= 1U << (name[name[0] == 'a'] - '0');
    }
    return set;
}

/* The dearest that a budget can make the attack, or -NONE if it allows no fix. */
static int best_level(int budget)
{
    int best = -NONE;
    for (unsigned fix = 0; fix < 1U << truth.count; fix++)
        if (truth.prices[fix] != FORBIDDEN && truth.prices[fix] <= budget &&
            truth.attacks[fix] > best)
            best = truth.attacks[fix];
    return best;
}

/* Returns the cost of its attack. */
static int expect_true_step(const json_t *step, bool is_first)
{
    const unsigned fix = fix_of(json_object_get(step, "coalition"));
    const int level =
        result_has(step, "attack_cost") ? (int)result_get_number(step, "attack_cost") : NONE;
    EXPECT(is_first ? fix == 0 : truth.prices[fix] == result_get_number(step, "cost"));
    EXPECT(level == truth.attacks[fix]);
    if (EXPECT(result_has(step, "attack") == (level < NONE)) && level < NONE)
        EXPECT(truth.totals[fix][attack_of(json_object_get(step, "attack"))] == level);
    return level;
}

/* Up to where it is proven, the curve has a step just where a larger budget does better. */
static void expect_curve(const json_t *result, int budget)
{
    const json_t *curve = json_object_get(result, "curve");
    const double proven =
        result_has(result, "proven_below") ? result_get_number(result, "proven_below") : budget + 1;
    int level = json_array_size(curve) > 0 ? expect_true_step(json_array_get(curve, 0), true) : 0;
    level = truth.prices[0] == FORBIDDEN ? -NONE : level;
    size_t next = 1;
    for (int price = 0; price <= budget; price++) {
        const json_t *step = json_array_get(curve, next);
        if (step && result_get_number(step, "cost") == price) {
            const int higher = expect_true_step(step, false);
            EXPECT(higher > level && result_get_flag(step, "proven") == (price < proven));
            level = higher;
            next++;
        }
        EXPECT(price >= proven || level == best_level(price));
    }
    EXPECT(next >= json_array_size(curve));
    if (json_array_size(curve) == 0 || !EXPECT(result_has(result, "coalition") == (level > -NONE)))
        return;
    if (level > -NONE)
        EXPECT(expect_true_step(result, false) == level);
    long_curves += next > 3;
}

/* It is stopped after some events, and in half of the cases goes on in a session that was saved. */
static void expect_budget(struct sample *self, const char *options)
{
    struct bench *bench = &self->bench;
    int most = 1;
    for (unsigned fix = 0; fix < 1U << truth.count; fix++)
        most = truth.prices[fix] > most ? truth.prices[fix] : most;
    const int budget = below(self, most + 1);
    ask(bench, "start block budget=%d.%d %s", budget, below(self, 10), options);
    ask(bench, "step %d", 1 + below(self, 12));
    if (below(self, 2)) {
        char *path = text_format("%s/paused.session", bench->folder);
        ask(bench, "save %s", path);
        ask(bench, "open %s", path);
        unlink(path);
        free(path);
    }
    expect_curve(ask(bench, "step"), budget);
    const json_t *result = ask(bench, "continue");
    EXPECT(!result_has(result, "proven_below") && result_has(result, "curve"));
    expect_curve(result, budget);
}

/* `plays` has the cost of each coalition's play, or NONE. */
static void expect_budget_of_agents(struct sample *self, const int *plays, const int *hiring,
                                    unsigned demanded, const char *options)
{
    for (unsigned fix = 0; fix < 1U << self->count; fix++)
        for (unsigned set = 0; set < 1U << self->count; set++)
            truth.totals[fix][set] =
                set & fix & ~demanded || plays[set] == NONE || hiring[set] == NONE
                    ? NONE
                    : hiring[set] + plays[set];
    find_cheapest_attacks(self->count);
    price_fixes(self);
    require_of_fixes(self);
    expect_budget(self, options);
}

static void name_agents(int count, const char *prefix)
{
    truth.count = count;
    for (int agent = 0; agent < count; agent++)
        snprintf(truth.names[agent], sizeof(truth.names[agent]), "%s%d", prefix, agent);
}

static void agents_are_fixed_best(uint64_t seed)
{
    static const char *const methods[] = {"", "", "method=hitting", "method=coalition",
                                          "method=position"};
    struct sample self;
    sample_begin(&self, seed, seed % KINDS);
    /* These have agents beside those that are tried. */
    if (self.kind == SIMULTANEOUS)
        ask(&self.bench, "require not Environment");
    int hiring[SETS];
    int plays[SETS];
    const unsigned demanded = set_terms_of_attack(&self, hiring);
    for (unsigned set = 0; set < 1U << self.count; set++)
        plays[set] = self.wins[set] ? 0 : NONE;
    name_agents(self.count, "a");
    expect_budget_of_agents(&self, plays, hiring, demanded, methods[below(&self, 5)]);
    bench_free(&self.bench);
}

static void teams_are_fixed_best(uint64_t seed)
{
    enum { TEAM = 3 };
    struct sample self = {.bench = bench_new(seed), .count = TEAM};
    ask(&self.bench, "generate tileworld width=4 height=3 agents=%d tiles=1 holes=1 seed=%d", TEAM,
        (int)seed);
    for (int agent = 0; agent < TEAM; agent++)
        ask(&self.bench, "cost hire %d=%d", agent, self.prices[agent] = below(&self, 6));
    int hiring[SETS];
    int plays[SETS];
    for (unsigned set = 0; set < 1U << TEAM; set++) {
        const json_t *plan = ask(&self.bench, "plan {%s%s%s}", set & 1 ? "0 " : "",
                                 set & 2 ? "1 " : "", set & 4 ? "2" : "");
        plays[set] = result_has(plan, "steps") && result_get_number(plan, "steps") <= 6 ? 0 : NONE;
        for (unsigned part = 0; part < set; part++)
            plays[set] = !(part & ~set) && plays[part] == 0 ? 0 : plays[set];
        hiring[set] = sample_price(&self, set);
    }
    name_agents(TEAM, "");
    expect_budget_of_agents(&self, plays, hiring, 0, "deadline=6");
    bench_free(&self.bench);
}

/* A game of turns from node 0 to the last, in one of several formats. */
enum { PLACES = 5, EDGES = 9 };
enum format { RELAYS, OWNERS, RULES, ACTIONS, PROTOCOLS, FORMATS };

struct board {
    enum format format;
    int owners[PLACES];
    struct edge {
        int from, to, price;
    } edges[EDGES];
};

static struct board draw_board(struct sample *self, enum format format)
{
    struct board board = {.format = format};
    self->count = format == RELAYS ? PLACES - 1 : 3;
    bool has[PLACES][PLACES] = {{false}};
    for (int i = 0; i < EDGES; i++) {
        struct edge edge = {.from = i, .to = i + 1};
        while (edge.from >= PLACES - 1 || has[edge.from][edge.to] ||
               (format == RELAYS && edge.from == edge.to))
            edge = (struct edge){.from = below(self, PLACES - 1), .to = below(self, PLACES)};
        has[edge.from][edge.to] = true;
        board.edges[i] = edge;
        snprintf(truth.names[i], sizeof(truth.names[i]), format <= OWNERS ? "a%d->a%d" : "m%d_%d",
                 edge.from, edge.to);
    }
    for (int place = 0; place < PLACES; place++)
        board.owners[place] = place < self->count ? place : below(self, self->count);
    truth.count = EDGES;
    return board;
}

static void write_edges(FILE *out, const struct board *board)
{
    fputs(board->format == RELAYS ? "from,to\n" : "from,to,owner\n", out);
    for (const struct edge *edge = board->edges; edge < board->edges + EDGES; edge++)
        fprintf(out, board->format == RELAYS ? "a%d,a%d\n" : "a%d,a%d,a%d\n", edge->from, edge->to,
                board->owners[edge->from]);
}

static void write_rules(FILE *out, const struct board *board)
{
    fputs("agents a0 a1 a2\nprops n0 n1 n2 n3 n4\nstart a0 n0\ngoal n4\n", out);
    for (const struct edge *edge = board->edges; edge < board->edges + EDGES; edge++) {
        fprintf(out, "rule m%d_%d owner a%d next a%d pre n%d", edge->from, edge->to,
                board->owners[edge->from], board->owners[edge->to], edge->from);
        fprintf(out, edge->from == edge->to ? "\n" : " add n%d del n%d\n", edge->to, edge->from);
    }
}

static void write_actions(FILE *out, const struct board *board)
{
    fputs("agents a0, a1, a2\nfluent at: 0..4 initially 0\ngoal F at = 4\n", out);
    for (const struct edge *edge = board->edges; edge < board->edges + EDGES; edge++)
        fprintf(out, "action m%d_%d by a%d when at = %d then at := %d\n", edge->from, edge->to,
                board->owners[edge->from], edge->from, edge->to);
}

static void write_protocols(FILE *out, const struct board *board)
{
    fputs("Agent Environment Obsvars: at: 0..4; end Obsvars Actions = {idle};\n"
          "Protocol: Other: {idle}; end Protocol Evolution:\n",
          out);
    for (const struct edge *edge = board->edges; edge < board->edges + EDGES; edge++)
        fprintf(out, "at = %d if at = %d and a%d.Action = m%d_%d;\n", edge->to, edge->from,
                board->owners[edge->from], edge->from, edge->to);
    fputs("end Evolution end Agent\n", out);
    for (int agent = 0; agent < 3; agent++) {
        fprintf(out, "Agent a%d Vars: on: boolean; end Vars Actions = {", agent);
        for (const struct edge *edge = board->edges; edge < board->edges + EDGES; edge++)
            if (board->owners[edge->from] == agent)
                fprintf(out, "m%d_%d, ", edge->from, edge->to);
        fputs("idle};\nProtocol:\n", out);
        for (const struct edge *edge = board->edges; edge < board->edges + EDGES; edge++)
            if (board->owners[edge->from] == agent)
                fprintf(out, "Environment.at = %d: {m%d_%d};\n", edge->from, edge->from, edge->to);
        fputs("Other: {idle}; end Protocol Evolution: on = true if on = true; end Evolution end "
              "Agent\n",
              out);
    }
    fputs("Evaluation goal if Environment.at = 4; end Evaluation InitStates Environment.at = 0 and "
          "a0.on = true and a1.on = true and a2.on = true; end InitStates Formulae EF goal; end "
          "Formulae\n",
          out);
}

static void load_board(struct sample *self, struct board *board)
{
    static const struct {
        void (*write)(FILE *out, const struct board *board);
        const char *extension, *options;
    } formats[FORMATS] = {[RELAYS] = {write_edges, "csv", "start=a0 goal=a4"},
                          [OWNERS] = {write_edges, "csv", "start=a0 goal=a4"},
                          [RULES] = {write_rules, "strips", ""},
                          [ACTIONS] = {write_actions, "game", ""},
                          [PROTOCOLS] = {write_protocols, "ispl", ""}};
    struct bench *bench = &self->bench;
    char *path = text_format("%s/board.%s", bench->folder, formats[board->format].extension);
    FILE *file = memory_checked(fopen(path, "w"));
    formats[board->format].write(file, board);
    fclose(file);
    ask(bench, "load %s %s", path, formats[board->format].options);
    unlink(path);
    free(path);
    /* Whatever else there is to fix, such as idling, is beyond every budget. */
    ask(bench, "cost block *=1000");
    if (board->format == PROTOCOLS)
        ask(bench, "require not Environment");
    for (int agent = 0; agent < self->count; agent++)
        ask(bench, "cost hire a%d=%d", agent, self->prices[agent] = below(self, 6));
    for (int i = below(self, 4) ? 0 : EDGES; i < EDGES; i++)
        ask(bench, "cost actions \"%s\"=%d", truth.names[i],
            board->edges[i].price = below(self, 6));
}

/* The most that a team must pay to reach the goal without some edges, by value iteration. */
static int play_cost(const struct board *board, unsigned team, unsigned forbidden)
{
    int costs[PLACES] = {NONE, NONE, NONE, NONE, 0};
    for (int round = 0; round < PLACES * PLACES; round++) {
        const int place = round % PLACES;
        const bool is_ours = team >> board->owners[place] & 1;
        int least = NONE;
        int most = board->format == RELAYS ? NONE : -1;
        for (int i = 0; i < EDGES; i++) {
            const int through = costs[board->edges[i].to] + board->edges[i].price;
            if (board->edges[i].from != place || forbidden >> i & 1)
                continue;
            least = through < least ? through : least;
            most = through > most ? through : most;
        }
        const int cost = is_ours || most < 0 ? least : most;
        costs[place] = cost < costs[place] ? cost : costs[place];
    }
    return costs[0];
}

static void agents_are_fixed_best_against_priced_plays(uint64_t seed)
{
    struct sample self = {.bench = bench_new(seed)};
    struct board board = draw_board(&self, seed % FORMATS);
    load_board(&self, &board);
    int hiring[SETS];
    int plays[SETS];
    const unsigned demanded = set_terms_of_attack(&self, hiring);
    for (unsigned set = 0; set < 1U << self.count; set++)
        plays[set] = play_cost(&board, set, 0);
    name_agents(self.count, "a");
    expect_budget_of_agents(&self, plays, hiring, demanded, "");
    bench_free(&self.bench);
}

static void moves_are_fixed_best(uint64_t seed)
{
    struct sample self = {.bench = bench_new(seed)};
    struct board board = draw_board(&self, seed % FORMATS);
    load_board(&self, &board);
    int hiring[SETS];
    set_terms_of_attack(&self, hiring);
    for (unsigned fix = 0; fix < 1U << EDGES; fix++) {
        for (unsigned set = 0; set < 1U << self.count; set++) {
            const int play = play_cost(&board, set, fix);
            truth.totals[fix][set] =
                play == NONE || hiring[set] == NONE ? NONE : hiring[set] + play;
        }
    }
    find_cheapest_attacks(self.count);
    for (int i = 0; i < EDGES; i++)
        helpful_fixes += truth.attacks[1U << i] < truth.attacks[0];
    price_fixes(&self);
    require_of_fixes(&self);
    expect_budget(&self, "what=moves");
    bench_free(&self.bench);
}

enum { MANY = 14, MANY_SETS = 1 << MANY };

static int sum_over(const int *values, unsigned set)
{
    int sum = 0;
    for (int agent = 0; agent < MANY; agent++)
        sum += set >> agent & 1 ? values[agent] : 0;
    return sum;
}

/* Loads a vote in which the heavy are dear, so that few members dominate others. Fills in the
 * prices, and the cheapest attack within each set. */
static void load_hard_vote(struct bench *bench, int *prices, int *within)
{
    int seats[MANY];
    int wages[MANY];
    char *path = text_format("%s/seats.csv", bench->folder);
    FILE *file = memory_checked(fopen(path, "w"));
    fputs("party,seats\n", file);
    for (int agent = 0; agent < MANY; agent++)
        fprintf(file, "a%d,%d\n", agent, seats[agent] = random_between(&bench->random, 20, 60));
    fclose(file);
    const int quota = sum_over(seats, MANY_SETS - 1) / 3;
    ask(bench, "load %s quota=%d", path, quota);
    unlink(path);
    free(path);
    for (int agent = 0; agent < MANY; agent++) {
        wages[agent] = seats[agent] + random_below(&bench->random, 20);
        prices[agent] = seats[agent] + random_below(&bench->random, 20);
        ask(bench, "cost hire a%d=%d", agent, wages[agent]);
        ask(bench, "cost block a%d=%d", agent, prices[agent]);
    }
    for (unsigned set = 0; set < MANY_SETS; set++) {
        within[set] = sum_over(seats, set) >= quota ? sum_over(wages, set) : NONE;
        for (int agent = 0; agent < MANY; agent++)
            if (within[set & ~(1U << agent)] < within[set])
                within[set] = within[set & ~(1U << agent)];
    }
}

/* Only a long search has guesses, and tries a fix again with all of its attack. */
static void long_searches_are_exact(uint64_t seed)
{
    enum { BUDGET = 400 };
    static int within[MANY_SETS];
    int prices[MANY];
    int best[BUDGET + 1] = {0};
    struct bench bench = bench_new(seed);
    load_hard_vote(&bench, prices, within);
    for (unsigned fix = 0; fix < MANY_SETS; fix++)
        if (sum_over(prices, fix) <= BUDGET &&
            within[~fix % MANY_SETS] > best[sum_over(prices, fix)])
            best[sum_over(prices, fix)] = within[~fix % MANY_SETS];
    const json_t *curve = json_object_get(ask(&bench, "block budget=%d", BUDGET), "curve");
    size_t next = 0;
    for (int price = 0, level = 0; price <= BUDGET; price++) {
        if (best[price] <= level)
            continue;
        level = best[price];
        const json_t *step = json_array_get(curve, next++);
        const unsigned fix = mask_of_names(json_object_get(step, "coalition"));
        EXPECT(result_get_number(step, "cost") == price && sum_over(prices, fix) == price);
        EXPECT(result_get_number(step, "attack_cost") == level % NONE &&
               within[~fix % MANY_SETS] == level);
    }
    EXPECT(next == json_array_size(curve));
    const json_t *events = json_object_get(ask(&bench, "trace"), "events");
    for (size_t i = 0; i < json_array_size(events); i++) {
        guesses += text_starts_with(result_get_text(json_array_get(events, i), "why"), "a guess");
        retrials += text_starts_with(result_get_text(json_array_get(events, i), "why"), "the last");
    }
    bench_free(&bench);
}

int main(void)
{
    tap_property("agents are fixed best, on every kind of problem", agents_are_fixed_best, 240);
    tap_property("and in a Tileworld", teams_are_fixed_best, 30);
    tap_property("and where plays have costs", agents_are_fixed_best_against_priced_plays, 150);
    tap_property("moves are fixed best, in every format", moves_are_fixed_best, 300);
    tap_tally("many curves were long, and many a fix helped the attack",
              long_curves > 30 && helpful_fixes > 30);
    tap_property("long searches are exact too", long_searches_are_exact, 8);
    tap_tally("those made guesses, and tried fixes again", guesses > 10 && retrials > 10);
    return tap_done();
}
