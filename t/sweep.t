#!/bin/sh
test_description='sweeps, loops, statistics and plots'
. "$(dirname "$0")/support/setup.sh"

cp -r "$examples" examples
cp examples/experiments/runs/seek.ent .
grid='sweep seek.ent agents=6..10:2 method=auto,coalition seed=1..5'

# A run waits for as long as its gate is a pipe.
# shellcheck disable=SC2016 # these are the script's parameters
printf '%s\n' 'generate majority agents=$n' 'source gate$n.ent' seek >gated.ent
for n in 3 4 5 6; do : >"gate$n.ent"; done

# Starts a sweep in the background whose third run never ends, and waits until the others have rows.
stall() {
    rm -f gate5.ent stalled.csv && mkfifo gate5.ent &&
        { env --default-signal=INT entente --json -c 'sweep gated.ent n=3..6 jobs=2 out=stalled.csv' >out & } &&
        sweeper=$! && until_true has_lines 4 stalled.csv
}

unstall() {
    rm gate5.ent && : >gate5.ent
}

has_lines() {
    test -f "$2" && test "$(wc -l <"$2")" = "$1"
}

until_true() {
    for _ in $(seq 400); do
        "$@" && return
        sleep 0.05
    done
    return 1
}

are_gone() {
    for process; do
        test "$(ps -o stat= -p "$process" | grep -vc Z)" = 0 || return 1
    done
}

test_expect_success 'the file is the same for any number of workers, and for merged shards' '
    results "$grid out=one.csv jobs=1" "$grid out=three.csv jobs=3" "$grid out=s1.csv shard=1/2" "$grid out=s2.csv shard=2/2" \
        "merge s?.csv out=merged.csv" "$grid out=one.csv" &&
    all "[.[].runs] == [30, 30, 15, 15, null, 0] and (.[4] | .rows == 30 and .missing == 0 and .repeated == 0)" &&
    test_cmp one.csv three.csv && test_cmp one.csv merged.csv
'

test_expect_success 'a row is what the script gives by itself, even on diagrams' '
    printf "%s\n" "generate random agents=14" "seek engine=symbolic" >diagrams.ent &&
    results "sweep diagrams.ent seed=1..4 jobs=1 out=diagrams.csv" "summarize diagrams.csv seed=4 of=checks" &&
    checks=$(jq -s ".[1].groups[0].mean" out) &&
    results "set seed 4" "generate random agents=14" "seek engine=symbolic" && last ".checks == $checks"
'

test_expect_success 'merge reports missing and repeated runs, and a sweep completes its file' '
    cp s1.csv copy.csv && results "merge s1.csv copy.csv out=half.csv" "$grid out=half.csv" &&
    all "(.[0] | .missing == 15 and .repeated == 15 and .differing == 0) and .[1].runs == 15" && test_cmp one.csv half.csv
'

test_expect_success 'merge loses no run of the file that it replaces' '
    refuses "has runs that these files lack" "merge s1.csv out=half.csv" && test_cmp one.csv half.csv &&
    results "merge s1.csv half.csv out=half.csv" "merge s?.csv out=half.csv" && test_cmp one.csv half.csv
'

test_expect_success 'a killed sweep takes its workers along, and resumes' '
    results "sweep gated.ent n=3..6 out=whole.csv" && stall && workers=$(pgrep -P "$sweeper") &&
    kill -KILL "$sweeper" && until_true are_gone $workers && unstall &&
    results "sweep gated.ent n=3..6 out=stalled.csv" && last ".runs == 1 and .kept == 3" && test_cmp whole.csv stalled.csv
'

test_expect_success 'so does one that is interrupted, and meanwhile no other may write its file' '
    stall && refuses "another sweep is writing" "sweep gated.ent n=3..6 out=stalled.csv" &&
    refuses "another sweep is writing" "merge whole.csv out=stalled.csv" &&
    kill -INT "$sweeper" && test_expect_code 130 wait "$sweeper" && unstall &&
    results "sweep gated.ent n=3..6 out=stalled.csv" && test_cmp whole.csv stalled.csv
'

test_expect_success 'a row that was cut short is made again' '
    head -c -9 whole.csv >cut.csv && results "sweep gated.ent n=3..6 out=cut.csv" && last ".runs == 1" && test_cmp whole.csv cut.csv
'

test_expect_success 'a crash is a row, and again=failed repeats it' '
    stall && pkill -KILL -P "$sweeper" && wait "$sweeper" && last ".runs == 4 and .crashed == 1" &&
    grep "^5,.*crashed.*Killed" stalled.csv && unstall &&
    results "sweep gated.ent n=3..6 out=stalled.csv" "sweep gated.ent n=3..6 out=stalled.csv again=failed" &&
    all "[.[] | [.runs, .kept_failures]] == [[0, 1], [1, 0]]" && test_cmp whole.csv stalled.csv
'

test_expect_success 'a failure and a limit are rows, which statistics leave out' '
    results "set timeout 1" "sweep seek.ent agents=6,x,400 out=bad.csv" "summarize bad.csv of=cost" &&
    all "(.[1] | .runs == 3 and .failed == 2 and .limited == 1) and (.[2] | .left_out == 2 and .groups[0].count == 1)"
'

test_expect_success 'another script, grid or seed is never mixed in, but comments may change' '
    cp one.csv before.csv && refuses "another sweep" "sweep seek.ent agents=6 out=one.csv" &&
    refuses "another sweep" "merge one.csv whole.csv out=mixed.csv" &&
    refuses "another sweep" "set seed 9" "sweep gated.ent n=3..6 out=whole.csv" &&
    echo "# a note" >>seek.ent && results "$grid out=one.csv" &&
    echo "seek" >>seek.ent && refuses "another sweep" "$grid out=one.csv" && test_cmp before.csv one.csv &&
    cp examples/experiments/runs/seek.ent . &&
    echo "a,b" >mine.csv && echo 1,2 >>mine.csv && refuses "not the file of a sweep" "$grid out=mine.csv again=all"
'

test_expect_success 'GNU parallel makes the same file' '
    "$source_root/scripts/sweep-parallel" 3 "by parallel.csv" "${grid#sweep }" --will-cite -j2 && test_cmp one.csv "by parallel.csv"
'

test_expect_success 'a file saved back by a spreadsheet resumes and summarises' '
    { printf "\357\273\277" && sed "s/\"//g; s/,/;/g; s/\$/\r/; 3d" one.csv && printf ";;;\r\n"; } >saved.csv &&
    results "$grid out=saved.csv" && last ".runs == 1" && test_cmp one.csv saved.csv &&
    printf "My results\n\nKind;Time\nx;1,5\nx;2,5\n" >comma.csv &&
    results "summarize comma.csv by=kind of=time" && last ".groups[0].mean == 2"
'

test_expect_success 'neither a title nor a value is taken for the header' '
    printf "Time\n\nkind,time\nx,1\ny,2\nz,6\n" >titled.csv &&
    results "summarize titled.csv of=time" && last ".groups[0].mean == 3" &&
    refuses "unknown column" "summarize titled.csv by=x" &&
    printf "time\n1\ntime\n3\n" >joined.csv && results "summarize joined.csv of=time" && last ".groups[0].mean == 2"
'

test_expect_success 'parameters come from the command line, source, defaults and loops' '
    printf "%s\n" "default a=1 b=2" "for i=1..2" "  for j=x,\"y z\" echo \$a\${b}_\$i \$j \$\$" end >loops.ent &&
    entente loops.ent a=7 >actual && printf "72_%s \$\n" "1 x" "1 y z" "2 x" "2 y z" >expect && test_cmp expect actual &&
    transcript "source loops.ent b=5" && grep "^15_2 x" out &&
    refuses "\$a has no value" "echo \$a" && refuses "has no \`end\`" "for i=1..2"
'

test_expect_success 'record takes fields, kept results, earlier columns and arithmetic' '
    results "load $chain" "seek as first" "check all" "record winning c=first.cost twice=\"2 * c\" more=\"max(twice, 7) + first.cost\"" &&
    last ".recorded == {winning: true, c: 3, twice: 6, more: 10}" &&
    refuses "did you mean" "load $chain" seek "record x=\"1 + cots\""
'

test_expect_success 'text stays text in CSV and SVG' '
    printf "%s\n" "echo \"\$label\"" "load $chain" seek >label.ent &&
    results "sweep label.ent label=\"=1+1\",\"<b>&\\\"\" out=text.csv" "plot text.csv x=label y=cost title=\"a<b\" out=text.svg" &&
    last "[.figure.categories[]] == [\"=1+1\", \"<b>&\\\"\"]" &&
    grep "^\"'\''=1+1\"" text.csv && xmllint --noout text.svg && test "$(xmllint --xpath "count(//*[starts-with(text(), \"<b>&\")])" text.svg)" = 1
'

test_expect_success 'every kind of plot is well formed' '
    for how in "x=agents y=checks by=method" "x=method y=checks,cores error=sd" "x=checks by=method" "x=cores y=checks along=agents log=xy"; do
        results "plot one.csv $how out=plot.svg" && xmllint --noout plot.svg || return 1
    done
'

test_expect_success 'bins of large numbers have names that tell them apart' '
    { echo nodes && seq 10000000 10000030; } >large.csv &&
    transcript "plot large.csv x=nodes" && grep "^10000005 to 10000010 " out
'

test_expect_success 'bars are in order though the first series lacks a category' '
    printf "side,size,cost\na,2,1\nb,1,2\nb,2,2\n" >gaps.csv &&
    results "plot gaps.csv x=size y=cost by=side kind=bars" &&
    last ".figure | .categories == [\"1\", \"2\"] and [.series[].points[].x] == [1, 0, 1]"
'

test_expect_success 'the experiments run at small sizes' '
    for script in examples/experiments/*.ent; do
        entente --json "$script" agents=6,8 seeds=1..2 depths=4 iterations=3,10 rounds=3 more_rounds=3 xis=0.9 sizes=2 generations=2 >out &&
            all "all(.[]; (.failed // 0) == 0)" || return 1
    done
'

test_done
