"""CP-SAT on the direct encoding of an edge list without cycles, for scripts/bench-graphs.

usage: bench-cp-sat.py GAME.csv WAGES.csv SECONDS
Prints the CPU seconds of the solver alone, and the least cost if it has proven that.
"""

import csv
import sys
import time
from collections import defaultdict

from ortools.sat.python import cp_model


def read_rows(path: str) -> list[list[str]]:
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file))[1:]


def build_model(edges: list[list[str]], wages: list[list[str]]) -> cp_model.CpModel:
    model = cp_model.CpModel()
    holds: dict[str, cp_model.IntVar] = defaultdict(lambda: model.NewBoolVar(""))
    successors: dict[str, list[cp_model.IntVar]] = defaultdict(list)
    for position, successor, owner in edges:
        model.AddBoolOr([holds[position].Not(), holds[owner], holds[successor]])
        successors[position].append(holds[successor])
    for position, won in successors.items():
        model.AddBoolOr([holds[position].Not(), *won])
    model.AddBoolAnd([holds["start"], holds["lost"].Not()])
    model.Minimize(sum(int(wage) * holds[agent] for agent, wage in wages))
    return model


def main() -> None:
    model = build_model(read_rows(sys.argv[1]), read_rows(sys.argv[2]))
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = float(sys.argv[3])
    # Eight workers are the fewest with which it runs its whole portfolio of methods.
    solver.parameters.num_workers = 8
    began = time.process_time()
    status = solver.Solve(model)
    print(f"{time.process_time() - began:.3f}")
    if status == cp_model.OPTIMAL:
        print(round(solver.ObjectiveValue()))


if __name__ == "__main__":
    main()
