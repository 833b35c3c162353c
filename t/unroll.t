#!/bin/sh
test_description='from a game to a tree, and machines that pass between the parts'
. "$(dirname "$0")/support/setup.sh"

breach="load $examples/breach.game"
duel='unroll horizon=2 players={analyst, intruder}'

cat >pennies.game <<END
agents ann, bob
fluent coin: 1..2 initially any
fluent score: -2..2 initially 0
fluent over
action say(n: 1..2) then over
action peek by bob when coin = 2 then over
on exists n: ann does say(n) and bob does say(n) then score := coin
end when over
observe ann, bob: nothing
payoff ann = score
payoff bob = -score
END

test_expect_success 'chance draws the start, and an agent knows which actions it has' '
    results "load pennies.game" "unroll horizon=5" show nash &&
    all ".[1] | .infosets == [1, 2] and .nodes == 17 and .constant_sum and .status == \"done\"" &&
    grep -F "coin = 2" out && grep -F "bob can peek" out && last "(.value - 0.25 | fabs) < 1e-9"
'

test_expect_success 'a tree keeps its observations when it is exported or saved' '
    results "$breach" "commit off_duty" "$duel as short" "machines player=intruder" \
        "export short short.efg" "save short.session" "load short.efg as again" \
        "machines player=intruder" "open short.session" "stackelberg" "show response" &&
    all ".[3].observations == 2 and .[3].count == .[7].count" && last ".text | test(\"if inside\")"
'

test_expect_success 'what cannot be unrolled is refused with the reason' '
    refuses "rule language" "load $chain" "unroll horizon=2" &&
    refuses "no payoffs" "load $examples/chomp.game" "unroll horizon=2" &&
    refuses "horizon=3" "$breach" unroll &&
    refuses "from 1 to 100 players" "$breach" "unroll horizon=1 players={}" &&
    refuses "horizon=3 is the most that fits" "$breach" "unroll horizon=1000" &&
    { cat "$examples/tickets.game" && echo "payoff all = 1"; } >tickets.game &&
    refuses "stand-ins" "load tickets.game" "unroll horizon=2"
'

test_expect_success 'a limit leaves the game current, and makes no tree' '
    test_expect_code 3 results "$breach" "set max-memory 1" "unroll horizon=3" "set max-memory 0" list &&
    all ".[2].status == \"limit\"" && last "[.objects[].name] == [\"breach\"]"
'

test_expect_success 'a command for another kind of object says how to get one' '
    refuses "\`unroll\` this" "$breach" nash && refuses "use breach" "$breach" "$duel" seek
'

# serves GAME AIM COMMAND...: the commands make a machine `m`, which achieves AIM in GAME.
serves() {
    game=$1 aim=$2 && shift 2 &&
        results "$@" "minimize m as small" "use small" "view machine" "export small small.dot" \
            "export small small.machine" "load small.machine as m2" "play machine=m2" \
            "use $game" "verify m2 $aim" &&
        last .holds && dot -Tsvg small.dot >/dev/null
}

test_expect_success 'a machine from anywhere is minimised, drawn, played and verified' '
    serves supply-chain "" "load $chain" "strategy as m" &&
    serves supply-chain "" "load $chain" "synthesize all as m" &&
    fair="G F bob_crosses and G F ann_crosses" &&
    serves bridge "$fair" "load $examples/bridge.ispl" "goal $fair" "synthesize all as m" &&
    serves breach "X X (caught or leak or not inside)" \
        "$breach" "commit off_duty" "$duel" stackelberg "minimize response as m"
'

test_expect_success 'the view of a machine has a row for each rule' '
    transcript "load $chain" "strategy as m" "use m" "view machine" &&
    grep -x "└─ does courier: deliver" out
'

test_expect_success 'a start where the game has ended does not change the labels of the others' '
    printf "%s\n" "agents a" "fluent n: 0..2 initially any" "end when n = 0" "actions l, r" \
        "observe a: nothing" "payoff a = n" >ended.game &&
    results "load ended.game" "unroll horizon=2" show && last ".text | contains(\"start; l\")"
'

test_expect_success 'four tosses of a 37% coin are 31 nodes, however the coin is written' '
    tosses() {
        printf "%s\n" "agents ann, luck" "fluent heads: 0..4 initially 0" "action wait by ann" \
            "payoff ann = heads / 3.0" "end when heads = 4" "$1" >coin.game &&
            results "load coin.game" "unroll horizon=4 players={ann} as t" "evaluate ann=uniform" "export t t.efg" &&
            all ".[1].nodes == 31 and (.[2].payoffs.ann - 1.48 / 3 | fabs) < 1e-9" &&
            grep -F "\"heads = 1\" 37/100 \"heads = 0\" 63/100" t.efg && grep -F "{ 4/3 }" t.efg && rm t.efg
    } &&
    tosses "action toss by luck then chance {37%: heads := heads + 1 | else: nothing}" &&
    tosses "action toss(n: 1..100) by luck then if n <= 37 then heads := heads + 1"
'

test_expect_success 'outcomes keep the names of the actions that they are' '
    printf "%s\n" "agents luck, ann" "fluent n: 0..2 initially 0" "action put(k: 1..2) by luck then n := k" \
        "action wait by ann" "payoff ann = n" >named.game &&
    results "load named.game" "unroll horizon=1 players={ann} as t" "export t named.efg" &&
    grep -F "\"put(1)\" 1/2 \"put(2)\" 1/2" named.efg
'

test_expect_success 'a label leaves out what the player could foresee' '
    printf "%s\n" "agents ann, bob alternate" "fluent round: 0..9 initially 0, rain" \
        "action go by ann then round := min(9, round + 1)" "action stay by ann" \
        "action wait by bob then chance {1/3: rain | else: not rain}" "payoff ann = round" >news.game &&
    results "load news.game" "unroll horizon=5 players={ann} as t" "export t news.efg" &&
    grep -F "\"start; go; rain; stay; not rain\"" news.efg && grep -F "\"start; go; -; go; rain\"" news.efg
'

test_done
