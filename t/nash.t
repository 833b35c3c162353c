#!/bin/sh
test_description='Nash equilibria of any tree or table, and payoff matrices from spreadsheets'
. "$(dirname "$0")/support/setup.sh"

cp "$examples/inspection.csv" .

# An entrant may stay out. If it comes in, the two play a game that has only a mixed equilibrium.
cat >entry.efg <<'EOF'
EFG 2 R "" { "Entrant" "Firm" }
p "" 1 1 "door" { "out" "in" } 0
t "" 1 "" { 2 5 }
p "" 1 2 "price" { "low" "high" } 0
p "" 2 1 "reply" { "fight" "share" } 0
t "" 2 "" { 0 2 }
t "" 3 "" { 3 0 }
p "" 2 1 0
t "" 4 "" { 1 0 }
t "" 5 "" { 0 1 }
EOF

# The driver forgets whether it has turned, and the absent-minded one cannot tell two exits apart.
cat >forgets.efg <<'EOF'
EFG 2 R "" { "Driver" "Guard" }
p "" 1 1 "first" { "l" "r" } 0
p "" 1 2 "second" { "l" "r" } 0
t "" 1 "" { 1 0 }
t "" 2 "" { 0 0 }
p "" 1 2 0
t "" 3 "" { 0 0 }
p "" 2 1 "gate" { "open" "shut" } 0
t "" 4 "" { 8 4 }
t "" 5 "" { 0 0 }
EOF
cat >absent.efg <<'EOF'
EFG 2 R "" { "Driver" }
p "" 1 1 "exit" { "off" "on" } 0
t "" 1 "" { 0 }
p "" 1 1 0
t "" 2 "" { 4 }
t "" 3 "" { 1 }
EOF

# Succeeds if a table with some options is this game: its payoffs in the order of a .nfg file.
reads_as() {
    printf '%b' "$1" >m.csv && results "load m.csv $2" "export m m.nfg" &&
        tail -n +2 m.nfg | grep -v '[{"]' | xargs >actual && echo "$3" >expect && test_cmp expect actual
}

is_refused() {
    printf '%b' "$1" >m.csv && refuses "$3" "load m.csv $2"
}

test_expect_success 'two players get an equilibrium in exact fractions, which becomes current' '
    results "load inspection.csv" nash evaluate &&
    all ".[0].agents == [\"Supplier\", \"Inspector\"] and .[1].confirmed and .[1].value == null" &&
    all ".[1].exact.payoffs.Supplier == \"4\"" &&
    last ".gap < 1e-9 and .payoffs.Inspector == 2.75" &&
    transcript "load inspection.csv" nash && grep -q "Comply 3/4, Cut corners 1/4" out
'

test_expect_success 'a constant sum keeps its value, and gains payoffs and fractions' '
    results "generate kuhn" nash && last ".method == \"lp\" and .exact.payoffs[\"Player 1\"] == \"-1/18\"" &&
    awk "BEGIN { srand(1); for (i = 0; i < 64; i++) printf \"%d%s\", rand() * 99999, i % 8 == 7 ? \"\n\" : \",\" }" >duel.csv &&
    results "load duel.csv payoffs=zero-sum" nash "nash method=lemke" &&
    all ".[1].exact.payoffs == .[2].exact.payoffs and (.[1].exact.payoffs.Row | length) > 15"
'

test_expect_success 'one, three and four players are solved too' '
    for players in 1 3 4; do
        results "generate tree players=$players seed=$players" nash evaluate &&
            all ".[1].confirmed" && last ".gap < 1e-6" || return 1
    done
'

test_expect_success 'regret matching says how far it has got, and no more' '
    results "generate tree players=3" "nash method=cfr iterations=1" "nash method=cfr" &&
    all ".[1] | .iterations == 1 and .gap > 0 and .confirmed == false" && last ".confirmed" &&
    transcript "generate tree players=3" "nash method=cfr iterations=1" && grep -q "no equilibrium;" out
'

test_expect_success 'none found is not none exists, and methods that do not suit are refused' '
    refuses "though every game has one" "load inspection.csv" "nash iterations=1 method=logit" &&
    refuses "needs two players and a constant sum" "load inspection.csv" "nash method=lp" &&
    refuses "is for two players" "generate tree players=3" "nash method=lemke" &&
    refuses "cannot be combined" "load inspection.csv" "nash all=yes subgame=yes" &&
    refuses "perfect recall" "load forgets.efg" nash
'

test_expect_success 'pivots can be stepped, and a saved run goes on to the same answer' '
    results "load inspection.csv" nash "start nash" step "save s.session" &&
    all ".[3].events[0].kind == \"pivot\"" && gojq -c "select(.command == \"nash\").exact" out >expect &&
    results "open s.session" continue && tail -n 1 out | gojq -c .exact >actual && test_cmp expect actual
'

test_expect_success 'a subgame-perfect equilibrium says what is done off its path' '
    results "load entry.efg" "nash subgame=yes" evaluate "export entry s.csv" "start nash subgame=yes" \
        "step until=subgame" &&
    all ".[1].exact.strategy == {Entrant: {door: {out: \"1\"}, price: {low: \"1/3\", high: \"2/3\"}},
        Firm: {reply: {fight: \"3/4\", share: \"1/4\"}}} and .[1].subgames == 2" &&
    last ".events[-1].text | startswith(\"after in, \")" && grep -q price s.csv
'

test_expect_success 'strategies are evaluated without perfect recall' '
    results "load forgets.efg" evaluate "evaluate 1=best" "load absent.efg" evaluate &&
    all ".[1] | .payoffs == {Driver: 1.25, Guard: 0.5} and .best_payoffs == {Driver: 4, Guard: 1}" &&
    all ".[2].payoffs.Driver == 4" && last ".payoffs.Driver == 1.25 and .gap == null" &&
    refuses "cannot be found" "load absent.efg" "evaluate 1=best"
'

dilemma='3 3 5 0 0 5 1 1'

test_expect_success 'a matrix may be typed in the ways of textbooks' '
    reads_as ",C,D\nC,\"3,3\",\"0,5\"\nD,\"5,0\",\"1,1\"\n" "" "$dilemma" &&
    reads_as "A dilemma\r\n\r\n;C;D\r\nC;(3, 3);(0, 5)\r\nD;(5, 0);(1, 1)\r\nYears saved\r\n" "" "$dilemma" &&
    reads_as ",C,D\nC,(3,3),(0,5)\nD,(5,0),(1,1)\n" "" "$dilemma" &&
    reads_as ",C,,D,\nC,3,3,0,5\nD,5,0,1,1\n" "" "$dilemma" &&
    reads_as "3 3,0 5\n5 0,1 1\n" "separator=comma payoffs=pairs" "$dilemma" &&
    reads_as "\"3;3\",\"0;5\"\n\"5;0\",\"1;1\"\n" "" "$dilemma" &&
    reads_as ",1,2\n1,\"3, 3\",\"0, 5\"\n2,\"5, 0\",\"1, 1\"\n" "" "$dilemma" &&
    reads_as "Ann\n,C,D\nC,3,0\nD,5,1\n\nBob\n,C,D\nC,3,5\nD,0,1\n" "" "$dilemma" &&
    reads_as ",1,2\n1,3,0\n2,5,1\n,1,2\n1,3,5\n2,0,1\n" "" "$dilemma" &&
    reads_as ",C,D\nC,3,0\nD,5,1\n" payoffs=symmetric "$dilemma" &&
    reads_as ",,Bob,\n,,C,D\nAnn,C,\"3, 3\",\"0, 5\"\n,D,\"5, 0\",\"1, 1\"\n" "" "$dilemma" &&
    all ".[0].agents == [\"Ann\", \"Bob\"]"
'

test_expect_success 'single numbers are a zero-sum game, and fractions stay exact' '
    reads_as ",l,r\nu,1/3,\342\210\2222\nd,0,1.5\n" "" "1/3 -1/3 0 0 -2 2 1.5 -1.5" &&
    all ".[0].warning | test(\"zero-sum\")" &&
    reads_as ";l;r\nu;0,5;2\nd;0;1\n" "" "0.5 -0.5 0 0 2 -2 1 -1" &&
    reads_as ",h,t\nh,0,1\nt,-1,0\n" "" "0 0 -1 1 1 -1 0 0"
'

test_expect_success 'a matrix that could be two games, or is damaged, is refused' '
    is_refused ",C,D\nC,3,0\nD,5,1\n" "" "payoffs=symmetric" &&
    is_refused ";l;r\nu;3,3;0,5\nd;5,0;1,1\n" "" "payoffs=pairs or decimal=comma" &&
    is_refused ",l,r\nu,3/3,0/5\nd,5/1,1/1\n" "" "pairs or fractions" &&
    is_refused ",l,r\nu,\"3, 3\",\"0, 5\"\nd,\"5, 0\",1\n" "" "expected two payoffs" && last ".error.line == 3" &&
    is_refused ",l,r\nu,1,2\nd,3,x\n" "" "expected a row of payoffs" &&
    is_refused ",l,r\nu,1,2\nd,3,4,5\n" "" "more payoffs" &&
    is_refused ",l,r\nu,1,2\nd,3\n" "" "payoff" &&
    is_refused ",l,r\nu,1,2\nd,3,4\n,u,d\nl,1,2\nr,3,4\n" "" "same rows and columns" &&
    is_refused "party,seats,votes\na,5,100\nb,3,80\n" "" "quota="
'

test_done
