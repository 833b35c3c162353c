#!/bin/sh
test_description='the paired test of summarize, and groups in which every run failed'
. "$(dirname "$0")/support/setup.sh"

# Student's data on sleep, with the second drug's rows in reverse.
{
    echo drug,seed,extra
    printf 'a,%s\n' 1,0.7 2,-1.6 3,-0.2 4,-1.2 5,-0.1 6,3.4 7,3.7 8,0.8 9,0.0 10,2.0
    printf 'b,%s\n' 10,3.4 9,4.6 8,1.6 7,5.5 6,4.4 5,-0.1 4,0.1 3,1.1 2,0.8 1,1.9
} >sleep.csv

near() {
    last "($1) - ($2) | fabs < 1e-4"
}

# The differences have the sum -15.8 and the sum of squares 38.58, and the 97.5% point of Student's
# t with 9 degrees of freedom is 2.262157.
test_expect_success 'rows that share a seed get the paired test, and Welch'\''s figures stay' '
    results "summarize sleep.csv compare=drug" && last ".test == \"paired\" and .paired_by == [\"seed\"]" &&
    last ".tests[0].paired | .pairs == 10 and .df == 9" &&
    error="((38.58 - 15.8 * 15.8 / 10) / 90 | sqrt)" && near ".tests[0].paired.t" "-1.58 / $error" &&
    near ".tests[0].paired.low" "-1.58 - 2.262157 * $error" && near ".tests[0].paired.high" "-1.58 + 2.262157 * $error" &&
    near ".tests[0].paired.p * 10" 0.02833 && near ".tests[0].t" -1.8608 && near ".tests[0].p" 0.07939 &&
    transcript "summarize sleep.csv compare=drug out=tests.csv" && grep "paired t-test.*same seed" out &&
    grep " -4.062 " out && grep paired.p tests.csv &&
    transcript "summarize sleep.csv compare=drug t-test=welch" && grep "^Welch" out && grep " -1.861 " out
'

test_expect_success 'rows without a partner, or with several, are not paired unasked' '
    sed "\$d" sleep.csv >short.csv && results "summarize short.csv compare=drug" && last ".test == \"welch\"" &&
    results "summarize short.csv compare=drug t-test=paired" && last ".tests[0].paired.pairs == 9" &&
    { cat sleep.csv && echo b,1,7; } >twice.csv && results "summarize twice.csv compare=drug" && last ".test == \"welch\"" &&
    refuses "do not pair up" "summarize twice.csv compare=drug t-test=paired" &&
    sed s/seed/patient/ sleep.csv >named.csv && results "summarize named.csv of=extra compare=drug" && last ".test == \"welch\"" &&
    results "summarize named.csv of=extra compare=drug pair-by=patient" && near ".tests[0].paired.t" -4.0621 &&
    refuses "needs compare=" "summarize sleep.csv t-test=paired"
'

test_expect_success 'equal differences have no test' '
    printf "%s\n" k,seed,x a,1,0.3 a,2,0.2 b,1,0.2 b,2,0.1 >even.csv &&
    results "summarize even.csv compare=k" && last ".tests[0].paired | .pairs == 2 and .p == null"
'

# shellcheck disable=SC2016  # these are the script's parameters
printf '%s\n' 'generate majority agents=3' 'record y="$seed * $size + $shift * $size"' >sum.ent

test_expect_success 'in a sweep, partners share all the other parameters' '
    results "sweep sum.ent seed=1..3 shift=0,1 size=1,3 jobs=1 out=sum.csv" "summarize sum.csv of=y compare=shift" &&
    last ".paired_by == [\"seed\", \"size\"] and .tests[0].paired.pairs == 6" &&
    near ".tests[0].paired.t" "-2 * (5 | sqrt)" &&
    results "summarize sum.csv of=y by=size compare=shift" && last "[.tests[].paired.difference] == [-1, -3]" &&
    grep -v "^[0-9],0,3\|^[0-9],1,1" sum.csv >part.csv &&
    results "summarize part.csv of=y compare=shift" && last ".test == \"welch\""
'

test_expect_success 'a pair with a failed run is left out, and a group of failures is named with its cause' '
    results "sweep sum.ent seed=1..3 shift=0,1,oops size=1 jobs=1 out=some.csv" "summarize some.csv of=y by=shift" &&
    last "(.groups | length) == 2 and (.failed_groups | length == 1 and .[0].by.shift == \"oops\" and .[0].runs == 3)" &&
    for command in "summarize some.csv of=y compare=shift" "plot some.csv x=seed y=y by=shift"; do
        transcript "$command" && grep "every run with shift=oops.* failed.*the first: record: .*oops" out || return 1
    done &&
    refuses "no two groups to compare: every run with shift=oops" "summarize some.csv of=y compare=shift shift=0,oops" &&
    refuses "with those values failed (3 of 3); the first: record" "summarize some.csv shift=oops" &&
    sed "2s/\"ok\"/limit/" sum.csv >one.csv && results "summarize one.csv of=y compare=shift" &&
    last ".tests[0].paired.pairs == 5 and .failed_groups == []"
'

test_expect_success 'a file of nothing but failures says so, even for a column that no run made' '
    results "sweep sum.ent seed=1..2 shift=oops size=1 jobs=1 out=none.csv" &&
    for command in "summarize none.csv" "summarize none.csv of=y by=seed" "plot none.csv x=seed y=y"; do
        refuses "none.csv failed (2 of 2); the first: record: " "$command" || return 1
    done
'

test_expect_success 'differences that cancel have a mean of exactly zero' '
    { echo seed,way,y && for seed in 1 2 3 4 5 6 7; do
        echo "$seed,a,$((seed == 3))" && echo "$seed,b,$((seed == 6))"
    done; } >even.csv &&
    results "summarize even.csv of=y compare=way" && last ".tests[0].paired | .difference == 0 and .t == 0"
'

test_done
