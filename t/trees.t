#!/bin/sh
test_description='trees: files, generators, solvers at their edges, machines, walks and sessions'
. "$(dirname "$0")/support/setup.sh"

commitment=$examples/commitment.efg

# Writes a two-player tree whose nodes are the arguments after the file's name.
tree() {
    file=$1 && shift &&
        printf '%s\n' 'EFG 2 R "" { "A" "B" }' '""' "$@" | tr "'" '"' >"$file"
}

pennies() {
    tree "$1" "p '' 1 1 '' { 'H' 'T' } $2" "p '' 2 1 '' { 'H' 'T' } 0" "t '' 1 '' { $3, -$3 }" \
        "t '' 2 '' { -$4 $4, }" "p '' 2 1 0" "t '' 2" "t '' 3 '' { $5, -$5 }"
}

near() {
    last "(.$1 - ($2) | fabs) <= ${3:-1e-9}"
}

pennies pennies.efg 0 1 1 1
pennies bonus.efg "9 '' { 0, 0 }" 1 1 1
pennies thirds.efg "9 '' { 1/3, -1/3 }" 0.1234567890123456789012345 1/7 1
pennies tiny.efg 0 3e-6 1e-6 1e-6
pennies huge.efg 0 3e9 1e9 1e9
pennies wide.efg 0 1e9 1e-6 1
tree forgetful.efg "p '' 1 1 'first' { 'l' 'r' } 0" "p '' 1 2 'again' { 'l' 'r' } 0" "t '' 0" \
    "t '' 0" "p '' 1 2 0" "t '' 0" "t '' 0"
tree absent.efg "p '' 1 1 'exit' { 'on' 'off' } 0" "p '' 1 1 0" "t '' 0" "t '' 0" "t '' 0"
tree never.efg "c '' 1 '' { 'yes' 1 'no' 0 } 0" "t '' 1 '' { 2 -2 }" "p '' 1 1 '' { 'a' 'b' } 0" \
    "p '' 2 1 '' { 'a' 'b' } 0" "t '' 2 '' { 9 -9 }" "t '' 0" "t '' 1"
tree flat.efg "p '' 1 1 '' { 'a' 'a' } 0" "p '' 2 1 '' { 'only' } 0" "t '' 1 '' { 7 7 }" \
    "p '' 2 1 0" "t '' 1"
tree rounded.efg "c '' 1 '' { 'a' 0.333 'b' 0.333 'c' 0.333 } 0" "t '' 1 '' { 3 -3 }" "t '' 0" "t '' 0"
tree wrong.efg "c '' 1 '' { 'a' 0.5 'b' 0.7 } 0" "t '' 0" "t '' 0"
tree unclosed.efg "p '' 1 1 '' { 'a' 'b' } 0" "t '' 0" "t 'last 0"
tree mismatch.efg "p '' 1 1 '' { 'a' 'b' } 0" "p '' 2 1 '' { 'x' 'y' } 0" "t '' 0" "t '' 0" \
    "p '' 2 1 '' { 'x' } 0" "t '' 0"
tree picky.efg "p '' 1 1 '' { 'l' 'r' } 0" "c '' 1 '' { 'u' 1/2 'v' 1/2 } 0" \
    "p '' 2 1 'u' { 'd' 'e' } 0" "t '' 1 '' { 0 1 }" "t '' 0" "p '' 2 2 'v' { 'd' 'e' } 0" "t '' 0" \
    "t '' 1" "c '' 1 0" "p '' 2 1 0" "t '' 1" "t '' 0" "p '' 2 2 0" "t '' 0" "t '' 1"
tree vast.efg "c '' 1 '' { 'l' 1/2 'r' 1/2 } 0" "p '' 1 1 '' { 'a' 'b' } 0" "t '' 1 '' { 1 -1 }" \
    "t '' 0" "p '' 2 1 '' { 'a' 'b' } 0" "t '' 2 '' { 1e19 -1e19 }" "t '' 1"

test_expect_success 'commas, omitted lists and outcomes on inner nodes are read' '
    results "load pennies.efg" nash "load bonus.efg" nash &&
    all ".[0].infosets == [1, 1] and .[1].value == 0 and .[1].strategy == .[3].strategy" &&
    last ".strategy.A[\"#1\"] == {H: 0.5, T: 0.5} and .gap == 0"
'

test_expect_success 'writing and reading keep every digit' '
    results "load thirds.efg" "export thirds once.efg" "load once.efg" "export once twice.efg" &&
    test_cmp once.efg twice.efg && grep -F "0.1234567890123456789012345" once.efg && grep -F 1/7 once.efg
'

test_expect_success 'a file cut short anywhere is refused, and the last newline is not needed' '
    size=$(wc -c <pennies.efg) && echo "set keep-going yes" >cuts.ent &&
    for length in $(seq $((size - 1))); do
        head -c "$length" pennies.efg >"cut$length.efg" && echo "load cut$length.efg"
    done >>cuts.ent &&
    test_expect_code 1 entente --json cuts.ent >out 2>err &&
    last .ok && all ".[1:-20] | all(.ok | not)"
'

test_expect_success 'faults in files are named, at their line' '
    refuses "1.2" "load wrong.efg" && last ".error.line == 3" &&
    refuses "quot" "load unclosed.efg" && last ".error.line == 5" &&
    refuses "action" "load mismatch.efg" && last ".error.line == 7" &&
    echo "NFG 1 R \"\" { \"A\" \"B\" } { 2 2 } 1 2 3 4 5 6" >short.nfg &&
    refuses "8" "load short.nfg" && grep 6 err &&
    echo "<html>" >page.efg && refuses "<html>" "load page.efg"
'

test_expect_success 'rounded probabilities are normalised, with a warning' '
    results "load rounded.efg" nash && all ".[0].warning | length > 0" && near value 1
'

tree slight.efg "c '' 1 '' { 'a' 1.0 'b' 1e-200 'c' 0.5e-99999999999999999999 'd' 0e99999999999999999999 } 0" \
    "t '' 1 '' { 3 -3 }" "t '' 0" "t '' 0" "t '' 0"

test_expect_success 'a probability may have any exponent, and is written so that it can be read' '
    results "load slight.efg" "export slight again.efg" "load again.efg" nash && near value 3
'

test_expect_success 'solvers refuse imperfect recall, naming the set, but it can be walked' '
    for command in nash stackelberg efce machines; do
        refuses again "load forgetful.efg" $command && refuses exit "load absent.efg" $command || return 1
    done &&
    results "load absent.efg" play "move on" "move off" && last ".payoffs.A == 0"
'

test_expect_success 'impossible moves of chance, equal payoffs and single actions are solved' '
    results "load never.efg" nash stackelberg efce "load flat.efg" nash "nash method=cfr" stackelberg efce &&
    all "[.[1, 2, 5, 6, 7].value] == [2, 2, 7, 7, 7] and [.[3, 8].welfare] == [0, 14]"
'

test_expect_success 'payoffs may be tiny, huge, or both' '
    results "load tiny.efg" nash && near value "1e-6 / 3" 1e-15 &&
    results "load huge.efg" nash && near value "1e9 / 3" 1e-2 &&
    for command in nash stackelberg "stackelberg method=correlation" "stackelberg method=lp" "efce maximize=1"; do
        results "load wide.efg" "$command" && near value "(1e9 - 1e-12) / (1e9 + 1 + 2e-6)" 1e-6 || return 1
    done
'

test_expect_success 'one vast payoff does not make all others a tie' '
    results "load vast.efg" "stackelberg leader=2" && near value -1
'

table() {
    printf 'NFG 1 R "" { "L" "F" } { 2 2 }\n%s\n' "$1" >table.nfg
}

test_expect_success 'nor do several' '
    table "2 1  0 -1e9  1 2  -1e9 1e9" && results "load table.nfg" stackelberg "stackelberg method=correlation" "efce maximize=1" &&
    all "[.[1:][].value] == [1, 1, 1]" &&
    table "-1 2  0 1  -1e9 2  1e9 0" && results "load table.nfg" "stackelberg method=correlation" && near value 0 &&
    table "0 0 -1e6 -1e6 0 1 2 1" && refuses "differ too much" "load table.nfg" machines "stackelberg follower=class method=milp"
'

test_expect_success 'the vast payoffs of one player do not round away those of another' '
    table "0 3  -1e15 1  -3e15 2  -2e15 0" && results "load table.nfg" "efce maximize=2" &&
    last ".payoffs == {L: 0, F: 3} and .value == 3 and .welfare == 3"
'

cat >odd.efg <<'END'
EFG 2 R "" { "2" "1" }
p "" 1 1 "s " { " lead" "'=x" } 0
p "" 2 1 "t" { "two
lines" "y" } 0
t "" 1 "" { 0 3 }
t "" 2 "" { 0 0 }
p "" 2 1 0
t "" 3 "" { 5 1 }
t "" 2
END

test_expect_success 'odd labels survive in machines and in files of strategies' '
    results "load odd.efg" stackelberg "export odd odd.csv" "evaluate uniform" "evaluate odd.csv" "evaluate response" &&
    all "all(.[1, 4, 5]; .payoffs == {\"2#1\": 5, \"1#2\": 1})"
'

tree numbers.efg "p '' 1 1 ' #2' { 'a' 'b' } 0" "p '' 1 2 '' { 'c' 'd' } 0" "t '' 1 '' { 5 0 }" "t '' 0" "t '' 0"

test_expect_success 'no label takes the number of another set' '
    printf "player,set,action\nA,#1,a\nA,#2,c\n" >numbers.csv &&
    results "load numbers.efg" "evaluate numbers.csv" && last ".payoffs.A == 5"
'

test_expect_success 'a column that may hold probabilities is not ignored' '
    printf "player,set,action,odds\nLeader,start,c1,0\n" >odds.csv && refuses odds "load $commitment" "evaluate odds.csv"
'

test_expect_success 'a machine that the user named is not replaced, and the exact value is saved' '
    results "load $commitment" "machines states=1" "member class 1 as response" stackelberg "save kept.session" \
        "open kept.session" "stackelberg follower=class" &&
    last ".response.name == \"response-2\" and .deviation == 0"
'

test_expect_success 'the generators give the known games' '
    results "generate kuhn" nash && near value "-1 / 18" &&
    results "generate leduc" nash && near value -0.0856064241 &&
    results "generate flipit rewards=76,67 costs=45,88 rounds=5" machines && last ".count == 50" &&
    results "generate kuhn" efce && near welfare 0 &&
    refuses nodes "generate flipit nodes=12 rounds=100"
'

test_expect_success 'it is said when no machine is ever a best response' '
    results "load picky.efg" "machines states=1 as one" "stackelberg follower=one" &&
    last ".value == null and .status == \"done\"" &&
    transcript "load picky.efg" "machines states=1 as one" "stackelberg follower=one" "efce classes=one" &&
    grep "ever a best response" out && grep "No device" out
'

test_expect_success 'the deviation is a distance, even where a class promises more than the exact value' '
    results "load $commitment" stackelberg "machines states=1" "stackelberg follower=class response=class" &&
    last ".value == 1.5 and .deviation == 0.5 and .relative_deviation == 0.5"
'

test_expect_success 'regret matching over machines counts outcomes on inner nodes, and no impossible move' '
    results "load thirds.efg" nash "machines states=1" "nash method=machines gap=0.001" \
        "load never.efg" "machines states=1" "nash method=machines" &&
    all "(.[1].value - .[3].value | fabs) <= 0.001 and .[3].gap <= 0.001 and .[6].value == 2"
'

test_expect_success 'a planar class has logarithmically many states, unless it is told otherwise' '
    results "generate flipit rounds=3" "machines planar=yes observations=2" "machines planar=yes states=2" machines &&
    all ".[0].infosets[1] == 19 and [.[1:][].states] == [4, 2, 2] and (.[1].summary | test(\"planar\"))"
'

test_expect_success 'machines may observe the nodes that they hold, in the same game' '
    game="generate flipit rewards=10,20,40 costs=1,2,4 rounds=4" &&
    results "$game as a" "export a a.efg" "$game coarse=held as b" "export b b.efg" "machines states=1" \
        "save held.session" "open held.session" "use b" "machines states=1" &&
    all "[.[4, 8].observations] == [7, 7]" &&
    sed "s/^p \"[^\"]*\"/p/" a.efg >expect && sed "s/^p \"[^\"]*\"/p/" b.efg >actual && test_cmp expect actual
'

# Of three observations, this share merges none. With the start there are four, and it merges one pair.
merged() {
    { echo "generate flipit nodes=2 rounds=4 coarse=held" && seq -f "machines coarsen=0.4 $1 seed=%g" 20; } >merged.ent &&
        entente --json merged.ent >out
}

test_expect_success 'the start can be merged like any observation' '
    merged merge_start=no && all "[.[1:][].observations] | unique == [3]" &&
    merged merge_start=yes && all "[.[1:][].observations] | unique == [2, 3]"
'

test_expect_success UNSANITIZED 'regret matching over machines fits where CFR-BR does not' '
    test_expect_code 3 results "set max-memory 105" "generate flipit nodes=4 rounds=5 zero_sum=yes" \
        "machines player=1 states=3 coarsen=0.97" "nash method=machines iterations=3" "nash method=cfr-br iterations=3" &&
    all ".[2].count > 5000 and .[3].status == \"done\" and .[3].iterations == 3" && grep "memory" out
'

test_expect_success 'a larger class reuses what is solved' '
    results "generate flipit rounds=4" "machines states=1 as one" "machines states=2 as two" \
        "stackelberg follower=two" "stackelberg follower=two" "stackelberg follower=one" &&
    all ".[3].solved > 0 and .[4].solved == 0 and .[4].reused == .[3].solved and .[4].value == .[3].value"
'

test_expect_success 'a search goes machine by machine, and has bounds when it is stopped' '
    results "generate flipit rounds=4" machines "start stackelberg follower=class" "step until=improvement" \
        "view race" continue "start stackelberg" "step 1" &&
    all ".[3].value <= .[5].value and .[3].upper_bound >= .[5].value and (.[4].text | test(\"machine\"))" &&
    last ".status == \"paused\" and .value < .upper_bound and .strategy.Defender != null"
'

test_expect_success 'hopeless sizes are refused with an estimate' '
    refuses "10^" "generate flipit nodes=3 rounds=4" "machines states=8" &&
    refuses "10^" "generate leduc" efce && refuses "10^" "generate leduc" "stackelberg method=lp"
'

test_expect_success 'commands say what they need' '
    refuses "constant sum" "load $commitment" "nash method=lp" &&
    refuses "two players" "generate tree players=3" stackelberg &&
    refuses "another tree" "generate kuhn" "machines states=1" "load $commitment" "stackelberg follower=class" &&
    refuses "class for Leader" "load $commitment" machines "stackelberg leader=2 follower=class" &&
    refuses "2 weights" "load $commitment" "efce maximize=1,2,3" &&
    refuses "needs a tree" "load $chain" nash && refuses "needs a game" "load $commitment" seek
'

test_expect_success 'the gap is plotted as it falls' '
    results "generate kuhn" "nash method=cfr iterations=50 gap=0" "view gap" trace &&
    all ".[1].iterations == 50 and (.[2].text | test(\"[⠁-⣿] *gap 0\"))" &&
    last ".events[0].gap > 10 * .events[-1].gap"
'

test_expect_success 'strategies go to a file and come back' '
    results "generate kuhn" "nash as solved" "export kuhn plan.csv" "evaluate uniform" "evaluate plan.csv" \
        "evaluate 1=uniform 2=solved" "evaluate 1=best" &&
    all ".[3].gap > 0.5 and .[4].gap < 1e-9 and .[5].gap > 0.1" &&
    last "(.payoffs[] | fabs - 1 / 18 | fabs) < 1e-9"
'

test_expect_success 'a file groups observations' '
    printf "Groups;v2\r\nobservation;class\r\nsaw c1;Any\r\nsaw c2;any\r\n" >groups.csv &&
    printf "group,observation,note\nany,saw c1,first\nany,saw c2,\n" >turned.csv &&
    results "load $commitment" machines "machines observe=groups.csv" "machines observe=turned.csv" &&
    all "[.[1, 2, 3].count] == [4, 2, 2]" &&
    echo "saw c3,any" >bad.csv && refuses "did you mean" "load $commitment" "machines observe=bad.csv"
'

test_expect_success 'a machine that gets stuck is not consistent' '
    printf "agents Follower\nstate s\n  Follower does d if \"saw c1\"\n  Follower does e if typo\n" >stuck.machine &&
    results "load $commitment" "load stuck.machine" "consistent stuck" &&
    last ".consistent == false and (.flaw | test(\"saw c2\")) and .unknown == [\"typo\"]" &&
    refuses "saw c2" "load $commitment" "load stuck.machine" "evaluate stuck"
'

test_expect_success 'a chain a, b, a survives refinement, though two states suffice' '
    tree chain.efg "p \"\" 1 1 \"x\" { \"a\" \"b\" } 0" "p \"\" 1 2 \"xx\" { \"a\" \"b\" } 0" "t \"\" 0" \
        "p \"\" 1 3 \"xxx\" { \"a\" \"b\" } 0" "t \"\" 1 \"\" { 1 0 }" "t \"\" 0" "t \"\" 0" &&
    results "load chain.efg" "evaluate 1=best" "canonical 1" "minimize canonical method=refine" "minimize canonical" &&
    all "[.[2, 3, 4].acting_states] == [3, 3, 2]"
'

test_expect_success 'a machine is stepped along a play' '
    results "source $examples/evader.ent" "move down" "view machine" undo "view tree" "complete move d" &&
    all ".[-5].machine_state == \"going_up\" and (.[-4].text | test(\">.going_up\"))" &&
    all "(.[-3].moves | length) == 1 and (.[-2].text | test(\"Pursuer\")) and .[-1].words == [\"down\"]"
'

test_expect_success 'an equilibrium in simple fractions is evaluated without losing digits' '
    results "load $examples/inspection.csv" nash evaluate &&
    last ".payoffs == {Supplier: 4, Inspector: 2.75}"
'

test_expect_success 'Graphviz reads trees and their machines' '
    results "generate kuhn" stackelberg "export kuhn tree.dot" "export response machine.dot" &&
    dot -Tsvg tree.dot machine.dot >/dev/null
'

test_expect_success 'a tree is not written over its file by another, and is reloaded' '
    cp pennies.efg changing.efg &&
    refuses "another name" "load changing.efg" "generate kuhn" "export kuhn changing.efg" &&
    results "load changing.efg" nash reload && last ".nodes == 7"
'

sitting() {
    results "$@" list "use sifting" continue "use learning" continue "use shrinking" continue \
        "use walk" move "use flipit" "evaluate" "show few" "stackelberg follower=few" "use kuhn" nash \
        "use leduc" info "use pursuit" show "use tree" show &&
        jq -c "del(.run, .position, .solved, .reused)" out | tail -n 21
}

test_expect_success 'trees, classes, walks and paused runs survive in a session' '
    sitting "source $source_root/t/sessions/trees.ent" "save trees.session" >expect &&
    sitting "open trees.session" >actual && test_cmp expect actual
'

test_expect_success 'and so do those of format version 1' '
    sitting "open $source_root/t/sessions/version1-trees.session" >actual && test_cmp expect actual
'

test_done
