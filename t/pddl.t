#!/bin/sh
test_description='planning problems in PDDL'
. "$(dirname "$0")/support/setup.sh"

cp -r "$examples/fleet" .
monday='load fleet/monday.pddl'
wages='cost hire red-van=40 blue-van=35 hired-van=90 bike=5 courier=12'

# A ford may flood the engine, and then only a dry plug helps.
cat >ford.pddl <<'EOF'
(define (domain ford)
  (:predicates (at ?p) (ford ?a ?b) (runs) (plug ?p))
  (:action cross :parameters (?a ?b) :precondition (and (at ?a) (ford ?a ?b) (runs))
    :effect (and (not (at ?a)) (at ?b) (oneof (and) (and) (not (runs)))))
  (:action mend :parameters (?p) :precondition (and (at ?p) (plug ?p))
    :effect (and (not (plug ?p)) (runs))))
(define (problem trip) (:domain ford) (:objects a b c d)
  (:init (at a) (runs) (ford a b) (ford b c) (ford c d) (plug a) (plug b) (plug c) (plug d))
  (:goal (at d)))
EOF

# Writes a problem with these sections of a domain, in one file. Its action is on line 3.
small() {
    printf '%s\n' "(define (domain d) (:types t) $2" '(:predicates (p ?x) (q ?x) (g))' \
        "(:action a :parameters (?x - t) $1))" \
        "(define (problem s) (:domain d) (:objects x y - t) (:init (p x) $3) (:goal (g)))" >small.pddl
}

is_refused() {
    small "$2" "$4" "$5" && refuses "$1" 'load small.pddl agents=t' && last ".error.line == $3"
}

test_expect_success 'MA-PDDL loads with its domain, and every coalition command works' '
    results "$monday" "$wages" "seek top=2" block winners power "odds *=0.5" risk "block what=moves" \
        "require not blue-van" seek "report out.md" &&
    all ".[0] | .kind == \"game\" and .agents == [\"red-van\", \"blue-van\", \"hired-van\", \"bike\", \"courier\"]" &&
    all "[.[2].ranking[].cost] == [80, 87] and .[3].cost == 2 and .[4].minimal_winning_count == \"6\"" &&
    all ".[5].swings.bike == \"4\" and .[7].probability == 0.375 and .[10].cost == 135" &&
    all ".[8].cost == 2" && grep -q "This is one plan" out.md
'

test_expect_success 'why gives a plan, which is exported as the competitions write it' '
    results "$monday" "$wages" why "export result day.plan" &&
    all ".[2] | .winning and (.plan | length) == .within and .used == .coalition" &&
    grep -qx "(drop bike cake old-town)" day.plan && tail -n 1 day.plan | grep -q "^; cost = " &&
    sed -n "s/^(\(.*\))$/move \1/p" day.plan | sed "s/ /./2g" >moves.ent &&
    results "$monday" "$wages" play "source moves.ent" "export play again.plan" &&
    all "any(.state == \"won\")" && test_cmp day.plan again.plan &&
    refuses "has no plan" "$monday" "why {}" "export result none.plan"
'

test_expect_success 'why names the goal that a loser misses, and who could change that' '
    results "$monday" "why {red-van, blue-van}" "why {red-van, bike}" &&
    all ".[1] | .decided_by == \"relaxation\" and .unreached == [\"lies.cake.old-town\"] and .blockers == [\"bike\", \"courier\"]" &&
    last ".unreached == [\"lies.pump.farm\", \"lies.engine.harbour\"] and .blockers == [\"blue-van\", \"hired-van\"]"
'

test_expect_success 'facts can be for hire, and a policy wins whatever the outcomes' '
    results "load ford.pddl agents=PLUG" seek why "why {plug.b}" &&
    all ".[0].nondeterministic and .[1].coalition == [\"plug.b\", \"plug.c\"]" &&
    all ".[2] | .within == 5 and (.policy | length) == 5 and (.policy[0].next | length) == 2" &&
    last ".unreached == [\"at.d\"] and .blockers == [\"plug.c\"]" &&
    refuses "cannot depend on outcomes" "load ford.pddl agents=plug" why "export result p.plan"
'

test_expect_success 'a repair that may fail for ever is no win' '
    sed "s/:effect (and (not (plug ?p)) (runs))/:effect (oneof (and) (runs))/" ford.pddl >flaky.pddl &&
    results "load flaky.pddl agents=plug" seek && last ".status == \"done\" and .coalition == null"
'

test_expect_success 'a play marks its choices, picks outcomes, and is saved' '
    results "load ford.pddl agents=plug" "play {plug.b} pick=outcomes" "move cross.a.b" "move 2" \
        "start check {plug.b}" "step 2" "save s.session" &&
    all ".[2] | .picking == \"outcome\" and [.choices[].move] == [\"nothing more\", \"not runs\"]" &&
    all ".[3] | .winning == false and [.choices[].move] == [\"mend.b\"]" && mv ford.pddl gone &&
    results "open s.session" continue "view descent" "move 1" "undo 2" seek && mv gone ford.pddl &&
    all ".[1].winning == false and (.[2].text | test(\"nothing is left to try\"))" &&
    all ".[4].picking == \"outcome\"" && last ".cost == 2" &&
    results "load ford.pddl agents=plug" "play control=opponents" "move 2" "move 2" "move 1" &&
    last ".state == \"won\" and (.moves | length) == 5" &&
    refuses "not applicable here" "$monday" play "move ride.bike.market.old-town"
'

test_expect_success 'letter case, line ends, a byte-order mark and privacy make no difference' '
    mkdir dos && for file in domain monday; do
        { printf "\357\273\277" && tr a-z A-Z <fleet/$file.pddl | sed "s/$/\r/"; } >dos/$file.PDDL
    done &&
    sed -i "s/(CHARGED ?V - VAN)/(:private ?v - van &)/; s/BIKE COURIER - BIKE/(:private bike &)/" dos/* &&
    results "$monday" "load dos/monday.PDDL" "$wages" seek &&
    all ".[0].agents == .[1].agents and .[0].summary == .[1].summary" && last ".cost == 80"
'

test_expect_success 'the domain is found by its name and its numbers, and never guessed' '
    mkdir each && for n in 01 02; do
        cp fleet/domain.pddl each/p$n-domain.pddl && cp fleet/monday.pddl each/p$n-town7.pddl
    done &&
    results "load each/p02-town7.pddl" && last ".domain | endswith(\"p02-domain.pddl\")" &&
    rm each/p02-domain.pddl && refuses "name it with domain=FILE" "load each/p02-town7.pddl" &&
    cp fleet/domain.pddl each/one.pddl && cp fleet/domain.pddl each/other.pddl &&
    refuses "could be the domain" "load each/p02-town7.pddl" &&
    refuses "this is a domain" "load fleet/domain.pddl" &&
    refuses "nowhere.pddl" "$monday domain=nowhere.pddl"
'

test_expect_success 'a named domain is relative to its script, is reloaded, and is never overwritten' '
    echo "load p02-town7.pddl domain=one.pddl as it" >each/go.ent &&
    results "source each/go.ent" reload "export it whole.pddl" &&
    all "map(select(.command == \"reload\"))[0].domain | endswith(\"one.pddl\")" &&
    results "load whole.pddl" seek && last ".cost == 3" &&
    refuses "is the file of" "$monday domain=each/one.pddl" "export monday each/one.pddl" &&
    results "load each/p02-town7.pddl domain=each/one.pddl" "export script each/again.ent" &&
    grep -q "domain=one.pddl" each/again.ent
'

test_expect_success 'action costs are read and not counted' '
    small ":precondition (p ?x) :effect (and (g) (increase (total-cost) (far ?x)))" \
        "(:functions (total-cost) (far ?x))" "(= (total-cost) 0) (= (far x) 7)" &&
    results "load small.pddl agents=t" seek && all ".[0].summary | test(\"not counted\")" &&
    last ".coalition == [\"x\"] and .cost == 1" &&
    refuses "have no costs" "load small.pddl agents=t" "cost actions a.x=2"
'

test_expect_success 'what is not supported is refused by construct, at its line' '
    is_refused "a disjunction" ":precondition (or (p ?x) (q ?x)) :effect (g)" 3 &&
    is_refused "an existential" ":precondition (exists (?y) (p ?y)) :effect (g)" 3 &&
    is_refused "a universal" ":precondition (forall (?y) (p ?y)) :effect (g)" 3 &&
    is_refused "a conjunction in this place" ":precondition (not (and (g) (g))) :effect (g)" 3 &&
    is_refused "a numeric condition" ":precondition (> (fuel) 2) :effect (g)" 3 &&
    is_refused "a function" ":precondition (= (fuel) 2) :effect (g)" 3 &&
    is_refused "a numeric effect" ":effect (increase (fuel) 2)" 3 &&
    is_refused "a probabilistic" ":effect (probabilistic 0.5 (g))" 3 &&
    is_refused "concurrent actions" ":precondition (not (a ?x)) :effect (g)" 3 &&
    is_refused ":observe" ":observe (g)" 3 &&
    is_refused ":derived" ":effect (g)" 1 "(:derived (g) (p x))" &&
    is_refused ":durative-action" ":effect (g)" 1 "(:durative-action b)" &&
    is_refused "unfactored form" ":effect (g)" 1 "(:requirements :factored-privacy)" &&
    is_refused "an uncertain start" ":effect (g)" 4 "" "(unknown (q x))"
'

test_expect_success 'mistakes are named' '
    is_refused "takes 1 argument" ":effect (p)" 3 &&
    is_refused "?z is not declared" ":effect (and (forall (?z) (g)) (p ?z))" 3 &&
    is_refused "unknown predicate" ":effect (gg)" 3 &&
    is_refused "unknown object" ":effect (g)" 4 "" "(p z)" &&
    is_refused "never closed" ":effect (g" 1 && is_refused "closes nothing" ":effect (g))" 3 &&
    small ":effect (g)" && refuses "the types are t" "load small.pddl" &&
    refuses "no fact of" "load small.pddl agents=q" &&
    refuses "did you mean" "$monday agents=vans" && refuses "has no proofs" "$monday" "certify p.json"
'

test_expect_success 'a fact that could be a drawback is not for hire' '
    for action in ":precondition (not (p ?x)) :effect (g)" ":effect (when (p ?x) (not (g)))" \
        ":precondition (not (q ?x)) :effect (and (g) (when (p ?x) (q ?x)))"; do
        small "$action" && refuses "cannot be for hire" "load small.pddl agents=p" &&
            last ".error.line == 3" || return 1
    done &&
    small ":effect (when (p ?x) (g))" && results "load small.pddl agents=p" seek &&
    last ".coalition == [\"p.x\"]"
'

test_expect_success 'a grounding past a limit is refused, with the action' '
    printf "(define (domain d) (:predicates (g))\n(:action idle :effect (g))
        (:action vast :parameters (?a ?b ?c ?d ?e ?f) :effect (and)))
        (define (problem s) (:objects %s) (:goal (g)))" "$(seq -f o%g 50)" >vast.pddl &&
    refuses "vast'"'"' is too large to ground" "load vast.pddl agents=o1" && last ".error.line == 3" &&
    small ":effect (and $(yes "(oneof (g) (q ?x))" | head -n 11 | tr -d "\n"))" &&
    refuses "1,024 outcomes" "load small.pddl agents=t"
'

# Five towns have a van each, and two planes fly between them. A dispatcher calls on one at a time.
airmail() {
    awk 'function rule(owner, pre, add, del) {
            print "rule r" ++n, "owner", owner, "next boss pre", pre, "add", add, "del", del
        }
        function route(v, stops,    at, i, j, p) {
            split(stops, at); print "rule call_" v, "owner boss next", v
            for (i in at) {
                for (j in at) if (i != j) rule(v, v at[i], v at[j], v at[i])
                for (p = 0; p < 14; p++) {
                    rule(v, v at[i] " p" p at[i], "p" p v, "p" p at[i])
                    rule(v, v at[i] " p" p v, "p" p at[i], "p" p v)
                }
                props = props " " v at[i]
            }
            for (p = 0; p < 14; p++) props = props " p" p v
            start = start " " v at[1]
        }
        BEGIN {
            print "agents boss v0 v1 v2 v3 v4 air0 air1"
            for (t = 0; t < 5; t++) {
                route("v" t, "x" t " y" t " z" t)
                for (p = 0; p < 14; p++) props = props " p" p "x" t " p" p "y" t " p" p "z" t
            }
            for (a = 0; a < 2; a++) route("air" a, "x0 x1 x2 x3 x4")
            for (p = 0; p < 14; p++) {
                start = start " p" p "y" p % 5; goal = goal " p" p "z" (p + 1 + p % 3) % 5
            }
            print "props" props "\nstart boss" start "\ngoal" goal
        }' | sort -s -k 1.1,1.1
}

test_expect_success 'a STRIPS game gets its first winner from the search for plans' '
    airmail >airmail.strips &&
    results "set timeout 30" "load airmail.strips" "start seek heuristic=path" "step until=improvement" &&
    last ".events[-1] | (.coalition | length) >= 7 and (.text | test(\"one path\"))"
'

test_done
