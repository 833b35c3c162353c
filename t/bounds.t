#!/bin/sh
test_description='Bounds on steps: their syntax, their limits and the commands that take them'
. "$(dirname "$0")/support/setup.sh"

bridge=$examples/bridge.ispl

# A climber needs one step for each rung.
cat >ladder.game <<'END'
game ladder
agents a, b
fluent x: 0..400 initially 0
actions rest
action up by a when x < 400 then x := x + 1
goal F<=3 x = 3
holds <<a>> F<=2 x = 3
holds <<a>> (x < 3 U<=3 x = 3)
holds AG<=2 x < 3
holds AG<=3 x < 3
strategy eager for a | up
strategy lazy for a | if x < 2 do up | rest
END

cat >letters.game <<'END'
game letters
agents a
fluent F: 0..9 initially 0
fluent U: 0..9 initially 0
fluent P: 0..9 initially 0
define twice(n: 0..9) = 2 * n
action up when F < 9 then (F := F + 1, U := F + 1, P := F + 1)
END

# Loads a file, and compares the verdicts of the formulas after the second argument with that.
decides() {
    file=$1 && verdicts=$2 && shift 2 &&
        for formula; do set -- "$@" "holds $formula" && shift; done &&
        results "load $file" "$@" && all "[.[1:][].holds] == $verdicts"
}

test_expect_success 'a game of rules has bounds in its goal and its formulas' '
    results "load ladder.game" holds seek "verify eager" "verify lazy" &&
    all ".[1].verdicts == [false, true, true, false] and .[2].coalition == [\"a\"] and
        [.[3, 4].holds] == [true, false]"
'

test_expect_success 'a bound of no steps is about the start, in a file too' '
    sed "s/^goal.*/goal F<=0 x = 3/" ladder.game >never.game &&
    results "load never.game" "check {a}" "goal G<=0 x = 0" "check {}" &&
    all "[.[1, 3].winning] == [false, true]"
'

test_expect_success 'a synthesised strategy keeps to the bound' '
    results "load ladder.game" "goal F<=20 x = 20" "synthesize {a}" "verify plan" \
        "goal F<=19 x = 20" "verify plan" &&
    all "[.[3, 5].holds] == [true, false]"
'

test_expect_success 'so does one on a STRIPS game, where a deadline changes who is needed' '
    results "load $chain" "goal F<=3 goal" "check {factory, port, courier}" \
        "synthesize {factory, port, depot}" "verify plan" "goal F<=30 goal" "check {factory, port, courier}" &&
    all "[.[2].winning, .[4].holds, .[6].winning] == [false, true, true]"
'

test_expect_success 'a bound of hundreds of steps is exact' '
    decides ladder.game "[true, false, true, false]" "<<a>> F<=300 x = 300" "<<a>> F<=299 x = 300" \
        "AG<=299 x < 300" "<<a>> G (x = 0 -> F<=299 x = 300)" &&
    results "load ladder.game" "goal F<=300 x = 300" seek "synthesize {a}" "verify plan" &&
    all ".[2].coalition == [\"a\"] and .[4].holds"
'

test_expect_success 'so are more bounds in one formula than can count down' '
    decides ladder.game "[true, false]" "<<a>> forall n: 1..12. G<=3 x < n + 3" "A forall n: 1..12. G<=3 x < 15 - n"
'

test_expect_success 'an ISPL file may have bounds' '
    sed "/^Formulae/,\$d" "$bridge" >bounded.ispl &&
    echo "Formulae EF<=0 crash; EF<=1 crash; E(!crash U<=1 crash); <drivers> G<=9 !crash;
        LTL G (ann_crosses -> F<=1 !ann_crosses); AG<=1001 crash; end Formulae" >>bounded.ispl &&
    results "load bounded.ispl" holds && last ".verdicts == [false, true, true, true, true, null]"
'

test_expect_success 'variables called F and U are still compared' '
    decides letters.game "[true, false, true, true, true, true, true, true]" \
        "F <= 3" "F <= 3 - 4" "F<=3 and U<=3" "F <= 3 U F = 4" "F <= twice(U)" "F <= 3 mod 2" \
        "forall n: 0..3. if F <= 3 then n < 4 else false" "U <= 3 U U = 4" &&
    decides letters.game "[true, false, true, false]" \
        "G<=3 F<=3" "G<=4 F<=3" "U<=3 U<=4 F = 4" "U<=3 U<=3 F = 4"
'

test_expect_success 'a bound that is no whole number, too large or misplaced is refused' '
    refuses "a bound is a whole number" "load $bridge" "holds F<=k crash" &&
    refuses "a bound is a whole number" "load $bridge" "holds F<=2.5 crash" &&
    refuses "a bound is a whole number" "load $chain" "goal F<=-1 goal" &&
    refuses "a bound is a whole number" "load ladder.game" "holds F<=k x = 1" &&
    refuses "only F, G, U and R" "load $bridge" "holds X<=2 crash" &&
    refuses "at most 1000 steps" "load $bridge" "holds F<=99999999999999999999999 crash" &&
    refuses "fewer or smaller bounds" "load $bridge" "holds G<=200 F<=200 G<=200 crash"
'

test_expect_success 'a probability within a formula is explained, unless P is a name' '
    whole="a probability can only be the whole formula" &&
    refuses "$whole" "load $bridge" "holds AG P>=0.9 F crash" &&
    refuses "$whole" "load $bridge" "holds !Pmin=? F crash" &&
    refuses "$whole" "load ladder.game" "holds x = 0 and (P<1 F x = 1)" &&
    refuses "$whole" "load ladder.game" "holds not Pmax F x = 1" &&
    refuses "$whole" "load $chain" "goal G P>0 F goal" &&
    decides letters.game "[true]" "AG P>=0" &&
    refuses "expected an operator" "load letters.game" "holds AG (P>=1 F P = 2)"
'

test_done
