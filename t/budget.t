#!/bin/sh
test_description='block budget=: its answer, its curve, its run and what it refuses'
. "$(dirname "$0")/support/setup.sh"

cp -r "$examples" examples
printf 'agents a, b, c, d\ngoal a or b or c and d\n' >doors.circuit
doors='load doors.circuit'
wages='cost hire a=1 b=3 c=2 d=5'
prices='cost block a=0.1 b=0.2 c=4 d=3'
insiders='load examples/insiders.csv start=outside goal=records_copied'

# Succeeds if the last result's curve has these pairs of a price and an attack's cost.
curve_is() {
    last "[.curve[] | [.cost, .attack_cost]] == $1"
}

test_expect_success 'the answer is the last step of the curve, which begins with no fix' '
    results "$doors" "$wages" "$prices" "block budget=3" &&
    last ".budget == 3 and .coalition == [\"a\", \"b\"] and .cost == 0.3 and .attack == [\"c\", \"d\"] and
        .attack_cost == 7 and .proven_below == null and .curve[0].coalition == [] and all(.curve[]; .proven)" &&
    curve_is "[[0, 1], [0.1, 3], [0.3, 7]]"
'

test_expect_success 'a budget is compared exactly' '
    results "$doors" "$wages" "$prices" "block budget=0.3" "block budget=0.299999999999999" \
        "block budget=0" "block budget=1e15" &&
    all "[.[3:][].attack_cost] == [7, 3, 1, null] and .[-1].cost == 3.3 and .[-1].attack == null" &&
    refuses digits "$doors" "block budget=0.29999999999999999"
'

test_expect_success 'the text has the answer, the steps and a plot' '
    transcript "$doors" "$wages" "$prices" "block budget=4" &&
    grep -qF "Best fix within 4: {a, b, d}, for 3.3." out && grep -q "^No attack is left" out &&
    grep -qF "  0.1       3  {a}" out && grep -q "o─.*┘" out && grep -q " budget$" out
'

test_expect_success 'the text says when there is nothing to gain, to fix or to allow' '
    transcript "$doors" "block budget=1" "require block a and b" "block budget=1" \
        "require not a and not b and not c" "block budget=1" &&
    grep -q "No fix within 1 makes the attack dearer" out && grep -q "No fix within 1 is allowed" out &&
    grep -q "Nobody wins as it is" out
'

test_expect_success 'neither a fix nor an attack has a free member that it does not need' '
    printf "agents a, b, c, d, e\ngoal a and b and e or b and c and e or b and d\n" >free.circuit &&
    results "load free.circuit" "cost hire *=0 d=1" "cost block *=0 b=5 d=5" "block budget=0 method=coalition" &&
    last "(.curve[0].attack | length) == 3 and .attack == [\"b\", \"d\"] and
        (.coalition == [\"e\"] or .coalition == [\"a\", \"c\"])" &&
    curve_is "[[0, 0], [0, 1]]"
'

test_expect_success 'CSV has a row for each step, and SVG a staircase' '
    results "$doors" "$wages" "$prices" "block budget=4" "export result curve.csv" "export result curve.svg" &&
    test "$(wc -l <curve.csv)" = 5 && grep -qF "0.3,\"{a, b}\",\"{c, d}\",7,true" curve.csv &&
    grep -q "H[0-9.]*V[0-9.]*H[0-9.]*V[0-9.]*H" curve.svg &&
    grep -q ">no attack is left<" curve.svg
'

test_expect_success 'to forbid the move of an opponent can help the attack' '
    printf "from,to,owner,cost\ns,m,thief,0\ns,t,thief,20\nm,t,guard,0\nm,jail,guard,0\n" >guard.csv &&
    results "load guard.csv start=s goal=t" "cost hire thief=1 guard=9" "cost block *=2 s->t=9" \
        "block what=moves budget=2" &&
    curve_is "[[0, 10], [2, 21]]" && last ".attack_moves == [\"s->t\"] and .moves == .coalition" &&
    results "load guard.csv start=s goal=t" "cost hire thief=1 guard=9" "require block \"m->jail\"" \
        "block what=moves budget=1" &&
    curve_is "[[0, 10], [1, 1]]" && last ".attack == [\"thief\"]"
'

test_expect_success 'a node that may not refuse need not be hired' '
    printf "from,to\ns,m\nm,t\n" >line.csv &&
    results "load line.csv start=s goal=t" "require block \"m/refuse\"" "block what=moves budget=1" &&
    curve_is "[[0, 2], [1, 1]]"
'

test_expect_success 'an attack picks its start, or must win from each' '
    printf "from,to,cost\nr,t,1\nr,m,1\ns,t,2\ns,m,2\nm,t,3\n" >starts.csv &&
    results "load starts.csv start={r,s} starts=any goal=t" "block what=moves budget=3" &&
    curve_is "[[0, 2], [1, 3], [2, 6], [3, null]]" &&
    results "load starts.csv start={r,s} starts=every goal=t" "block what=moves budget=3" &&
    curve_is "[[0, 4], [1, 8], [2, null]]"
'

test_expect_success 'the curve runs from what seek finds to what block does' '
    for game in "$insiders;goal reset" "load $chain;goal reset" \
        "load examples/nim.game a=1 b=2 c=2;goal F wins(one)" \
        "examples routers;goal not delivered U (inspected and F delivered)"; do
        for what in agents moves; do
            results "${game%;*}" "${game#*;}" "block what=$what budget=100" seek "block what=$what" &&
            all ".[-3].curve[0].attack_cost == .[-2].cost and .[-3].cost == .[-1].cost and
                .[-3].attack == null and .[-1].cost > 0" || return 1
        done
    done
'

test_expect_success 'to forbid what another is bound to do stops a move as well' '
    cat >bound.ispl <<-EOF &&
	Agent Environment Obsvars: at: 0..2; end Obsvars Actions = {rest, hum};
	Protocol: at = 1: {hum}; Other: {rest}; end Protocol
	Evolution: at = 1 if at = 0 and a.Action = near; at = 2 if a.Action = far or at = 1 and a.Action = near;
	end Evolution end Agent
	Agent a Vars: on: boolean; end Vars Actions = {near, far, stay};
	Protocol: Environment.at = 0: {near, far, stay}; Other: {near, stay}; end Protocol
	Evolution: on = true if on = true; end Evolution end Agent
	Evaluation in if Environment.at = 2; end Evaluation
	InitStates Environment.at = 0 and a.on = true; end InitStates Formulae EF in; end Formulae
	EOF
    results "load bound.ispl" "goal F in" "cost actions *near=1 *far=9" "cost block *=5 *hum=1" \
        "block what=moves" "block what=moves budget=9" &&
    curve_is "[[0, 3], [1, 10], [6, null]]" && all ".[-2].cost == 6"
'

test_expect_success 'a game that cannot be checked is an error, as it is for seek' '
    sed "s/InitStates Environment.at = 0/& and Environment.at = 1/" bound.ispl >void.ispl &&
    for command in seek block "block budget=1"; do
        refuses start "load void.ispl" "goal F in" "$command" || return 1
    done
'

test_expect_success 'a vote of many members needs few trials' '
    awk "BEGIN { print \"party,seats\"; for (i = 1; i <= 60; i++) print \"p\" i \",\" 100 + i }" >seats.csv &&
    results "load seats.csv quota=majority" "block budget=60" block &&
    all ".[1].cost == .[2].cost and .[1].fixes_tried < 100 and (.[1].curve | length) > 5"
'

test_expect_success 'a run is stepped, and says what is proven so far' '
    results "$doors" "$wages" "$prices" "start block budget=4" "step 2 until=improvement" "view curve" continue trace &&
    all ".[4].coalition == [\"a\", \"b\"] and .[4].proven_below == 0.3 and
        [.[4].curve[].proven] == [true, true, false] and (.[5].text | test(\"Best so far: for 0.3\")) and
        [.[7].events[] | select(.kind == \"step\") | .cost] == [.[6].curve[].cost]"
'

test_expect_success 'a saved run opens paused, with the costs that it began with' '
    for what in agents moves; do
        results "$insiders" "cost hire examples/insiders-pay.csv" "require block not attacker" \
            "block budget=2 what=$what" "start block budget=2 what=$what" "step 5" "save s.session" &&
        mv out whole && results "open s.session" runs "cost block *=7" continue && cat whole >>out &&
        all "(.[1] | tostring | test(\"paused\")) and .[3].status == \"done\" and
            [.[3].curve[] | [.cost, .attack_cost]] == [.[7].curve[] | [.cost, .attack_cost]] and
            .[3].fixes_tried == .[7].fixes_tried" || return 1
    done
'

test_expect_success 'a damaged run is refused' '
    results "$doors" "$wages" "start block budget=3" "step 5" "save s.session" &&
    for damage in ".front |= reverse" ".front[0].fix = [\"z\"]" ".cuts[0][2] = 1" ".lower = -1"; do
        gojq "(.. | objects | select(has(\"front\"))) |= ($damage)" s.session >bad.session &&
        refuses damaged "open bad.session" || return 1
    done
'

test_expect_success 'a limit leaves the best fix so far' '
    awk "BEGIN { print \"party,seats\"; for (i = 1; i <= 150; i++) print \"p\" i \",\" 500 + i }" >seats.csv &&
    awk "BEGIN { print \"name,cost\"; for (i = 1; i <= 150; i++) print \"p\" i \",\" 500 + i }" >costs.csv &&
    test_expect_code 3 results "load seats.csv quota=majority" "cost hire costs.csv" "cost block costs.csv" \
        "set timeout 0.3" "block budget=30000" &&
    last ".status == \"limit\" and .proven_below < 30000 and .run != null and .cost <= 30000"
'

test_expect_success 'what makes no sense with a budget is refused' '
    for option in top=2 without=yes gap=1 single=yes timing=yes; do
        refuses "${option%=*}= cannot be combined with budget=" "$doors" "block budget=1 $option" || return 1
    done &&
    refuses "engine= cannot be combined with budget= and what=moves" "$insiders" \
        "block budget=1 what=moves engine=explicit" &&
    refuses budget "$doors" "block budget=-1" && refuses budget "$doors" "seek budget=1" &&
    refuses "no moves" "$doors" "block budget=1 what=moves" &&
    refuses "by stopping" "examples routers" "goal G not delivered" "block budget=1 what=moves" &&
    printf "%s\n" "agents a, b" "fluent won" "action left by a" "action right by a" "action up by b" \
        "action down by b then won := true" "goal F won" >both.game &&
    refuses "several agents choose at once" "load both.game" "block budget=1 what=moves"
'

test_done
