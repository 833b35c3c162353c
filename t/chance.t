#!/bin/sh
test_description='probabilities at the prompt: goals, strategies, plays, sessions and refusals'
. "$(dirname "$0")/support/setup.sh"

relay="load $examples/relay.game"
quote="'"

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

test_expect_success 'a machine in a play may test any condition, but none that the game lacks' '
    machine() {
        printf "agents %s\nstate s0\n  %s does %s if \"%s\"\n  %s does %s\n" "$1" "$1" "$2" "$3" "$1" "$4" >m.machine
    } &&
    machine ann bold "s < 1" safe && results "load toss.prism" "load m.machine" "play machine=m" &&
    last ".moves[0].move == \"bold\"" &&
    machine sender shout "charge > at" whisper &&
    results "$relay" "goal P>=0.3 F delivered" "load m.machine" "play machine=m" && last ".moves[0].move == \"shout\"" &&
    machine sender shout "last(jammer) = nop" whisper &&
    refuses "does not keep" "$relay" "goal P>=0.3 F delivered" "load m.machine" "play machine=m" &&
    machine ann bold wno safe && refuses "has the fact" "load toss.prism" "load m.machine" "play machine=m" &&
    machine anne bold won safe && refuses "has the agent" "load toss.prism" "load m.machine" "play machine=m"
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

test_expect_success 'a refusal says what the matter is' '
    shout="spec loud for sender: shout" &&
    refuses "won for sure" "$relay" "$shout" "goal P>=0.9 F delivered" "verify loud" &&
    refuses "won for sure" "$relay" "$shout" "verify loud P>=0.9 F delivered" &&
    results "$relay" "$shout" "goal P>=0.3 F delivered" "verify loud F charge < 5" "check {}" "commit loud" "check {}" &&
    all ".[3].holds and [.[4, 6].winning] == [false, true]" &&
    for command in "verify a" "synthesize {ann}" "spec a for ann: safe" "commit a" unroll; do
        refuses "does not apply to a PRISM model" "load toss.prism" "$command" || return 1
    done &&
    refuses "list of the states" "$relay" "holds engine=symbolic P>=0.1 F delivered" &&
    refuses "does not apply to a game of chance" "$relay" "goal P>=0.1 F delivered" "check {} engine=symbolic"
'

test_expect_success 'a value without a coalition is not said to be raised, and a machine is named' '
    cat >chain.prism <<-END &&
	dtmc
	module m s : [0..2]; [] s=0 -> 0.3 : (s$quote=1) + 0.7 : (s$quote=2); endmodule
	rewards "time" true : 2; endrewards
	END
    transcript "load chain.prism" "value F s=1" "value reward=time F s>0" "load toss.prism" "value <<>> F won" \
        "value minimize=yes <<>> F s=3" "value strategy=best <<ann>> F won" &&
    cat >expected <<-\END &&
	The probability is 0.3.
	The expected time is 2.
	Whatever the agents do, the probability is at least 0.25.
	Whatever the agents do, the probability is at most 0.75.
	{ann} can raise the probability to 0.5.
	best: a machine of 1 state and 1 rule; `show best` prints it.
	END
    grep -v -e ^chain: -e ^toss: out >actual && test_cmp expected actual
'

test_expect_success 'the curve takes the path of a sure goal, if that is just one path' '
    results "$relay" curve "curve F delivered" "goal G not delivered" curve "curve G not delivered" &&
    all ".[1].curve == .[2].curve and .[4].curve == .[5].curve and .[1].curve != .[4].curve" &&
    refuses "give a path" "$relay" "goal F delivered and charge = 5" curve &&
    refuses "give a path" "$relay" "goal G F delivered" curve
'

test_expect_success 'a path may speak of a last action, where the agents see it' '
    path="F last(sender) = shout" &&
    results "$relay" "value <<sender>> $path" "value <<guard>> $path" "holds <<sender>> P>=1 $path" "curve $path" &&
    all "[.[1, 2].value] == [1, 0] and .[3].holds and [.[4].curve[].cost] == [0, 1]" &&
    { cat "$examples/relay.game" && echo "observe guard: at, charge, power, shielded"; } >seen.game &&
    results "load seen.game" "value <<sender>> F delivered" "value information=perfect <<sender>> $path" &&
    refuses "probabilities need" "load seen.game" "value <<sender>> $path" &&
    refuses "information=perfect" "load seen.game" "goal P>=1 $path" "check {sender}"
'

test_expect_success 'a report gives the outcomes of its play, and which way the probability is bounded' '
    results "load toss.prism" "goal P<=0.25 F won" "report low.md" &&
    grep -q "a probability of at most 0.25" low.md && grep -qF "| \`spoil\` | \`s=3\` | 0.75 |" low.md
'

test_expect_success 'the names of rewards are completed' '
    results "$relay" "complete \"value reward=r\"" && last ".words | length == 1 and (.[0] | endswith(\"rounds\"))"
'

test_done
