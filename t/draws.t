#!/bin/sh
test_description='chance, fractions and rewards in the rule language'
. "$(dirname "$0")/support/setup.sh"

# Writes g.game, whose fourth line is the first argument.
game() {
    printf '%s\n' 'game g(k = 3)' 'agents ann' 'fluent x: 0..3 initially 0, p, q' "$@" >g.game
}

# rejects MESSAGE LINE...: the game is refused at its fourth line.
rejects() {
    reason=$1 && shift && game "$@" && refuses "$reason" "load g.game" && grep -F "g.game:4:" err
}

# draws TEXT EFFECT: the first chance node has that text.
draws() {
    game "action go then $2" 'payoff ann = x' && rm -f t.efg &&
        results "load g.game" "unroll horizon=1 as t" "export t t.efg" &&
        { grep -F "$1" t.efg || { cat t.efg && false; }; }
}

test_expect_success 'probabilities are decimals, percentages, fractions or weights' '
    draws "\"p\" 1/8 \"not p\" 7/8" "chance {0.125: p | 0.875: nothing}" &&
    draws "\"p\" 1/8 \"not p\" 7/8" "chance {12.5%: p | else: nothing}" &&
    draws "\"p\" 3/100 \"not p\" 97/100" "chance {k%: p | (100 - k)%: not p}" &&
    draws "\"p\" 1/3 \"not p\" 2/3" "chance {1/k: p | 1 - 1/k: nothing}" &&
    draws "\"p\" 3/4 \"not p\" 1/4" "weights {k: p | 1: nothing}" &&
    draws "\"p\" 3/10 \"not p\" 7/10" "chance {min(1, k/10, abs(-0.4)): p | else: nothing}" &&
    draws "\"p\" 3/4 \"not p\" 1/4" "chance {sum(i: 1..2. 1/(2*i)): p | else: nothing}" &&
    draws "\"p\" 1/2 \"not p\" 1/2" "chance {if k / 2 = 1 then 50% else 1: p | else: nothing}" &&
    draws "\"p\" 1/4 \"not p\" 3/4" "chance {-1 / (x - 4): p | else: nothing}" &&
    draws "\"x = 1\" 1/6 \"x = 2\" 1/3 \"x = 3\" 1/2" "weights {each d: 1..k. d: x := d}"
'

test_expect_success 'a wrong sum is an error at its line, even where no play gets' '
    rejects "add up to 99/100, which is less than 1" "action go then chance {0.33: p | 0.33: q | 0.33: nothing}" &&
    rejects "add up to 11/10, which is more than 1" "action go when x = 1 then chance {60%: q | 50%: x := 1 | else: nothing}" &&
    rejects "add up to 100, which" "action go then chance {37: p | 63: q}" &&
    rejects "probability would be negative" "action go then chance {-0.5: p | 1.5: q}" &&
    rejects "no outcome would have any weight" "action go then weights {0: p | k - 3: q}" &&
    rejects "divide by zero" "action go then chance {1/(k - 3): p | else: q}"
'

test_expect_success 'a fault that depends on the state or on an outcome comes with its play' '
    rejects "would add up to more than 1" "action go then chance {x/2: p | else: q}, x := min(3, x + 1)" &&
    grep "3 ann=go" err &&
    rejects "x would become 4, outside" "action go then chance {99%: nothing | 1%: x := x + 2}" &&
    rejects "different values" "action go then x := 1, chance {1/2: x := 1 | else: x := 2}" &&
    rejects "reward would be negative" "reward r = 1 - x" "action go then x := 2" &&
    game "action go then chance {(3 - x)/3: x := x + 1 | else: nothing}" && results "load g.game"
'

test_expect_success 'what could be misread is refused' '
    rejects "rounds down" "action go then chance {third: p | else: q}" "define third = 1/3" &&
    rejects "only the last outcome" "action go then chance {else: p | 1/2: q}" &&
    rejects "give it a weight" "action go then weights {1: p | else: q}" &&
    rejects "effects of this outcome" "action go then chance {x % 2: p | else: q}" &&
    rejects "another outcome" "action go then chance {1/2: p 1/2: q}" &&
    rejects "numbers are whole" "action go then chance {if x < 0.5 then 1 else 0: p | else: q}" &&
    rejects "numbers are whole" "action go then chance {1: x := 0.5}" &&
    rejects "at most 15 digits" "action go then chance {0.1234567890123456789012: p | else: q}" &&
    rejects "cannot depend on chance" "action go then chance {1/2: p | else: q}" "forbid next(p)" &&
    rejects "another name" "reward cost = 1" &&
    rejects "unboundedly many" "action go then weights {each t: T. 1: p}" "sort T = {...} bound 1" &&
    rejects "unboundedly many" "action go then forall t: T. chance {1/2: p | else: nothing}" "sort T = {...} bound 1"
'

test_expect_success 'independent draws do not multiply out, unless one fluent reads them all' '
    game "action go then forall i: chance {1/2: lit(i) | else: not lit(i)}" "fluent lit(1..40)" &&
    results "load g.game" "holds engine=symbolic evidence=no EX forall i: lit(i)" && last .holds &&
    rejects "more than 10,000 outcomes" "action go then forall i: chance {1/2: lit(i) | else: not lit(i)}" \
        "fluent lit(1..40)" "observe ann: count(lit)" &&
    game "action go then forall i: 1..40. if n = i then chance {1/i: n := 1 | else: n := min(40, i + 1)}" \
        "fluent n: 1..40 initially 2" &&
    results "load g.game" reachable && last ".states == \"40\""
'

test_expect_success 'the new words are still free as names' '
    game "fluent chance, weights(0..1), reward, nothing, each" \
        "action go then chance, weights(1), reward, nothing, chance {1: \"nothing\", each}" "goal F" "reward" &&
    results "load g.game" "check all" "holds AX (chance and weights(1) and nothing and each)" &&
    all ".[1].winning and .[2].holds"
'

test_expect_success 'a payoff is exact only if it has a decimal point' '
    pays() {
        game "action go then x := 1" "end when x = 1" "payoff ann = $1" &&
            results "load g.game" "unroll horizon=1" "evaluate ann=uniform" &&
            last "(.payoffs.ann - $2 | fabs) < 1e-9"
    } &&
    pays 0.5 0.5 && pays "-1.0/3" "-1/3" && pays "x/4 + 0.5" 0.75 && pays "(x + 6)/2" 3 &&
    pays 1/3 0 && all ".[0].warning | contains(\"write 1.0/3\")"
'

test_expect_success 'fractional payoffs are compared exactly, and are no whole numbers' '
    game "action go then x := 1" "payoff ann = x / 3.0" &&
    results "load g.game" "holds AX (payoff(ann) = 1/3 and payoff(ann) > 0.33 and payoff(ann) < 1)" && last .holds &&
    refuses "can be fractions" "load g.game" "holds payoff(ann) in 0..1"
'

test_expect_success 'an outcome that can happen is picked against the coalition' '
    game "action risk then chance {k%: q | else: p}" "action wait" "goal not q U p" \
        "strategy sure for ann do risk ensuring p" &&
    results "load g.game" "check all" "check engine=symbolic all" "verify sure G not q" \
        "load g.game k=0 as safe" seek "certify safe.json" "audit safe.json" "synthesize all as m" "verify m" \
        "verify sure G not q" &&
    all "(.[1].winning or .[2].winning or .[3].holds | not) and .[4].chance and .[5].cost == 1 and .[7].valid and .[9].holds and .[10].holds"
'

test_expect_success 'a proof that ignores an outcome is not valid' '
    game "action risk then chance {k%: q | else: p}" "action wait" "goal not q U p" &&
    results "load g.game" seek "certify none.json" "audit none.json" && last .valid &&
    results "load g.game k=0" "certify one.json" "audit one.json" "load g.game as risky" "audit one.json" &&
    all ".[2].valid and .[4].valid == false"
'

test_expect_success 'a game with chance is saved, exported and described' '
    results "load $examples/relay.game" "export relay copy.game" "save relay.session" "load copy.game" reachable \
        "open relay.session" reachable &&
    all ".[0].chance and .[0].rewards == [\"rounds\"] and .[4].states == .[6].states and (.[4].states | tonumber) > 50"
'

test_done
