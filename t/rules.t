#!/bin/sh
test_description='the rule language and its strategies, as a user meets them'
. "$(dirname "$0")/support/setup.sh"

cp -r "$examples" examples
chomp='load examples/chomp.game'

# Writes g.game: two agents, and then the arguments as lines.
game() {
    printf '%s\n' 'agents a, b' "$@" >g.game
}

# The game of the later arguments is refused on a line, with a message.
faulty() {
    line=$1 && wanted=$2 && shift 2 && game "$@" &&
        refuses "$wanted" 'load g.game' && last ".error.line == $line and .error.column > 0"
}

# The game of the later arguments satisfies a formula.
satisfies() {
    formula=$1 && shift && game "$@" && results 'load g.game' "holds $formula" && last .holds
}

# The standard form of the strategy u in g.game reads back as an equivalent one.
flattens() {
    results "load g.game" "standard u" && jq -r -s "last.text" out | sed "s/strategy u/strategy v/" >>g.game &&
        results "load g.game" "equivalent u v" && last .equivalent
}

test_expect_success 'the first player wins Chomp but for 1 by 1, with the known openings' '
    results "$chomp rows=1 cols=1" "synthesize {one}" "$chomp rows=3 cols=4" "synthesize {one} F wins(one)" \
        "$chomp" "synthesize {one} limit=1" &&
    all "[.[1, 3, 5] | [.holds, .opening]] == [[false, []], [true, [\"eat(1,2)\"]], [true, [\"eat(2,3)\"]]]" &&
    last "has(\"spec\") == false and (.no_spec | test(\"limit\")) and .memoryless"
'

test_expect_success 'Bouton is right on every small Nim' '
    results "load examples/nim.game" "verify a=0..3 b=0..3 c=1..3 balance_one" &&
    last ".checked == 48 and .holds == false and (.scope | test(\"only these\")) and
        all(.cases[]; .holds != (.parameters | [.a, .b, .c] | sort | (.[0] == 0 and .[1] == .[2]) or . == [1, 2, 3]))"
'

test_expect_success 'the thieves win under the axiom and lose under the prose' '
    results "load examples/thieves.game" "verify dash1, dash2, dash3 reach=2,3 F won" seek &&
    all "[.[1].cases[].holds] == [true, false] and .[2].coalition == [\"thief1\", \"thief2\", \"thief3\"]"
'

test_expect_success 'the formulas of the examples have the verdicts that they say' '
    results "load examples/tickets.game" holds "load examples/handshake.game" holds &&
    all "[.[1, 3].verdicts] == [[true, true, false], [true, true]]"
'

test_expect_success 'names and types are checked, even where nothing uses them' '
    faulty 3 "did you mean '\''lit'\''" "fluent lit" "define d = false and lid" &&
    faulty 3 "expected a number, and this is a truth value" "fluent lit" "define d = lit + 1 > 0" &&
    faulty 3 "expected a value of Light, and this is an agent" "sort Light = {red}" "define d = red = a" &&
    faulty 3 "takes 1 argument, not 2" "fluent p(0..1)" "action go when p(0, 1)" &&
    faulty 2 "in terms of itself" "define d = e, e = d" &&
    faulty 3 "declared on line 2 too" "fluent p" "define p = true" &&
    faulty 2 "only effects" "action go when b does go" &&
    faulty 3 "a constant is needed" "fluent n: 0..1 initially any" "sort S = 0..n" &&
    faulty 2 "needs \`initially\`" "fluent n: 0..3" &&
    faulty 2 "would begin as 4, outside 0..3" "fluent n: 0..3 initially 4" &&
    faulty 2 "nothing says which values" "define d = exists k: k > 0" &&
    faulty 4 "has effects" "fluent p" "action go then p" "next p = true" &&
    faulty 3 "depends on itself" "fluent p, q" "next p = next(q), q = next(p)" &&
    faulty 3 "has an action '\''go'\'' already" "action go" "action go by a" &&
    faulty 3 "unknown action or strategy" "action go" "strategy s for a | og" &&
    faulty 3 "an action for each of the 2" "actions x" "state s (x) -> s"
'

test_expect_success 'slips of syntax get advice' '
    faulty 3 "'\'':='\''" "fluent n: 0..1 initially 0" "action go then n = 1" &&
    faulty 3 "how far the \`if\` reaches" "fluent p, q" "action go then if p then q, not p" &&
    faulty 2 "do not chain" "define d = 1 < 2 < 3" &&
    faulty 2 "did you mean '\''fluent'\''" "fluet p" &&
    faulty 2 "numbers need a range" "fluent n: int initially 0" &&
    faulty 2 "numbers are whole" "define d = 1.5"
'

test_expect_success 'a fault that needs a play comes with a shortest one' '
    faulty 4 "n would become 3, outside 0..2" "fluent n: 0..2 initially 0" "action wait" "action up by a then n := n + 1" &&
    last ".error.note | test(\"3 a=up b=wait\\n$\")" &&
    faulty 4 "one on line 3 would give p different values" "fluent p" "action on by a then p" "action off by b then not p" &&
    faulty 4 "divide by zero" "fluent n: 0..1 initially 1" "action go by a when n = 1 then n := 0" "payoff a = 1 / n"
'

test_expect_success 'a fault that no play reaches, or that is forbidden, is none' '
    satisfies "AG n < 2" "fluent n: 0..2 initially 0, done" "action up by a when not done then n := n + 2 - 1, done" &&
    satisfies "EF n = 2" "fluent n: 0..2 initially 0" "action up by a then n := n + 1" "forbid next(n) > 2"
'

test_expect_success 'a formula with no meaning in some state is refused, unless it is guarded' '
    game "fluent n: 0..1 initially 1" "action go by a then n := 0" &&
    refuses "no meaning" "load g.game" "holds AG 1 / n = 1" &&
    results "load g.game" "holds AG (n > 0 -> 1 / n = 1)" && last .holds
'

test_expect_success 'a grounding past the limits is refused by name' '
    faulty 2 "the fluent '\''big'\''" "fluent big(0..999, 0..999)" "action go then big(0, 0)" &&
    faulty 2 "the action '\''go'\''" "action go(x, y, z: 0..999)" &&
    faulty 3 "the action '\''go'\''" "fluent p" "action go when forall x, y, z: 0..99999. p or x + y > z then p" &&
    faulty 2 "nest at most" "define d = $(printf "%2000s" | tr " " "(")"
'

test_expect_success 'parameters are checked, and kept by reload and by a session' '
    refuses "did you mean '\''rows'\''" "$chomp row=2" && refuses "whole number" "$chomp rows=two" &&
    refuses "cannot be empty" "$chomp rows=0" &&
    results "$chomp rows=2 cols=rows" reload "save s.session" && results "open s.session" info &&
    last ".parameters == {rows: 2, cols: 2}"
'

test_expect_success 'a game ends, and then neither its clock nor its turn moves' '
    satisfies "AG (t = 1 -> AX t = 1)" "fluent t: 0..1 initially 0" "action go" "next t = t + 1" "end when t = 1" &&
    results "$chomp rows=1 cols=1" "holds AG turn(one)" "why {one}" && all ".[1].holds and .[2].state == \"ended\""
'

test_expect_success 'any agent that a fluent or a definition names can have the turn' '
    satisfies "AX turn(a) and AX AX turn(b)" "fluent n: 0..2 initially 0" "define turn = if n < 2 then a else b" \
        "action go when n < 2 then n := n + 1" &&
    results "load g.game" && last ".summary | test(\"in turns\")"
'

test_expect_success 'a partly known start opposes the coalition, and observations decide knowledge' '
    game "fluent y: 0..2 initially any" "start y > 0" "observe a: y = 2" "observe b: nothing" "action wait" &&
    results "load g.game" reachable "holds y = 1" "holds y = 1 -> K(a, y = 1)" "holds K(b, y > 0) and not K(b, y = 1)" &&
    all "[.[1].states, .[2, 3, 4].holds] == [\"2\", false, true, true]"
'

test_expect_success 'fairness, wages, action costs and payoffs come from the file' '
    satisfies "AF done" "fluent done" "action wait" "action go then done" "fair each x: Agent. last(x) = go" &&
    printf "%s\n" "agents a, b alternate" "fluent n: 0..3 initially 0" "action wait" \
        "action step(k: 1..2) when n + k <= 3 then n := n + k cost k * k" "hire all = 2.5, b = 7" \
        "payoff all = if self = a then n else -n" "goal n = 3" >g.game &&
    results "load g.game" "cost actions b.step(1)=0 b.step(2)=0" seek "holds EF payoff(b) = -3" &&
    all ".[2] | .coalition == [\"a\"] and .cost == 5.5" && last ".witness[0].payoffs == {a: 3, b: -3}"
'

test_expect_success 'a game of turns has barricades on either engine, and proofs, offers and drawings' '
    results "$chomp rows=2 cols=3" "check {two}" "check {two} engine=symbolic" "seek method=position" "certify p.json" \
        "audit p.json" "offer bribe forbid={\"one.eat(1,2)\"}" "goal F wins(two)" "bargain {two}" "audit p.json" "export chomp g.dot" &&
    all "[.[1, 2].barricade] == [[\"one\"], [\"one\"]] and .[5].valid and .[8].offers == [\"bribe\"] and (.[9].valid | not)" &&
    grep -q "cookie(0,0)" g.dot
'

test_expect_success 'an unbounded sort: a broken bound has a play, and what could count stand-ins is refused' '
    faulty 2 "the objects in use come to 3" "sort Job = {...} bound 2" "fluent open(Job)" "action add(j: Job) by a then open(j)" &&
    last ".error.note | test(\"3 a=add\")" &&
    faulty 4 "unboundedly many" "sort Job = {...} bound 2" "fluent open(Job)" "next open(j) = not open(j)" "action go" &&
    refuses "across time" "load examples/tickets.game" "holds exists t: Ticket. F open(t)" &&
    refuses "stand-ins" "load examples/tickets.game" "holds memory=0 <<clerk>> G calm" &&
    refuses "stand-ins" "load examples/tickets.game" "synthesize {clerk}" "verify plan" &&
    refuses "bound does not count" "load examples/tickets.game" "holds last(clerk) = nop"
'

test_expect_success 'a counterexample can be stepped, and a paused verification saved' '
    results "$chomp rows=3 cols=4" "verify square" "back until=state" step &&
    last ".events[0].actions == {one: \"eat(1,1)\"}" &&
    results "$chomp" "start verify rows=2..4 cols=rows square" step "save s.session" &&
    results "open s.session" continue && last ".holds and .checked == 3"
'

test_expect_success 'strategies and commitments are saved, and a failed one changes nothing' '
    results "$chomp rows=2 cols=2" "spec poor for one: eat(0, 1)" "commit poor" "goal F last(two) = eat(1, 0)" seek \
        "spec poor for one: eat(1, 1)" "play {two}" "save s.session" &&
    results "open s.session" "check {two}" "check {}" "commit reset" "verify poor F wins(one)" &&
    all "[.[1, 2].winning, .[4].holds] == [true, true, true]" &&
    refuses "in terms of itself" "$chomp" "spec s for one: s" &&
    refuses "not a strategy for two" "$chomp" "spec s for two: square" &&
    refuses "did you mean '\''square'\''" "$chomp" "commit sqare"
'

test_expect_success 'a machine can be played against, exported, loaded and verified' '
    results "$chomp rows=2 cols=3" "synthesize {one} as m" "export m m.machine" "play machine=m" "move eat(1,0)" &&
    last ".state == \"won\"" &&
    results "$chomp rows=2 cols=3" "load m.machine" "verify m" && last .holds &&
    refuses "the machine has" "$chomp rows=1 cols=2" "load m.machine" "verify m"
'

test_expect_success 'strategies work on MCMAS models and STRIPS games' '
    results "load examples/bridge.ispl" "spec shy for Ann: wait" "verify shy G not crash" \
        "spec wary for Bob: if Ann.car = waiting do wait | enter ensuring not crash" "commit wary" "holds EF bob_crosses" \
        "load $chain" "spec rail for factory: ship_by_rail" "verify rail" "commit rail" seek &&
    all "[.[2, 5, 8].holds, .[10].cost] == [true, true, false, 2]"
'

test_expect_success 'a variable without a sort has the values of its places, and none between' '
    satisfies "forall i: p(i) and q(i)" "fluent p({1, 5}) initially true, q({1, 5}) initially true" &&
    satisfies "count(i: p(i) or not q(i)) = 5" "fluent p(1..2) initially true, q({2, 5, 8, 9})" &&
    satisfies "forall x: l(x) or r(x)" "agents c" "fluent l({a}) initially true, r({c}) initially true"
'

test_expect_success 'a forbidden step ensures what holds already, and no more' '
    game "fluent won" "actions idle" "action cheat by a then won" "forbid a does cheat" &&
    results "load g.game" "spec s for a: cheat ensuring won | idle" "spec t for a: idle" "equivalent s t" && last .equivalent
'

test_expect_success 'the faults of an ensuring are those of the state after the action' '
    game "fluent x: 0..2 initially 0" "action inc by a when x < 2 then x := x + 1" "action dec by a when x > 0 then x := x - 1" \
        "fluent cell(1..2): 0..1 initially 0" &&
    results "load g.game" "spec s for a: inc ensuring 2 / x > 0" "verify s F x = 2" && last .holds &&
    refuses "divide by zero" "load g.game" "spec s for a: inc | dec ensuring 2 / x > 5" "verify s F x = 2" &&
    refuses "would be a value outside 1..2" "load g.game" "spec s for a: inc | dec ensuring cell(x) > 5" "verify s F x = 2"
'

test_expect_success 'next sees a value that a forbid keeps from leaving its range' '
    for guard in "next(x) > 3" "next(x > 3)" "next(high)"; do
        satisfies "EF x = 3" "fluent x: 0..3 initially 0" "define high = x > 3" "action inc by a then x := x + 1" "forbid $guard" || return 1
    done
'

test_expect_success 'a plan made under a commitment verifies under it' '
    game "fluent won, lost" "action bad by a when not won then lost" "action good by a when not lost then won" "goal won" "strategy s for a | good" &&
    results "load g.game" "commit s" "synthesize {a}" "verify plan" "verify plan_rules" "spec t for a: bad" "verify t" &&
    all "[.[3, 4, 6] | .holds and .committed == [\"s\"]] | all"
'

test_expect_success 'the standard form renames a pick that would hide a name' '
    game "fluent k: 0..3 initially 3" "action take(n: 1..3) by a when n <= k then k := k - n" \
        "strategy u for a | if k = 2 do pick k > 1: take(k) ensuring k > 0" &&
    flattens && grep -F "pick k_2: 1..3. if k = 2 and k_2 > 1 do take(k_2)" g.game
'

test_expect_success 'the standard form keeps each quantifier and name to its own part' '
    game "fluent p(0..1), q" "actions wait" "action go by a then p(0), q" \
        "strategy u for a | if not exists x: p(x) do if q do go" && flattens &&
    game "fluent n: 0..1 initially 0" "actions wait" "action go by a then n := 1" \
        "strategy u for a | if n = if n > 0 then 1 else 0 do if n = 0 do go" && flattens &&
    game "fluent k: 0..3 initially 2" "action go(x, y: 0..3) by a then k := x" \
        "strategy u for a | pick k, j: 0..k. go(k, j)" && flattens
'

test_expect_success 'the standard form follows the longest chain, and no circle' '
    game "actions wait, go" "strategy u for a | go | if false do (u | u)" && flattens &&
    test "$(grep -c "do go" g.game)" = 1 &&
    game "actions wait, go" "strategy u for a | s1" "strategy s100 for a | go" &&
    for i in $(seq 99); do echo "strategy s$i for a | s$((i + 1))"; done >>g.game && flattens
'

test_expect_success 'a standard form that is too large is refused, not cut short' '
    game "actions wait, go" "strategy u for a | if false do s1 | go" "strategy s30 for a | go" &&
    for i in $(seq 29); do echo "strategy s$i for a | s$((i + 1)) | s$((i + 1))"; done >>g.game &&
    refuses "past the limit of 10 MB" "load g.game" "standard u"
'

test_expect_success 'a stopped synthesis keeps its machine though its name was taken meanwhile' '
    test_expect_code 3 results "$chomp rows=5" "set timeout 0.001" "synthesize {one} as it" \
        "set timeout 0" "info as it" continue "verify plan" &&
    all ".[2].status == \"limit\" and .[5].name == \"plan\" and .[6].holds"
'

test_expect_success 'common slips are named' '
    faulty 4 "across time" "sort T = {...} bound 1" "fluent open(T)" "fair each t: T. open(t)" &&
    faulty 3 "joined by commas" "fluent x: 0..1 initially 0, y" "action go then x := 1 and y" &&
    faulty 3 "past the limit of 8,000 bits" "agents c(1..9000)" "actions m" &&
    game "fluent x, y: 0..3 initially 0" "action go then x := 1" &&
    test_expect_code 1 transcript "load g.game" 2>err && grep "is a relation" err
'

test_expect_success 'deviations that win one at a time are not shown as a joint action' '
    game "agents c" "fluent w" "actions wait" "action help by b, c" "on count(x does help) = 1 then w" "goal w" &&
    transcript "load g.game" "why {a}" && grep -E "blocked; b=[a-z]+ or c=[a-z]+ would win" out
'

test_expect_success 'a file as people save it reads the same' '
    { printf "\357\273\277" && sed "s/^fluent/FLUENT/; s/^  /\t/; s/\$/\r/" examples/nim.game; } >dos.game &&
    results "load dos.game" "verify balance_one" "spec balance_one" && all ".[1].holds and (.[2].text | test(\"\\r\") | not)"
'

test_expect_success 'every truncation of a game loads or gives an error' '
    size=$(wc -c <examples/thieves.game) &&
    for length in $(seq 180 7 "$size"); do
        head -c "$length" examples/thieves.game >"cut$length.game" && echo "load cut$length.game as g"
    done >cuts.ent &&
    test_expect_code 1 entente --json --keep-going cuts.ent >out 2>err &&
    all "length == $(wc -l <cuts.ent) and all(.[]; .ok or .error.line > 0)"
'

test_expect_success 'a variable that is meant for a value is not taken for a strategy' '
    for formula in "exists rows. count(cookie) = rows" "AG exists n. n = count(cookie)" \
        "forall r, c. cookie(r, c)"; do
        refuses "a value needs its sort" "load examples/chomp.game" "holds $formula" || return 1
    done &&
    results "load examples/chomp.game rows=2 cols=2" "holds exists rows. (one, rows) F count(cookie) < rows" &&
    last .holds
'

test_expect_success 'an effect that uses the variable of its condition is told what to write' '
    game "fluent v: 0..3 initially 0" "action go(s: 1..2)" "on exists s: a does go(s) then v := s" &&
    refuses "forall s: if CONDITION then EFFECT" "load g.game"
'

test_expect_success 'a verification that fails names a rule that can never apply' '
    results "load examples/chomp.game rows=2 cols=2" "spec far for one: eat(7, 7)" "verify far" \
        "spec near for one: eat(0, 1)" "verify near" &&
    all "(.[2].warning | test(\"eat.7, 7. at .* is never possible\")) and .[4].holds == false and .[4].warning == null"
'

test_expect_success 'plays of every kind are called plays, and replace each other' '
    results "load examples/thieves.game" "play all" "generate kuhn" play "load examples/tw1.tiles" play \
        "load $chain" play list &&
    last ".objects | map(select(.kind == \"play\") | .name) == [\"play\"]" &&
    last "[.objects[].kind] - [\"run\"] | unique == [\"game\", \"play\", \"tree\", \"world\"]"
'

test_expect_success 'a decimal cost keeps its value in any parentheses' '
    game "fluent p, q" "actions wait" "action go by a then p" "action run by b then q" \
        "hire a = ((1.5)), b = (2.25)" "goal p and q" &&
    results "load g.game" seek && last ".cost == 3.75"
'

test_expect_success 'a condition on the start needs a meaning only there' '
    satisfies "cell(1) = 1 and EF i = 3" "fluent i: 0..3 initially 1, cell(1..2): 0..1 initially any" \
        "start cell(i) = 1" "action go by a then i := 3" &&
    faulty 3 "divide by zero" "fluent n: 0..1 initially any" "start 1 / n >= 0"
'

test_expect_success 'after a colon, a range is told from a body that has one' '
    satisfies "d and e and g" "fluent f(0..1): -1..1 initially 0" "define d = forall x: f(x) in -1..1" \
        "define e = count(k: 5 mod 2..3. k > 0) = 3, g = count(k: 5 % 3..3. k > 0) = 2"
'

test_expect_success 'the explicit engine states each of its limits on a step' '
    printf "%s\n" "agents $(seq -s ", " -f "a%g" 21)" "actions l, r" >wide.game &&
    test_expect_code 3 results "load wide.game" "reachable engine=explicit" &&
    grep "1,048,576 joint actions of a state, and 1,000,000 outcomes of one" out
'

test_done
