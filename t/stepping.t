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

# Every command that is a run, with each method: what comes before it, the command, and kinds of
# event that it must tell in this order. A semicolon divides commands.
cat >runs.txt <<'END'
load supply-chain.strips|check {port, depot} engine=explicit|layer layer barricade check
load supply-chain.strips|check {port, depot} engine=symbolic|layer layer barricade check
load supply-chain.strips|check {port, depot} engine=minmax|layer layer layer barricade check
load chomp.game rows=6 cols=6|check {two} engine=minmax|layer visit layer check
load supply-chain.strips;goal G not delivered|check {port}|layer layer check
load cooling.xml|check all|layer check
load fleet/monday.pddl|check all|relaxation progress check
load pager.game|check {operator, monitor}|reach attempt verdict
load supply-chain.strips|seek method=hitting|check core bound improvement
load supply-chain.strips|seek method=coalition|check core improvement
load supply-chain.strips|seek method=position|round round bound
load supply-chain.strips|seek method=dichotomy|check improvement bound
load supply-chain.strips|seek method=maxsat|abstraction check improvement
load supply-chain.strips|seek method=landmarks|improvement bound
load safe.circuit|seek method=ascent|bound
load supply-chain.strips|block|check core improvement
load supply-chain.strips|block budget=2|attack step
load supply-chain.strips;offer rail forbid={ship_by_road}|bargain {port, depot}|check improvement
load supply-chain.strips;seek|knowledge|fold count count count
load supply-chain.strips|winners|check core analysis
load cooling.xml|power|round round analysis
load districts.csv quota=majority weights=seats|power|member swings
load cooling.xml|risk|round round probability importance
load supply-chain.strips|why {port, depot}|layer layer verdict move move
load cooling.xml|why {PumpA}|check core completion gate
load bridge.ispl;goal G not crash|why {Ann}|reach subformula verdict
load fleet/monday.pddl|why {red-van, bike}|relaxation barricade check
load supply-chain.strips|why for=block|check check
load relay.game;goal P>=0.9 F delivered|why all|check check
load supply-chain.strips|strategy all engine=explicit|solver layer layer verdict table rule machine
load supply-chain.strips|strategy all engine=symbolic|solver layer layer verdict table rule machine
load supply-chain.strips|strategy {port}|solver layer verdict
load relay.game;goal P>=0.9 F delivered|strategy all|states bound
load chomp.game rows=3 cols=3|synthesize {one}|solver reach subformula verdict table rule machine rule
load pager.game|synthesize {operator, monitor}|solver reach attempt verdict table rule machine
load rollout.game|verify runbook,on_call|reach subformula verdict
load rollout.game|verify crashes=1..2 runbook,on_call|verdict verdict state move
load supply-chain.strips|certify stepped.json|answer core core bound proof
load supply-chain.strips|audit stepped.json|claim region region verdict
load bridge.ispl|reachable|reach
load bridge.ispl|holds number=1|reach subformula verdict state move
load bridge.ispl|pure-nash Ann="G F ann_crosses" Bob="G F bob_crosses"|reach punishment punishment product check
load relay.game|value <<sender>> F delivered|states bound
load relay.game;goal P>=0.9 F delivered|curve|point point
load commitment.efg|stackelberg method=correlation|machine improvement bound
load commitment.efg;machines player=2 states=1 as few|stackelberg follower=few method=lp|machine improvement bound
load commitment.efg;machines player=2 states=1 as few|stackelberg follower=few method=milp|bound improvement
load commitment.efg|machines player=2 states=1|machine size
load commitment.efg|nash method=lemke|pivot profile
load commitment.efg|nash method=logit|point profile
load commitment.efg|nash subgame=yes|subgame profile
load commitment.efg|nash all=yes|vertex equilibrium
load signalling.efg|nash pure=yes|deviation equilibrium
generate kuhn|nash method=lp|tick tick
generate kuhn|nash method=cfr iterations=20|tick tick
load signalling.efg|efce|profile temptation improvement
load inspection.csv|dominance|round removal
generate pursuit evader=20,0 pursuer=20,-2 sight=100 rounds=4;load evader.machine|minimize evader|split improvement
load tw1.tiles|plan|bound improvement tick
load tw1.tiles|simulate steps=3|tick tick
load tw1.tiles|evolve generations=2 population=8|generation generation
load outpost.world|simulate steps=3|tick auction tick
END

# The first five events are those of the trace, every event has a sentence, and the kinds are there.
tells() {
    results "$(echo "$1" | sed "s|load |load $examples/|; s/;/\n/g")" "start $2 as watched" \
        "step 5" continue trace &&
        all '.[-3].events as $first | .[-1].events[:($first | length)] |
            map(.text) == ($first | map(.text))' &&
        last ".run == \"watched\" and all(.events[]; (.text | length) > 5) and
            (reduce .events[].kind as \$kind (\"$3\" | split(\" \");
                if .[0] == \$kind then .[1:] else . end) | length) == 0"
}

while IFS='|' read -r before command kinds; do
    export before command kinds
    test_expect_success "$command tells: $kinds" 'tells "$before" "$command" "$kinds"'
done <runs.txt

test_expect_success 'no command that is a run is missing from that list' '
    awk -F\" "/^    [{][.]name = / { name = \$2 } /^     [.]begin = / { print name }" \
        "$source_root"/src/shell/commands/*.c | sort -u >expected &&
    cut -d"|" -f2 runs.txt | cut -d" " -f1 | sort -u >actual &&
    test_cmp expected actual
'

test_expect_success 'the events of synthesis agree with its result' '
    results "load $examples/chomp.game rows=3 cols=3" "start synthesize {one}" continue trace &&
    all ".[2] as \$made | .[3].events | (.[] | select(.kind == \"table\").positions) == \$made.positions and
        (.[] | select(.kind == \"machine\") | [.states, .rules]) == [\$made.states, \$made.rules] and
        (map(select(.agent).rule) | length > 0 and all(.[]; inside(\$made.specification)))"
'

test_expect_success 'the layers of a strategy are those of a check, or go by cost' '
    results "load $chain" "start check all engine=explicit" continue trace \
        "start strategy all engine=explicit" continue trace "cost actions *=1 sail=2.5" \
        "start strategy all engine=explicit" continue trace &&
    all "[.[3, 6].events | map(select(.kind == \"layer\") | [.layer, .positions])[:4]] | .[0] == .[1]" &&
    last "[.events[] | select(.kind == \"layer\").cost] == [0, 1, 2, 3, 3.5, 4]"
'

test_expect_success 'each pass of MinMax tells what it has won' '
    results "load $chain" "start check {port, depot} engine=minmax" continue trace &&
    last "[.events[] | select(.pass) | [.pass, .met, .won, .gained]] == [[1, 9, 4, 4], [2, 9, 4, 0]]"
'

test_expect_success 'a move has one number in its text, its fields and the result' '
    results "load $chain" "start why {port, depot}" continue trace \
        "load $examples/chomp.game rows=3 cols=3" "start why {one}" continue trace &&
    all "[.[2, 6].moves | map(.number)] == [.[3, 7].events | map(.step // empty)]" &&
    all "[.[3, 7].events[] | select(.step)] | length > 4 and
        all(.[]; .step == (.text | split(\" \")[1] | rtrimstr(\":\") | tonumber))"
'

test_expect_success 'a long series of events is thinned out' '
    seq 2000 | awk "BEGIN { print \"from,to,owner\" } { print \"n\" \$1 \",n\" \$1 + 1 \",walker\" }" >path.csv &&
    results "load path.csv start=n1 goal=n2001" "start strategy all" continue trace &&
    last "[.events[] | select(.kind == \"layer\").layer] | length < 100 and .[:64] == [range(64)] and .[-1] > 1500"
'

test_expect_success 'what follows up on a search leaves it as the current run, unless it is started' '
    results "load $chain" seek why strategy knowledge "certify aside.json" "audit aside.json" trace \
        "start why" continue trace &&
    all ".[7].run == \"run1\" and .[8].run == \"run2\" and .[10].run == \"run2\""
'

test_expect_success 'synthesis that is saved in the middle goes on with the same events' '
    results "load $examples/chomp.game rows=3 cols=3" "start synthesize {one}" "step 7" \
        "save middle.session" continue trace && gojq -c "select(.forgotten).events" out >expected &&
    results "open middle.session" continue trace && gojq -c "select(.forgotten).events" out >actual &&
    test -s actual && test_cmp expected actual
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
