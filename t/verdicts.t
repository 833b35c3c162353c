#!/bin/sh
test_description='Verdicts: dead ends, overflow, fairness, no start, the name goal, and old sessions'
. "$(dirname "$0")/support/setup.sh"

cp "$source_root"/t/verdicts/* .
guard='load guard.csv start=door goal=vault'
named='load named-node.csv start=s goal=t'

cat >guard.strips <<END
agents guard
props door vault
start guard door
goal vault
rule admit owner guard next guard pre door add vault del door
rule refuse owner guard next guard pre door del door
END

cat >guard.ispl <<END
Agent guard
  Vars: at : {door, inside, away}; end Vars
  Actions = {admit, refuse}; Protocol: at = door : {admit, refuse}; end Protocol
  Evolution: at = inside if Action = admit; at = away if Action = refuse; end Evolution
end Agent
Evaluation vault if guard.at = inside; end Evaluation
InitStates guard.at = door; end InitStates
Groups g = {guard}; end Groups
Formulae <g> G !vault; EG !vault; end Formulae
END

test_expect_success 'a play that stops stays where it is, in every format' '
    for game in "$guard" "load guard.strips" "load guard.ispl"; do
        results "$game" "goal G not vault" seek "holds <<guard>> G not vault" "holds EG not vault" \
            "holds <<guard>> X X G vault" "synthesize {guard}" "verify plan" "why {}" \
            "pure-nash guard=\"G not vault\"" &&
        all ".[2].coalition == [\"guard\"] and (.[3:8] | all(.holds)) and (.[8].winning | not)" &&
        last ".winners == [\"guard\"]" || return 1
    done
'

test_expect_success 'only the formulas of an ISPL file keep the reading of MCMAS, with its warning' '
    results "load guard.ispl" holds holds &&
    all ".[1:] | all(.verdicts == [false, false] and (.warning | test(\"deadlock\")))"
'

test_expect_success 'why says that a play has stopped, whether that wins or loses' '
    transcript "$guard" "goal G not vault" "why {guard}" && grep "no move left.*play is won" out &&
    transcript "$guard" "goal X X door" "why {guard}" && grep "no move left.*play is lost" out
'

test_expect_success 'a member that may make no move without an offer can stay' '
    for engine in explicit symbolic; do
        results "load guard.strips" "goal G not vault" "offer keys allow={admit, refuse}" \
            "bargain {guard} engine=$engine" "goal F vault" "bargain {guard} engine=$engine" &&
        all "[.[3, 5].cost] == [0, 1]" || return 1
    done
'

test_expect_success 'nobody wins by overflow, or by a strategy that overflows' '
    results "load overflow.ispl" seek winners "holds <<Miner>> X X X false" \
        "spec greed for Miner: dig" "verify greed" "verify greed X X Miner.ore = 2" \
        "verify greed X X X X not goal or F goal" "goal X X X Miner.ore = 2" "check {Miner}" &&
    all ".[1].coalition == [\"Buyer\"] and .[2].minimal == [[\"Buyer\"]]" &&
    all "[.[3, 5, 6, 7].holds] == [false, false, true, false] and .[9].winning" &&
    results "load overflow.ispl" "play {Miner}" "move dig" "move dig" &&
    last ".moves[2].actions.Miner == \"rest\""
'

test_expect_success 'a clock that runs out in every play stops it' '
    sed "s/ if Action = dig/ if ore >= 0/" overflow.ispl >clock.ispl &&
    results "load clock.ispl" "goal G not goal" winners && last ".minimal == [[\"Buyer\"]]"
'

test_expect_success 'nobody wins by making every play unfair' '
    results "load unfair.game" seek winners power "synthesize {a, b}" "verify plan" &&
    all ".[1].coalition == [\"b\"] and .[2].minimal == [[\"b\"]] and .[3].banzhaf.a == 0" &&
    last ".holds" &&
    refuses "fair play" "load unfair.game" "spec sloth for a: idle" "verify sloth"
'

test_expect_success 'a game without a start is an error' '
    for question in seek winners power "check {a}" "play {a}" "holds true" "synthesize {a}"; do
        refuses "no start" "load empty.game" "$question" || return 1
    done
'

test_expect_success 'a node called goal needs quotes, and never stands in for the goal' '
    results "$named" "synthesize {a}" "holds <<a>> F goal" "holds <<a>> F \"goal\"" \
        "goal F goal" seek "goal F \"goal\"" seek "goal reset" \
        "spec stray for a: \"s->goal\"" "verify stray" "commit stray" seek &&
    all "[.[1, 2, 3, 10].holds] == [false, false, true, false]" &&
    all "[.[5, 7, 12].coalition] == [[\"a\", \"b\"], [\"a\"], null]"
'

test_expect_success 'nor does it in a specification, written or synthesised' '
    printf "from,to,owner\ns,goal,a\ns,x,a\ngoal,t,a\ngoal,x,a\n" >via.csv &&
    results "load via.csv start=s goal=t" "synthesize {a}" "verify plan_rules" \
        "spec fact for a: \"s->goal\" | if \"goal\" do \"goal->t\"" "verify fact" \
        "spec keyword for a: \"s->goal\" | if goal do \"goal->t\"" "verify keyword" &&
    all "[.[2, 4, 6].holds] == [true, true, false]"
'

test_expect_success 'nor does a fluent, outside the file that declares it' '
    printf "agents a, b\nfluent goal\nfluent won\naction near by a then goal\n" >fluent.game &&
    printf "action win by b when goal then won\naction idle\ngoal won and goal\nholds <<a>> F goal\n" >>fluent.game &&
    results "load fluent.game" seek holds "holds <<a>> F goal" "holds <<a>> F \"goal\"" &&
    all ".[1].cost == 2 and .[2].verdicts == [true] and [.[3, 4].holds] == [false, true]"
'

test_expect_success 'a released session opens whole, without its wrong answers' '
    results "open released.session" list "use overflow" seek "use counting" continue \
        "use unfair" winners "use paused" continue "use named" seek "use votes" seek \
        "show by_overflow" &&
    all ".[0].warning | test(\"overflow, counting, unfair, guard.*by_overflow.*worked out again\")" &&
    all "(.[0].outdated | index(\"votes\") | not) and (.[1].objects | length) == 10" &&
    all ".[3].coalition == [\"Buyer\"] and .[5].minimal == [[\"Buyer\"]] and .[7].minimal == [[\"b\"]]" &&
    all ".[9].coalition == [\"guard\"] and .[11].cost == 2 and .[13].checks == 0" &&
    last ".text | test(\"ask again\") and (test(\"Miner\") | not)"
'

test_done
