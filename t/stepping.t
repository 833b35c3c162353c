#!/bin/sh
test_description='runs, knowledge and limits'
. "$(dirname "$0")/support/setup.sh"

hard='generate random agents=80'

test_expect_success 'step replays after back, and goto moves the view' '
    results "load $chain" "start seek" "step 3" "back 2" "step 2" "goto 1" trace continue &&
    all ".[2].events[1:] == .[4].events and .[3].position == 1 and .[5].position == 1" &&
    all ".[6].events[:3] == .[2].events" &&
    last ".status == \"done\" and .cost == 3"
'

test_expect_success 'an event says what was tried, why, the verdict and the bounds' '
    results "load $chain" "start seek method=coalition" "step until=check" &&
    last ".events[-1] | (.coalition | length) == 6 and .winning and .rules_out == \"1\" and
        (.why | length) > 0 and .lower_bound == 0 and has(\"upper_bound\")"
'

test_expect_success 'a check steps layer by layer in both engines' '
    for engine in explicit symbolic; do
        results "load $chain" "start check {depot, courier} engine=$engine" continue trace &&
        last "[.events[].kind] | .[0] == \"layer\" and .[-2:] == [\"barricade\", \"check\"]" ||
            return 1
    done
'

test_expect_success 'until= stops at a kind, and refuses one that the run lacks' '
    results "load $chain" "start seek" "continue until=bound" &&
    last ".status == \"paused\" and .events[-1].kind == \"bound\"" &&
    refuses "its kinds are" "load $chain" "start seek" "step until=tick"
'

test_expect_success 'runs are independent, and outlive their game' '
    results "load $chain" "start seek as first" "generate majority" "start seek as second" \
        "drop supply-chain" "use first" continue "use second" continue runs &&
    all ".[6].cost == 3 and .[8].cost == 5 and (.[9].runs | length) == 2"
'

test_expect_success 'what a command makes on the way leaves the name after "as" free' '
    results "generate tileworld" "evolve generations=2 population=8 as run1" trace "info run1" \
        "generate kuhn" "stackelberg as response" list &&
    all "(.[2].events | length) == 2 and .[3].kind == \"program\"" &&
    all ".[5].response.name as \$kept | any(.[6].objects[]; .name == \$kept and .kind == \"machine\")"
'

# Has a limit stop a command at once, and finishes it after a save.
finish_later() {
    test_expect_code 3 results "$1" "set timeout 1e-9" "$2" "set timeout 0" "save stopped.session" &&
        all '.[2].status == "limit"' && results "open stopped.session" continue
}

test_expect_success 'a run that was stopped still gives what it makes the name after "as"' '
    finish_later "load $chain" "strategy all as mine" && last ".name == \"mine\"" &&
    finish_later "generate tileworld" "evolve generations=2 population=8 as mine" &&
    last ".name == \"mine\"" &&
    finish_later "load $examples/chomp.game" "synthesize {one} as mine" && last ".name == \"mine\""
'

test_expect_success 'knowledge grows, spares work, is copied and is forgotten' '
    results "load $chain" "check all" knowledge seek seek "copy as twin" seek forget knowledge \
        "use supply-chain" knowledge &&
    all ".[2].winning_count == \"1\" and .[3].checks > 0 and .[4].checks == 0" &&
    all ".[6].checks == 0 and .[8].unknown_count == \"64\" and .[10].unknown_count != \"64\""
'

test_expect_success 'a time limit gives bounds and exit status 3' '
    test_expect_code 3 results "generate hitting agents=400 sets=900" "set timeout 1" seek &&
    last ".status == \"limit\" and .lower_bound > 0 and (.cost == null or .cost > .lower_bound)"
'

test_expect_success 'a limit is never taken for a loss' '
    test_expect_code 3 results "$hard" "set timeout 0.05" "check all engine=explicit" &&
    last ".status == \"limit\" and .winning == null"
'

test_expect_success UNSANITIZED 'the session goes on after a memory limit' '
    test_expect_code 3 results "$hard" "set max-memory 60" "check all engine=explicit" \
        "seek method=position" "load $chain" seek &&
    all ".[2].status == \"limit\" and .[3].status == \"limit\" and .[5].cost == 3"
'

test_expect_success 'Ctrl-C pauses a script, with exit status 130' '
    test_expect_code 130 timeout --preserve-status -s INT 1 entente --json -c "$hard" -c seek >out &&
    last ".status == \"paused\""
'

test_done
