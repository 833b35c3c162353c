/* A circuit of threshold gates over agents: a fault tree, an attack graph or a weighted vote.
 *
 * A gate holds if the weights of its inputs that hold reach its threshold, so AND, OR and k-of-n
 * are all one kind. Gates may be shared. They may form cycles, and a cycle derives nothing: what
 * holds is the least fixed point. A coalition wins if the goal holds with its members as the true
 * leaves. Where inputs are negated, it wins if some part of it does, which keeps winning monotone.
 */
#ifndef ENTENTE_GAME_CIRCUIT_H
#define ENTENTE_GAME_CIRCUIT_H

#include "entente/base/result.h"
#include "entente/game/literal.h"

enum { CIRCUIT_MAX_AGENTS = 1 << 20, CIRCUIT_MAX_NODES = 4000000, CIRCUIT_MAX_WIRES = 10000000 };

/* The most that `circuit_counter_cells` may be where gates are written as clauses. */
enum { CIRCUIT_MAX_COUNTER_CELLS = 2000000 };

/* No gate's weights add up to more. */
#define CIRCUIT_MAX_WEIGHT INT64_C(1000000000000000000)

struct wire {
    int literal;
    int64_t weight; /* positive */
};

/* An agent or a gate. A gate without inputs is a constant: true if its threshold is 0. */
struct circuit_node {
    char *name;  /* NULL for a gate that is only a part of a formula; gates may share one */
    char *label; /* what it means, or NULL */
    int line;    /* where its file defines it, or 0 */
    bool is_agent;
    double wage;              /* of an agent; 1 unless its file says otherwise */
    double odds;              /* of an agent; negative unless its file states them */
    char *no_odds;            /* why those that it states cannot be used, or NULL */
    int64_t threshold, total; /* the second is the sum of the weights */
    int decimals;             /* of the weights as people read them, which are whole numbers here */
    LIST(struct wire) inputs;
};

/* Once it is finished, it never changes and is shared by counting. Then the agents are its first
 * nodes, every gate bears on the goal, and a gate comes after its inputs unless they share a cycle.
 */
struct circuit {
    int references;
    LIST(struct circuit_node) nodes;
    int goal; /* a literal */
    struct names agents;
    double *wages, *odds;
    int *components; /* of each node: equal for those that share a cycle */
    bool has_negation, has_cycles, has_weights;
    json_t *notes; /* what its reader has to say of it, as fields for `load` */
};

struct circuit *circuit_new(void);
struct circuit *circuit_keep(struct circuit *circuit);
void circuit_release(struct circuit *circuit);

/* These add a node to an unfinished circuit, with a copy of the name, and return its number. */
int circuit_add_agent(struct circuit *circuit, const char *name, int line);
int circuit_add_gate(struct circuit *circuit, const char *name, int line);

/* Adds an input to a gate. The weight is from 0, which adds nothing, to CIRCUIT_MAX_WEIGHT. */
void circuit_connect(struct circuit *circuit, int gate, int literal, int64_t weight);

/* A new list of the nodes of some cycle, in which each has the next as an input; or an empty one.
 */
int_list circuit_find_cycle(const struct circuit *circuit);

/* A new list of a literal and all those that it rests on, with negations pushed down to the agents.
 */
int_list circuit_cone(const struct circuit *circuit, int literal);

/* Sets the goal and drops the gates that do not bear on it, and with `keeps_agents` unset such
 * agents too. Fails past a limit, if two agents share a name, or if negation is mixed with cycles
 * or weights. Errors are placed in `file`. */
bool circuit_finish(struct circuit *circuit, int goal, bool keeps_agents, const char *file,
                    struct error *error);

/* The same for a circuit that the program has made itself. It keeps every
 * agent, and has no limits of its own. */
void circuit_finish_derived(struct circuit *circuit, int goal);

/* A new circuit for the dual of one that has neither cycles nor negation: a set wins it if all the
 * others together lose the original. */
struct circuit *circuit_dual(const struct circuit *circuit);

/* The size of the sequential counters for all k-of-n gates, each of which has k(n - k + 1) cells.
 */
double circuit_counter_cells(const struct circuit *circuit);

static inline int circuit_agent_count(const struct circuit *circuit)
{
    return names_count(&circuit->agents);
}

static inline const struct circuit_node *circuit_at(const struct circuit *circuit, int literal)
{
    return &circuit->nodes.items[literal_variable(literal)];
}

/* By De Morgan's law a negated gate is a gate on the negated inputs. These give a literal's
 * threshold and its inputs in that sense. */
static inline int64_t circuit_threshold(const struct circuit *circuit, int literal)
{
    const struct circuit_node *gate = circuit_at(circuit, literal);
    return literal_is_negated(literal) ? gate->total - gate->threshold + 1 : gate->threshold;
}

static inline struct wire circuit_input(const struct circuit *circuit, int literal, int index)
{
    const struct wire wire = circuit_at(circuit, literal)->inputs.items[index];
    return (struct wire){wire.literal ^ literal_is_negated(literal), wire.weight};
}

#endif
