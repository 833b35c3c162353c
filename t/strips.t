#!/bin/sh
test_description='reading, writing and generating STRIPS games'
. "$(dirname "$0")/support/setup.sh"

same_game() {
    entente "$1" -c "export $(basename "$1" .strips) actual.strips" && test_cmp clean.strips actual.strips
}

# A valid start, and then a line that must be refused at a column with a message.
bad_line() {
    printf 'agents a b\nprops p q\nstart a p\ngoal q\n%s\n' "$1" >bad.strips &&
        refuses "$3" "load bad.strips" &&
        last ".error.line == 5 and .error.column == $2"
}

test_expect_success 'a written game reads back the same' '
    entente "$chain" -c "export supply-chain clean.strips" && same_game clean.strips
'

test_expect_success 'files as people save them give the same game' '
    { printf "\357\273\277" && sed "s/$/\r/" "$chain"; } >windows.strips &&
    same_game windows.strips &&
    tr "\n" "\r" <"$chain" >mac.strips && same_game mac.strips &&
    sed "s/^rule/RULE/; s/ owner / Owner /; /^agents/s/ /, /g" "$chain" >typed.strips &&
    same_game typed.strips
'

test_expect_success 'a bad line is refused at its column' '
    bad_line "rule r owner c next a" 14 "unknown agent" &&
    bad_line "rule r owner a next a pre pp" 27 "did you mean" &&
    bad_line "rule r owner a" 15 "next" &&
    bad_line "agents a" 8 "declared twice" &&
    bad_line "goal p" 1 "already" &&
    bad_line "rulle r" 1 "did you mean" &&
    bad_line "props \"open" 7 "never closed"
'

test_expect_success 'empty, binary, missing and oversized files are refused' '
    : >empty.strips && refuses "agents" "load empty.strips" &&
    printf "a\0b" >binary.strips && refuses "binary.strips" "load binary.strips" &&
    refuses "No such file" "load absent.strips" &&
    truncate -s 300M huge.strips && refuses "256" "load huge.strips" &&
    seq -f "agents a%g" 10001 >crowd.strips && refuses "at most 10000 agents" "load crowd.strips"
'

test_expect_success 'reload takes an edit, and keeps the game if the edit is bad' '
    cp "$chain" game.strips && mkfifo pipe &&
    { entente --json --keep-going <pipe >out & } &&
    (
        settle() { while [ "$(wc -l <out)" -lt "$1" ]; do sleep 0.05; done; } &&
        printf "load game.strips\ncost actions lose_parcel=0\nseek\n" && settle 3 &&
        sed -i "/lose_parcel/d" game.strips && printf "reload\nseek\n" && settle 5 &&
        echo nonsense >>game.strips && printf "reload\nseek\n"
    ) >pipe &&
    wait &&
    all "map(.cost // .ok) == [true, true, 3, true, 2, false, 2]" &&
    all ".[3].warning | test(\"lose_parcel\")"
'

test_expect_success 'a dead end loses, and delete wins over add' '
    printf "agents a\nprops p\nstart a\ngoal p\n" >end.strips &&
    results "load end.strips" seek && last ".coalition == null and .cost == null" &&
    echo "rule r owner a next a add p del p" >>end.strips &&
    results "load end.strips" "check all" && last ".winning == false"
'

test_expect_success 'generators are seeded' '
    for family in random autistic hitting routing; do
        transcript "generate $family seed=5" show && mv out first &&
        transcript "set seed 5" "generate $family" show && test_cmp first out &&
        transcript "generate $family seed=6" show && test_must_fail cmp -s first out || return 1
    done
'

test_expect_success 'structured families have their known answers, past 128 agents' '
    results "generate majority agents=151 quota=90" seek "assert cost == 90" \
        "generate autistic agents=40 needed=17" seek "assert cost == 17" \
        "generate hitting agents=300 sets=1 size=40" seek "assert cost == 1" \
        "generate routing lossy=0 slow=0" seek "assert cost == 0"
'

test_expect_success 'a long search checks everyone, and ends if they lose' '
    results "set jobs 1" "generate random agents=100 seed=1" seek && last ".coalition == null and .checks < 500"
'

test_expect_success 'a long search soon has a winner that is far smaller than everyone' '
    results "set jobs 1" "generate random agents=80 seed=1" "seek gap=25" && last ".cost <= 45 and .checks < 1000"
'

test_expect_success 'it goes on to cheaper winners, and they keep to the requirements' '
    results "set jobs 1" "generate random agents=64 seed=2" "seek gap=8" && last ".cost <= 26" &&
    results "set jobs 1" "generate random agents=64 seed=2" "require a1 and not a2" "seek gap=16" &&
    last ".coalition | index(\"a1\") and (index(\"a2\") | not)"
'

test_expect_success 'a path is found where no move seems to come nearer the goal' '
    results "set jobs 1" "generate autistic agents=120" "seek heuristic=path gap=120" &&
    last ".cost == 60 and .checks == 0"
'

test_expect_success 'a random game of 40 agents is blocked' '
    results "set jobs 1" "generate random agents=40 seed=1" block && last ".cost == .lower_bound and .cost > 0"
'

test_expect_success 'clingo agrees on the exported problem' '
    results "generate random agents=9 seed=3 as g" "export g g.lp" seek &&
    test_expect_code 30 clingo --outf=2 g.lp >clingo.json &&
    last ".cost == $(jq ".Models.Costs[0]" clingo.json)"
'

test_expect_success 'a network with too many cores and positions is solved on its projection' '
    results "set jobs 1" "generate routing layers=16 width=16 packets=3" seek &&
    last ".cost == 17 and .lower_bound == 17 and .checks < 250"
'

test_expect_success 'MaxSAT tells of refinements, strata, conflicts and loops' '
    cat >door.strips <<-EOF &&
	agents guest porter locksmith
	props key inside
	start guest
	goal inside
	rule knock owner guest next porter
	rule open owner porter next porter pre key add inside
	rule call owner porter next locksmith
	rule cut owner locksmith next guest add key
	rule shrug owner locksmith next guest
	EOF
    transcript "load door.strips" "cost hire locksmith=100" "start seek method=maxsat" "step 100" &&
    grep "abstraction .*only facts of the goal" out &&
    grep "abstraction .*the whole game" out &&
    grep "loop  *{.*} met the clauses only by going round" out &&
    grep "conflict  *the clauses need {locksmith}" out &&
    grep "stratum .* at least 1$" out &&
    grep "Cost 101, lower bound 101: proven" out
'

test_expect_success 'a network has a proof while its cores allow one' '
    results "generate routing layers=9 width=9 packets=3" "certify net.json" "audit net.json" &&
    last .valid
'

test_expect_success UNSANITIZED 'certify says why a larger network has none' '
    test_expect_code 3 results "set jobs 1" "generate routing layers=16 width=16 packets=3" "certify big.json" &&
    last "(.reason | contains(\"too hard to check\")) and .cost == 17" &&
    test ! -e big.json
'

test_done
