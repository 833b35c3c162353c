#!/bin/sh
test_description='blocks, alternatives, and cutting away what cannot matter'
. "$(dirname "$0")/support/setup.sh"

cp "$examples/insiders.csv" "$examples/supply-chain.strips" "$examples/districts.csv" "$examples/tw1.tiles" .
insiders='load insiders.csv start=outside goal=records_copied'
printf 'agents a, b, c, d\ntop = a and b or b and c or d\n' >small.circuit

test_expect_success 'a block has prices of its own, from pairs or a table' '
    printf "\357\273\277name;cost\r\nb;3,5\r\n\r\n" >prices.csv &&
    results "load small.circuit" "cost hire b=9" block "cost block prices.csv" block seek "cost reset" block &&
    all ".[2].coalition == [\"b\", \"d\"] and .[4].cost == 3 and .[5].cost == 1 and .[7].cost == 2" &&
    refuses "unknown agent or move" "$insiders" "cost block nobody=1" &&
    refuses "17 digits" "load small.circuit" "cost block a=1e12 b=0.000001"
'

test_expect_success 'the prices and requirements of blocks are saved' '
    results "$insiders" "cost block attacker=9 *->reported=0.5" "require block not dba" \
        "require block not \"outside->loading_dock\"" "save s.session" "open s.session" require block &&
    all ".[-2].block_requirements | length == 2" && last ".coalition == [\"sysadmin\", \"analyst\"]"
'

test_expect_success 'an agent may be called block' '
    printf "agents block, b\ntop = block or b\n" >named.circuit &&
    results "load named.circuit" "require block or b" "require block not b" block &&
    all ".[2] | .requirements == [\"block or b\"] and .block_requirements == [\"not b\"]" &&
    last ".coalition == null"
'

test_expect_success 'a search for a block speaks of blocks, and can be stepped, saved and finished' '
    transcript "load supply-chain.strips" "start block top=3" "step until=answer" "view checks" \
        "save s.session" "open s.session" continue &&
    grep -q "does not block" out && grep -q "every block needs one of" out && grep -q "taken away" out &&
    results "open s.session" continue "block top=3" &&
    all "[.[1].ranking[].cost] == [.[2].ranking[].cost] and (.[1].ranking | length) == 3"
'

test_expect_success 'a ranking is exported with a row for each rank' '
    results "load small.circuit" "seek top=9" "export result r.csv" &&
    all ".[1].exhausted" && test "$(wc -l <r.csv)" = 4 && grep -q "^.rank.,.coalition.,.cost" r.csv &&
    refuses "gap=" "load small.circuit" "seek top=2 gap=1"
'

test_expect_success 'a vote is ranked without its family and without checks' '
    results "load districts.csv quota=majority weights=seats" "block top=5 without=yes" "seek top=5" list &&
    all ".[1].checks == 0 and .[2].checks == 0 and (.[2].ranking | length) == 5" &&
    results "load districts.csv quota=majority weights=seats" "seek top=5" "save s.session" &&
    grep -q "\"complete\":false" s.session && ! grep -q "\"complete\":true" s.session
'

test_expect_success 'contradictory requirements leave no false knowledge of a vote' '
    printf "party,seats\na,5\nb,3\nc,3\n" >vote.csv &&
    results "load vote.csv quota=6" "require a + b + c > 3" seek "require reset" "check all" "seek method=hitting" &&
    all ".[2].cost == null and .[4].winning and .[5].cost == 2"
'

test_expect_success 'a Tileworld has blocks, but no moves to forbid' '
    results "load tw1.tiles" block "why for=block" && all ".[1].cost >= 1 and .[2].winning" &&
    refuses "has no moves" "load tw1.tiles" "block what=moves" &&
    refuses "has no moves" "load small.circuit" "block what=moves"
'

test_expect_success 'a goal that stopping could meet is refused for moves, but not for agents' '
    refuses "by stopping" "$insiders" "goal G not reported" "block what=moves" &&
    refuses "by stopping" "$insiders" "goal X X not reported" "block what=moves" &&
    results "$insiders" "goal G not reported" block "goal F (vpn and F goal)" "block what=moves" &&
    all ".[2].cost == 2 and .[4].cost == 2"
'

test_expect_success 'a joint action needs each of its parts' '
    cat >doors.game <<-\EOF &&
	agents ann, bob
	fluent open: Bool initially false
	action push by ann
	action pull by ann
	action twist by bob
	action kick by bob
	on (ann does push or ann does pull) and bob does twist then open := true
	goal F open
	EOF
    results "load doors.game" "cost block twist=5" "block what=moves top=5" &&
    last "[.ranking[].coalition] == [[\"push\", \"pull\"], [\"twist\"]]"
'

# Sixteen free bits make too many positions to list, and change nothing else.
test_expect_success 'the rules of a large game are blocked on diagrams' '
    { echo "agents a b" && echo "props won half $(seq -s " " -f p%g 16)" && echo "start a" && echo "goal won" &&
        seq 16 | sed "s/.*/rule set& owner a next a add p&/" &&
        echo "rule left owner a next b add half" && echo "rule right owner a next b pre p3 p4 add half" &&
        echo "rule end owner b next a pre half add won"; } >wide.strips &&
    results "load wide.strips" "cost block end=9 right=4" "block what=moves top=9" "why for=moves" &&
    all "[.[2].ranking[].cost] == [2, 2, 5, 9] and .[3].winning"
'

test_expect_success 'agents and offers that no play comes to cost no checks' '
    { printf "from,to,owner\ns,m,us\ns,x,us\nm,t,them\nm,x,them\n" &&
        seq 300 | sed "s/.*/u&,v&,a&\nu&,t,a&/"; } >idle.csv &&
    results "load idle.csv start=s goal=t" "seek method=coalition" "goal G not x" seek &&
    all ".[1].checks < 9 and .[3].checks < 9 and .[1].cost == 2 and .[3].cost == 2" &&
    { echo "load idle.csv start=s goal=t" && echo "goal G not x" &&
        seq 300 | sed "s/.*/offer o& forbid={u&->v&}/" &&
        echo "offer real forbid={m->x}" && echo "bargain {us}"; } >offers.ent &&
    entente --json offers.ent >out && last ".offers == [\"real\"] and .checks < 9" &&
    { echo "agents us $(seq -s " " -f a%g 300)" && printf "props s t u\nstart us s\ngoal t\n" &&
        echo "rule go owner us next us pre s add t" && echo "rule stay owner us next us pre s" &&
        seq 300 | sed "s/.*/rule r& owner a& next us pre u add t\nrule q& owner a& next us pre u/"; } >idle.strips &&
    results "load idle.strips" "seek method=coalition" && last ".cost == 1 and .checks < 9"
'

test_done
