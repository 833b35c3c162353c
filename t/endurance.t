#!/bin/sh
test_description='a session outlives full disks, closed pipes and limits, and does not grow'
. "$(dirname "$0")/support/setup.sh"

cp -r "$examples"/* .

test_expect_success 'every writer reports a full disk, and the session goes on' '
    for file in full.session full.strips full.dot full.json full.ent; do
        ln -s /dev/full $file || return 1
    done &&
    test_expect_code 1 results "set keep-going yes" "load $chain" seek "save full.session" \
        "export supply-chain full.strips" "export lattice full.dot" "certify full.json" \
        "export script full.ent" seek 2>err &&
    test "$(grep -c "No space left" err)" = 5 && last ".cost == 3"
'

test_expect_success 'a sweep that fills the disk keeps its rows, and resumes' '
    printf "%s\n" "generate majority agents=\$n" seek >run.ent &&
    results "sweep run.ent n=1..60 out=whole.csv" &&
    (ulimit -f 1 && test_expect_code 1 entente --keep-going -c "sweep run.ent n=1..60 out=cut.csv" \
        -c "echo still here" >out 2>err) &&
    grep "still here" out && grep "cannot write" err &&
    results "sweep run.ent n=1..60 out=cut.csv" && last ".runs > 0 and .runs < 60" &&
    test_cmp whole.csv cut.csv
'

test_expect_success 'a script whose reader has gone still writes its files' '
    { seq -f "echo line %g" 50000 && echo "load $chain" && echo "save piped.session"; } >long.ent &&
    { entente long.ent 2>err; echo $? >status; } | head -n 1 &&
    grep -x 1 status && grep "cannot write to standard output" err &&
    results "open piped.session" seek && last ".cost == 3"
'

test_expect_success 'endless input ends when nobody reads the answers' '
    yes "echo again" | { timeout 60 entente; echo $? >status; } | head -n 1 && grep -x 1 status
'

test_expect_success 'a named pipe that closes fails one command' '
    mkfifo pipe.efg && { head -c 10 pipe.efg >/dev/null & } &&
    test_expect_code 1 results "set keep-going yes" "generate flipit rounds=7" "export flipit pipe.efg" list 2>err &&
    grep "cannot write" err && last ".ok"
'

test_expect_success UNSANITIZED 'the default memory limit stays inside that of the shell' '
    (ulimit -v 200000 && test_expect_code 3 results "generate random agents=60 props=60" \
        "check all engine=explicit" "load $chain" seek) &&
    all ".[1].status == \"limit\" and .[3].cost == 3"
'

# A game whose legal positions take a diagram of 2^N nodes, since each x comes before every y.
pairs() {
    seq -f 'props x%g' "$1" && seq -f 'props y%g' "$1" &&
        printf '%s\n' 'agents a' 'props g' 'start a' 'goal g' &&
        seq "$1" | sed 's/.*/rule r& owner a next a pre x& y& add g/'
}

test_expect_success UNSANITIZED 'limits hold while a game is turned into diagrams' '
    pairs 40 >pairs.strips &&
    (ulimit -v 100000 && test_expect_code 3 results "load pairs.strips" "check {} engine=symbolic" \
        "check {} engine=symbolic" "load $chain" "seek engine=symbolic") &&
    all ".[1].status == \"limit\" and .[2].status == \"limit\" and .[4].cost == 3"
'

test_expect_success UNSANITIZED 'and while a temporal goal is' '
    { seq -f "props x%g" 30 && seq -f "props y%g" 30 && printf "%s\n" "agents a" "props g" "start a" "goal g" &&
        seq 30 | sed "s/.*/rule r& owner a next a add x& g\nrule s& owner a next a add y&/"; } >free.strips &&
    some=$(seq 30 | sed "s/.*/x& and y&/" | paste -sd "|") &&
    (ulimit -v 200000 && test_expect_code 3 results "load free.strips" "goal F (goal and ($some))" \
        "check {} engine=symbolic" "load $chain" "seek engine=symbolic") &&
    all ".[2].status == \"limit\" and .[4].cost == 3"
'

# Some of these sizes refuse the table its growth, and others the caches.
test_expect_success UNSANITIZED 'answers are right after the system has refused BuDDy memory' '
    pairs 40 >pairs.strips && results "generate random agents=20" "seek engine=explicit" &&
    cost=$(jq -s ".[1].cost" out) &&
    for size in $(seq 30000 5000 70000); do
        (ulimit -v $size && test_expect_code 3 results "set max-memory 5000" "load pairs.strips" \
            "check {} engine=symbolic" "generate random agents=20" "seek engine=symbolic") &&
        grep "BuDDy ran out of memory" out && last ".status == \"done\" and .cost == $cost" || return 1
    done
'

# The most kilobytes held during so many rounds of loading, asking and dropping.
size_after() {
    printf '%s\n' "for round=1..$1" "load $2 as it" "$3" "drop it" end >rounds.ent &&
        env time -o size -f %M entente rounds.ent >/dev/null && cat size
}

# The record of commands and their output takes about a kilobyte a round, up to a cap of its own.
while read -r file command; do
    test_expect_success UNSANITIZED "a thousand loads and drops of $file leave only their record" '
        few=$(size_after 100 "$file" "$command") && many=$(size_after 1100 "$file" "$command") &&
        echo "$few KB, then $many KB" && test $((many - few)) -lt 2000
    '
done <<'END'
supply-chain.strips seek
bridge.ispl reachable
handshake.game list
commitment.efg stackelberg
evader.machine list
outpost.world simulate steps=2
tw1.tiles plan
END

test_done
