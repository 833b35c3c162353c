#!/bin/sh
test_description='sittings are saved as they go, and recovered; abandoned files are cleared away'
. "$(dirname "$0")/support/setup.sh"
# shellcheck source=support/terminal.sh
. "$source_root/t/support/terminal.sh"

state=.local/state/entente

# Types commands, and waits until they have finished.
work() {
    marks=$((marks + 1))
    for line in "$@" "echo mark \"$marks\""; do
        enter "$line" || return 1
    done
    eventually has_line "mark \"$marks\""
}

has_line() {
    term capture-pane -p | grep -qxF -- "$1"
}

crash() {
    kill -KILL "$(program_pid)" && shows "left with 137"
}

# Begins a sitting at the plain prompt, after a command of the shell.
start() {
    begin 120 50 "${1:-:}; entente --plain" && shows "quit        leave"
}

afresh() {
    start "rm -rf .local"
}

# The sittings that can be recovered, each as the names of its objects.
sittings_are() {
    results "recover list=yes" && last "[.sittings[].objects | join(\" \")] == $1"
}

test_expect_success 'after kill -9, the journal gives what save would have' '
    cp "$chain" game.strips && printf "agent,cost\nport,7\n" >costs.csv && afresh &&
    work "load game.strips" "cost hire costs.csv" "check all as kept" "export game drawn.dot" \
        "generate majority" "start seek as paused" "step 3" back "copy as twin" "drop majority" \
        "use game" seek "play {port, depot} control=all" "move 1" "generate kuhn" nash \
        "set seed 7" "save direct.session" && crash &&
    test "$(cat $state/sitting-*.session | wc -l)" -gt 18 &&
    rm game.strips costs.csv drawn.dot &&
    results "open direct.session" "save expect.session" && rm direct.session &&
    results recover "save actual.session" &&
    sed 1d expect.session | gojq "del(.last_result)" >expect &&
    sed 1d actual.session | gojq "del(.last_result) | .journal |= .[:-2]" >actual && test_cmp expect actual &&
    test ! -e drawn.dot && test ! -e direct.session
'

test_expect_success 'a torn last entry is dropped, and damage before it is told of' '
    afresh && work "generate majority" "copy as second" "copy as third" && crash &&
    file=$(echo $state/sitting-*.session) && sed "\$d" "$file" >whole &&
    head -c -9 whole >"$file" &&
    results recover && last "[.objects[].name] == [\"majority\", \"second\"] and .warning == null" &&
    sed "3s/second/secund/" whole >"$file" &&
    results recover && last "(.objects | length) == 1 and (.warning | test(\"last 2 commands\"))"
'

test_expect_success 'what a script has finished outlasts a kill during its search' '
    printf "%s\n" "generate majority" "copy as early" "generate hitting agents=400 sets=900" \
        "echo searching" seek >long.ent &&
    afresh && enter "source long.ent" && eventually has_line searching && crash &&
    sittings_are "[\"majority early hitting\"]"
'

test_expect_success 'a search that was paused is recovered as paused' '
    afresh && work "generate hitting agents=400 sets=900" "set timeout 0.2" seek "set timeout 0" &&
    crash && results recover && last ".objects[1].status == \"paused\""
'

test_expect_success 'a long journal is folded into its file, and a deleted file is written again' '
    afresh && work "generate majority" "for n=1..1200 set seed \$n" &&
    test "$(cat $state/sitting-*.session | wc -l)" -lt 300 &&
    rm $state/sitting-*.session && work "copy as later" && crash &&
    results recover set "show script" &&
    all ".[1].settings.seed == 1200 and (.[2].text | test(\"seed 1000\nset seed 1001\n.*later\"; \"m\"))"
'

test_expect_success 'several sittings can be recovered, but not one that is live' '
    afresh && work "generate majority as one" && enter quit && shows "left with 0" &&
    start && work "generate majority as two" && crash &&
    start && work "generate majority as three" && enter quit && shows "left with 0" &&
    start && shows "A sitting was cut off" && work "generate majority as four" &&
    sittings_are "[\"three\", \"two\", \"one\"]" &&
    last "[.sittings[].cut_off] == [false, true, false]" &&
    results recover && last ".objects[0].name == \"two\"" &&
    work "recover 3" && sittings_are "[\"four\", \"three\", \"two\"]" &&
    work "recover discard=yes" "recover 2 discard=yes" && sittings_are "[\"four\"]" &&
    refuses "no sitting 2" "recover 2" && refuses "no sitting was cut off" "recover discard=yes"
'

test_expect_success 'open keeps all that it replaces, and recover undoes the last' '
    results "generate kuhn" "save other.session" &&
    afresh && work "generate majority as crashed" && crash &&
    start && work "generate majority as precious" "open other.session" "copy as more" \
        "open other.session" recover "save undone.session" && enter quit && shows "left with 0" &&
    results "open undone.session" && last "[.objects[].name] == [\"kuhn\", \"more\"]" &&
    sittings_are "[\"kuhn more\", \"kuhn\", \"precious\", \"crashed\"]"
'

test_expect_success 'where nothing can be kept, open waits until the work is saved' '
    : >no-folder && start "export XDG_STATE_HOME=\$PWD/no-folder" &&
    work "generate majority" "open other.session" &&
    shows "not being saved automatically" && shows "would discard work" &&
    work "save mine.session" "open other.session" "save opened.session" &&
    results "open opened.session" && last "[.objects[].name] == [\"kuhn\"]"
'

test_expect_success 'the folder may have any name' '
    start "export XDG_STATE_HOME=\"\$PWD/a [b] *\"" && work "generate majority as odd" && crash &&
    enter "clear; entente --plain" && shows "A sitting was cut off" && work recover && shows "odd"
'

# A library that makes locks behave as on NFS, or with NO_LOCKS as where there are none.
cat >locks.c <<'EOF'
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

int flock(int file, int operation)
{
    errno = getenv("NO_LOCKS") ? ENOLCK : EBADF;
    if (errno == ENOLCK || (operation & LOCK_EX && (fcntl(file, F_GETFL) & O_ACCMODE) == O_RDONLY))
        return -1;
    return (int)syscall(SYS_flock, file, operation);
}
EOF

test_expect_success UNSANITIZED 'recovery works on NFS, and without locks' '
    cc -shared -fPIC -o locks.so locks.c &&
    for locks in NFS NO_LOCKS; do
        (export LD_PRELOAD="./locks.so" "$locks=1" && rm -rf .local && sittings_are "[]") &&
        start "export LD_PRELOAD=./locks.so $locks=1" && work "generate majority" &&
        (export LD_PRELOAD="./locks.so" "$locks=1" && sittings_are "[]") && crash &&
        (export LD_PRELOAD="./locks.so" "$locks=1" && sittings_are "[\"majority\"]") || return 1
    done
'

test_expect_success 'the files of the first release are recovered, and its leftovers cleared' '
    rm -rf .local && mkdir -p $state && old=$state/sitting-001700000000-99999999.session &&
    cp "$source_root/t/sessions/version1.session" $old && : >$old.lock && : >$old.99999999.part &&
    cp "$source_root/t/sessions/version1-worlds.session" $state/last.session &&
    start && shows "A sitting was cut off" && work recover "save old.session" &&
    test -z "$(find $state -name "*99999999*")" &&
    results "open old.session" && last "(.objects | length) == 7" &&
    results "recover list=yes" && last "any(.sittings[]; .objects | index(\"champion\"))"
'

test_expect_success 'only sittings that ended long ago, and before twenty others, are let go' '
    rm -rf .local && mkdir -p $state &&
    for n in $(seq 10 34); do
        cp other.session $state/ended-$n-1.session || return 1
    done &&
    cp other.session $state/sitting-1-99999999.session &&
    touch -d "40 days ago" $state/sitting-* $state/ended-1[012]-1.session &&
    start && results "recover list=yes" &&
    last "(.sittings | length) == 23 and .sittings[-1].cut_off" &&
    touch -d "40 days ago" $state/ended-* &&
    start && results "recover list=yes" && last "(.sittings | length) == 21"
'

# Has the program killed as it is about to complete a file.
cat >killer.c <<'EOF'
#include <signal.h>

int fsync(int file)
{
    return raise(SIGKILL) + file;
}
EOF

test_expect_success UNSANITIZED 'the .part file of a killed process goes with the next write there' '
    cc -shared -fPIC -o killer.so killer.c && mkdir drafts &&
    test_expect_code 137 env LD_PRELOAD=./killer.so entente "$chain" -c "export supply-chain drafts/a.dot" &&
    part=$(echo drafts/*.part) && test -s "$part" &&
    flock "$part" entente "$chain" -c "save drafts/b.session" && test -s "$part" &&
    results "load $chain" "export supply-chain drafts/c.dot" && test ! -e "$part"
'

test_expect_success 'one that may be in use, or not the program'\''s, stays' '
    mkdir mixed && (cd mixed &&
        touch -d "2 days ago" entente-draft.99999999.0.far-away.part a.dot.99999999.part \
            film.part a.dot.part a.dot.001.part "a.dot.$$.part" b.dot.99999999.part entente-draft.part &&
        touch entente-draft.99999998.0.far-away.part a.dot.99999998.part) &&
    { ls mixed && echo a.dot; } | grep -vx "entente-draft.99999999.*\|a.dot.99999999.part" | sort >expect &&
    results "load $chain" "export supply-chain mixed/a.dot" && ls mixed | sort >actual && test_cmp expect actual
'

close_terminal
test_done
