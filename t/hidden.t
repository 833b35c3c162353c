#!/bin/sh
test_description='strategies that use only what their agents observe'
. "$(dirname "$0")/support/setup.sh"

pager="load $examples/pager.game"
coin="load $source_root/t/sessions/coin.game"

# The door of the prize is seen only at the start.
cat >glimpse.game <<'END'
game glimpse(dark = 3)
agents p
fluent prize: 1..3 initially any
fluent step: 0..dark initially 0
fluent won, over
action walk when step < dark then step := step + 1
action open(d: 1..3) when step = dark and not over then over, won := (d = prize)
observe p: step, over, (if step = 0 then prize else 0)
goal F won
strategy peek for p | pick d: if prize = d do open(d)
END

# Writes a model in which P must call a coin. The arguments are P's Lobsvars, and a section to add.
call_model() {
    cat >call.ispl <<END
Agent Environment
  Vars: coin: boolean; copy: boolean; won: boolean; over: boolean; end Vars
  Actions = {none}; Protocol: Other: {none}; end Protocol
  Evolution:
    won = true and over = true if over = false and ((coin = true and P.Action = h) or (coin = false and P.Action = t));
    over = true if over = false and ((coin = true and P.Action = t) or (coin = false and P.Action = h));
  end Evolution
end Agent
Agent P
  Lobsvars = {$1};
  Actions = {h, t}; Protocol: Other: {h, t}; end Protocol
end Agent
Evaluation win if Environment.won = true; end Evaluation
InitStates Environment.won = false and Environment.over = false and Environment.copy = Environment.coin; end InitStates
Groups g = {P}; end Groups
$2
Formulae <g>F win; AG (win -> AG win); end Formulae
END
}

test_expect_success 'each reading has its own answers and its own knowledge' '
    results "$pager" "seek information=perfect" seek "seek memory=0" "seek information=perfect" \
        winners "winners memory=0" "winners information=perfect" power "block memory=0" &&
    all "[.[1:5][].cost] == [1, 3, 10, 1]" &&
    all "[.[5:8][].minimal] | map(length) == [2, 1, 2]" &&
    all ".[8].banzhaf.monitor > 0 and .[9].coalition == [\"vendor\"]" &&
    all ".[0].information == \"observed\" and .[1].information == \"perfect\" and (.[1].assumed | not)"
'

test_expect_success 'a loss says whether it is final' '
    results "$pager" "check {monitor}" "check {operator}" "check {operator, monitor} memory=0" seek "seek memory=0" &&
    all "[.[1:4][] | [.winning, .final, .seeing_all]] == [[false, true, true], [false, true, false], [false, false, false]]" &&
    all ".[4].final and .[5].final == false and .[5].memory == 0" &&
    transcript "$pager" "check {operator, monitor} memory=0" "seek memory=0" && test "$(grep -c "only for memory=0" out)" = 2
'

test_expect_success 'what rests on a bound still does after a check, and in a saved session' '
    results "$pager" "check {operator, monitor} memory=0" "seek memory=0" "save s.session" "open s.session" \
        "knowledge memory=0" knowledge "seek memory=0" seek &&
    all ".[2].final == false and .[5].losing_count != \"0\" and .[6].unknown_count == \"8\"" &&
    all ".[7].final == false and .[7].cost == 10 and .[8].final and .[8].cost == 3"
'

test_expect_success 'one agent remembers as far back as it must' '
    results "load glimpse.game" "check {p}" "check {p} memory=2" "check {p} memory=3" "why {p}" \
        "synthesize {p}" "verify plan" "play machine=plan" &&
    all "[.[1:4][].winning] == [true, false, true] and (.[4].strategies | length) == 3" &&
    all ".[5].states == 3 and .[5].memoryless == false and .[6].holds and .[7].state == \"won\""
'

test_expect_success 'one who remembers and one who sees something else still win together' '
    sed "s/^agents p/agents p, q\naction hum by q\naction whistle by q\nobserve q: over/; s/^action walk/& by p/; s/^action open(d: 1..3)/& by p/" \
        glimpse.game >pair.game &&
    results "load pair.game" "check all" "check all memory=1" "synthesize all" "verify plan" &&
    all ".[1].winning and (.[2].winning | not) and .[4].holds"
'

test_expect_success 'the reading of load stays through goals, parameters and reloading' '
    results "load glimpse.game dark=1 information=perfect" "goal X X won" reload "verify dark=1..2 peek F won" "check {p} memory=0" &&
    all ".[3].holds and .[3].checked == 2 and .[4].winning and .[4].information == \"perfect\"" &&
    results "load glimpse.game" "goal F won and G true" forget "check {p} memory=0" && last ".winning == false"
'

test_expect_success 'a strategy that reads what is hidden is refused' '
    refuses "p cannot see" "$coin" "verify cheat" && refuses "coin=true" "$coin" "commit cheat" &&
    refuses "p cannot see" "load glimpse.game" "verify peek" &&
    refuses "p cannot see" "$coin" "strategy {p} information=perfect as peek" "play machine=peek" &&
    refuses "cannot see" "$coin" "commit information=perfect cheat" seek &&
    results "$coin" "verify cheat information=perfect" && last .holds
'

# Every fluent is seen, but no action leaves a trace in one.
cat >echo.game <<'END'
agents ann, bob
fluent t: 0..2 initially 0
action a by ann when t = 0 then t := 1
action b by ann when t = 0 then t := 1
action x by bob when t = 1 then t := 2
action y by bob when t = 1 then t := 2
observe bob: t
strategy copy for bob | if last(ann) = a do x | if last(ann) = b do y
END
echoes="(X last(ann) = a) <-> (X X last(bob) = x)"

test_expect_success 'one who observes every fluent does not see the last actions' '
    refuses "bob cannot see" "load echo.game" "verify copy $echoes" &&
    refuses "bob cannot see" "load echo.game" "commit copy" &&
    results "load echo.game" "holds <<bob>> ($echoes)" "synthesize {bob} $echoes" "goal $echoes" \
        "check {bob}" "check {bob} memory=0" "check {bob} information=perfect" seek &&
    all ".[0].information == \"observed\" and .[1].holds == false and .[6].winning" &&
    all "[.[2, 4, 5].winning] == [false, false, false] and .[4].final and .[7].cost == 2" &&
    { cat echo.game && echo "goal $echoes"; } >own.game &&
    results "load own.game" "check {bob}" && last ".winning == false"
'

test_expect_success 'unless its line lists them, or the game has no such lines' '
    sed "s/^observe.*/&, last(ann)/" echo.game >listed.game && sed /^observe/d echo.game >open.game &&
    for game in listed open; do
        results "load $game.game" "verify copy $echoes" "synthesize {bob} $echoes" "verify plan $echoes" &&
            all ".[1].holds and .[2].winning and .[3].holds" || return 1
    done
'

test_expect_success 'while no last action is kept, it has all that perfect information has' '
    sed "s/^agents.*/& alternate/" echo.game >turns.game &&
    results "load turns.game" "goal F t = 2" "cost actions x=3 y=2" seek "goal $echoes" "cost actions *=0" \
        "check {bob}" "save echo.session" "open echo.session" "check {bob}" \
        "goal F t = 2" "seek method=position" "certify echo.json" "value <<bob>> F t = 2" &&
    all "[.[6, 9].winning] == [false, false] and .[13].value == 1"
'

test_expect_success 'nor do the strategies of Strategy Logic and of an equilibrium answer an unseen action' '
    cat >late.game <<-END &&
	agents ann, bob
	fluent t: 0..2 initially 0, said
	action a by ann when t = 0 then t := 1
	action b by ann when t = 0 then t := 1
	action x by bob when t = 1 then t := 2, said
	action y by bob when t = 1 then t := 2
	observe bob: t, said
	END
    answers="exists s. exists u. exists v. ((ann, u)(bob, s) X X said) and ((ann, v)(bob, s) X X not said)" &&
    results "load late.game" "holds $answers" "holds information=perfect $answers" "goal $answers" \
        "check {}" "check {} information=perfect" "goal reset" "pure-nash bob=\"F said\"" &&
    all "[.[1, 2].holds, .[4, 5].winning] == [false, true, false, true]" &&
    sed "s/^agents.*/&, cy/; s/by ann/&, cy/" late.game >three.game &&
    refuses "actions, and these do not" "load three.game" "pure-nash bob=\"F said\"" &&
    results "load three.game" "pure-nash information=perfect bob=\"F said\""
'

test_expect_success 'a machine is refused that remembers what its agent never saw' '
    cat >leak.machine <<-END &&
	agents operator monitor
	state s0
	  goto s1 if "broken = west" and "stage = night"
	  monitor does "alert(east)"
	  operator does "restart(east)"
	state s1
	  monitor does "alert(east)"
	  operator does "restart(west)"
	END
    refuses "operator cannot see" "$pager" "load leak.machine" "verify leak"
'

test_expect_success 'rules test an observed formula, and a machine which actions are possible' '
    cat >parity.game <<-END &&
	agents p
	fluent n: 0..3 initially any
	fluent won, over
	action say(d: 0..1) when not over then over, won := (d = n mod 2)
	observe p: (n mod 2)
	goal F won
	END
    results "load parity.game" "synthesize {p}" "verify plan_rules" &&
    all "(.[1].specification | test(\"n mod 2\")) and .[2].holds" &&
    sed "s/^observe.*/observe p: nothing\naction sigh when n mod 2 = 1 and not over then over/" parity.game >sigh.game &&
    results "load sigh.game" "synthesize {p}" "verify plan" && all "(.[1].no_spec | test(\"possible\")) and .[2].holds"
'

test_expect_success 'an MCMAS model says that it assumes perfect information, where that matters' '
    call_model over &&
    results "load call.ispl" holds "holds number=2" "holds information=observed" "holds information=perfect" "goal F win" seek &&
    all ".[1].assumed and .[1].verdicts == [true, true] and (.[2] | has(\"information\") | not)" &&
    all ".[3].verdicts == [false, true] and .[3].final and (.[4].assumed | not) and .[6].assumed" &&
    transcript "load call.ispl" holds && grep -q "assumes perfect information" out &&
    results "load call.ispl information=observed" holds && last ".verdicts == [false, true]"
'

test_expect_success 'and hands over only what its agents can follow, unless it is asked to' '
    call_model over &&
    results "load call.ispl" "synthesize {P} F win" "synthesize {P} information=perfect F win" &&
    all ".[1].winning and (.[1].no_machine | test(\"cannot see\")) and .[1].name == null and .[2].name == \"plan\"" &&
    call_model copy &&
    results "load call.ispl" "synthesize {P} F win" "verify plan information=observed F win" && last .holds
'

test_expect_success 'a coalition within a formula wins from all states that look alike' '
    results "$coin" "holds AG (not over -> <<p>> F won)" "holds not <<p>> F won" "holds coin -> <<p>> F won" \
        "holds exists x. (p, x) F won" "holds EF <<p>> F over" &&
    all "[.[1:][].holds] == [false, true, false, false, true]" &&
    results "load glimpse.game" "holds AX <<p>> F won" && last ".holds == false and .without_history and .final == false"
'

test_expect_success 'what is not decided is refused by name' '
    refuses "a proof needs" "$pager" "certify proof.json" && refuses "action costs need" "$pager" "cost actions drive=1" seek &&
    refuses "to forbid moves" "$pager" "block what=moves" && refuses "equilibria" "$pager" "pure-nash vendor=\"F fixed\"" &&
    refuses "play machine=" "$pager" "play {operator}" && refuses "see the whole state" "$coin" "offer deal cost=1 allow={\"call(true)\"}" "bargain {p}" &&
    refuses "bind one agent each" "$pager" "holds forall y. exists x. (monitor, y)(operator, x) F fixed" &&
    refuses "memory= is for" "load $examples/safe.circuit" "seek memory=0" &&
    call_model over "Fairness win or !win; end Fairness" && refuses "with fairness" "load call.ispl" "holds information=observed number=1"
'

test_expect_success 'a report says what it is about, and takes nothing from another reading' '
    results "$pager" "seek information=perfect" "report pager.md" &&
    grep -q "only what it observes" pager.md && grep -q "monitor" pager.md && results "$pager" "seek memory=0" "report again.md" &&
    test "$(grep -c vendor pager.md)" = "$(grep -c vendor again.md)" &&
    results "$pager information=perfect" "report perfect.md" && grep -q "assume perfect information" perfect.md
'

test_expect_success 'a run can be stepped, saved and continued' '
    results "$pager" "start check {operator, monitor} as checking" "step 3" "save paused.session" "open paused.session" continue trace &&
    all ".[5].winning and ([.[6].events[] | select(.kind == \"attempt\")] | length) == 4"
'

test_expect_success 'a session of version 1 opens whole, with its answers set aside' '
    results "open $source_root/t/sessions/version1-hidden.session" "check {p}" "use paused" continue move seek &&
    all "(.[0].outdated | sort) == [\"coin\", \"match\", \"paused\", \"verdict\"] and .[1].winning == false" &&
    all ".[3].cost == 2 and .[3].assumed and .[4].state == \"won\" and .[5].coalition == null"
'

test_expect_success 'so does one of a game that hides only the last actions' '
    old="open $source_root/t/sessions/version1-actions.session" &&
    results "$old" "check {bob}" seek "use match" move "verify copy information=perfect" &&
    all "(.[0].outdated | contains([\"echo\", \"match\", \"search\", \"verdict\"])) and .[1].winning == false" &&
    all ".[2].cost == 2 and .[4].state == \"won\" and .[5].holds" &&
    refuses "bob cannot see" "$old" "verify copy"
'

test_done
