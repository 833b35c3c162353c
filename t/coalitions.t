#!/bin/sh
test_description='costs, goals, explanations, proofs and edge lists as a user meets them'
. "$(dirname "$0")/support/setup.sh"

cp -r "$examples" examples
council='load examples/council.strips'

pay() {
    printf '%b' "$1" >pay.csv
}

pays_the_same() {
    pay "$1" && results "$council" "cost hire pay.csv" && last '.hire == {FR: 1200, DE: 1.5, IT: 1, BE: 1, NL: 1, LU: 1}'
}

test_expect_success 'costs are read as spreadsheets save them' '
    pays_the_same "FR,1200\nDE,1.5" &&
    pays_the_same "\0357\0273\0277Pay, 1958\r\n\r\nAgent;Cost\r\nFR;1.200,00\r\n;\r\nDE;1,5\r\n" &&
    pays_the_same "sep=|\ncost|note|agent\n1200|big|fr\n\"1,5\"||DE\n" &&
    pays_the_same "\tLand\tLohn\n\tFR \t1 200\n\tDE\t1.5\n"
'

test_expect_success 'a doubtful cost is refused at its line, and changes nothing' '
    pay "FR;2\nDE;+123.456" && refuses ambiguous "$council" "cost hire pay.csv" &&
    pay "FR;2\nDE;1.500" && refuses ambiguous "$council" "cost hire pay.csv" && last ".error.line == 2" &&
    pay "FR,1,5" && refuses "comma" "$council" "cost hire pay.csv" &&
    pay "FR,1\nFR,2" && refuses "another cost" "$council" "cost hire pay.csv" &&
    pay "FR,1\nXX,2" && refuses "unknown agent" "$council" "cost hire pay.csv" &&
    pay "FR,cheap" && refuses "not a plain number" "$council" "cost hire pay.csv" &&
    test_expect_code 1 results "set keep-going yes" "$council" "cost hire FR=9 DE=-1" cost &&
    last ".hire.FR == 1"
'

test_expect_success 'a star is all the others, and costs add up exactly' '
    results "$council" "cost hire FR=5" "cost hire DE=0.1 *=0.2" "cost hire IT=7" seek "cost reset" &&
    all ".[3].hire == {FR: 0.2, DE: 0.1, IT: 7, BE: 0.2, NL: 0.2, LU: 0.2} and .[4].cost == 0.7" &&
    last ".hire.IT == 1"
'

test_expect_success 'new costs keep the knowledge, and a new goal does not' '
    results "$council" winners "cost hire FR=9" seek "goal F v4" knowledge &&
    all ".[3].checks == 0" && last ".unknown_count == \"64\""
'

test_expect_success 'reload and copy keep costs, goal and requirements' '
    results "$council" "cost hire DE=3" "require not FR" "goal F v4" reload "copy as twin" seek &&
    last ".coalition == [\"IT\"]"
'

test_expect_success 'bad formulas are refused at their column' '
    refuses "did you mean" "$council" "goal F (v4 and F v122)" && last ".error.column == 18" &&
    refuses "expected" "$council" "require FR and" &&
    refuses "compare it" "$council" "require FR + DE" &&
    refuses "did you mean" "$council" "goal <<FR>> F v122" && last ".error.column == 15" &&
    refuses "1000 deep" "$council" "goal $(printf "(%.0s" $(seq 2000))v4" &&
    results "$council" "goal F $(printf "(%.0s" $(seq 990))v4$(printf ")%.0s" $(seq 990))" &&
    refuses "states of memory" "generate random agents=30" "goal $(seq -f "F p%g and" -s " " 25) true"
'

test_expect_success 'any name can stand in a formula' '
    printf "agents web-1 and 7 G\nprops G F up-time\nstart web-1 F\ngoal G\n" >names.strips &&
    echo "rule r owner web-1 next 7 add G up-time" >>names.strips &&
    results "load names.strips" "goal F G and F \"F\" and F up-time" "require \"and\" and 7" \
        "cost formula web-1 + 2*\"and\" + \"7\"-1 + G" seek &&
    last ".coalition == [\"and\", \"7\"] and .cost == 2"
'

test_expect_success 'what cannot be done is refused by name' '
    refuses "finite time" "$council" "goal G v0" "cost actions *=1" seek &&
    refuses "engine=minmax" "$council" "goal G v0" "seek engine=minmax" &&
    refuses "method=coalition" "$council" "seek method=position order=random" &&
    refuses "requirements" "$council" "require FR or DE" "certify proof.json" &&
    refuses "who is in the coalition" "$council" "offer x forbid=FR_no" "bargain {FR}"
'

test_expect_success 'the trace marks useless checks' '
    results "$council" "seek method=coalition" trace &&
    last ".events as \$all | \$all[0] | \$all[.useless_after - 1].winning"
'

test_expect_success 'why names who blocks, and where' '
    results "load $chain" "why {factory, port}" &&
    last ".blockers == [\"depot\", \"courier\"] and .state == \"lost\" and
        (.moves[-1] | .instead == \"deliver\" and .facts == [\"packed\", \"landed\"])"
'

test_expect_success 'free moves never make a strategy go round in circles' '
    printf "from,to,owner,cost\na,b,x,0\nb,a,x,0\nb,end,x,5\na,end,x,5\n" >loop.csv &&
    results "load loop.csv start=a goal=end" why && last ".cost == 5 and (.moves | length) == 1"
'

test_expect_success 'a machine is exported, read back, saved and played against' '
    results "load $chain" "strategy {trucker, port, courier, factory} as plan" "export plan plan.machine" \
        "drop plan" "load plan.machine" "play machine=plan" "drop plan" "save plan.session" &&
    results "open plan.session" "move 1" && last ".state == \"won\"" &&
    refuses "the game does not" "$council" "load plan.machine" "play machine=plan" &&
    printf "agents port\nstate s\n  port does fly\n" >odd.machine &&
    refuses "a move of airline" "load $chain" "load odd.machine" "play machine=odd" &&
    printf "agents a\nstate s\n  goto t\n" >bad.machine && refuses "unknown state" "load bad.machine"
'

test_expect_success 'Graphviz reads the drawings, and names stay text' '
    printf "%s\n" "from,to,owner" "\"a\"\"];x\",b\\N,<i>&lt;" "\"a\"\"];x\",c,<i>&lt;" >odd.csv &&
    results "load odd.csv start=\"a\\\"];x\" goal=c" strategy "export odd game.dot" \
        "export strategy machine.dot" "export lattice lattice.dot" &&
    for drawing in game machine lattice; do
        dot -Tsvg $drawing.dot >$drawing.svg && grep -F "&lt;i&gt;&amp;lt;" $drawing.svg || return 1
    done &&
    grep -F "b\\N" game.svg && test "$(grep -c "class=\"node\"" game.svg)" = 4
'

same_graph() {
    printf '%b' "$1" >graph.csv && results "load graph.csv start=s goal={t, u}" seek && last '.cost == 2.5'
}

test_expect_success 'edge lists are read as tools write them' '
    same_graph "s,t,x,1.5\ns,d,x,0\nd,u,y,9\nd,d,y" &&
    same_graph "Attack graph\r\n\r\nOwner;Target;Source;Weight;Note\r\nx;t;s;1,5;a\r\n;d;s;0;\r\ny;u;d;9;\r\ny;d;d;;\r\n"
'

test_expect_success 'a bad edge list says what is wrong' '
    refuses "start=" "load loop.csv" &&
    refuses "unknown goal node" "load loop.csv start=a goal=finish" &&
    printf "a,b,x\na,c,y\n" >two.csv && refuses "already belongs" "load two.csv start=a goal=b" &&
    last ".error.line == 2" &&
    printf "a,b,x\nB,c,x\n" >case.csv && results "load case.csv start=a goal=c" &&
    last ".warning | test(\"letter case\")" &&
    printf "from,to,owner\na,b,\n" >none.csv && refuses "owner" "load none.csv start=a goal=b"
'

test_expect_success 'a proof for an edge list holds only for its graph and wages' '
    graph="load examples/insiders.csv start=outside goal=records_copied" &&
    results "$graph" "cost actions *=0" "certify proof.json" "audit proof.json" "cost hire dba=0" \
        "audit proof.json" "load examples/insiders.csv start=outside goal=vpn" "cost actions *=0" \
        "audit proof.json" &&
    all "map(.valid | values) == [true, false, false]"
'

test_expect_success 'the stored proofs of version 1 are valid' '
    stored="audit $source_root/t/sessions/version1" &&
    results "$council" "$stored-positions.json" \
        "generate random agents=12 props=20 goals=7 seed=1" "$stored-diagrams.json" \
        "load examples/safe.circuit" "$stored-circuit.json" \
        "load examples/chomp.game rows=2 cols=3" "$stored-turns.json" &&
    all "map(.valid | values) == [true, true, true, true]"
'

test_expect_success 'the stored proofs of blocks are valid, whatever an attack costs' '
    stored="audit $source_root/t/sessions/version2" &&
    results "load examples/insiders.csv start=outside goal=records_copied" "$stored-moves.json" \
        "load examples/bridge.ispl" "goal F crash" "$stored-family.json" &&
    all "map(select(.valid) | .for) == [\"moves\", \"block\"]"
'

test_expect_success 'a proof of safety holds only for the choice of start that it was made for' '
    printf "from,to,owner\na,end,x\na,a,x\nb,end,y\nb,b,y\n" >loops.csv &&
    graph="load loops.csv start={a,b} goal=end" &&
    results "$graph starts=any" "goal G not goal" "certify any.json" "audit any.json" \
        "$graph starts=every" "goal G not goal" "certify every.json" "audit every.json" "audit any.json" \
        "$graph starts=any" "goal G not goal" "audit every.json" &&
    all "map(select(has(\"valid\")) | [.valid, .cost]) == [[true, 1], [true, 2], [false, null], [false, null]]"
'

test_expect_success 'a paused audit is saved with its proof' '
    results "$council" "certify proof.json" "start audit proof.json" "save audit.session" &&
    rm proof.json && results "open audit.session" continue && last .valid
'

test_expect_success 'a budget or a curved cost over interchangeable agents needs no enumeration' '
    sum=$(seq -f a%g -s + 0 40) &&
    results "set timeout 60" "generate majority agents=41" "require $sum <= 20" seek "require reset" \
        "cost formula ($sum - 30) * ($sum - 30)" seek &&
    all ".[3].cost == null and .[3].status == \"done\"" && last "(.coalition | length) == 30"
'

test_expect_success 'a division by zero rules a coalition out, even where it adds nothing' '
    for nothing in "0*(1/LU)" "(1/LU)*0" "min(0, 1/LU)*FR" "FR/max(1, min(1, 1/LU)) - FR"; do
        results "$council" "cost formula $nothing + FR+DE+IT+BE+NL+LU" "seek method=hitting" \
            forget "seek method=coalition" winners &&
        all "[.[2, 4, 5].cost] == [4, 4, 4] and .[5].cheapest_count == \"1\"" || return 1
    done
'

test_expect_success 'no result is written over the file of a game' '
    cp examples/insiders.csv mine.csv && graph="load mine.csv start=outside goal=vpn" &&
    refuses "file of the game" "$graph" "export result mine.csv" &&
    refuses "file of the game" "$graph" "cost actions *=0" "certify mine.csv" &&
    test_cmp examples/insiders.csv mine.csv
'

test_expect_success 'an exported edge list has no formulas, and reads back the same' '
    printf "s,=cmd(),@x,1\n" >sum.csv &&
    results "load sum.csv start=s goal=\"=cmd()\"" "export sum safe.csv" "load safe.csv start=s goal=\"=cmd()\"" &&
    last ".agents == [\"@x\"]" && test_must_fail grep "[,\"][=@]" safe.csv
'

test_expect_success 'what is left behind is said' '
    results "$council" "start seek" "cost hire FR=9" continue && last .warning &&
    results "$council" "cost formula 1/FR" "cost hire FR=2" "export council out.strips" &&
    all ".[1:] | all(.warning)" &&
    refuses "name one" "$council" "require not FR and not DE" why
'

test_expect_success 'why tells a dead end from a broken goal' '
    printf "s,safe,a\ns,bad,a\n" >sink.csv &&
    transcript "load sink.csv start=s goal=safe" "goal F goal and G not bad" "why all" &&
    grep "no move left.*won" out &&
    transcript "load $chain" "goal G not delivered" "why {}" && grep "can no longer be met" out
'

test_expect_success 'with action costs, there is a best coalition from the start' '
    results "$council" "cost actions *=1" "start seek" "step 2" && last ".cost != null"
'

test_done
