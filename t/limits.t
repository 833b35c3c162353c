#!/bin/sh
test_description='limits hold in readers and generators, and end only the command'
. "$(dirname "$0")/support/setup.sh"

N=60000

# Each of these takes many times longer to read than a pulse, and more than 20 MB.
test_expect_success 'large files are made' '
    { echo from,to,owner && seq 200000 | sed "s/.*/n&,m&,a/"; } >big.csv &&
    { echo "digraph {" && seq $N | sed "s/.*/n& -> m& [owner=a]/" && echo "}"; } >big.dot &&
    { echo "<graphml><graph edgedefault=\"directed\">" &&
        seq $N | sed "s|.*|<node id=\"n&\"/><node id=\"m&\"/><edge source=\"n&\" target=\"m&\"/>|" &&
        echo "</graph></graphml>"; } >big.graphml &&
    { printf "%s\n" "agents a" "props g" "start a" "goal g" &&
        seq 200000 | sed "s/.*/rule r& owner a next a pre g add g/"; } >big.strips &&
    { echo "NFG 1 R \"\" {\"a\" \"b\"} {700 700}" && seq 980000; } >big.nfg
'

# A script stops there, or its next command would be about the wrong game.
while read -r command; do
    test_expect_success "$command keeps to the time limit" '
        test_expect_code 3 results "load $chain" "set timeout 1e-6" "$command" seek 2>err &&
        all "length == 3" && last ".error.message | test(\"time limit\")"
    '
    test_expect_success UNSANITIZED "$command keeps to the memory limit, and frees what it took" '
        test_expect_code 3 results "set keep-going yes" "load $chain" "set max-memory 18" \
            "$command" "$command" "$command" "generate autistic agents=150" "use supply-chain" seek 2>err &&
        all "(.[3:6] | all(.error.message | test(\"memory limit\"))) and .[6].ok and .[8].cost == 3"
    '
done <<'END'
load big.csv start=n1 goal=m1
load big.dot start=n1 goal=m1
load big.graphml start=n1 goal=m1
load big.strips
load big.nfg
generate random agents=5000 props=5000 rules=100
generate flipit rounds=9
generate terrain obstacles=1000000 width=20000 height=20000
END

test_expect_success UNSANITIZED 'a refusal by the system ends a reader, and not the program' '
    for command in "load big.csv start=n1 goal=m1" "load big.dot start=n1 goal=m1" \
        "load big.graphml start=n1 goal=m1" "generate flipit rounds=10"; do
        (ulimit -v 40000 && test_expect_code 3 results "set keep-going yes" "set max-memory 5000" \
            "$command" "load $chain" seek 2>err) &&
        all "(.[2].error.message | test(\"no more memory\")) and .[4].cost == 3" || return 1
    done
'

test_expect_success UNSANITIZED 'diagrams that have met the memory limit leave room for a large file' '
    { seq -f "props x%g" 40 && seq -f "props y%g" 40 && printf "%s\n" "agents a" "props g" "start a" "goal g" &&
        seq 40 | sed "s/.*/rule r& owner a next a pre x& y& add g/"; } >pairs.strips &&
    test_expect_code 3 results "set max-memory 260" "load pairs.strips" "check {} engine=symbolic" \
        "load big.strips" "load big.strips" &&
    all "(.[2].reason | test(\"memory\")) and .[4].rules == 200000"
'

test_expect_success 'a session that is too large to open leaves the present one' '
    results "load big.strips" "save big.session" &&
    test_expect_code 3 results "set keep-going yes" "load $chain" "set timeout 1e-6" \
        "open big.session" "set timeout 0" seek 2>err &&
    all "(.[3].error.message | test(\"not opened: the time limit\")) and .[5].cost == 3"
'

test_expect_success 'a run of a sweep whose file meets a limit has no fields of another command' '
    printf "%s\n" "generate majority agents=\$n" seek "set timeout 1e-6" "load big.strips" >run.ent &&
    { results "sweep run.ent n=3 out=rows.csv"; last ".limited == 1"; } && ! grep cost rows.csv
'

test_expect_success 'the build refuses another version of BuDDy' '
    mkdir other && echo "int bdd_versionnum(void) { return 25; }" >other/bdd.c &&
    cc -c -o other/bdd.o other/bdd.c && ar qcs other/libbdd.a other/bdd.o &&
    folder=$(mktemp -d) && cp other/libbdd.a "$folder" &&
    test_expect_code 2 env MAKEFLAGS= make -s -C "$source_root" BUILD="$folder" LDFLAGS="-L$folder" \
        "$folder/src/bdd/kernel.o" 2>err &&
    rm -r "$folder" && grep "needs BuDDy 2.4" err
'

test_done
