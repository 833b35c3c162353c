#!/bin/sh
test_description='saved sessions, exported scripts, plays and views as text'
. "$(dirname "$0")/support/setup.sh"

# Commands whose results show the whole of a session.
inspect() {
    results "$@" list knowledge trace view "view session" "show kept" "show play" "use second" trace &&
        tail -n 9 out
}

build() {
    printf '%s\n' "load game.strips" "check all as kept" "play {port, depot} control=all" "move 1" \
        "start check {depot} as second" "step 2" "generate random agents=12 seed=4" \
        "start seek method=coalition as first" "step 9" "back 2" "set seed 7"
}

test_expect_success 'a session opens whole, without its files' '
    cp "$chain" game.strips && build >build.ent &&
    inspect "source build.ent" "save whole.session" >expect && rm game.strips &&
    inspect "open whole.session" | sed "/\"show\"/d" >actual && sed -i "/\"show\"/d" expect &&
    test_cmp expect actual &&
    results "open whole.session" set && last ".settings.seed == 7"
'

test_expect_success 'paused runs and plays carry on' '
    results "generate random agents=12 seed=4" seek && cost=$(tail -n 1 out | jq .cost) &&
    results "open whole.session" continue "use second" continue trace "move drive_to_port" &&
    all ".[1].cost == $cost and .[3].winning == false and .[5].mover == \"port\"" &&
    all "[.[4].events[].layer | values] | . == unique"
'

test_expect_success 'a run keeps a game that was dropped, and a finished one its answer' '
    results "load $chain" "start seek as open" "drop supply-chain" "generate majority" \
        "seek method=position" "save dropped.session" &&
    results "open dropped.session" back step knowledge "use open" continue &&
    all ".[2].cost == 5 and .[3].unknown_count == \"0\" and .[5].cost == 3"
'

test_expect_success 'what is current stays so, though the view follows something else' '
    results "generate kuhn" "generate majority" view "save viewed.session" \
        "open viewed.session" view info &&
    all ".[5].text == .[2].text and .[6].name == \"majority\""
'

test_expect_success 'a file of format version 1 opens whole' '
    results "open $source_root/t/sessions/version1.session" set list "use paused" continue \
        "use checking" continue "use votes" knowledge cost require "use graph" goal offer \
        "show plan" move "show facts" "show script" &&
    all ".[1].settings.seed == 7 and (.[2].objects | length) == 7" &&
    all ".[4].cost == 9 and .[6].winning == false and .[8].unknown_count == \"0\"" &&
    all ".[9].hire.a0 == 2.5 and .[10].requirements == [\"not a1\"]" &&
    all ".[12].goal == \"not vpn U goal\" and .[13].offers.silence.cost == 2" &&
    all "(.[14].text | test(\"attacker does\")) and .[15].state == \"won\"" &&
    last ".text | test(\"generate majority\")"
'

test_expect_success 'a session is opened from the command line, whose options stay in force' '
    entente --json --seed 3 whole.session -c set >out && last ".settings.seed == 3"
'

# What the objects of t/sessions/worlds.ent do next. A saved tree keeps the labels of its information
# sets, which a new one need not have, so those are compared by their order.
carry_on() {
    results "$@" list "use counting" continue "use exploring" continue "use breeding" continue \
        "use planning" continue "use clearing" continue move "show champion" "show defence" \
        "use patrol" "evaluate 1=best response" "use breach" commit "check {analyst}" &&
        tail -n 19 out | jq -c "del(.file, .objects[]?.file) |
            if .responses then (.responses[], .strategy[]) |= [.[]] else . end"
}

test_expect_success 'so does one with rules, worlds and tiles' '
    carry_on "source $source_root/t/sessions/worlds.ent" >expect &&
    carry_on "open $source_root/t/sessions/version1-worlds.session" >actual && test_cmp expect actual &&
    grep -qF "enter(mail): inside" out
'

test_expect_success 'a session survives a change of line endings' '
    sed "s/$/\r/" whole.session >windows.session && results "open windows.session"
'

test_expect_success 'text that is not UTF-8 survives' '
    { printf "# caf\351\n" && cat "$chain"; } >latin.strips &&
    results "load latin.strips" "save latin.session" "open latin.session" seek && last ".cost == 3"
'

is_refused() {
    test_expect_code 1 results "set keep-going yes" "load $chain" seek "open $1" seek 2>err &&
        grep -F "$2" err && last '.cost == 3 and .checks == 0'
}

test_expect_success 'a damaged, newer or foreign file is refused, and harms nothing' '
    head -c 2000 whole.session >cut.session && is_refused cut.session damaged &&
    sed "s/ship_by_rail/ship_by_mail/" whole.session >edited.session &&
    is_refused edited.session checksum &&
    sed "s/\"version\":2/\"version\":3/" whole.session >newer.session &&
    is_refused newer.session "newer Entente" &&
    echo "{}" >other.session && is_refused other.session "not a saved session"
'

test_expect_success 'a save that fails leaves the old file' '
    cp whole.session before &&
    (ulimit -f 1 && test_expect_code 1 entente "$chain" -c seek -c "save whole.session" >/dev/null) &&
    test_cmp before whole.session &&
    refuses "export" "load $chain" "save game.strips"
'

test_expect_success 'an exported script replays the sitting from another folder' '
    mkdir -p "my games" elsewhere && cp "$chain" "my games/game.strips" &&
    echo "generate random agents=10" >inner.ent &&
    test_expect_code 1 entente --json --seed 5 --keep-going -c "load \"my games/game.strips\"" \
        -c nonsense -c "source inner.ent" -c "export script elsewhere/replay.ent" -c seek \
        -c "export script elsewhere/replay.ent" -c "export transcript log.txt" >first &&
    printf "%s\n" "set seed 5" "load \"../my games/game.strips\"" "generate random agents=10" seek >expect &&
    test_cmp expect elsewhere/replay.ent &&
    test "$(entente --json elsewhere/replay.ent | tail -n 1)" = "$(grep "\"command\": \"seek" first)" &&
    grep "^> nonsense" log.txt
'

test_expect_success 'a long transcript keeps its end, and says so' '
    { seq -f "echo %01000g" 10000 && echo "echo the end" && echo "export transcript long.txt"; } | entente >/dev/null &&
    head -n 1 long.txt | grep "no longer kept" && grep -x "the end" long.txt
'

test_expect_success 'a search that the clock stopped is replayed as so many steps' '
    test_expect_code 3 results "generate hitting agents=400 sets=900" "set timeout 0.5" seek "show script" &&
    last ".text | test(\"\nreplay limit=yes [0-9]+ seek\n$\")"
'

test_expect_success 'in a play, the opponents block and a mistake can be undone' '
    results "load $chain" play "move ship_by_road" undo move move move &&
    all ".[1].choices | map(.winning) == [false, true]" &&
    all "(.[2].winning | not) and .[2].moves[0].instead == \"ship_by_rail\" and .[3].moves == []" &&
    last ".state == \"won\"" &&
    refuses "did you mean" "load $chain" play "move ship_by_rial"
'

test_expect_success 'the strategy wins whatever the user does against it' '
    for choice in 1 2; do
        results "load $chain" "play control=opponents" "move $choice" &&
        last ".state == \"won\"" || return 1
    done
'

test_expect_success 'every view has a text form, at any size' '
    for size in "width=10 height=2" "width=30 height=5" "width=200 height=60"; do
        results "load $chain" seek "view lattice $size" "view checks $size" "view cores $size" \
            "view bounds $size" "view events $size" "view session $size" "check {}" \
            "view layers $size" play "view play $size" "generate majority agents=101" seek \
            "view checks $size" || return 1
    done &&
    refuses "up to 8 agents" "generate majority" seek "view lattice"
'

test_expect_success 'the lattice marks cached losers, and examples load by name' '
    results "examples supply-chain" "seek method=coalition" trace examples &&
    all ".[2].events[-1].lattice | test(\"=\") and test(\"[*]\") and (test(\"[?]\") | not)" &&
    last ".examples | map(.name) | index(\"tour\")" &&
    last ".examples | all(.summary | test(\"[.?]$\"))"
'

test_done
