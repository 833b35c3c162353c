/* The parts of a circuit's coalition problem. */
#ifndef ENTENTE_CIRCUIT_CIRCUIT_ORACLE_H
#define ENTENTE_CIRCUIT_CIRCUIT_ORACLE_H

#include "entente/coalition/problem.h"
#include "entente/game/circuit.h"

/* Its cores hold the dearer agents by these terms. */
struct oracle *circuit_oracle_new(struct circuit *circuit, const struct terms *terms);

/* Gives it the AND-OR graph of the game that its circuit is made from, which is the plainer one. */
void circuit_oracle_adopt(struct oracle *oracle, struct and_or *graph);

/* After a win: a part of the coalition that meets the goal when it acts alone. */
const struct set *circuit_oracle_witness(const struct oracle *oracle);

struct run *circuit_check_start(struct circuit *circuit, const struct problem *problem,
                                const struct set *coalition);
struct run *circuit_explanation_start(struct circuit *circuit, const struct problem *problem,
                                      const struct set *coalition);

#endif
