#!/bin/sh
test_description='Tileworlds, as a user meets them'
. "$(dirname "$0")/support/setup.sh"

cp -r "$examples" examples
first='load examples/tw1.tiles'

board() {
    printf '%s\n' "$@" >b.tiles
}

# The board of the later arguments is refused at a line and a column, with a message.
faulty() {
    place=$1 && wanted=$2 && shift 2 && board "$@" &&
        refuses "$wanted" 'load b.tiles' && last "[.error.line, .error.column] == [$place]"
}

test_expect_success "the reconstructions have the paper's optima" '
    results "$first" plan "plan {0}" "plan {1}" "plan {}" "load examples/tw2.tiles" plan &&
    all "[.[1, 2, 3, 4, 6].steps] == [12, 17, 16, null, 12]"
'

test_expect_success 'an agent that is in the way is left off the board' '
    board "#####" "0T.1V" &&
    results "load b.tiles" plan "plan {0}" "winners deadline=9" "require 1" seek "power deadline=3" \
        "require reset" "power deadline=3" &&
    all "[.[1, 2].steps] == [null, 3] and .[3].winning_count == \"2\" and .[5].coalition == [\"0\", \"1\"] and .[6].shapley == {\"0\": 1}" &&
    last ".shapley == {\"0\": 1, \"1\": 0}"
'

test_expect_success 'a stopped search has bounds' '
    results "load examples/tw2.tiles" "start plan" "continue until=improvement" &&
    last ".status == \"paused\" and .lower_bound < 12 and .steps >= 12 and (.moves | length) == .steps"
'

test_expect_success "fitness is the paper's" '
    board "0T..V" && echo "(*2 Tile)" >push.lisp &&
    results "load b.tiles" "load push.lisp" "simulate program=push optimum=yes" "simulate program=push steps=2 optimum=yes" &&
    all "[.[2, 3] | [.solved, .steps, .fitness, .optimum, .excess, .performance]] == [[true, 3, 6760, 3, 0, 1], [false, 2, 200, 3, null, null]]"
'

test_expect_success 'each function means what the manual says' '
    board "..T.." "....." "..0.V" "....." "1...." &&
    while read -r way program; do
        echo "$program" >p.lisp && results "load b.tiles" "load p.lisp" "simulate program=p steps=1" trace &&
            last ".events[1].team[0].move == \"$way\"" || return 1
    done <<-EOF
	up Tile
	right Hole
	left Ag1
	stay Ag2
	stay (/2 Tile)
	right (->90 Tile)
	down (->90 (*2 (->90 Tile)))
	left (inv Hole)
	up (+ Tile (/2 Hole))
	down (- (/2 Hole) Tile)
	left (->90 (- (/2 Hole) Tile))
	left (dot Tile Ag1)
	up (if-dot Tile Hole Hole Tile)
	right (if>= Tile Hole Hole Tile)
	EOF
'

test_expect_success 'both reactive strategies mostly clear the first world, and differ' '
    results "$first" "for s=1..40 simulate strategy=nearest seed=\$s" "for s=1..40 simulate strategy=clockwise seed=\$s" &&
    all "[.[1:41], .[42:82]] | all(map(select(.solved)) | length >= 30) and (map(map(.steps)) | .[0] != .[1])"
'

test_expect_success 'a clockwise agent goes the long way round a tile' '
    board "..0.." "V.T.." "....." && cp b.tiles right.tiles && board "..0.." "..T.V" "....." &&
    results "load b.tiles" "simulate strategy=nearest" "simulate strategy=clockwise" "goto 2" "load right.tiles" "simulate strategy=clockwise" &&
    all "[.[1, 2, 5].steps] == [4, 8, 4] and (.[3].event.team[0] | .mode == \"positioning\" and .target == [1, 1])"
'

test_expect_success 'programs are bounded, and can be exported, loaded and run elsewhere' '
    results "$first" "evolve generations=8 population=100 size=15 as bred" "export bred bred.lisp" "load bred.lisp as again" "simulate program=again" \
        "load examples/tw2.tiles" "simulate program=again" &&
    all ".[1].fitness == .[4].fitness and .[3].programs == 2 and .[6].ok" &&
    test "$(awk "{print NF}" bred.lisp | sort -n | tail -n 1)" -le 15
'

test_expect_success 'evolution is the same when stepped, saved and opened' '
    results "$first" "evolve breeding=coevolution generations=6 population=60" && jq -s -c "last | [.fitness, .program]" out >expect &&
    results "$first" "start evolve breeding=coevolution generations=6 population=60" "step 3" view "save e.session" &&
    all ".[3].text | test(\"generation 3\")" &&
    results "open e.session" continue && jq -s -c "last | [.fitness, .program]" out >actual && test_cmp expect actual
'

test_expect_success 'a play by hand, wages and programs survive a session' '
    board "0T.V" "1..." && echo Tile >idle.lisp &&
    results "load b.tiles" "load idle.lisp" "cost hire 0=7" reload "start simulate program=idle" "drop idle" play "move right" "move stay" "save p.session" &&
    results "open p.session" undo move move "seek deadline=2" continue &&
    all ".[1].mover == \"1\" and (.[3] | .state == \"won\" and .step == 2) and .[4].cost == 7 and .[5].steps == 50" &&
    refuses "blocked" "load b.tiles" play "move up"
'

test_expect_success 'boards and trajectories are exported, and drawn at any size' '
    results "$first" "export tw1 w.svg" "simulate steps=5" "export trajectory t.csv" "export trajectory t.svg" "view width=10 height=2" \
        "evolve generations=2 population=9" "view width=10 height=2" plan "view bounds" &&
    xmllint --noout w.svg t.svg && test "$(wc -l <t.csv)" = 13 && grep -x "0,1,6,5,1" t.csv
'

test_expect_success 'a bad board or program gets an error at its place' '
    faulty "2, 3" "has 2 cells, and the first has 3" "0T." "V." && faulty "1, 2" "a cell is" "0x." &&
    faulty "2, 3" "on the board already" "0T." "V.0" && faulty "1, 2" "a cell is" "0 TV" &&
    board "TV" && refuses "needs an agent" "load b.tiles" &&
    printf "; note\n(+ Tile)\n" >bad.lisp && refuses "takes 2 arguments" "load bad.lisp" && last "[.error.line, .error.column] == [2, 8]" &&
    echo "(inv Tile" >bad.lisp && refuses "takes 1 argument" "load bad.lisp" &&
    yes "(inv" | head -n 5000 >bad.lisp && refuses "at most 255" "load bad.lisp" &&
    refuses "for a Tileworld" "load $chain" "seek deadline=3" && refuses "needs a Tileworld" "generate terrain" plan
'

test_expect_success 'a file as people save it reads the same' '
    { printf "\357\273\277" && grep -v "^;" examples/tw1.tiles | sed "s/./& /g; s/T/t/; s/\$/\r/"; } >dos.tiles &&
    results "load dos.tiles" plan && last ".steps == 12"
'

test_expect_success 'commands for games say what to use instead' '
    refuses "plan COALITION" "load examples/tw1.tiles" "check all" &&
    refuses "simulate program=" "load examples/tw1.tiles" "play machine=champion"
'

test_expect_success 'the axis of a chart has room for a large fitness' '
    results "load examples/tw2.tiles" "evolve generations=40" "view fitness" &&
    last ".text | test(\"[0-9]{5} ┤\")"
'

test_done
