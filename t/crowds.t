#!/bin/sh
test_description='graphs and circuits with more agents than a decision diagram can take'
. "$(dirname "$0")/support/setup.sh"

# 8,000 lanes of 5 nodes, each with its own owner, who can also leave for the node that is given.
lanes() {
    awk -v exit_to="$1" -v end="$2" 'BEGIN {
        print "from,to,owner"
        for (lane = 0; lane < 8000; lane++) {
            print "start,n" lane "_0,root"
            for (i = 0; i < 5; i++) {
                print "n" lane "_" i "," (i < 4 ? "n" lane "_" i + 1 : end) ",a" lane "_" i
                print "n" lane "_" i "," exit_to ",a" lane "_" i
            }
        }
    }' >lanes.csv
}

load='load lanes.csv start=start goal=goal'

test_expect_success 'a path of 40,001 agents is sought, blocked, explained and saved' '
    lanes lost goal &&
    results "$load" "cost hire *=2 a77_3=1" seek why "check {root}" block "why for=block" "save s.session" &&
    all ".[1].priced_agents == 40001 and (.[1].hire | length) == 10000" &&
    all ".[2].cost == 11 and .[2].lower_bound == 11 and (.[4].winning | not) and .[5].cost == 2" &&
    all ".[6].winning and (.[6].needs.root | length) == 6" &&
    results "open s.session" "use lanes" seek trace && all ".[2].cost == 11"
'

test_expect_success 'whatever needs a diagram is refused' '
    for command in winners power knowledge "winners for=block" "seek single=yes" \
        "seek method=coalition" "seek method=position" "block method=dichotomy"; do
        refuses "may have 30000 agents or moves, and there are 40001" "$load" "$command" || return 1
    done &&
    refuses "needs a decision diagram" "$load" "odds *=0.5" risk &&
    refuses "at most 10000 agents" "$load" "holds EF goal"
'

test_expect_success 'a cut of as many is a flow, unless the first chooser is cheap' '
    lanes goal lost &&
    results "$load" "cost hire root=100000" seek "cost hire root=20" seek block &&
    all ".[2].cost == 8000 and .[2].checks == 0 and .[4].cost == 21 and .[5].cost == 6"
'

test_expect_success 'a circuit of as many needs no knapsack' '
    { seq -f "agent a%.0f" 40000 && echo "goal $(seq -f "a%.0f" -s " and " 40000)"; } >all.circuit &&
    results "load all.circuit" seek block && all ".[1].cost == 40000 and .[2].cost == 1"
'

test_done
