#!/bin/sh
test_description='worlds and their exploration, as a user meets them'
. "$(dirname "$0")/support/setup.sh"

cp -r "$examples" examples
outpost='load examples/outpost.world'

# Writes the later arguments as the lines of a file.
write() {
    file=$1 && shift && printf '%s\n' "$@" >"$file"
}

# The file of the later arguments is refused on a line, with a message.
faulty() {
    line=$1 && wanted=$2 && shift 2 && write "$@" && refuses "$wanted" "load $1" && last ".error.line == $line"
}

test_expect_success 'the metrics of small cases are exact' '
    write open.world "size 200 100" "base 100 50" && write corner.world "size 200 100" "base 0 0" &&
    write corridor.world "size 1000 1" "base 0 0" "agents 1" &&
    results "load open.world" "simulate steps=0" "load corner.world" "simulate steps=0" \
        "load corridor.world" "simulate strategy=straight steps=10 heading=0  probe=5" &&
    all "(.[1] | .area == 2601 and .coverage == 0.13005 and .quality == 0 and .density == 0 and .alive == 1) and .[3].area == 676 and
        (.[5] | .area == 76 and .quality == 1.52 and .distance == 50 and (.density - 51 / 7854 | fabs < 0.000001))"
'

test_expect_success 'on a map only open ground counts, and the base is in the largest region' '
    write rooms.map "type octile" "height 2" "width 12" map "..T........." "..@........." &&
    results "load rooms.map scale=5" "simulate steps=0 reach=5 probe=5" "simulate strategy=best" "export rooms rooms.world" \
        "load rooms.world" "simulate strategy=best" &&
    all ".[1].area == 88 and .[1].coverage == 88 / 550 and .[2].coverage == 1 and .[2] == .[5]" && grep "^base 32 " rooms.world
'

test_expect_success 'an enemy that is seen first is avoided, and one that sees first or too kills' '
    write away.world "size 400 1" "base 0 0" "agents 1" "enemy 200 0 0" && sed "s/200 0 0/200 0 180/" away.world >facing.world &&
    results "load away.world" "simulate strategy=straight heading=0 steps=100" trace "load facing.world" "simulate strategy=straight heading=0 steps=100" trace &&
    all ".[1].alive == 1 and .[4].distance == 140 and .[4].alive == 0 and
        [.[2, 5] | [.events[].kind | select(. != \"tick\")]] == [[\"sighting\"], [\"death\"]]"
'

test_expect_success 'each auction goes to the highest bid above the reserve, and the dead take no part' '
    results "generate terrain obstacles=10 enemies=8 agents=8 seed=5" simulate trace &&
    all ".[1].deaths > 0 and .[1].survivors > 1 and .[1].auctions == ([.[2].events[] | select(.kind == \"auction\")] | length)" &&
    last "all(.events[] | select(.kind == \"auction\"); ([.bids[]] | max // -1) as \$top |
        if .winner == .seller then \$top <= .reserve else .bids[.winner] == \$top and \$top >= .reserve end)" &&
    last ".events as \$all | all(\$all[] | select(.kind == \"death\"); . as \$death |
        [\$all[\$death.number:][] | select(.kind == \"auction\")] | length > 0 and all(.seller != \$death.agent and .bids[\$death.agent] == null))"
'

test_expect_success 'a target that cannot be reached is given up' '
    write cell.world "size 700 700" "base 20 20" "agents 1" "obstacle 60 0 5 65" "obstacle 0 60 65 5" &&
    results "load cell.world" "simulate steps=1000" "simulate steps=1000 slack=1e6" && all ".[1].auctions > 2 * .[2].auctions"
'

test_expect_success 'a stepped run ends as an unbroken one, and going back shows the same map' '
    results "$outpost" "simulate steps=60" "start simulate steps=60" "step 30 until=auction" view "step 20 until=tick" view \
        "back 20 until=tick" "goto 0" "step 30 until=auction" view continue &&
    all ".[4].text == .[10].text and .[4].text != .[6].text and (.[4].text | test(\"Auction 30,\")) and
        (.[1] | del(.command)) == (.[11] | del(.command, .started, .position))"
'

test_expect_success 'a saved simulation carries on, and a finished one still has its trajectory' '
    results "$outpost" "simulate strategy=best steps=80" "export trajectory whole.csv" "save ended.session" \
        "start simulate strategy=best steps=80" "step 25" "save paused.session" &&
    results "open paused.session" continue "export trajectory resumed.csv" "open ended.session" "export trajectory kept.csv" "back 5" view &&
    test_cmp whole.csv resumed.csv && test_cmp whole.csv kept.csv && last ".text | test(\"step 7. of 80\")"
'

test_expect_success 'pictures are well formed, and the map is drawn at any size' '
    results "$outpost" "export outpost world.svg" simulate "export trajectory run.svg" \
        "view width=10 height=2" "view width=50 height=7" "view width=400 height=300" &&
    xmllint --noout world.svg run.svg && refuses "as .csv or .svg" "$outpost" simulate "export trajectory run.dot" &&
    refuses "has no trajectory" "load $chain" seek "export trajectory run.csv"
'

test_expect_success 'the fixed scenarios have their counts, and large teams run' '
    results "generate terrain scenario=40_4_form" show "generate terrain width=3000 agents=300 obstacles=50" "simulate steps=20" &&
    all "(.[0] | .obstacles == 40 and .enemies == 4) and ([.[1].text | scan(\"enemy .* (.*)\")] | unique | length) == 1 and .[3].auctions > 1000"
'

test_expect_success 'a bad world gets an error at its line' '
    faulty 3 "no free ground" w.world "size 10 10" "obstacle 0 0 5 10" "obstacle 5 0 9 99" "agents 2" &&
    faulty 1 "enemy is off the map" w.world "enemy 5 10 0" "size 10 10" &&
    faulty 2 "inside an obstacle" w.world "size 10 10" "base 1 1" "obstacle 0 0 5 5" &&
    faulty 2 "enemy X Y DEGREES" w.world "size 10 10" "enemy 1 1" &&
    faulty 2 "did you mean" w.world "size 10 10" "obstcle 1 1 1 1" &&
    faulty 1 "needs a line" w.world "agents 2" && faulty 1 "limits are" w.world "size 100000 100000" &&
    faulty 5 "has 2 cells, and the width is 3" m.map "height 2" "width 3" map ... .. &&
    faulty 4 "a cell is one of" m.map "height 2" "width 3" map .x. ... &&
    faulty 4 "ends after 1 row" m.map "height 2" "width 3" map ... &&
    faulty 4 "no free ground" m.map "height 1" "width 3" map TTT
'

test_expect_success 'a file as people save it reads the same' '
    { printf "\357\273\277" && sed "s/^enemy/ENEMY/; s/\([0-9]\)  */\1, /g; s/\$/\r/" examples/outpost.world; } >dos.world &&
    results "$outpost" simulate "load dos.world" simulate && all ".[1] == .[3]"
'

test_expect_success 'the density of a small disc is a share too' '
    results "$outpost" "simulate steps=3" && last ".density == 1"
'

test_done
