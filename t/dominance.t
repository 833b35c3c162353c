#!/bin/sh
test_description='dominance, and the normal form of trees that forget or are too large'
. "$(dirname "$0")/support/setup.sh"

# Writes a table for Ann and Bob from its file's name, its strategies and its payoffs.
table() {
    printf '%s\n' "NFG 1 R '' { 'Ann' 'Bob' } { $2 }" "$3" | tr "'" '"' >"$1"
}

# The middle row pays Ann the argument, where an even mixture of the others pays 3/2.
hedge() {
    table hedge.nfg "{ 'up' '=mid' 'down' } { 'left' 'right' }" "3 0  $1 0  0 1   0 1  $1 2  3 0"
}

table steps.nfg "{ 'up' 'down' } { 'left' 'centre' 'right' }" "1 0  0 3   1 2  0 1   0 1  2 0"

tr "'" '"' >driver.efg <<'EOF'
EFG 2 R '' { 'Driver' } ''
p '' 1 1 'junction' { 'exit' 'on' } 0
t '' 1 '' { 0 }
p '' 1 1 0
t '' 2 '' { 4 }
t '' 3 '' { 1 }
EOF

test_expect_success 'each round says what dominates what' '
    transcript "load steps.nfg" dominance && sed 1d out >actual &&
    cat >expect <<-EOF &&
	Round 1
	  Bob: right is dominated by centre
	Round 2
	  Ann: down is dominated by up
	Round 3
	  Bob: left is dominated by centre
	Ann keeps 1 of 2: up
	Bob keeps 1 of 3: centre
	EOF
    test_cmp expect actual
'

test_expect_success 'a mixture may dominate where no pure strategy does' '
    hedge 1 && results "load hedge.nfg" dominance &&
    last ".removals[0].exact == {up: \"1/2\", down: \"1/2\"} and .remaining == {Ann: 2, Bob: 2}" &&
    last ".survivors.Ann == [\"up\", \"down\"] and .rounds == 1"
'

test_expect_success 'a difference that no double can hold decides' '
    hedge 1.4999999999999999999999 && results "load hedge.nfg" dominance && last ".remaining.Ann == 2" &&
    hedge 3/2 && results "load hedge.nfg" dominance "dominance weak=yes" &&
    all "[.[1:][].remaining.Ann] == [3, 3]"
'

test_expect_success 'weak dominance removes what is sometimes worse, but not a twin' '
    table weak.nfg "3 2" "1 0  1 0  1 0   1 0  1 0  0 0" &&
    transcript "load weak.nfg" dominance && grep -Fx "No strategy is strictly dominated." out &&
    results "load weak.nfg" "dominance weak=yes" && last ".remaining == {Ann: 2, Bob: 2}"
'

test_expect_success 'a paused run has survivors but no verdict, and goes on in a saved session' '
    results "load steps.nfg" "start dominance" "step 2" "save paused.session" &&
    all ".[2] | .remaining == null and .survivors.Bob == [\"left\", \"centre\"]" &&
    all ".[2].events[1].text == \"Bob: right is strictly dominated by centre\"" &&
    results "open paused.session" continue && last ".remaining == {Ann: 1, Bob: 1}"
'

test_expect_success 'CSV has a row for each strategy, and no name becomes a formula' '
    hedge 1 && results "load hedge.nfg" dominance "export result rows.csv" &&
    test "$(wc -l <rows.csv)" = 6 && grep "mid\",1,\"up (1/2), down (1/2)\"$" rows.csv &&
    ! grep -E ",\"?=" rows.csv
'

test_expect_success 'long lists are cut short, within 80 columns' '
    table long.nfg "60 1" "$(seq 30 | sed "s/.*/& 0 100 0/")" &&
    transcript "load long.nfg" dominance && grep -F "and 10 more; \`export result" out &&
    grep "and 10 more$" out && ! grep -E ".{81}" out
'

test_expect_success 'an absent-minded player acts alike each time, in an exported table too' '
    results "load driver.efg" dominance "export driver plans.nfg" "load plans.nfg" dominance &&
    all "[.[1, 4] | .strategies.Driver, .survivors.Driver] == [2, [\"on\"], 2, [\"on\"]]"
'

test_expect_success 'a normal form of too many cells is refused' '
    refuses "more than 1000000 cells" "generate tree depth=10 chance=0 signals=2 as big" dominance &&
    refuses "cells; write .efg" "generate tree depth=10 chance=0 signals=2 as big" "export big big.nfg"
'

test_done
