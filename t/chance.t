#!/bin/sh
test_description='probabilities at the prompt: goals, strategies, plays, sessions and refusals'
. "$(dirname "$0")/support/setup.sh"

relay="load $examples/relay.game"

cat >toss.prism <<'END'
smg
player ann [safe], [bold] endplayer
player bob [spoil], [allow] endplayer
module toss
  s : [0..3];
  [safe]  s=0 -> 0.5 : (s'=2) + 0.5 : (s'=3);
  [bold]  s=0 -> (s'=1);
  [spoil] s=1 -> 0.25 : (s'=2) + 0.75 : (s'=3);
  [allow] s=1 -> 0.9 : (s'=2) + 0.1 : (s'=0);
endmodule
label "won" = s=2;
END

test_expect_success 'each goal has its own knowledge' '
    results "load toss.prism" "goal P>=0.5 F won" seek "goal P>0.5 F won" seek "goal P>=0.25 F won" seek &&
    all "[.[2, 4, 6].coalition] == [[\"ann\"], [\"ann\", \"bob\"], []]"
'

test_expect_success 'a game of rules has the same commands' '
    results "$relay" "goal P>=0.9 F delivered" seek winners power block why "goal reset" seek &&
    all ".[2].cost == 6 and .[3].minimal_winning_count == \"2\" and .[4].banzhaf.sender == 0.375" &&
    all ".[5].cost == 1 and .[6].without.guard < 0.6 and .[6].with.jammer > 0.99 and .[8].cost == null"
'

test_expect_success 'the strategy is a machine, which a play follows' '
    results "load toss.prism" "goal P>=0.5 F won" "strategy {ann} as plan" "play machine=plan" &&
    last ".moves[0].move == \"safe\" and (.state == \"won\" or .state == \"lost\")" &&
    results "load toss.prism" "value strategy=both <<ann, bob>> F won" "goal P>=1 F won" "play machine=both" &&
    last ".moves[0].move == \"bold\" and .state == \"won\""
'

test_expect_success 'outcomes are drawn from the seed' '
    for seed in 1 2 3 4 5 6 7 8; do
        results "set seed $seed" "load toss.prism" "goal P>=0.5 F won" "play {ann}" move undo move &&
            all ".[4].state == .[6].state" && tail -n 1 out | jq -r .state || return 1
    done >endings && grep -qx won endings && grep -qx lost endings
'

test_expect_success 'a session keeps the properties, the goal, a run and a play' '
    echo "<<ann>> Pmax=? [ F \"won\" ]" >toss.props &&
    results "load toss.prism props=toss.props" "goal P>0.5 F won" "play control=all" "move bold" \
        "start curve" step "save toss.session" && rm toss.props &&
    results "open toss.session" continue "move allow" holds seek &&
    all "[.[1].curve[].value] == [0.25, 0.5, 1] and .[2].moves[1].move == \"allow\"" &&
    all ".[3].verdicts == [0.5] and .[4].cost == 2"
'

test_expect_success 'the curve exports as rows and as a plot, and a report says what P is' '
    results "load toss.prism" "curve F won" "export result c.csv" "export result c.svg" \
        "goal P>=0.5 F won" "report r.md" &&
    test "$(wc -l <c.csv)" = 4 && grep -q "<svg" c.svg && grep -q "a probability of 0.5" r.md
'

test_expect_success 'what has no meaning for a probability is refused' '
    refuses "has no goal" "load toss.prism" seek &&
    refuses "only agents can be blocked" "load toss.prism" "goal P>=0.5 F won" "block what=moves" &&
    refuses "no proofs" "load toss.prism" "goal P>=0.5 F won" "certify p.json" &&
    refuses "have rewards and no costs" "load toss.prism" "cost actions safe=1" &&
    refuses "action costs need" "$relay" "goal P>=0.9 F delivered" "cost actions shout=1" seek &&
    refuses "the goal is a probability" "$relay" "goal P>=0.9 F delivered" "synthesize {sender}" &&
    refuses "the goal is a probability" "$relay" "goal P>=0.9 F delivered" "offer x forbid=jam" "bargain {sender}" &&
    refuses "probabilities need" "load $examples/pager.game" "value <<operator>> F true" &&
    refuses "has no chance" "load $examples/supply-chain.strips" "goal P>=0.5 F goal"
'

test_done
