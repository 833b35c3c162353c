/* Auditing a proof about a circuit. It needs no regions: the circuit is evaluated again, in passes
 * until nothing changes. What that cannot decide goes to GLPK as a 0-1 programme, with a variable
 * for each gate: whether some part of a set wins despite negation, and the cheapest winner or block
 * of a vote.
 */
#include <math.h>

#include "audit.h"

/* Whether the goal holds with just these agents. If `is_generous`, every negated agent holds too.
 */
static bool evaluate(const struct circuit *circuit, const struct set *agents, bool is_generous)
{
    const int first_gate = literal_of(circuit_agent_count(circuit));
    struct set *holding = set_new(literal_of(circuit->nodes.count));
    for (int agent = 0; agent < agents->size; agent++) {
        if (set_has(agents, agent))
            set_add(holding, literal_of(agent));
        if (is_generous || !set_has(agents, agent))
            set_add(holding, literal_not(literal_of(agent)));
    }
    const int stride = circuit->has_negation ? 1 : 2;
    for (bool changed = true; changed && !watchdog_poll();) {
        changed = false;
        for (int gate = first_gate; gate < holding->size; gate += stride) {
            int64_t weight = 0;
            for (int i = 0; i < circuit_at(circuit, gate)->inputs.count; i++) {
                const struct wire input = circuit_input(circuit, gate, i);
                weight += set_has(holding, input.literal) ? input.weight : 0;
            }
            if (!set_has(holding, gate) && weight >= circuit_threshold(circuit, gate)) {
                set_add(holding, gate);
                changed = circuit->has_cycles;
            }
        }
    }
    const bool holds = set_has(holding, circuit->goal);
    free(holding);
    return holds;
}

/* A row says that a literal's value, times a threshold, is at most the weight of some of its
 * inputs. A negated literal is one less its node's variable. Terms of one node are added up first.
 */
static void add_row(struct lp *lp, const struct circuit *circuit, int gate, int64_t threshold,
                    int first, int end, double *terms)
{
    int_list nodes = {0};
    double least = 0;
    for (int i = first - 1; i < end; i++) {
        struct wire wire =
            i < first ? (struct wire){gate, -threshold} : circuit_input(circuit, gate, i);
        wire.weight = wire.weight < threshold ? wire.weight : threshold;
        const bool is_negated = literal_is_negated(wire.literal);
        terms[literal_variable(wire.literal)] += (double)(is_negated ? -wire.weight : wire.weight);
        least -= is_negated ? (double)wire.weight : 0;
        LIST_PUSH(nodes, literal_variable(wire.literal));
    }
    const int row = lp_add_row(lp, least, INFINITY);
    for (int i = 0; i < nodes.count; i++) {
        if (terms[nodes.items[i]] != 0)
            lp_put(lp, row, nodes.items[i], terms[nodes.items[i]]);
        terms[nodes.items[i]] = 0;
    }
    free(nodes.items);
}

/* In the dual, a wide OR needs all its inputs, and a row for each relaxes far better than one. */
static void add_gate_rows(struct lp *lp, const struct circuit *circuit, int gate, bool is_dual,
                          double *terms)
{
    const struct circuit_node *node = circuit_at(circuit, gate);
    const int64_t threshold = circuit_threshold(circuit, is_dual ? literal_not(gate) : gate);
    if (is_dual && threshold == node->total) {
        for (int i = 0; i < node->inputs.count; i++)
            add_row(lp, circuit, gate, 1, i, i + 1, terms);
    } else if (threshold > 0) {
        add_row(lp, circuit, gate, threshold, 0, node->inputs.count, terms);
    }
}

/* The agents between two sets that meet the goal of a circuit without cycles. In the dual, which
 * is not for negation, a variable says that its node fails, and a gate does if enough inputs do. */
static struct lp *new_program(const struct circuit *circuit, const struct set *surely,
                              const struct set *possibly, bool is_dual)
{
    struct lp *lp = lp_new(false);
    for (int node = 0; node < circuit->nodes.count; node++) {
        const bool is_agent = node < possibly->size;
        lp_make_integer(lp, lp_add_column(lp, 0, is_agent && surely && set_has(surely, node),
                                          !is_agent || set_has(possibly, node)));
    }
    const double goal = !literal_is_negated(circuit->goal);
    lp_put(lp, lp_add_row(lp, goal, goal), literal_variable(circuit->goal), 1);
    double *terms = memory_new(circuit->nodes.count, sizeof(double));
    for (int gate = literal_of(possibly->size); gate < literal_of(circuit->nodes.count); gate++)
        if (circuit->has_negation || !literal_is_negated(gate))
            add_gate_rows(lp, circuit, gate, is_dual, terms);
    free(terms);
    return lp;
}

/* A solution that only GLPK's tolerance lets through is cut off, and the search is repeated. Frees
 * the programme. Unless the watchdog objects, returns a new solution or NULL if there is none. */
static struct set *solve(struct lp *lp, const struct circuit *circuit)
{
    struct set *agents = set_new(circuit_agent_count(circuit));
    enum lp_outcome outcome = LP_OPTIMAL;
    while ((outcome = lp_solve(lp, LP_DUAL)) == LP_OPTIMAL) {
        for (int agent = 0; agent < agents->size; agent++)
            (lp_value(lp, agent) > 0.5 ? set_add : set_remove)(agents, agent);
        if (evaluate(circuit, agents, false))
            break;
        audit_exclude(lp, agents);
    }
    lp_free(lp);
    if (outcome == LP_OPTIMAL)
        return agents;
    if (outcome == LP_FAILED)
        watchdog_refuse("GLPK could not solve the circuit's programme");
    free(agents);
    return NULL;
}

static bool wins(const struct circuit *circuit, const struct set *coalition)
{
    if (!evaluate(circuit, coalition, true))
        return false;
    if (!circuit->has_negation || evaluate(circuit, coalition, false))
        return true;
    struct set *part = solve(new_program(circuit, NULL, coalition, false), circuit);
    const bool exists = part != NULL;
    free(part);
    return exists;
}

static bool check_winner(struct audit *audit, const struct set *players, const json_t *region)
{
    (void)region;
    const bool is_winner = wins(audit->claim.circuit, players);
    if (watchdog_poll())
        return false;
    if (!is_winner)
        audit->flaw = "its coalition does not meet the goal";
    return true;
}

static bool check_loser(struct audit *audit, const struct set *players, const json_t *region)
{
    (void)region;
    const bool is_winner = wins(audit->claim.circuit, players);
    if (watchdog_poll())
        return false;
    if (is_winner)
        audit->flaw = "the goal can be met without any agent of a core";
    return true;
}

static struct lp *build_allowed(const struct audit *audit)
{
    struct set *fewest = audit_fewest_players(audit);
    struct set *most = audit_most_players(audit);
    struct set *surely_absent = set_complement(most);
    struct set *possibly_absent = set_complement(fewest);
    struct lp *lp = audit->claim.is_block
                        ? new_program(audit->claim.circuit, surely_absent, possibly_absent, true)
                        : new_program(audit->claim.circuit, fewest, most, false);
    free(possibly_absent);
    free(surely_absent);
    free(most);
    free(fewest);
    return lp;
}

static bool is_answer(const struct audit *audit, const struct set *agents)
{
    struct set *players = claim_players(&audit->claim, agents);
    const bool meets_goal = evaluate(audit->claim.circuit, players, false);
    free(players);
    return meets_goal != audit->claim.is_block;
}

static bool check_bound(struct audit *audit, amount cost)
{
    if (!audit_is_by_program(audit))
        return audit_bound(audit, cost);
    const struct claim *claim = &audit->claim;
    if (claim->circuit->has_cycles || claim->circuit->has_negation) {
        audit->flaw = "this circuit needs cores to bound the cost";
        return true;
    }
    const struct program program = {.build = build_allowed, .accepts = is_answer};
    return audit_find_rival(audit, &program, cost, "a cheaper coalition wins");
}

const struct inspector circuit_inspector = {
    .check_winner = check_winner, .check_loser = check_loser, .check_bound = check_bound};
