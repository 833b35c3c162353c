#!/usr/bin/env python3
"""Times `seek` on PDDL problems, and then `check` and Fast Downward on the coalition that it found.

usage: bench-planning.py ENTENTE SECONDS 'PROBLEM.pddl [agents=NAME,...]'...

Fast Downward runs if fast-downward.py or fast-downward is on the PATH. It gets the problem as
classical PDDL, with the others unhired, and searches by lazy greedy search with the FF heuristic.
Each time is CPU seconds, with reading and grounding.
"""
import json
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

Tree = list[Any]
SEARCH = "let(h, ff(), lazy_greedy([h], preferred=[h], cost_type=one))"


def timed(command: list[str], folder: str = ".") -> tuple[float, subprocess.CompletedProcess[str]]:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return used() - before, done


def parse(path: str) -> Tree:
    stack: Tree = [[]]
    for word in re.findall(r"[()]|[^\s()]+", re.sub(";.*", "", Path(path).read_text().lower())):
        if word == "(":
            stack.append([])
        elif word == ")":
            stack[-2].append(stack.pop())
        else:
            stack[-1].append(word)
    return stack[0][-1]


def unparse(tree: Tree | str) -> str:
    return tree if isinstance(tree, str) else "(" + " ".join(map(unparse, tree)) + ")"


def unwrap(section: Tree) -> Tree:
    """Takes the contents of each :private out of it, less their owner."""
    plain: Tree = []
    for part in section:
        if part[:1] != [":private"]:
            plain.append(part)
        elif section[0] == ":objects":
            plain += part[2:]
        else:
            plain += [predicate for predicate in part if isinstance(predicate, list)]
    return plain


def guard(action: Tree) -> Tree:
    """Makes the agent a parameter, and lets no parameter be unhired."""
    parts: dict[str, Tree] = {}
    for word in action[2:]:
        if isinstance(word, str) and word.startswith(":"):
            parts[word] = values = []
        else:
            values.append(word)
    parameters = parts.get(":agent", []) + parts.get(":parameters", [[]])[0]
    guards = [["not", ["unhired", word]] for word in parameters if word[:1] == "?"]
    tests = [test for test in parts.get(":precondition", []) if test]
    return [*action[:2], ":parameters", parameters, ":precondition", ["and", *tests, *guards],
            ":effect", *parts[":effect"]]


def classical(tree: Tree, unhired: set[str]) -> str:
    for i, section in enumerate(tree):
        if section[:1] == [":requirements"]:
            tree[i] = [":requirements", ":adl", ":action-costs"]
        elif section[:1] == [":objects"]:
            tree[i] = unwrap(section)
        elif section[:1] == [":predicates"]:
            tree[i] = unwrap(section) + [["unhired", "?x"]]
        elif section[:1] == [":action"]:
            tree[i] = guard(section)
        elif section[:1] == [":init"]:
            tree[i] = [fact for fact in section if ".".join(map(str, fact)) not in unhired]
            tree[i] += [["unhired", name] for name in sorted(unhired) if "." not in name]
    return unparse(tree)


def fast_downward(loaded: dict[str, Any], coalition: list[str], limit: str) -> float | str:
    program = shutil.which("fast-downward.py") or shutil.which("fast-downward")
    if not program or loaded["nondeterministic"] or not loaded["domain"]:
        return "cannot read it" if program else "absent"
    unhired = set(loaded["agents"]) - set(coalition)
    with tempfile.TemporaryDirectory() as folder:
        for name in ("domain", "file"):
            Path(folder, name + ".pddl").write_text(classical(parse(loaded[name]), unhired))
        seconds, done = timed([program, "--overall-time-limit", limit, "domain.pddl", "file.pddl",
                               "--search", SEARCH], folder)
    if done.returncode in (10, 11, 12):
        sys.exit(f"{loaded['file']}: Fast Downward finds no plan for the winner")
    return {0: seconds, 21: "over", 23: "over"}.get(done.returncode, "failed")


def row(entente: str, limit: str, problem: str) -> list[str]:
    def run(command: str) -> tuple[float, list[dict[str, Any]]]:
        seconds, done = timed([entente, "--json", "--jobs", "1", "--timeout", limit,
                               "-c", f"load {problem}", "-c", command])
        return seconds, [] if done.returncode else [json.loads(line) for line in done.stdout.splitlines()]

    seeking, results = run("seek")
    if not results or results[1]["coalition"] is None:
        return [f"{seeking:.2f}" if results else "over", "", ""]
    coalition = results[1]["coalition"]
    checking, _ = run("check {" + ", ".join(map(json.dumps, coalition)) + "}")
    peer = fast_downward(results[0], coalition, limit)
    return [f"{seeking:.2f}", f"{checking:.2f}",
            peer if isinstance(peer, str) else f"{peer:.2f} ({peer / checking:.1f}x)"]


def main() -> None:
    entente, limit, *problems = sys.argv[1:]
    print("| Problem | seek | check | Fast Downward |\n|---|---|---|---|")
    for problem in problems:
        name = "/".join(Path(problem).parts[-2:])
        print("| " + " | ".join([name, *row(entente, limit, problem)]) + " |", flush=True)


if __name__ == "__main__":
    main()
