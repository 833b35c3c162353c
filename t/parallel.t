#!/bin/sh
test_description='one search in worker processes, and in shards'
. "$(dirname "$0")/support/setup.sh"

endless='generate hitting agents=400 sets=2000 size=4'

workers_of() {
    grep -lsx "PPid:.$1" /proc/[0-9]*/status | cut -d / -f 3
}

# Whether the search has two workers other than the one named. It leaves them in `workers`.
has_workers() {
    workers_of "$searcher" >workers && test "$(grep -cvx "${1:-}" workers)" = 2
}

# A process that nobody has waited for yet has ended all the same.
have_ended() {
    while read -r each; do
        ! grep -qs '^State:.[^Z]' "/proc/$each/status" || return
    done <workers
}

begin_endless() {
    { env --default-signal=INT entente --json --jobs 2 --timeout 60 -c "$endless" -c 'seek solo=1' >out & } &&
        searcher=$! && until_true has_workers
}

test_expect_success 'a killed worker is replaced, and Ctrl-C ends them all' '
    begin_endless && victim=$(head -n 1 workers) && kill -KILL "$victim" && until_true has_workers "$victim" &&
    kill -INT $searcher && test_expect_code 130 wait $searcher && have_ended &&
    last ".status == \"paused\" and .workers == 2 and .cores > 0"
'

test_expect_success 'no worker outlives a parent that is killed' '
    begin_endless && kill -KILL $searcher && test_expect_code 137 wait $searcher && until_true have_ended
'

# A slow machine may need longer to come to its workers.
stop_by_the_clock() {
    for limit in 0.5 4 30; do
        test_expect_code 3 results "set jobs 2" "$endless" "set timeout $limit" "seek solo=0" "set timeout 0" \
            "save long.session" "open long.session" "set timeout 0.3" continue || return
        gojq -e -s ".[3].workers" out && break
    done
}

test_expect_success 'the time limit stops workers, and the saved search goes on from its bounds' '
    stop_by_the_clock &&
    all ".[3] as \$first | .[-1] | .status == \"limit\" and \$first.status == \"limit\" and \$first.workers == 2 and
        .lower_bound >= \$first.lower_bound and .cores >= \$first.cores and .cost <= (\$first.cost // 400)"
'

test_expect_success UNSANITIZED 'there are only as many workers as the memory limit has room for' '
    results "set jobs 200" "set max-memory 200" "generate random agents=24" "seek solo=0" "set jobs 1" forget seek &&
    all ".[3].workers >= 2 and .[3].workers < 50 and .[3].cost == .[-1].cost"
'

test_expect_success 'a shard speaks only of its part, and leaves no finding' '
    transcript "generate random agents=16" "seek shard=2/3 solo=0" trace &&
    grep "^Shard 2 of 3 has no winner that costs less than" out && grep "less than [0-9]* in this shard" out &&
    ! grep -e Cheapest -e ": proven" out &&
    results "generate random agents=16" "seek shard=2/3 solo=0" "save shard.session" && ! grep findings shard.session
'

test_expect_success 'shard= is refused where it cannot hold' '
    refuses "I from 1 to N" "load $chain" "seek shard=3/2" && refuses "at most 4096" "load $chain" "seek shard=1/5000" &&
    refuses "need the whole search" "load $chain" "seek shard=1/2 top=2" &&
    refuses "cannot be split" "load $chain" "seek shard=1/2 method=position" &&
    refuses "cannot be combined with budget=" "load $chain" "block shard=1/2 budget=1"
'

# shellcheck disable=SC2016 # these are the script's parameters
printf '%s\n' 'generate random agents=20' '$verb shard=$part/4 solo=0' >part.ent

test_expect_success 'sweep-parallel runs the shards of a search, and gives its answer' '
    results "generate random agents=20" seek block && cost=$(gojq -s ".[1].cost" out) && price=$(gojq -s ".[2].cost" out) &&
    "$source_root/scripts/sweep-parallel" 4 parts.csv "part.ent verb=seek part=1..4" --will-cite -j2 >told &&
    grep -x "Cost $cost, lower bound $cost: proven." told &&
    results "generate random agents=20" "check $(sed -n "s/^Best of 4 shards: //p" told)" && last .winning
'

test_expect_success 'so does sweep-slurm, and two searches in one sweep are kept apart' '
    fake_sbatch && PATH=$PWD/bin:$PATH "$source_root/scripts/sweep-slurm" 2 both.csv "part.ent verb=seek,block part=1..4" &&
    results "merge both.csv out=again.csv" &&
    last "[.searches[] | [.first_run, .cost, .lower_bound, .proven]] == [[1, $cost, $cost, true], [5, $price, $price, true]]"
'

test_expect_success 'a run of a sweep has no workers of its own' '
    printf "%s\n" "set jobs 2" "generate random agents=20" "seek solo=0" >whole.ent &&
    entente --json whole.ent >out && last ".workers == 2" &&
    results "sweep whole.ent seed=1 out=whole.csv" && grep checks whole.csv && ! grep workers whole.csv
'

test_expect_success 'nothing is proven while a shard is missing or was stopped' '
    results "sweep part.ent verb=seek part=1..3 out=few.csv" "merge few.csv out=merged.csv" &&
    last ".missing_shards == 1 and .lower_bound == null and (.proven | not)" &&
    printf "%s\n" "$endless" "set timeout 0.2" "seek shard=\$part/2 solo=0" >stopped.ent &&
    results "sweep stopped.ent part=1,2 out=stopped.csv" "merge stopped.csv out=bounds.csv" &&
    last ".missing_shards == 0 and .lower_bound >= 0 and (.proven | not)"
'

test_expect_success 'shards prove together that nobody wins' '
    printf "%s\n" "load $chain" "require not factory and not trucker" "seek shard=\$part/2 solo=0" >none.ent &&
    results "sweep none.ent part=1,2 out=none.csv" "merge none.csv out=nobody.csv" && last ".cost == null and .proven"
'

test_done
