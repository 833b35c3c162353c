#!/bin/sh
test_description='MCMAS models: their semantics, warnings, errors, evidence, plays and sessions'
. "$(dirname "$0")/support/setup.sh"

bridge=$examples/bridge.ispl

# Writes a model of two counters from 0. It takes the file's name, the lines of Evolution and the
# formulas; and then perhaps a first line, Ann's protocol and a Fairness section.
model() {
    cat >"$1" <<END
$4
Agent Environment
  Obsvars: x : 0..3; end Obsvars
  Vars: y : 0..2; end Vars
  Actions = {}; Protocol: end Protocol
  Evolution: $2 end Evolution
end Agent
Agent Ann
  Vars: on : boolean; end Vars
  RedStates: Environment.x = 2; end RedStates
  Actions = {a, b}; Protocol: ${5:-Other : {a, b\};} end Protocol
  Evolution: on = ~on ^ (on & true) | false if on = true; end Evolution
end Agent
Evaluation x1 if Environment.x = 1; x3 if Environment.x = 3; y1 if Environment.y = 1; end Evaluation
InitStates Environment.x = 0 and Environment.y = 0 and Ann.on = true; end InitStates
Groups ann = {Ann}; end Groups
$6
Formulae $3 end Formulae
END
}

gives() {
    results "load $1" "holds engine=explicit" "holds engine=symbolic" &&
        all "[.[1, 2].verdicts] == [$2, $2] and (.[1].warnings | length) == (.[2].warnings | length)"
}

both='x = 1 if x = 0; y = 1 if x = 0;'
model multi.ispl "$both" 'EX (x1 and y1); EX x1; <ann>X x1;'
model single.ispl "$both" 'AX (x1 and y1);' 'Semantics = SA;'
model overflow.ispl 'x = x + 1 if x >= 0;' 'EF x3; EG !y1; AF y1; <ann>G !y1; LTL G !x3; CTL* E !y1;'
model stuck.ispl 'x = x + 1 if x < 3;' 'EF x3; <ann>G !y1; <ann>F x3;' '' 'Environment.x < 3 : {a};'
model union.ispl 'x = 1 if Ann.Action = a; x = 3 if Ann.Action = b;' 'EX x1 and EX x3; EF (x1 and EX x1);' '' \
    'Environment.x = 0 : {a}; on = true : {b}; Other : {a};'
model fair.ispl 'x = 1 if Ann.Action = a and x = 0; x = 2 if Ann.Action = b and x = 0;' \
    'EF Ann.RedStates; AX x1; <ann>X y1;' '' '' 'Fairness x1; end Fairness'
model deontic.ispl 'x = x + 1 and y = x / 2 if x = 0 or x = 2; x = 2 if x = 1;' \
    'O(Ann, !Ann.RedStates); O(Ann, x1); AG (x3 -> K(Ann, y1)); A(!x3 and !y1 U x3); LTL !x1 U x3;'

test_expect_success 'both semantics of assignment' '
    gives multi.ispl "[false, true, false]" && gives single.ispl "[true]"
'

test_expect_success 'an overflow loses its successor, with warnings' '
    gives overflow.ispl "[true, false, true, true, true, true]" &&
    last ".states == \"4\" and (.warning | test(\"deadlock.*x=3.*overflow: line 6\"))"
'

test_expect_success 'a protocol is the union of its lines, and may leave an agent stuck' '
    gives union.ispl "[true, false]" && gives stuck.ispl "[true, false, true]"
'

test_expect_success 'fairness removes states, and a vacuous win is warned of' '
    gives fair.ispl "[false, true, true]" && last ".warning | test(\"vacuous.*<ann>X y1\")"
'

test_expect_success 'obligation, knowledge, and how U binds in a file' '
    gives deontic.ispl "[true, false, true, true, true]"
'

refuses_edit() {
    sed "$2" "$bridge" >edited.ispl && refuses "$1" "load edited.ispl" && last ".error.line == $3"
}

test_expect_success 'faults are named at their line' '
    refuses_edit "did you mean" "s/car = waiting :/car = wating :/" 31 &&
    refuses_edit "Evolution can test" "s/green = none : /Action = hold : /" 11 &&
    refuses_edit "did you mean" "s/Ann.Action = leave/Ann.Action = leav/" 17 &&
    refuses_edit "one variable" "s/green = east if/green = east and green = east and grey = west if/; s/  end Obsvars/grey : {west}; &/" 15 &&
    refuses_edit "unknown fact" "s/LTL G (ann_crosses/LTL G (ann_rests/" 76 &&
    refuses_edit "say whose" "s/crash if Ann.car/crash if car/" 61 &&
    model literal.ispl "x = 7 if x = 0;" "" && refuses "from 0 to 3" "load literal.ispl"
'

test_expect_success 'a file cut short anywhere is refused' '
    echo "set keep-going yes" >cuts.ent &&
    for length in $(seq 1 7 $(($(wc -c <"$bridge") - 3))); do
        head -c "$length" "$bridge" >"cut$length.ispl" && echo "load cut$length.ispl"
    done >>cuts.ent &&
    test_expect_code 1 entente --json cuts.ent >out 2>err && all ".[1:] | all(.ok | not)"
'

test_expect_success 'a byte-order mark, CRLF and small letters change nothing' '
    { printf "\357\273\277" && sed "s/$/\r/; s/Agent/agent/; s/Protocol/PROTOCOL/; s/ and / AND /" "$bridge"; } >saved.ispl &&
    gives saved.ispl "[false, true, true, true]"
'

test_expect_success 'wide counters and long chains are no trouble' '
    cat >wide.ispl <<-END &&
	Agent Environment Vars: x : 0..1000000; y : 0..1000000; end Vars Evolution: x = y and y = x if x <> y; end Evolution end Agent
	Evaluation p if $(seq -s " or " -f "Environment.x = %g" 20000); end Evaluation
	InitStates Environment.x < Environment.y; end InitStates Formulae p -> AX AX p; end Formulae
	END
    results "load wide.ispl" holds && last ".verdicts == [true] and .states == \"1000001000000\""
'

test_expect_success 'a formula outside the decided fragments is refused, with the option to use' '
    two="exists x, y. (Ann, x)(Bob, y) F ann_crosses and (Ann, y)(Bob, x) X not crash" &&
    refuses "memory=K" "load $bridge" "holds $two" &&
    results "load $bridge" "holds memory=0 $two" && last ".holds and .method == \"bounded memory\" and (.strategies | length) > 0" &&
    refuses "no \`exists\`" "load $bridge" "holds (Ann, x) F crash" &&
    refuses "did you mean" "load $bridge" "holds <<Anne>> F crash"
'

test_expect_success 'strategies can be compared' '
    results "load $bridge" "holds exists x, y. x != y and (Ann, x) X not crash and (Ann, y) X not crash" \
        "holds exists x, y. x != y and (Ann, x)(Bob, x) X not crash and (Ann, y)(Bob, x) X not crash" &&
    all "[.[1, 2].holds] == [false, true] and .[2].method == \"history tree\""
'

test_expect_success 'a strategy equals itself, even one with no action' '
    results "load $bridge" "holds exists x. (Ann, x)(Environment, x) x != x" && last ".holds == false"
'

test_expect_success 'the witness of what cannot be avoided ends where it is reached' '
    results "load $bridge" "holds [[]] F crash" && last ".holds and .witness[0].state == \"reached\""
'

test_expect_success 'a counterexample goes on into its parts, and can be stepped' '
    results "load $bridge" "holds AG (ann_crosses -> AF bob_crosses)" "back until=state" "view evidence" step &&
    all ".[1].counterexample | map(.state) == [\"reached\", \"looped\"]" &&
    all "(.[3].text | test(\"Ann.car = crossing\")) and .[4].events[0].actions.Ann == \"leave\""
'

test_expect_success 'the logic works on STRIPS games and edge lists' '
    results "load $chain" "holds <<factory, port, courier>> F goal" "holds <<factory, port>> F goal" \
        "load $examples/insiders.csv start=outside goal=records_copied" "holds EF records_copied" "holds AF goal" "holds AG not (goal and outside)" reachable &&
    all "[.[1, 2, 4, 5, 6].holds] == [true, false, true, false, true] and (.[-1].warnings | length) == 0"
'

test_expect_success 'coalition commands say what they need' '
    refuses "no goal" "load $bridge" seek &&
    refuses "" "load $bridge" "goal F crash" "check all engine=minmax" &&
    refuses "a goal other than" "load $bridge" "goal G F crash" "certify proof.json" &&
    refuses "deterministic" "load multi.ispl" "pure-nash Ann=\"F x1\""
'

test_expect_success 'a word that is a value and a variable is the value' '
    cat >twins.ispl <<-END &&
	Agent Car Vars: at : {road, gate, action}; end Vars Evolution: at = gate if at = road; at = road if action = at; end Evolution end Agent
	Agent Guard Vars: gate : {open, shut}; end Vars end Agent
	InitStates Car.at = road; end InitStates Formulae end Formulae
	END
    results "load twins.ispl" "holds AX Car.at = gate" "holds AX gate = at" "holds EF (gate = open or gate = shut)" &&
    all ".[1:] | all(.holds)" && refuses "as in Bob.car" "load $bridge" "holds car = waiting"
'

test_expect_success 'CTL* in a file binds as in MCMAS, with a warning, and comments leave its text' '
    model star.ispl "x = 1 if x = 0;" "CTL* E (F x1 and !x1); CTL* E ((F x1) and !x1); CTL* E (F !y1 and x1); LTL F x1 -- why
        and !x1;" &&
    gives star.ispl "[false, true, false, true]" &&
    all "(.[0].warning | test(\"line 18.*parentheses\")) and (.[1].formulas[3].formula | test(\"^LTL F x1 +and !x1$\"))"
'

test_expect_success 'a search is not fooled as a formula of the file is, and a group is a coalition' '
    results "load fair.ispl" "goal F y1" seek forget winners "check ann" &&
    all ".[2].coalition == null and .[4].minimal == [] and .[5].coalition == [\"Ann\"]"
'

test_expect_success 'a witness that is cut short says so' '
    echo "Agent C Vars: x : 0..3000; end Vars Evolution: x = x + 1 if x < 3000; end Evolution end Agent
        InitStates C.x = 0; end InitStates Formulae end Formulae" >long.ispl &&
    entente long.ispl -c "holds EF x = 3000" >out && grep "only for these 2000 steps" out
'

test_expect_success 'a state with many joint actions is listed in several steps' '
    for agent in $(seq 12); do
        echo "Agent A$agent Vars: x : boolean; end Vars Actions = {a, b}; Protocol: x = false : {a, b}; end Protocol
            Evolution: x = true if Action = a; end Evolution end Agent"
    done >crowd.ispl &&
    echo "InitStates $(seq -s " and " -f "A%g.x = false" 12); end InitStates Formulae end Formulae" >>crowd.ispl &&
    results "load crowd.ispl" "holds engine=explicit EX (A1.x = true and A12.x = false)" && last ".holds and .states == \"4096\""
'

test_expect_success 'a check adds to the knowledge, and why names who blocks' '
    results "load $bridge" "goal X crash" "check {Ann, Bob}" knowledge "why {Ann}" &&
    all ".[3].winning_count == \"2\" and .[4].blockers == [\"Bob\"]"
'

test_expect_success 'a name of several words is refused where it is misplaced' '
    for node in $(seq 300); do echo "at($node),at($((node + 1))),\"a,b\""; done >joined.csv &&
    load="load joined.csv start=\"at(1)\" goal=\"at(9)\"" &&
    refuses "expected an operator" "$load" "holds at(200) = 1" &&
    refuses "expected" "$load" "holds (a,b c)"
'

# Writes a model of one agent from its variables, its lines of Evolution and its InitStates.
lone() {
    echo "Agent A Vars: $1 end Vars Evolution: $2 end Evolution end Agent
        InitStates $3 end InitStates Formulae end Formulae" >lone.ispl
}

test_expect_success 'what is as deep as it may be is decided rightly, and what is deeper refused' '
    lone "x : 0..9999;" "" "A.x = 9000;" &&
    results "load lone.ispl" "holds not ($(seq -s " and " -f "x < %g" 4000))" "holds x = 9000 or x = 1" &&
    all ".[1:] | all(.holds)" &&
    lone "x : 0..9999;" "" "$(seq -s " " -f "A.x <> %g;" 4000)" && refuses "too long" "load lone.ispl"
'

test_expect_success 'the engines agree on the longest lines and the largest numbers' '
    lone "y : 0..1; $(seq -s " " -f "x%g : 0..0;" 9000)" \
        "$(seq 9000 | sed "s/.*/x& = y * & and/") y = 0 if y = 0;" "A.y = 0;" &&
    results "load lone.ispl" "reachable engine=explicit" "reachable engine=symbolic" &&
    all ".[1:] | all(.states == \"1\" and .warnings == [])" &&
    lone "x : 0..1; z : -1..5;" "z = x * 1073741824 * 1073741824 if x = 0;" "A.x = 0 and A.z = 3;" &&
    results "load lone.ispl" "holds engine=explicit AX z = 0" "holds engine=symbolic AX z = 0" &&
    all ".[1:] | all(.holds)"
'

test_expect_success 'a STRIPS game may use the names that its model adds' '
    printf "%s\n" "agents a b" "props p q" "start a" "goal q" "rule \"(waits)\" owner b next a add q" \
        "rule stay owner a next a add p" >waits.strips &&
    results "load waits.strips" "holds EF goal" && last ".holds == false" &&
    printf "%s\n" "agents a b" "props \"(mover)\" q" "start a" "goal q" "rule go owner a next a add \"(mover)\"" \
        "rule finish owner b next a add q" >mover.strips &&
    results "load mover.strips" "holds EF goal" && last ".holds == false and .states == \"2\""
'

test_expect_success 'a fault is traced whatever the facts are called' '
    printf "%s\n" "agents ann" "fluent n: 0..2 initially 0" "action up then n := n + 1" "state before" \
        "(up) -> after" "state after: \"(hazard)\"" >label.game &&
    refuses "n would become 3" "load label.game"
'

sitting() {
    results "$@" "use paused" continue "use match" "move wait" undo "undo 2" knowledge &&
        tail -n 7 out
}

test_expect_success 'models, plays and paused runs survive in a session' '
    sitting "source $source_root/t/sessions/models.ent" "save models.session" >expect &&
    sitting "open models.session" >actual && test_cmp expect actual &&
    sitting "open $source_root/t/sessions/version1-models.session" >actual && test_cmp expect actual
'

test_expect_success 'a refused formula has no verdict, and the others keep theirs' '
    two="exists x. exists y. ((Ann, x) G F x1 and (Ann, y) G !x1)" &&
    deep="$(printf "%01100d" 0 | tr 0 !) x1" &&
    model some.ispl "x = 1 if Ann.Action = a; x = 0 if Ann.Action = b;" \
        "LDL [x1;x1]<(x1;y1)*>x1; EF x1; $two; $deep; AG !x1; CDL* A <x1;x1>x1;" &&
    gives some.ispl "[null, true, null, null, false, null]" &&
    all "(.[0].warning | test(\"line 18, formula 1 .*LDL\")) and
        (.[1].formulas | (.[0].formula == \"LDL [x1;x1]<(x1;y1)*>x1\") and (.[2].reason | test(\"memory=K\")))" &&
    refuses "LDL" "load some.ispl" "holds number=1" && refuses "memory=K" "load some.ispl" "holds number=3" &&
    results "load some.ispl" "start holds" "step 4" "save some.session" "open some.session" continue &&
    last ".verdicts == [null, true, null, null, false, null]" &&
    transcript "load some.ispl" holds && grep "3 refused" out &&
    model fair.ispl "" "" "" "" "Fairness LDL [x1]x1; end Fairness" && refuses "LDL" "load fair.ispl"
'

test_expect_success 'so it is at a limit of size, and in a game of rules' '
    model large.ispl "x = 1 if Ann.Action = a; x = 0 if Ann.Action = b;" \
        "LTL G (x1 -> $(printf "%070d" 0 | sed "s/0/X /g") x1); EF x1;" &&
    gives large.ispl "[null, true]" && results "load large.ispl" holds && last ".verdicts == [null, true]" &&
    cat "$examples/tickets.game" - >some.game <<-\END &&
	holds exists t: Ticket. F open(t)
	holds AG true
	holds last(clerk) = nop
	holds forall n: 0..20000. F n = 1
	holds EF false
	END
    results "load some.game" holds && last ".verdicts[-5:] == [null, true, null, null, false]" &&
    printf "holds exists t: Ticket. F open(t)\nacton rest\n" >>some.game &&
    refuses "across time" "load some.game"
'

test_expect_success 'what is declared twice loads, and warns only if it differs' '
    model twice.ispl "$both" "EX x1; <ann>F x1;" &&
    sed "s/Vars: y : 0..2;/& e : {u, v}; y : 0..2; e : {v, u}; x : 0..3;/; s/Evaluation x1/& if Environment.x = 1; x1/
        s/Groups ann/& = {Ann}; ann/; /^Agent Ann/,/^end Agent/H; /^Evaluation/{x;G;}" twice.ispl >alike.ispl &&
    gives alike.ispl "[true, false]" && all ".[0] | .warning == null and .variables == 4 and (.agents | length) == 2" &&
    sed "s/Vars: y : 0..2;/& y : boolean;/; s/Evaluation x1/& if Environment.x = 3; x1/
        s/ann = {Ann};/& ann = {Environment};/" twice.ispl >unlike.ispl &&
    gives unlike.ispl "[true, false]" && all ".[0].warning | test(\"y.*first stands.*x1.*last stands.*ann.*last stands\")" &&
    sed "s/^Agent Ann/Agent Ann end Agent &/" twice.ispl >agents.ispl && refuses "another agent" "load agents.ispl"
'

test_expect_success 'whatever MCMAS takes for a name is one' '
    cat >names.ispl <<-\END &&
	Agent End
	  Vars: True : boolean; action : 0..1; other : {And, IF, Boolean}; END : boolean; end Vars
	  Actions = {vars, agent}; Protocol: Other : {vars}; end Protocol
	  Evolution: action=1and other=IF if action=0and True=false; end Evolution
	end Agent
	Evaluation not if End.action=1; TRUE if End.True=true; R if End.other=IF; FG if End.END=true; Or if End.action=0; end Evaluation
	InitStates End.True=false and End.action=0 and End.other=And and End.END=false; end InitStates
	Groups all = {End}; end Groups
	Formulae AX not; TRUE; <all>X R; LTL F FG; E(Or U R); end Formulae
	END
    gives names.ispl "[true, false, true, false, true]" &&
    sed "s/AX not/AX knot/" names.ispl >typo.ispl && refuses "knot" "load typo.ispl"
'

test_expect_success 'each comparison with a value out of range is reported' '
    model range.ispl "x = 1 if x = 7; y = 1 if -1 < y; y = 2 if x + 1 = 4 and x <= 3;" "EF Environment.y <> 5;" &&
    results "load range.ispl" "holds EF x = 4" "holds EF x = 3" &&
    all "(.[0].warning | test(\"^on line 6, Environment.x is compared with 7[^;]*0..3; [^;]*with -1[^;]*; on line 18[^;]*with 5[^;]*$\")) and
        (.[1].warning | test(\"with 4\")) and .[2].warning == null"
'

# Ann and Bob each show a side, and the match is won if the sides are the same. Only Ann can
# have a secret. It takes the file's name, the formulas, and perhaps Ann's variables.
pennies() {
    cat >"$1" <<END
Agent Environment
  Obsvars: match : {open, won, lost}; end Obsvars
  Actions = {none}; Protocol: Other : {none}; end Protocol
  Evolution:
    match = won if (Ann.Action = h and Bob.Action = h) or (Ann.Action = t and Bob.Action = t);
    match = lost if (Ann.Action = h and Bob.Action = t) or (Ann.Action = t and Bob.Action = h);
  end Evolution
end Agent
Agent Ann Vars: $3 end Vars Actions = {h, t}; Protocol: Other : {h, t}; end Protocol end Agent
Agent Bob Actions = {h, t}; Protocol: Other : {h, t}; end Protocol end Agent
Evaluation
  open if Environment.match = open; won if Environment.match = won; lost if Environment.match = lost;
end Evaluation
InitStates Environment.match = open; end InitStates
Groups g = {Ann}; won = {Bob}; end Groups
Formulae $2 end Formulae
END
}

test_expect_success 'the quantifiers of MCMAS-SLK, in their order and among bindings' '
    pennies order.ispl "[[y]] <<x>> (Ann, x) (Bob, y) X won; <<x>> [[y]] (Ann, x) (Bob, y) X won;
        [[x]] (Ann, x) (Bob, x) X won; <<e>> (Environment, e) [[x]] (Ann, x) <<x>> (Bob, x) X lost;
        #PR [[y]] (Bob, y) <<x>> (Ann, x) G F won; #PR EX won;" &&
    gives order.ispl "[true, false, true, true, true, true]"
'

test_expect_success 'they bind tightly, and U groups to the right beside them' '
    pennies tight.ispl "<<x>> (Ann, x) (Bob, x) X won and X won;
        <<x>> (Ann, x) (Bob, x) (X won and X won);
        [[x]] (Ann, x) (Bob, x) (open U lost U won); [[x]] (Ann, x) (Bob, x) ((open U lost) U won);
        <<x>> (Ann, x) X won or (Bob, x) X won;" &&
    test_must_fail entente tight.ispl 2>error && grep "no quantifier introduces the strategy .x." error &&
    sed "s/ or (Bob, x) X won//" tight.ispl >scoped.ispl &&
    gives scoped.ispl "[false, true, true, false, false]"
'

test_expect_success 'a name is a coalition unless it is bound, and a misspelt one stays an error' '
    pennies names.ispl "<<g>> X won; <<g>> (Ann, g) (Bob, g) X won; <<Ann, Bob>> X won;
        <<won>> X K(Ann, won); <<g>> X won or <<g>> (Ann, g) (Bob, g) X lost;" &&
    gives names.ispl "[false, true, true, false, false]" &&
    pennies ours.ispl "exists g. <<g>> (Ann, g) (Bob, g) X won;" && gives ours.ispl "[true]" &&
    last ".warnings == []" &&
    pennies typo.ispl "<<Anne>> X won;" &&
    test_must_fail entente typo.ispl 2>error && grep "agent or group .Anne." error
'

test_expect_success 'a verdict says how its strategies differ from those of MCMAS-SLK' '
    formulas="<<x>> (Bob, x) X won; <<x>> (Ann, x) X won; #PR <<x>> (Bob, x) X won; <g> X won;" &&
    pennies secret.ispl "$formulas" "coin : boolean;" &&
    results "load secret.ispl" "holds number=1" "holds number=2" "holds number=3" "holds number=4" holds \
        "holds number=1 memory=0" "holds number=2 memory=0" "holds number=2 memory=1" \
        "holds number=1 memory=0 information=observed" &&
    all "[.[] | .warning // \"\" | [test(\"unless memory=0\"), test(\"only local states\")]] ==
        [[false, false], [true, true], [true, false], [false, false], [false, false], [true, true],
         [false, true], [false, false], [true, false], [false, false]]"
'

test_expect_success 'comparisons that are joined by & are told to use and' '
    refuses "join comparisons with" "load $bridge" "holds Ann.car = waiting & Bob.car = waiting"
'

test_done
