/* The words that users meet, each with its meaning. `help` and the manual both take them from here.
 */
#include "glossary.h"

#include "entente/base/memory.h"

/* In alphabetical order. */
static const struct definition terms[] = {
    {.word = "action",
     .meaning = "An action is something that an agent can do. A move of a game takes one, and it "
                "may have a cost."},
    {.word = "agent",
     .meaning = "An agent is whatever can be hired: a player of a game, a leaf of a fault tree or "
                "an attack graph, a voter, or an object or a fact of a planning problem."},
    {.word = "attack",
     .meaning = "An attack is a winning coalition, as the defender sees it who wants to block it."},
    {.word = "attractor",
     .meaning = "An attractor is the set of positions from which a coalition can force the goal."},
    {.word = "Banzhaf",
     .meaning = "An agent's Banzhaf index is its share of all the swings. Its absolute Banzhaf "
                "value is the share of the others' coalitions in which it is a swing."},
    {.word = "barricade",
     .meaning = "A barricade is the set of opponents who keep the play just outside a loser's "
                "attractor. Every winner needs one of them, so it is a core."},
    {.word = "best response",
     .meaning = "A best response is a strategy that earns a player the most against given "
                "strategies of the others."},
    {.word = "Birnbaum",
     .meaning = "Birnbaum's importance of an agent is how much likelier the goal is with that "
                "agent than without it."},
    {.word = "block", .meaning = "A block is a set of agents or moves without which nobody wins."},
    {.word = "case",
     .meaning = "A case is a part of the search with landmark cuts, and of its proof: some agents "
                "are in, others are out, and some nodes have fewer moves."},
    {.word = "check",
     .meaning = "A check decides whether one coalition wins. A search says how many it needed."},
    {.word = "circuit",
     .meaning = "A circuit is a network of threshold gates over agents. Fault trees, attack graphs "
                "and votes are all read as circuits."},
    {.word = "class",
     .meaning = "A class is the set of strategies that machines of a given size can play."},
    {.word = "coalition",
     .meaning = "A coalition is a set of agents that act together, written as in {a, b}. It wins "
                "if it can force the goal whatever the others do."},
    {.word = "commitment",
     .meaning = "A commitment holds agents to a strategy, which the others then play against."},
    {.word = "core",
     .meaning = "A core is a set of agents such that everyone outside it, together, loses. So "
                "every winner has a member of every core."},
    {.word = "correlated equilibrium",
     .meaning = "A correlated equilibrium is a lottery over private advice to the players, which "
                "none of them gains by ignoring."},
    {.word = "counterexample",
     .meaning = "A counterexample is a play that shows a formula or a strategy to fail."},
    {.word = "criticality",
     .meaning = "An agent's criticality is the share of the goal's probability that goes if the "
                "agent never joins."},
    {.word = "cut set",
     .meaning = "A cut set of a fault tree is a set of basic events that together cause the top "
                "event. Here it is a winning coalition, so `seek` finds the cheapest and `winners` "
                "lists the minimal ones."},
    {.word = "derivation",
     .meaning = "A derivation is the tree of gates by which the members of a coalition make the "
                "goal of a circuit hold."},
    {.word = "direct method",
     .meaning =
         "A direct method finds the least wages from the shape of a problem, without checks: it is "
         "a shortest path, a maximum flow, a knapsack or the search with landmark cuts."},
    {.word = "dominance",
     .meaning = "There is dominance of one strategy over another if it earns more whatever the "
                "others do. It is weak if it never earns less, and sometimes more."},
    {.word = "dummy", .meaning = "A dummy is an agent that is in no minimal winner."},
    {.word = "engine",
     .meaning = "An engine is a way to hold sets of states. The explicit one lists them, and the "
                "symbolic one keeps them as decision diagrams."},
    {.word = "equilibrium",
     .meaning = "An equilibrium, in Nash's sense, is a strategy for each player such that none "
                "gains by changing its own alone."},
    {.word = "event",
     .meaning = "An event is one step of a run, such as a check or a better bound. `step` goes to "
                "the next, and `trace` lists them."},
    {.word = "exploitability",
     .meaning = "The exploitability of some strategies is what the players could gain by best "
                "responses to them in the whole game."},
    {.word = "fact",
     .meaning = "A fact is something that is true or false in each state of a game. Goals and "
                "formulas speak of facts."},
    {.word = "family",
     .meaning = "A family is a kind of game that `generate` makes in any size. The winning family "
                "is the set of all winning coalitions."},
    {.word = "fix",
     .meaning = "A fix is a set of agents or moves that are taken away within a budget, to make "
                "the cheapest attack dearer."},
    {.word = "Fussell-Vesely",
     .meaning = "The Fussell-Vesely importance of an agent is the chance, when the goal is met, "
                "that a minimal winner with that agent has joined."},
    {.word = "gap",
     .meaning =
         "The gap of a search is its best cost less its lower bound. The gap of an equilibrium is "
         "the sum of what the players could gain by deviating, and is 0 if it is exact."},
    {.word = "goal",
     .meaning = "The goal is what a coalition must force in order to win: a state to reach, or a "
                "formula that the play must satisfy."},
    {.word = "hazard",
     .meaning = "A hazard is a step that a game's author holds impossible. No verdict is given on "
                "a game that can meet one."},
    {.word = "information set",
     .meaning = "An information set is a set of nodes of a tree that the player who moves there "
                "cannot tell apart, so it must choose alike in all of them."},
    {.word = "knowledge",
     .meaning = "The knowledge of a game is the winners and the cores that have been found so far. "
                "Later commands use it, until `forget`."},
    {.word = "landmark cut",
     .meaning = "A landmark cut is a core that is found by walking forward from the start, along "
                "the dearest moves."},
    {.word = "lower bound",
     .meaning = "A lower bound is a cost that no answer can be below. An answer is proven to be "
                "the cheapest when its cost meets the bound."},
    {.word = "machine",
     .meaning = "A machine is a strategy with a finite memory: in each of its states it chooses an "
                "action, and what it observes takes it to the next state."},
    {.word = "minimal winner",
     .meaning =
         "A minimal winner is a winning coalition that loses without any one of its members."},
    {.word = "model",
     .meaning = "A model is a game whose states are the values of variables, as in .game, ISPL and "
                "PRISM files."},
    {.word = "obligation",
     .meaning = "An obligation is a goal that is a Boolean combination of things to reach and "
                "things to keep."},
    {.word = "odds", .meaning = "An agent's odds are its probability of joining."},
    {.word = "offer",
     .meaning = "An offer forbids or allows some moves for a price. `bargain` finds the cheapest "
                "offers with which a coalition wins."},
    {.word = "paired test",
     .meaning = "A paired test compares two groups of runs by the differences between runs that "
                "share their seed and all other parameters."},
    {.word = "payoff",
     .meaning = "A payoff is what a player earns at the end of a play of a tree or a table."},
    {.word = "perfect recall",
     .meaning = "A player has perfect recall if it never forgets what it has seen or done."},
    {.word = "plan",
     .meaning = "A plan is a sequence of actions that reaches the goal of a planning problem or a "
                "Tileworld."},
    {.word = "play",
     .meaning = "A play is one course of a game: a start, and the moves that are made from there."},
    {.word = "policy",
     .meaning = "A policy is a plan that branches on the outcomes of its actions, and reaches the "
                "goal whatever they are."},
    {.word = "position",
     .meaning = "A position is a state of a game together with who is to move in it."},
    {.word = "projection",
     .meaning = "A projection is a game with only some of its variables, in which the hidden ones "
                "favour the coalition. It gives lower bounds."},
    {.word = "requirement",
     .meaning = "A requirement is a condition on who may be hired, which `require` states."},
    {.word = "run",
     .meaning = "A run is a computation that can be stepped, stopped and resumed. In a sweep, it "
                "is one execution of the script, which makes one row."},
    {.word = "seed",
     .meaning = "A seed is the number from which all random choices follow, so the same seed gives "
                "the same result."},
    {.word = "seeker",
     .meaning = "A seeker is a method of finding the cheapest winner, which `method=` chooses."},
    {.word = "session",
     .meaning = "A session is all the named objects, with what is known of them. `save` writes it "
                "to a file, and `open` brings it back."},
    {.word = "Shapley",
     .meaning = "An agent's Shapley-Shubik index is the chance that it turns a loser into a winner "
                "when the agents join in random order."},
    {.word = "shard",
     .meaning =
         "A shard is one of several parts of a sweep or of a search, for a computer of its own."},
    {.word = "sitting",
     .meaning = "A sitting is one use of the prompt. It is saved automatically, and `recover` "
                "brings it back."},
    {.word = "specification",
     .meaning = "A specification is a strategy that is written as rules, each of which says what "
                "to do under some condition."},
    {.word = "Stackelberg",
     .meaning = "In a Stackelberg equilibrium a leader commits to a strategy first, and a follower "
                "plays a best response to it."},
    {.word = "strategy",
     .meaning =
         "A strategy says what an agent or a coalition does in every situation that it can meet."},
    {.word = "subgame",
     .meaning = "A subgame is a node of a tree with all that is below it, if that divides no "
                "information set."},
    {.word = "sweep",
     .meaning = "A sweep runs a script for every combination of its parameters, and writes a row "
                "of a CSV file for each."},
    {.word = "swing",
     .meaning =
         "A swing of an agent is a coalition of others that loses without it and wins with it."},
    {.word = "tree",
     .meaning = "A tree is a game in extensive form, with a node for each history and payoffs at "
                "its leaves."},
    {.word = "uniform strategy",
     .meaning = "A uniform strategy chooses alike in all the situations that its agent cannot tell "
                "apart."},
    {.word = "view",
     .meaning = "A view is a picture of the current object or run. In a game with hidden "
                "information, an agent's view is what it observes, with the actions that it has."},
    {.word = "wage", .meaning = "A wage is what it costs to hire one agent."},
    {.word = "winner",
     .meaning = "A winner is a coalition that can force the goal whatever the others do. Any other "
                "coalition is a loser."},
    {.word = "witness", .meaning = "A witness is a play that shows a formula to hold."},
};

const struct definition *glossary_at(int index)
{
    return index < COUNT_OF(terms) ? &terms[index] : NULL;
}
