/* Random networks in each format, with one start or several, against brute force. */
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "support/bench.h"
#include "support/tap.h"

enum { MOST_NODES = 7, MOST_EDGES = 14, MOST_MOVES = 2 * MOST_EDGES + MOST_NODES, LOST = 1000 };

enum form { GRAPHML, DOT, TABLE };

struct move {
    int from, to, cost;
};

/* Agents are a0, a1 and so on. Nodes are v0, v1 and so on, unless they are the agents. */
struct trial {
    struct bench bench;
    enum form form;
    bool has_owners, picks;
    int node_count, edge_count, move_count, agent_count;
    int owners[MOST_NODES], wages[MOST_NODES];
    struct move moves[MOST_MOVES]; /* the edges first */
    bool undirected[MOST_EDGES];
    unsigned starts, goals;
    char *path;
};

static int starts_matter, play_changes_start;

static bool has(unsigned mask, int member)
{
    return mask >> member & 1;
}

static char letter(const struct trial *self)
{
    return self->has_owners ? 'v' : 'a';
}

/* Brute force. */

static int combine(bool is_minimum, int so_far, int value)
{
    return so_far < 0 || (is_minimum ? value < so_far : value > so_far) ? value : so_far;
}

static int over_starts(const struct trial *self, bool picks, const int *values)
{
    int value = -1;
    for (int node = 0; node < self->node_count; node++)
        if (has(self->starts, node))
            value = combine(picks, value, values[node]);
    return value;
}

/* What a question is about. */
struct rules {
    unsigned coalition, goals, avoided;
    bool lasts;        /* it is enough to go on for ever */
    bool is_priced;    /* or else every move costs 0 */
    uint64_t barred;   /* moves of members that they may not make */
    uint64_t conceded; /* moves of opponents that give up */
};

/* Value iteration: the most that the coalition must pay from each node, or LOST. */
static void solve(const struct trial *self, struct rules rules, int *values)
{
    for (int node = 0; node < self->node_count; node++)
        values[node] = rules.lasts ? 0 : LOST;
    for (int round = 0; round <= 2 * MOST_NODES; round++) {
        for (int node = 0; node < self->node_count; node++) {
            int value = -1;
            for (int i = 0; i < self->move_count; i++) {
                const struct move *move = &self->moves[i];
                const int after = rules.barred >> i & 1     ? LOST
                                  : rules.conceded >> i & 1 ? 0
                                                            : values[move->to];
                if (move->from == node)
                    value = combine(has(rules.coalition, self->owners[node]), value,
                                    after + (rules.is_priced ? move->cost : 0));
            }
            value = value < 0 && rules.lasts ? 0 : value; /* a dead end is safe for ever */
            value = value < 0 || value > LOST || has(rules.avoided, node) ? LOST : value;
            values[node] = has(rules.goals, node) ? 0 : value;
        }
    }
}

static int price(const struct trial *self, struct rules rules)
{
    int values[MOST_NODES] = {0};
    solve(self, rules, values);
    return over_starts(self, self->picks, values);
}

static struct rules plain_rules(const struct trial *self, unsigned coalition)
{
    return (struct rules){.coalition = coalition, .goals = self->goals};
}

static bool wins(const struct trial *self, unsigned coalition)
{
    return price(self, plain_rules(self, coalition)) < LOST;
}

static int cheapest(const struct trial *self, struct rules rules)
{
    int least = LOST;
    for (rules.coalition = 0; rules.coalition < 1U << self->agent_count; rules.coalition++) {
        int cost = price(self, rules);
        for (int agent = 0; agent < self->agent_count; agent++)
            cost += has(rules.coalition, agent) ? self->wages[agent] : 0;
        least = cost < least ? cost : least;
    }
    return least;
}

/* The files. */

static void write_graphml(FILE *out, const struct trial *self)
{
    fputs("<graphml><key id='k0' for='node' attr.name='label'/>\n"
          "<key id='k1' for='node' attr.name='owner'/><key id='k2' for='edge' attr.name='cost'/>\n"
          "<graph edgedefault='directed'>\n",
          out);
    for (int i = 0; i < self->edge_count; i++)
        fprintf(out, "<edge source='%d' target='%d'%s><data key='k2'>%d</data></edge>\n",
                self->moves[i].from, self->moves[i].to,
                self->undirected[i] ? " directed='false'" : "", self->moves[i].cost);
    for (int node = 0; node < self->node_count; node++) {
        fprintf(out, "<node id='%d'><data key='k0'>%c%d</data>", node, letter(self), node);
        if (self->has_owners)
            fprintf(out, "<data key='k1'>a%d</data>", self->owners[node]);
        fputs("</node>\n", out);
    }
    fputs("</graph></graphml>\n", out);
}

static void write_dot(FILE *out, const struct trial *self)
{
    fputs("digraph {\n", out);
    for (int i = 0; i < self->edge_count; i++)
        fprintf(out, "%c%d -> %c%d [cost=%d%s]\n", letter(self), self->moves[i].from, letter(self),
                self->moves[i].to, self->moves[i].cost, self->undirected[i] ? ", dir=both" : "");
    for (int node = 0; self->has_owners && node < self->node_count; node++)
        fprintf(out, "v%d [owner=a%d]\n", node, self->owners[node]);
    fputs("}\n", out);
}

static void write_table(FILE *out, const struct trial *self)
{
    fprintf(out, "from,to,cost,type%s\n", self->has_owners ? ",owner" : "");
    for (int i = 0; i < self->edge_count; i++) {
        fprintf(out, "%c%d,%c%d,%d,%s", letter(self), self->moves[i].from, letter(self),
                self->moves[i].to, self->moves[i].cost,
                self->undirected[i] ? "Undirected" : "Directed");
        if (self->has_owners)
            fprintf(out, ",a%d", self->owners[self->moves[i].from]);
        fputc('\n', out);
    }
}

static void write_nodes(FILE *out, const struct trial *self, unsigned nodes)
{
    fputc('{', out);
    for (int node = 0; node < self->node_count; node++)
        if (has(nodes, node))
            fprintf(out, " %c%d", letter(self), node);
    fputc('}', out);
}

static json_t *load(struct trial *self, const char *path, bool picks)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fprintf(out, "load %s starts=%s start=", path, picks ? "any" : "every");
    write_nodes(out, self, self->starts);
    fputs(" goal=", out);
    write_nodes(out, self, self->goals);
    char *line = text_end(&builder);
    ask(&self->bench, "%s as net", line);
    free(line);
    for (int agent = 0; agent < self->agent_count; agent++)
        ask(&self->bench, "cost hire a%d=%d", agent, self->wages[agent]);
    return ask(&self->bench, "info");
}

/* Each node but the last has an edge of its own, and one leads to the last, so that every format
 * names all the nodes and owners. */
static void sample_edges(struct trial *self)
{
    struct random *random = &self->bench.random;
    const int last = self->node_count - 1;
    const bool must_move = self->form == TABLE && self->has_owners;
    self->move_count = self->edge_count = random_between(random, last, 2 * last);
    for (int i = 0; i < self->edge_count; i++) {
        const struct move edge = {.from = i < last ? i : random_below(random, last),
                                  .to = i == last - 1 ? last : random_below(random, last + 1),
                                  .cost = random_below(random, 4)};
        self->moves[i] = edge;
        self->undirected[i] = !(must_move && edge.to == last) && random_chance(random, 0.2);
        if (self->undirected[i])
            self->moves[self->move_count++] =
                (struct move){.from = edge.to, .to = edge.from, .cost = edge.cost};
    }
    unsigned relays = 0;
    for (int i = 0; i < self->move_count; i++)
        relays |= 1U << self->moves[i].from;
    for (int node = 0; !must_move && node <= last; node++)
        if (has(relays, node))
            self->moves[self->move_count++] = (struct move){.from = node, .to = node};
}

static struct trial trial_new(uint64_t seed)
{
    static const struct {
        const char *extension;
        void (*write)(FILE *out, const struct trial *self);
    } forms[] = {[GRAPHML] = {.extension = "graphml", .write = write_graphml},
                 [DOT] = {.extension = "dot", .write = write_dot},
                 [TABLE] = {.extension = "csv", .write = write_table}};
    struct trial self = {.bench = bench_new(seed), .form = seed % COUNT_OF(forms)};
    struct random *random = &self.bench.random;
    self.has_owners = random_chance(random, 0.6);
    self.picks = random_chance(random, 0.5);
    self.node_count = random_between(random, 3, MOST_NODES);
    self.agent_count =
        self.has_owners ? random_between(random, 2, self.node_count - 1) : self.node_count;
    for (int node = 0; node < self.node_count; node++) {
        self.owners[node] = node < self.agent_count ? node : random_below(random, self.agent_count);
        self.wages[node] = random_below(random, 6);
    }
    for (int i = 0; i < 3; i++)
        self.starts |= 1U << random_below(random, self.node_count - 1);
    self.goals = 1U << (self.node_count - 1);
    if (random_chance(random, 0.3))
        self.goals |= 1U << random_below(random, self.node_count);
    sample_edges(&self);

    self.path = text_format("%s/net.%s", self.bench.folder, forms[self.form].extension);
    FILE *out = memory_checked(fopen(self.path, "w"));
    forms[self.form].write(out, &self);
    fclose(out);
    load(&self, self.path, self.picks);
    return self;
}

static void trial_free(struct trial *self)
{
    unlink(self->path);
    free(self->path);
    bench_free(&self->bench);
}

static unsigned sample_coalition(struct trial *self)
{
    const int count = 1 << self->agent_count;
    const unsigned some = random_below(&self->bench.random, count);
    return some | random_below(&self->bench.random, count);
}

static bool has_cost(const json_t *result, int cost)
{
    if (cost >= LOST)
        return json_is_null(json_object_get(result, "cost"));
    return result_has(result, "cost") && result_get_number(result, "cost") == cost;
}

/* The properties. */

static void loading_counts(uint64_t seed)
{
    struct trial self = trial_new(seed);
    unsigned reached = self.starts;
    for (int round = 0; round < self.node_count; round++)
        for (int i = 0; i < self.move_count; i++)
            reached |= (unsigned)has(reached, self.moves[i].from) << self.moves[i].to;
    const json_t *info = ask(&self.bench, "info");
    EXPECT(result_get_number(info, "nodes") == self.node_count);
    EXPECT(result_get_number(info, "edges") == self.edge_count);
    EXPECT(mask_of_names(json_object_get(info, "agents")) == (1U << self.agent_count) - 1);
    EXPECT(result_get_number(info, "unreachable") == self.node_count - __builtin_popcount(reached));
    trial_free(&self);
}

static void searches_agree(uint64_t seed)
{
    static const char *const ways[] = {"",
                                       "method=hitting",
                                       "method=hitting engine=minmax",
                                       "method=hitting iterate=yes",
                                       "method=hitting barricades=no",
                                       "method=coalition",
                                       "method=coalition engine=minmax single=yes",
                                       "method=coalition heuristic=relaxation",
                                       "method=coalition heuristic=path",
                                       "method=position"};
    struct trial self = trial_new(seed);
    EXPECT(has_cost(ask(&self.bench, "seek"),
                    cheapest(&self, (struct rules){.goals = self.goals, .is_priced = true})));
    ask(&self.bench, "cost actions *=0");
    for (int i = 0; i < COUNT_OF(ways); i++) {
        ask(&self.bench, "forget");
        EXPECT(
            has_cost(ask(&self.bench, "seek %s", ways[i]), cheapest(&self, plain_rules(&self, 0))));
    }
    for (int i = 0; i < 6; i++) {
        const unsigned coalition = sample_coalition(&self);
        ask(&self.bench, "forget");
        EXPECT(result_get_flag(ask(&self.bench, "check %s engine=%s", braces(coalition),
                                   i % 2 ? "minmax" : "explicit"),
                               "winning") == wins(&self, coalition));
    }
    trial_free(&self);
}

static void winners_and_power_agree(uint64_t seed)
{
    struct trial self = trial_new(seed);
    int winners = 0;
    int all_swings = 0;
    int swings[MOST_NODES] = {0};
    bool differs = false;
    for (unsigned coalition = 0; coalition < 1U << self.agent_count; coalition++) {
        int values[MOST_NODES] = {0};
        solve(&self, plain_rules(&self, coalition), values);
        differs |= over_starts(&self, true, values) != over_starts(&self, false, values);
        if (!wins(&self, coalition))
            continue;
        winners++;
        for (int agent = 0; agent < self.agent_count; agent++) {
            const bool swings_here = !wins(&self, coalition & ~(1U << agent));
            swings[agent] += swings_here;
            all_swings += swings_here;
        }
    }
    starts_matter += differs;
    EXPECT(strtol(result_get_text(ask(&self.bench, "winners"), "winning_count"), NULL, 10) ==
           winners);
    const json_t *shares = json_object_get(ask(&self.bench, "power"), "banzhaf");
    for (int agent = 0; all_swings > 0 && agent < self.agent_count; agent++) {
        const char name[] = {'a', (char)('0' + agent), 0};
        EXPECT(fabs(result_get_number(shares, name) - (double)swings[agent] / all_swings) < 1e-9);
    }
    trial_free(&self);
}

/* The node at which a play began. */
static int first_node(const json_t *play)
{
    const json_t *first = json_array_get(json_object_get(play, "moves"), 0);
    const json_t *facts = json_object_get(first ? first : play, "facts");
    return json_string_value(json_array_get(facts, 0))[1] - '0';
}

static void plays_begin_where_it_counts(uint64_t seed)
{
    struct trial self = trial_new(seed);
    const unsigned coalition = sample_coalition(&self);
    const struct rules rules = {.coalition = coalition, .goals = self.goals, .is_priced = true};
    const bool is_won = wins(&self, coalition);
    int values[MOST_NODES] = {0};
    solve(&self, rules, values);

    const json_t *why = ask(&self.bench, "why %s", braces(coalition));
    const int start = first_node(why);
    EXPECT(result_get_flag(why, "winning") == is_won);
    EXPECT(has(self.starts, start) && values[start] == price(&self, rules));
    EXPECT(text_equal(result_get_text(why, "state"), "won") == is_won);
    play_changes_start += 1U << start != (self.starts & -self.starts);

    char *session = text_format("%s/play.session", self.bench.folder);
    EXPECT(first_node(ask(&self.bench, "play %s control=all", braces(coalition))) == start);
    if (!has(self.goals, start)) {
        ask(&self.bench, "move");
        ask(&self.bench, "save %s", session);
        ask(&self.bench, "open %s", session);
        EXPECT(first_node(ask(&self.bench, "undo")) == start);
    }
    unlink(session);
    free(session);

    const json_t *strategy = ask(&self.bench, "strategy %s as plan", braces(coalition));
    EXPECT(result_get_flag(strategy, "winning") == is_won);
    if (is_won && coalition) {
        EXPECT(result_get_number(strategy, "play_cost") == price(&self, rules));
        EXPECT(result_get_flag(ask(&self.bench, "verify plan"), "holds"));
    }
    trial_free(&self);
}

/* A proof is audited under the other kind of starts too, where it may pass only if it is true. */
static void proofs_pass_where_true(uint64_t seed)
{
    struct trial self = trial_new(seed);
    char *proof = text_format("%s/proof.json", self.bench.folder);
    const int cost = cheapest(&self, plain_rules(&self, 0));
    ask(&self.bench, "cost actions *=0");
    const json_t *made = ask(&self.bench, "certify %s", proof);
    const unsigned winner = mask_of_names(json_object_get(made, "coalition"));
    EXPECT(has_cost(made, cost));
    EXPECT(result_get_flag(ask(&self.bench, "audit %s", proof), "valid"));

    self.picks = !self.picks;
    load(&self, self.path, self.picks);
    ask(&self.bench, "cost actions *=0");
    if (cheapest(&self, plain_rules(&self, 0)) != cost || (cost < LOST && !wins(&self, winner)))
        EXPECT(!result_get_flag(ask(&self.bench, "audit %s", proof), "valid"));
    unlink(proof);
    free(proof);
    trial_free(&self);
}

static void temporal_goals_agree(uint64_t seed)
{
    struct trial self = trial_new(seed);
    const int bad = random_below(&self.bench.random, self.node_count);
    const bool lasts = random_chance(&self.bench.random, 0.5);
    const struct rules rules = {.coalition = sample_coalition(&self),
                                .goals = lasts ? 0 : self.goals,
                                .avoided = 1U << bad,
                                .lasts = lasts};
    const bool is_won = price(&self, rules) < LOST;
    int values[MOST_NODES] = {0};
    solve(&self, rules, values);
    char *goal = lasts ? text_format("G not %c%d", letter(&self), bad)
                       : text_format("(not %c%d U goal)", letter(&self), bad);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int agent = 0; agent < self.agent_count; agent++)
        if (has(rules.coalition, agent))
            fprintf(out, "%sa%d", ftell(out) ? ", " : "", agent);
    char *members = text_end(&builder);

    EXPECT(result_get_flag(ask(&self.bench, "holds <<%s>> %s", members, goal), "holds") == is_won);
    EXPECT(result_get_flag(ask(&self.bench, "holds not <<%s>> %s", members, goal), "holds") ==
           (over_starts(&self, true, values) == LOST));
    EXPECT(result_get_flag(ask(&self.bench, "synthesize {%s} %s", members, goal), "winning") ==
           is_won);
    if (is_won && rules.coalition)
        EXPECT(result_get_flag(ask(&self.bench, "verify plan_rules %s", goal), "holds"));
    ask(&self.bench, "cost actions *=0");
    ask(&self.bench, "goal %s", goal);
    EXPECT(result_get_flag(ask(&self.bench, "why {%s}", members), "winning") == is_won);
    EXPECT(result_get_flag(ask(&self.bench, "strategy {%s}", members), "winning") == is_won);
    for (int i = 0; i < 2; i++) {
        ask(&self.bench, "forget");
        EXPECT(has_cost(ask(&self.bench, "seek method=%s", i ? "position" : "hitting"),
                        cheapest(&self, rules)));
    }
    free(members);
    free(goal);
    trial_free(&self);
}

/* The offers are about the first two edges that are the first between their nodes. */
static void bargains_agree(uint64_t seed)
{
    struct trial self = trial_new(seed);
    const unsigned coalition = sample_coalition(&self);
    ask(&self.bench, "cost actions *=0");
    unsigned allowing = 0;
    for (int i = 0; i < 2; i++) {
        const struct move *move = &self.moves[i];
        allowing |= (unsigned)has(coalition, self.owners[move->from]) << i;
        ask(&self.bench, "offer o%d cost=%d %s=%c%d->%c%d", i, i + 1,
            has(allowing, i) ? "allow" : "forbid", letter(&self), move->from, letter(&self),
            move->to);
    }
    int least = LOST;
    for (int taken = 3; taken >= 0; taken--) {
        struct rules rules = plain_rules(&self, coalition);
        rules.barred = allowing & ~taken;
        rules.conceded = taken & ~allowing;
        least = price(&self, rules) < LOST ? taken : least;
    }
    EXPECT(has_cost(ask(&self.bench, "bargain %s", braces(coalition)), least));
    trial_free(&self);
}

static void exported_tables_are_the_same_game(uint64_t seed)
{
    struct trial self = trial_new(seed);
    char *table = text_format("%s/copy.csv", self.bench.folder);
    ask(&self.bench, "export net %s", table);
    load(&self, table, self.picks);
    EXPECT(has_cost(ask(&self.bench, "seek"),
                    cheapest(&self, (struct rules){.goals = self.goals, .is_priced = true})));
    const unsigned coalition = sample_coalition(&self);
    EXPECT(result_get_flag(ask(&self.bench, "check %s", braces(coalition)), "winning") ==
           wins(&self, coalition));
    unlink(table);
    free(table);
    trial_free(&self);
}

int main(void)
{
    tap_property("load counts nodes, edges, agents and what cannot be reached", loading_counts, 90);
    tap_property("every method and engine finds the cheapest winner", searches_agree, 240);
    tap_property("winners and power are those of brute force", winners_and_power_agree, 240);
    tap_tally("the kind of starts often matters", starts_matter > 60);
    tap_property("plays and strategies begin at the start that counts, also once saved",
                 plays_begin_where_it_counts, 240);
    tap_tally("that is often not the first", play_changes_start > 30);
    tap_property("proofs pass the audit, and fail it where the other starts make them false",
                 proofs_pass_where_true, 240);
    tap_property("temporal goals and the logic agree with brute force", temporal_goals_agree, 240);
    tap_property("bargain finds the cheapest offers", bargains_agree, 240);
    tap_property("an exported table loads as the same game", exported_tables_are_the_same_game,
                 120);
    return tap_done();
}
