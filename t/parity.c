/* One random turn-based game is written in every format. Each command must give the same answer on
 * them all, and that of a plain solver. Sets of nodes and of agents are bit masks. */
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "entente/base/file.h"
#include "support/bench.h"
#include "support/tap.h"

enum { AGENTS = 3, TEAMS = 1 << AGENTS, NODES = 7, ALL = (1 << NODES) - 1, NEVER = 1000000 };
enum format { STRIPS, CSV, RULES, ISPL, FORMATS };

/* Play begins at node 0, and stays in a dead end for ever. Temporal goals speak of the `mark`. */
struct board {
    int owner[NODES];
    unsigned ends[NODES];
    int price[NODES][NODES];
    int goal, mark;
};

#define EACH_EDGE(board, from, to)                                                                 \
    for (int from = 0; (from) < NODES; (from)++)                                                   \
        for (int to = 0; (to) < NODES; (to)++)                                                     \
            if ((board)->ends[from] >> (to)&1)

/* The nodes from which a team can force the next one into a set. */
static unsigned forced(const struct board *board, unsigned team, unsigned target)
{
    unsigned nodes = 0;
    for (int node = 0; node < NODES; node++) {
        const unsigned ends = board->ends[node] ? board->ends[node] : 1U << node;
        if (team >> board->owner[node] & 1 ? (ends & target) != 0 : (ends & ~target) == 0)
            nodes |= 1U << node;
    }
    return nodes;
}

static unsigned attractor(const struct board *board, unsigned team, unsigned target)
{
    for (int round = 0; round < NODES; round++)
        target |= forced(board, team, target);
    return target;
}

enum aim { REACH, SEQUENCE, AVOID, REVISIT, SETTLE, BRANCHING, AIMS };

static bool wins(const struct board *board, enum aim aim, unsigned team)
{
    const unsigned mark = 1U << board->mark;
    const unsigned others = (TEAMS - 1) & ~team;
    const unsigned reaches = attractor(board, team, 1U << board->goal);
    switch (aim) {
    case REACH:
        return reaches & 1;
    case SEQUENCE:
        return attractor(board, team, mark & reaches) & 1;
    case AVOID:
        return !(attractor(board, others, mark) & 1);
    case REVISIT:
        return attractor(board, team, mark & forced(board, team, attractor(board, team, mark))) & 1;
    case SETTLE:
        return !wins(board, REVISIT, others);
    default:
        return attractor(board, team, ALL & ~attractor(board, TEAMS - 1, mark)) & 1;
    }
}

/* The most that a team must pay for moves to reach the goal. */
static int play_cost(const struct board *board, unsigned team)
{
    int costs[NODES];
    for (int node = 0; node < NODES; node++)
        costs[node] = node == board->goal ? 0 : NEVER;
    for (int round = 0; round < NODES * NODES; round++) {
        const int node = round % NODES;
        const bool is_ours = team >> board->owner[node] & 1;
        int cost = is_ours ? NEVER : 0;
        for (int end = 0; end < NODES; end++) {
            const int through = costs[end] + board->price[node][end];
            if (board->ends[node] >> end & 1 && (is_ours ? through < cost : through > cost))
                cost = through;
        }
        if (board->ends[node] && cost < costs[node])
            costs[node] = cost;
    }
    return costs[0];
}

/* Every node can be reached, every agent has a move, and the goal takes someone. */
static bool is_interesting(const struct board *board)
{
    unsigned movers = 0;
    for (int node = 0; node < NODES; node++) {
        movers |= (board->ends[node] != 0) << board->owner[node];
        if (!(attractor(board, TEAMS - 1, 1U << node) & 1))
            return false;
    }
    return movers == TEAMS - 1 && !wins(board, REACH, 0);
}

static struct board draw(struct random *random)
{
    struct board board;
    do {
        board = (struct board){0};
        board.goal = 1 + random_below(random, NODES - 1);
        board.mark = 1 + random_below(random, NODES - 1);
        for (int node = 0; node < NODES; node++) {
            board.owner[node] = random_below(random, AGENTS);
            for (int edges = random_below(random, 4); edges > 0; edges--) {
                const int end = random_below(random, NODES);
                board.ends[node] |= 1U << end;
                board.price[node][end] = random_below(random, 4);
            }
        }
    } while (!is_interesting(&board));
    return board;
}

static void write_strips(FILE *out, const struct board *board)
{
    fputs("agents a0 a1 a2\nprops", out);
    for (int node = 0; node < NODES; node++)
        fprintf(out, " n%d", node);
    fprintf(out, "\nstart a%d n0\ngoal n%d\n", board->owner[0], board->goal);
    EACH_EDGE(board, from, to) {
        fprintf(out, "rule m%d_%d owner a%d next a%d pre n%d", from, to, board->owner[from],
                board->owner[to], from);
        if (from != to)
            fprintf(out, " add n%d del n%d", to, from);
        fputc('\n', out);
    }
}

static void write_csv(FILE *out, const struct board *board)
{
    fputs("from,to,owner\n", out);
    EACH_EDGE(board, from, to) {
        fprintf(out, "n%d,n%d,a%d\n", from, to, board->owner[from]);
    }
}

/* Some of these name whose turn it is, and the others leave that to be found out. */
static void write_rules(FILE *out, const struct board *board)
{
    fprintf(out, "agents a0, a1, a2\nfluent at: 0..%d initially 0\n", NODES - 1);
    if (board->mark % 2) {
        fputs("define turn = ", out);
        for (int node = 1; node < NODES; node++)
            fprintf(out, "if at = %d then a%d else ", node, board->owner[node]);
        fprintf(out, "a%d\n", board->owner[0]);
    }
    for (int node = 0; node < NODES; node++)
        fprintf(out, "define n%d = at = %d\n", node, node);
    EACH_EDGE(board, from, to) {
        fprintf(out, "action m%d_%d by a%d when at = %d then at := %d\n", from, to,
                board->owner[from], from, to);
    }
    fprintf(out, "goal F n%d\n", board->goal);
}

static void write_ispl_agent(FILE *out, const struct board *board, int agent)
{
    fprintf(out, "Agent a%d Vars: here: boolean; end Vars Actions = {", agent);
    EACH_EDGE(board, from, to) {
        if (board->owner[from] == agent)
            fprintf(out, "m%d_%d, ", from, to);
    }
    fputs("idle};\nProtocol:\n", out);
    EACH_EDGE(board, from, to) {
        if (board->owner[from] == agent)
            fprintf(out, "Environment.at = %d: {m%d_%d};\n", from, from, to);
    }
    fputs("Other: {idle}; end Protocol\n"
          "Evolution: here = true if here = true; end Evolution end Agent\n",
          out);
}

static void write_ispl(FILE *out, const struct board *board)
{
    fprintf(out,
            "Agent Environment Obsvars: at: 0..%d; end Obsvars Actions = {idle};\n"
            "Protocol: Other: {idle}; end Protocol Evolution:\n",
            NODES - 1);
    EACH_EDGE(board, from, to) {
        fprintf(out, "at = %d if at = %d and a%d.Action = m%d_%d;\n", to, from, board->owner[from],
                from, to);
    }
    fputs("end Evolution end Agent\n", out);
    for (int agent = 0; agent < AGENTS; agent++)
        write_ispl_agent(out, board, agent);
    fprintf(out, "Evaluation goal if Environment.at = %d;\n", board->goal);
    for (int node = 0; node < NODES; node++)
        fprintf(out, "n%d if Environment.at = %d;\n", node, node);
    fputs("end Evaluation InitStates Environment.at = 0 and a0.here = true and a1.here = true and "
          "a2.here = true; end InitStates Formulae EF goal; end Formulae\n",
          out);
}

/* The game in one format, loaded as `g`. */
struct sitting {
    struct bench *bench;
    struct board board;
    enum format format;
};

static void load(const struct sitting *self)
{
    static const char *const extensions[] = {"strips", "csv", "game", "ispl"};
    static void (*const writers[])(FILE *, const struct board *) = {write_strips, write_csv,
                                                                    write_rules, write_ispl};
    char *path = text_format("%s/g.%s", self->bench->folder, extensions[self->format]);
    FILE *file = memory_checked(fopen(path, "w"));
    writers[self->format](file, &self->board);
    fclose(file);
    if (self->format == CSV)
        ask(self->bench, "load %s start=n0 goal=n%d as g", path, self->board.goal);
    else
        ask(self->bench, "load %s as g", path);
    unlink(path);
    free(path);
}

static void in_every_format(uint64_t seed, void (*compare)(struct sitting *))
{
    struct bench bench = bench_new(seed);
    const struct board board = draw(&bench.random);
    for (enum format format = 0; format < FORMATS; format++) {
        struct sitting sitting = {.bench = &bench, .board = board, .format = format};
        load(&sitting);
        compare(&sitting);
    }
    bench_free(&bench);
}

/* Valid until the next call. */
static const char *move_name(const struct sitting *self, int from, int to)
{
    static char name[40];
    snprintf(name, sizeof(name), self->format == CSV ? "n%d->n%d" : "m%d_%d", from, to);
    return name;
}

static void set_goal(const struct sitting *self, enum aim aim)
{
    static const char *const operators[AIMS] = {
        [AVOID] = "G not", [REVISIT] = "G F", [SETTLE] = "F G not", [BRANCHING] = "F AG not"};
    const json_t *result =
        aim == REACH ? ask(self->bench, "goal reset")
        : aim == SEQUENCE
            ? ask(self->bench, "goal F (n%d and F n%d)", self->board.mark, self->board.goal)
            : ask(self->bench, "goal %s n%d", operators[aim], self->board.mark);
    EXPECT(result_get_flag(result, "temporal"));
    EXPECT(result_get_flag(result, "lasting") == (aim >= AVOID && aim <= SETTLE));
}

/* The least of the size of a winning team and, if `priced`, the cost of its play. */
static int least_cost(const struct board *board, enum aim aim, bool priced)
{
    int least = NEVER;
    for (unsigned team = 0; team < TEAMS; team++) {
        const int cost = __builtin_popcount(team) + (priced ? play_cost(board, team) : 0);
        least = wins(board, aim, team) && cost < least ? cost : least;
    }
    return least;
}

static bool has_cost(const json_t *result, int cost)
{
    return cost == NEVER ? !result_has(result, "cost") : result_get_number(result, "cost") == cost;
}

static void expect_cheapest(const struct sitting *self, enum aim aim, const char *options)
{
    ask(self->bench, "forget");
    const json_t *result = ask(self->bench, "seek %s", options);
    EXPECT(has_cost(result, least_cost(&self->board, aim, false)));
    EXPECT(!result_has(result, "coalition") ||
           wins(&self->board, aim, mask_of_names(json_object_get(result, "coalition"))));
}

static void expect_verdicts(const struct sitting *self, enum aim aim, const char *command,
                            const char *options)
{
    for (unsigned team = 0; team < TEAMS; team++)
        EXPECT(result_get_flag(ask(self->bench, "%s %s %s", command, braces(team), options),
                               "winning") == wins(&self->board, aim, team));
}

/* ISPL has one more agent, the Environment, which makes no difference. */
static void expect_family(const struct sitting *self, enum aim aim)
{
    int count = 0;
    int swings[AGENTS + 1] = {0};
    for (unsigned team = 0; team < TEAMS; team++) {
        count += wins(&self->board, aim, team);
        for (int agent = 0; agent < AGENTS; agent++) {
            const bool swings_it =
                !wins(&self->board, aim, team) && wins(&self->board, aim, team | 1U << agent);
            swings[agent] += swings_it;
            swings[AGENTS] += swings_it;
        }
    }
    EXPECT(strtol(result_get_text(ask(self->bench, "winners"), "winning_count"), NULL, 10) ==
           (self->format == ISPL ? 2L : 1L) * count);
    const json_t *banzhaf = json_object_get(ask(self->bench, "power"), "banzhaf");
    for (int agent = 0; agent < AGENTS && swings[AGENTS] > 0; agent++)
        EXPECT(fabs(result_get_number(banzhaf, (char[]){'a', (char)('0' + agent), 0}) -
                    (double)swings[agent] / swings[AGENTS]) < 1e-9);
}

static void compare_goals(struct sitting *self)
{
    for (enum aim aim = 0; aim < AIMS; aim++) {
        set_goal(self, aim);
        expect_cheapest(self, aim, "");
        expect_family(self, aim);
        expect_verdicts(self, aim, "check", "engine=explicit");
        expect_verdicts(self, aim, "why", "");
        expect_verdicts(self, aim, "strategy", "as plan");
        expect_verdicts(self, aim, "play", "as walk");
    }
}

static void compare_methods(struct sitting *self)
{
    static const char *const options[] = {"method=hitting", "method=coalition", "method=position",
                                          "engine=minmax", "method=coalition heuristic=relaxation"};
    for (enum aim aim = REACH; aim <= SEQUENCE; aim++) {
        set_goal(self, aim);
        for (int i = 0; i < COUNT_OF(options); i++)
            expect_cheapest(self, aim, options[i]);
        expect_verdicts(self, aim, "check", "engine=minmax");
    }
}

static void compare_proofs(struct sitting *self)
{
    char *path = text_format("%s/proof.json", self->bench->folder);
    for (enum aim aim = REACH; aim <= SEQUENCE; aim++) {
        const int cost = least_cost(&self->board, aim, false);
        set_goal(self, aim);
        EXPECT(has_cost(ask(self->bench, "certify %s", path), cost));
        EXPECT(result_get_flag(ask(self->bench, "audit %s", path), "valid"));
        ask(self->bench, "cost hire *=2");
        if (cost > 0 && cost < NEVER)
            EXPECT(!result_get_flag(ask(self->bench, "audit %s", path), "valid"));
        ask(self->bench, "cost reset");
    }
    unlink(path);
    free(path);
}

static void compare_prices(struct sitting *self)
{
    struct board *board = &self->board;
    EACH_EDGE(board, from, to) {
        ask(self->bench, "cost actions \"%s\"=%d", move_name(self, from, to),
            board->price[from][to]);
    }
    EXPECT(has_cost(ask(self->bench, "seek"), least_cost(board, REACH, true)));
    EXPECT(result_get_number(ask(self->bench, "strategy all"), "play_cost") ==
           play_cost(board, TEAMS - 1));
    ask(self->bench, "cost reset");
    ask(self->bench, "cost actions *=1");
    EACH_EDGE(board, from, to) {
        board->price[from][to] = 1;
    }
    EXPECT(has_cost(ask(self->bench, "seek"), least_cost(board, REACH, true)));
    for (enum aim aim = AVOID; aim < AIMS; aim++) {
        set_goal(self, aim);
        EXPECT(!bench_try(self->bench, "seek") && !bench_try(self->bench, "strategy all"));
    }
}

/* a0 can buy off the first move of each node of the others that has a choice. */
static void compare_offers(struct sitting *self)
{
    unsigned offered = 0;
    for (int node = 0; node < NODES; node++) {
        if (self->board.owner[node] == 0 || __builtin_popcount(self->board.ends[node]) < 2)
            continue;
        offered |= 1U << node;
        ask(self->bench, "offer o%d forbid={\"%s\"}", node,
            move_name(self, node, __builtin_ctz(self->board.ends[node])));
    }
    for (enum aim aim = REACH; offered && aim <= AVOID; aim++) {
        int least = NEVER;
        for (unsigned taken = 0; taken <= ALL; taken++) {
            struct board bought = self->board;
            for (int node = 0; node < NODES; node++)
                if ((taken & offered) >> node & 1)
                    bought.ends[node] &= bought.ends[node] - 1;
            if (wins(&bought, aim, 1) && __builtin_popcount(taken) < least)
                least = __builtin_popcount(taken);
        }
        set_goal(self, aim);
        EXPECT(has_cost(ask(self->bench, "bargain {a0}"), least));
    }
}

/* The owner of the start is held to its first move there. */
static void compare_commitments(struct sitting *self)
{
    const int end = __builtin_ctz(self->board.ends[0]);
    struct sitting bound = *self;
    bound.board.ends[0] = 1U << end;
    ask(self->bench, "spec first for a%d: \"%s\"", self->board.owner[0], move_name(self, 0, end));
    for (enum aim aim = 0; aim < AIMS; aim++) {
        if (aim % 2)
            ask(self->bench, "commit first");
        set_goal(self, aim);
        if (aim % 2 == 0)
            ask(self->bench, "commit first");
        expect_cheapest(&bound, aim, "");
        ask(self->bench, "commit reset");
        expect_cheapest(self, aim, "");
    }
}

static void compare_files(struct sitting *self)
{
    char *drawing = text_format("%s/g.dot", self->bench->folder);
    char *session = text_format("%s/g.session", self->bench->folder);
    for (enum aim aim = REACH; aim <= REVISIT; aim += REVISIT) {
        set_goal(self, aim);
        ask(self->bench, "export g %s", drawing);
        char *text = file_read(drawing, NULL);
        for (int end = 0; end < NODES; end++)
            EXPECT(!strstr(text, move_name(self, 0, end)) == !(self->board.ends[0] >> end & 1));
        free(text);
    }
    ask(self->bench, "save %s", session);
    ask(self->bench, "open %s", session);
    expect_cheapest(self, REVISIT, "");
    unlink(drawing);
    unlink(session);
    free(drawing);
    free(session);
}

/* The Environment ticks at each step. In the first, a0 moves; in the second, each of `choosers`. */
static void load_ticking(struct bench *bench, const char *choosers, const char *outcome)
{
    char *text = text_format(
        "Agent Environment Obsvars: t: 0..2; end Obsvars Actions = {tick};\n"
        "Protocol: Other: {tick}; end Protocol Evolution:\n"
        "t = 1 if t = 0 and Action = tick and a0.Action = go; t = 2 if t = 1; %s\n"
        "end Evolution end Agent\n"
        "Agent a0 Vars: x: boolean; end Vars Actions = {go, stay};\n"
        "Protocol: Other: {go, stay}; end Protocol Evolution: x = x if x = true; end Evolution\n"
        "end Agent Agent a1 Vars: y: boolean; end Vars Actions = {left, right};\n"
        "Protocol: Environment.t = 1: {%s}; Other: {left}; end Protocol\n"
        "Evolution: y = y if y = true; end Evolution end Agent\n"
        "Evaluation goal if Environment.t = 2; end Evaluation\n"
        "InitStates Environment.t = 0 and a0.x = true and a1.y = true; end InitStates\n"
        "Formulae EF goal; end Formulae\n",
        outcome, choosers);
    EXPECT(bench_load(bench, "ticking.ispl", text));
    free(text);
}

static bool refuses(struct bench *bench, const char *line, const char *reason)
{
    return !bench_try(bench, line) &&
           strstr(result_get_text(json_object_get(bench->result, "error"), "message"), reason);
}

static void obstacles(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    load_ticking(&bench, "left", "");
    ask(&bench, "cost actions go=2 stay=3");
    EXPECT(has_cost(ask(&bench, "seek"), 1 + 2 + 2));
    ask(&bench, "cost actions tick=1");
    EXPECT(refuses(&bench, "seek", "tick can be taken during the move of another agent"));
    ask(&bench, "offer x forbid={tick}");
    EXPECT(refuses(&bench, "bargain {a0}", "during the move of another agent"));

    load_ticking(&bench, "left, right", "");
    EXPECT(refuses(&bench, "seek engine=minmax", "several agents choose at once"));
    ask(&bench, "cost actions go=2");
    EXPECT(refuses(&bench, "seek", "at once") && refuses(&bench, "strategy all", "at once"));
    char *path = text_format("%s/ticking.dot", bench.folder);
    ask(&bench, "export %s %s", result_get_text(ask(&bench, "info"), "name"), path);
    char *text = file_read(path, NULL);
    EXPECT(strstr(text, "a0=stay") && strstr(text, "a1=right"));
    unlink(path);
    free(text);
    free(path);

    load_ticking(&bench, "left", "t = 0 if t = 1;");
    EXPECT(refuses(&bench, "seek engine=minmax", "several outcomes"));
    load_ticking(&bench, "left", "");
    ask(&bench, "goal F AG goal");
    EXPECT(refuses(&bench, "seek engine=minmax", "only the model checker"));
    bench_free(&bench);
}

/* A game keeps the wages of its file when a goal or a commitment makes a model of it. */
static void stated_wages(uint64_t seed)
{
    struct bench bench = bench_new(seed);
    char *path = text_format("%s/wages.dot", bench.folder);
    FILE *file = memory_checked(fopen(path, "w"));
    fputs("digraph { s [cost=7]; s -> t; t -> t }\n", file);
    fclose(file);
    ask(&bench, "load %s start=s goal=t", path);
    EXPECT(has_cost(ask(&bench, "seek"), 7));
    ask(&bench, "goal G F t");
    EXPECT(has_cost(ask(&bench, "seek"), 7));
    unlink(path);
    free(path);
    bench_free(&bench);
}

#define PROPERTY(name)                                                                             \
    static void name(uint64_t seed)                                                                \
    {                                                                                              \
        in_every_format(seed, compare_##name);                                                     \
    }

PROPERTY(goals)
PROPERTY(methods)
PROPERTY(proofs)
PROPERTY(prices)
PROPERTY(offers)
PROPERTY(commitments)
PROPERTY(files)

int main(void)
{
    tap_property("every goal has the same winners in every format", goals, 16);
    tap_property("so has every method and engine", methods, 16);
    tap_property("a proof is valid, and for its own wages only", proofs, 16);
    tap_property("action costs are counted, or else refused", prices, 24);
    tap_property("the same offers are the cheapest", offers, 24);
    tap_property("a goal is the same before, during and after a commitment", commitments, 16);
    tap_property("the game is drawn, and its goal is saved", files, 8);
    tap_property("what keeps a model from taking turns is named", obstacles, 1);
    tap_property("a file's wages outlast a change of solver", stated_wages, 1);
    return tap_done();
}
