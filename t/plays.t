#!/bin/sh
test_description='play, move and undo on every kind of game, with picked starts and outcomes'
. "$(dirname "$0")/support/setup.sh"

# A runner starts at 0, 1 or 2 and must get to 4. A jump from an odd place may trip it for good.
cat >hurdles.ispl <<'END'
Agent Runner
  Vars: at: 0..6; down: boolean; end Vars
  Actions = {jump, rest};
  Protocol: at < 4 and down = false: {jump, rest}; Other: {rest}; end Protocol
  Evolution:
    at = at + 2 if Action = jump;
    down = true if Action = jump and (at = 1 or at = 3);
    at = at + 1 if Action = jump and at = 3;
  end Evolution
end Agent
Evaluation home if Runner.at >= 4; end Evaluation
InitStates Runner.at <= 2 and Runner.down = false; end InitStates
Formulae EF home; end Formulae
END

cat >dials.ispl <<'END'
Agent A
  Vars: x: 0..999; y: 0..999; z: 0..999; end Vars
  Actions = {one, two};
  Protocol: Other: {one, two}; end Protocol
  Evolution: x = x if Action = one; end Evolution
end Agent
Evaluation low if A.x < 500; end Evaluation
InitStates A.y > 990; end InitStates
Formulae EF low; end Formulae
END

printf '%s\n' 'digraph { near -> end; far -> near; stuck -> stuck }' >roads.dot
printf '%s\n' 'digraph { a -> end; b -> end }' >twins.dot

hurdles() {
    results "load hurdles.ispl" "goal F home" "$@"
}

test_expect_success 'by default the start and the outcomes go against the coalition' '
    hurdles "play {Runner}" "move jump" "move jump" &&
    all ".[2].start[\"Runner.at\"] == 1 and (.[2] | has(\"picking\") | not)" &&
    last ".values[\"Runner.down\"] and (.winning | not)"
'

test_expect_success 'each start is marked, and is picked by its values or its number' '
    hurdles "play {Runner} pick=start" "complete move Runner." "move Runner.at=2" undo "move 1" &&
    all ".[2] | .picking == \"start\" and .moves == [] and (.winning | not) and
        [.choices[] | [.move, .winning]] ==
            [[\"Runner.at=0\", true], [\"Runner.at=1\", false], [\"Runner.at=2\", true]]" &&
    all ".[3].words | length == 3" &&
    all ".[4] | .start[\"Runner.at\"] == 2 and .winning and .mover == \"Runner\"" &&
    all ".[5].choices == .[2].choices and .[6].start[\"Runner.at\"] == 0" &&
    refuses "3 choices of the start" "load hurdles.ispl" "goal F home" "play {Runner} pick=start" \
        "move Runner.at=5"
'

test_expect_success 'an outcome is asked for only where there are several, and can be taken back' '
    hurdles "play {Runner} pick=both" "move 2" "move jump" "move 2" "move jump" \
        "move Runner.at=4 Runner.down=false" undo "undo 2" &&
    all ".[4] | .picking == \"outcome\" and .chosen.Runner == \"jump\" and
        [.choices[].move] == [\"Runner.at=1 Runner.down=true\", \"Runner.at=3 Runner.down=false\"]" &&
    all "[.[6].choices[].winning] == [false, true, true] and .[7].state == \"won\"" &&
    all ".[8].choices == .[6].choices and .[9].choices == .[4].choices" &&
    hurdles "play {Runner} pick=both" "move 1" "move jump" &&
    last ".values[\"Runner.at\"] == 2 and .mover == \"Runner\""
'

test_expect_success 'a bare move picks what would have been chosen' '
    hurdles "play {Runner}" "move jump" "play {Runner} pick=both" move "move jump" move &&
    all ".[3].start == .[7].start and .[3].moves == .[7].moves"
'

test_expect_success 'one of nine million starts is picked in a few choices' '
    results "load dials.ispl" "goal G low" "play {A} pick=start" "move A.x=441..503" \
        "move A.x=497..500" "move A.x=499" "move A.y=993..996" "move A.y=995" "move 1" "move 1" "move 4" &&
    all "[.[2].choices[].winning] == [range(16) | . < 7]" &&
    all "[.[4].choices[].winning] == [true, true, true, false]" &&
    last ".start == {\"A.x\": 499, \"A.y\": 995, \"A.z\": 3} and .winning"
'

test_expect_success 'the start of a network is picked by its name' '
    results "load roads.dot start={near,far,stuck} goal=end starts=any" "play all pick=start" \
        "move far" move "undo 2" move &&
    all "[.[1].choices[] | [.move, .within]] | sort == [[\"far\", 2], [\"near\", 1], [\"stuck\", null]]" &&
    all ".[2].facts == [\"far\"] and .[3].facts == [\"near\"] and .[4].picking == \"start\"" &&
    last ".facts == [\"near\"] and .moves == []"
'

test_expect_success 'where there is nothing to pick, nothing is asked' '
    for game in "load $chain" "load $examples/tw1.tiles" "load $examples/chomp.game rows=2 cols=2"; do
        results "$game" play "play pick=both" &&
        all ".[1].choices == .[2].choices and .[1].mover == .[2].mover" || return 1
    done
'

test_expect_success 'in a tree, the outcomes are the moves of chance' '
    results "generate kuhn" "play 1" "play 1 pick=outcomes" &&
    all ".[1].moves != [] and .[2].moves == [] and .[2].mover == \"chance\""
'

# The commands after the first three give the same results whether or not the session is reopened.
goes_on() {
    results "$1" "$2" "$3" "save play.session" "show play" "$4" undo undo &&
        gojq -c "del(.seconds, .cpu_seconds)" out | tail -n 4 >expected &&
        results "open play.session" "show play" "$4" undo undo &&
        gojq -c "del(.seconds, .cpu_seconds)" out | tail -n 4 >actual &&
        test_cmp expected actual
}

test_expect_success 'a play of each kind is saved in the middle, with its picks' '
    hurdles "save hurdles.session" && results "load dials.ispl" "goal G low" "save dials.session" &&
    goes_on "open hurdles.session" "play {Runner} pick=both" "move 2" "move jump" &&
    goes_on "open dials.session" "play {A} pick=start" "move 3" "move 2" &&
    goes_on "load twins.dot start={a,b} goal=end starts=every" "play all pick=start" "move b" move &&
    goes_on "load $chain" "play all control=all" "move 2" move &&
    goes_on "generate kuhn" play "move 2" "move 1" &&
    goes_on "load $examples/tw1.tiles" play move "move stay"
'

# After the commands, the view is the same whether or not the session is reopened, and twice over.
looks_the_same() {
    results "$@" "save seen.session" view && gojq -s -r ".[-1].text" out >expected &&
        ! grep "not solved\|not known" expected && test "$(wc -l <expected)" -gt 2 &&
        results "open seen.session" "save seen.session" && results "open seen.session" view &&
        gojq -s -r ".[-1].text" out >actual && test_cmp expected actual
}

test_expect_success 'a reopened play of each kind shows its position, choices and outlook at once' '
    looks_the_same "load $chain" "play {port, depot} control=all" "move 2" &&
    looks_the_same "load twins.dot start={a,b} goal=end starts=every" "play all pick=start" &&
    looks_the_same "open hurdles.session" "play {Runner} pick=both" "move 2" &&
    looks_the_same "load $examples/relay.game" "goal P>=0.9 F delivered" "play {sender}" move &&
    looks_the_same "load $examples/fleet/monday.pddl" "play {red-van, bike}" "move 1" &&
    looks_the_same "generate kuhn" play "move 2" &&
    looks_the_same "load $examples/tw1.tiles" play move
'

test_expect_success 'a play that was saved without its outlook shows its position' '
    transcript "open $source_root/t/sessions/version1.session" "use play" view &&
    grep "True now: {loading_dock}" out && grep "guard to move" out &&
    grep "loading_dock->server_room *not known" out && grep "} may win or lose" out
'

test_expect_success 'the plays of an older session go on' '
    old=$source_root/t/sessions &&
    results "open $old/version1.session" "use play" "show play" "move 1" undo &&
    all ".[2].text | test(\"outside->loading_dock\")" && last ".moves | length == 1" &&
    results "open $old/version1-models.session" "use match" undo && last ".chosen == {Ann: \"enter\"}" &&
    results "open $old/version1-trees.session" "use walk" "move 1" undo && last ".node == 258" &&
    results "open $old/version1-worlds.session" "use play" move && last ".moves | length == 1"
'

cat >toll.game <<'END'
agents driver
fluent at: 0..2 initially 0
action motorway when at = 0 then at := 2
action lane when at < 2 then at := at + 1
goal F at = 2
END

test_expect_success 'in a model, plays and synthesis count action costs' '
    results "load toll.game" "play {driver}" move "cost actions *=1 motorway=5" "play {driver}" \
        "save toll.session" move "synthesize {driver}" "verify plan_rules" \
        "synthesize {driver} F (at = 1 and F at = 2)" "synthesize {driver} G F at = 2" &&
    all "[.[2, 6].moves | map(.actions.driver)] == [[\"motorway\"], [\"lane\", \"lane\"]]" &&
    all ".[4].cost == 2 and [.[4].choices[] | [.move, .cost]] == [[\"motorway\", 5], [\"lane\", 2]]" &&
    all ".[7].play_cost == 2 and .[7].opening == [\"motorway\", \"lane\"] and .[8].holds" &&
    all ".[9] | .play_cost == 2 and .memoryless and .states == 1 and .spec == \"plan_rules\"" &&
    last ".holds and (.no_cost | test(\"finite time\")) and (has(\"play_cost\") | not)" &&
    results "open toll.session" move && last ".moves | length == 2"
'

test_expect_success 'picks are written out and drawn' '
    transcript "load hurdles.ispl" "goal F home" "play {Runner} pick=both" view "move 2" "move jump" \
        view "show play" "view match" &&
    grep -q "from Runner.at=1" out && grep -q "After Runner=jump, pick the outcome:" out &&
    test "$(grep -c "2 Runner.at=1 .*loses" out)" = 2 &&
    test "$(grep -c "2 Runner.at=3 Runner.down=false .*loses" out)" = 3 &&
    transcript "load roads.dot start={near,far} goal=end starts=any" "play all pick=start" view &&
    grep -q "far  *wins within 2" out
'

test_done
