#!/bin/sh
test_description='PRISM models and property files: their meaning, refusals, errors and limits'
. "$(dirname "$0")/support/setup.sh"

# Writes m.prism, with a line for each argument.
model() {
    printf '%s\n' "$@" >m.prism
}

# The same for a chain with the variable x on line 3, whose module has the lines from 4 on.
chain() {
    model dtmc 'module m' 'x : [0..2];' "$@" endmodule
}

# Succeeds if the properties after the first argument have those verdicts in m.prism, to five places.
gives() {
    verdicts=$1 && shift && printf '%s\n' "$@" >m.props &&
        results 'load m.prism props=m.props' holds &&
        last "(.verdicts | map(if type == \"number\" then (. * 1e5 | round) / 1e5 end)) == $verdicts"
}

# Succeeds if m.prism is refused when it is loaded, or else explored, at a place and with a message.
bad() {
    refuses "m.prism:$1: error: $2" 'load m.prism'
}

faulty() {
    refuses "m.prism:$1: error: $2" 'load m.prism' reachable
}

bad_property() {
    printf '\n%s\n' "$1" >m.props && refuses "m.props:2:$2: error: $3" 'load duel.prism props=m.props'
}

cat >duel.prism <<'END'
smg
player ann [safe], [bold] endplayer
player bob guard endplayer
formula won = s=2;
module duel
  s : [0..3];
  [safe] s=0 -> 0.5:(s'=2) + 0.5:(s'=3);
  [bold] s=0 -> (s'=1);
  [] s=1 & tries>0 -> 0.8:(s'=2) + 0.2:(s'=3);
endmodule
module guard
  tries : [0..1];
  [] s=1 & tries=0 -> (tries'=1);
  [] s=1 & tries=0 -> true;
endmodule
label "won" = won;
label "tries" = s=3;
rewards "time" true : 1; [bold] true : 0.5; endrewards
rewards [] true : 2; endrewards
END

echo "dtmc const int N; const double p; const bool b; const k = 1;
module m x : [0..N]; [] b & x<N -> p:(x'=x+1) + 1-p:true; endmodule" >open.prism

test_expect_success 'a game has its players as agents, and says what it is' '
    results "load duel.prism" reachable &&
    all ".[0] | .agents == [\"ann\", \"bob\"] and .model_type == \"smg\" and .rewards == [\"time\", \"2\"]" &&
    last ".states == \"7\""
'

test_expect_success 'a coalition is named, numbered, everyone or nobody' '
    cp duel.prism m.prism &&
    gives "[0.5, 0.8, 0.8, 0, 0.5, 0.8, 0.5]" "<<ann>> Pmax=? [ F won ]" "<<1, bob>> Pmax=? [ F \"won\" ];" \
        "<<*>> Pmax=? [ F won ]" "<<>> Pmax=? [ F won ]" "<<2>> Pmin=? [ F won ]" "Pmax=? [ (F won) ]" \
        "\"named\": <<ann>> P max=? [ G !won ]"
'

test_expect_success 'a bound is what the coalition can ensure, and without one it holds under all strategies' '
    gives "[true, false, true, false, false, true, true]" "<<*>> P>=0.7 [ F won ]" "P>=0.7 [ F won ]" \
        "<<*>> P<0.1 [ F won ]" "P<0.1 [ F won ]" "<<ann>> P>0.5 [ F won ]" "<<ann>> P>=1/2 [ F won ]" "P<=0.9 [ F won ]"
'

test_expect_success 'steps are bounded, and the left side of a bounded until counts' '
    gives "[0.8, 0.5, 0.5, 0.5, null]" "const k = 3" "Pmax=? [ F<=k (won) ]" "Pmax=? [ F<k won ]" \
        "Pmax=? [ tries=0 U<=k+1 won ]" "Pmin=? [ G<=2 !won ]" "Pmax=? [ F<0 won ]"
'

test_expect_success 'rewards of states and of moves add up, and a structure is named or numbered' '
    gives "[1, 1.5, 4, \"inf\"]" "Rmin=? [ F s>1 ]" "R{\"time\"}max=? [ F s>0 ]" "<<bob>> R{2}min=? [ F s>1 ]" "Rmin=? [ F won ]"
'

test_expect_success 'in an MDP a bound holds for every scheduler, and min and max are its own' '
    model nondeterministic "module m x : [0..2]; [] x=0 -> (x'\''=1); [] x=0 -> (x'\''=2); endmodule" &&
    gives "[false, false, true, 1, 0, null]" "P>=1 [ F x=1 ]" "P<=0 [ F x=1 ]" "<<*>> P>=1 [ F x=1 ]" \
        "<<>> Pmax=? [ F x=1 ]" "Pmin=? [ F x=1 ]" "P=? [ F x=1 ]" &&
    all ".[0].agents == [\"scheduler\"]"
'

chain "[a] x=0 -> (x'=1);" "[] x=0 -> 0.333333:(x'=1) + .666666:(x'=2) + 0:(x'=9);" \
    'endmodule rewards [a] true : 3; endrewards module n'
test_expect_success 'a chain picks evenly, scales rounded thirds, and has no branch of chance 0' '
    gives "[0.66667, 1.5, 1, 0]" "P=? [ F x=1 ]" "R=? [ F x>0 ]" "P=? [ \"init\" U \"deadlock\" ]" "P=? [ G \"init\" ]"
'

chain "[] x=0 & -2^2=4 & 2^3^2=512 & !x=1 & mod(-1, 3)=2 & round(-2.5)=-2 & func(max, 1, 2, 3)=3" \
    "& log(8, 2)>2.9 & 1e1=10 & (false => false <=> false) & 1<2=true & 7/2=3.5" \
    "& (x=0 | mod(1, x)=0) & (x=0 ? true : pow(2, -1)=0) & 2000000000*2>0 -> (x'=1);"
test_expect_success 'operators bind and compute as in PRISM, and what is not reached is no fault' '
    gives "[1]" "P=? [ F x=1 ]"
'

test_expect_success 'each operator that is not read is refused by name, and hides no other' '
    while IFS="#" read -r property reason; do
        printf "%s\n" "$property" "Pmax=? [ F won ]" "\"first\": P>0 [ F won ]" >m.props &&
            results "load duel.prism props=m.props" holds &&
            last ".verdicts[0] == null and .verdicts[1] > 0.79 and (tostring | contains(\"$reason\"))" || return 1
    done <<-\END
	<<1>> Pmax=? [ F s=1 & <<2>> P>0 [ F won ] ]#nested
	<<1>> Pmax=? [ F <<2>> Pmax=? [ F won ] ]#nested
	<<1>> Pmax=? [ F <<2>> P>0 [ true W won ] ]#weak until
	Pmax=? [ true W won ]#weak until
	Pmax=? [ won R s=0 ]#release
	Pmax=? [ G F won ]#LTL
	Pmax=? [ (F won) & (F s=1) ]#LTL
	Pmax=? [ F[1,2] won ]#lower bound
	Pmax=? [ F^{rew{"time"}<=2} won ]#bound on the reward
	<<1>> Rmax=? [ Fc won ]#operator Fc
	<<1>> Rmax=? [ F0 won ]#operator F0
	Rmax=? [ C<=3 ]#cumulative
	Rmax=? [ I=3 ]#instantaneous
	R{"time"}max=? [ S ]#long-run
	<<1>> R{"time"}/{2}>=1 [ S ]#ratio
	Rmax=? [ F<=2 won ]#any path but
	S=? [ won ]#steady-state
	E [ F won ]#quantifier E
	[[1]] P>0 [ F won ]#dual
	filter(max, Pmax=? [ F won ], "init")#filter
	Pmax=? [ F won {s=1}{max} ]#filter
	multi(Pmax=? [ F won ], P>=0.5 [ F s=3 ])#multi-objective
	<<1>> (P>=0.5 [ F won ] & P>=0.1 [ F s=3 ])#multi-objective
	<<ann:bob>>max=? (P[ F won ] + P[ F s=3 ])#equilibrium
	1 - Pmax=? [ F won ]#not a single operator
	Pmax=? [ F "first" ]#another property
	END
'

test_expect_success 'a condition at the prompt is in either style, and a bare name prefers the label' '
    results "load duel.prism" "value <<ann, bob>> F (won and not s != 2)" "value <<ann, bob>> F (\"won\" & !(s+1 < 3))" \
        "value <<ann, bob>> G (s = 2 -> false)" "value <<ann, bob>> G (s > 1 => won)" \
        "value <<ann, bob>> F tries" "value <<ann, bob>> F tries = 1" &&
    all "[.[1:][].value * 100 | round] == [80, 80, 100, 100, 50, 100]" &&
    refuses "unknown name '\''wom'\''; did you mean '\''won'\''?" "load duel.prism" "value <<ann>> F wom" &&
    refuses "expected a truth value" "load duel.prism" "value <<ann>> F s"
'

test_expect_success 'open constants are all named, and given ones are checked' '
    refuses "open.prism:1:16: error: some constants have no value; add N=VALUE p=VALUE b=VALUE" "load open.prism" &&
    refuses "unknown constant '\''n'\''; did you mean '\''N'\''?" "load open.prism n=2" &&
    refuses "must be an integer of 32 bits, not '\''2.5'\''" "load open.prism N=2.5" &&
    refuses "must be true or false" "load open.prism b=1" &&
    refuses "must be a number" "load open.prism p=1/0" &&
    refuses "has its value in the file" "load open.prism k=2" &&
    results "load open.prism N=2 p=1/4 b=true" "value <<>> F<=2 x = N" &&
    all ".[0].parameters == {N: 2, p: 0.25, b: true} and (.[1].value - 0.0625 | fabs) < 1e-9"
'

test_expect_success 'a file with a byte-order mark, CRLF or CR reads the same, and its lines are counted' '
    { printf "\357\273\277" && sed "s|$| // x\r|" duel.prism; } >m.prism &&
    gives "[0.8]" "$(printf "\357\273\277Pmax=? [ F won ] // x\r")" &&
    sed "s|$| // x|" duel.prism | tr "\n" "\r" >m.prism && gives "[0.8]" "Pmax=? [ F won ]" &&
    sed "s|$|\r|; s/tries>0/trie>0/" duel.prism >m.prism && bad 9:12 "unknown name"
'

test_expect_success 'other kinds of model are refused by name' '
    for kind in "csg concurrent" "pta timed" "tptg timed" "ctmc continuous-time" "stochastic continuous-time" \
        "pomdp partially"; do
        model "${kind% *}" "module m endmodule" && bad 1:1 "'\''${kind% *}'\'' marks a ${kind#* }" || return 1
    done &&
    chain "c : clock;" && bad 4:5 "'\''clock'\'' marks a timed model" &&
    chain "[a, b] true -> true;" && bad 4:3 "'\'','\'' marks a joint action" &&
    chain "[] true -> [0.4,0.6]:true;" && bad 4:12 "'\''['\'' marks an interval" &&
    model "module m endmodule" "system m endsystem" && bad 2:1 "\`system ... endsystem\` is not read"
'

# Each line has a place, a message, and a line of the module of `chain`.
cat >bad-modules <<'END'
4:17#expected ';' at the end of this line#[] x=0 -> (x'=1)
4:13#expected ''', not '='#[] x=0 -> (x=1);
4:8#expected '->', not '('#[] x=0 (x'=1);
4:4#unknown name 'y'#[] y=0 -> true;
4:4#expected a truth value#[] x+1 -> true;
4:16#expected an integer, but this is a double#[] true -> (x'=x/1);
4:6#expected a number#[] x=true -> true;
4:4#unknown function 'flor'; did you mean 'floor'?#[] flor(x)=0 -> true;
4:4#`mod` takes 2 arguments#[] mod(x)=0 -> true;
4:6#'0x1' is not a number#[] x=0x1 -> true;
4:6#this number is too large#[] x=4294967296 -> true;
4:20#'x' is set twice#[] true -> (x'=1)&(x'=2);
4:1#'x' is already declared, on line 3#x : bool;
4:1#the range of 'y', 2..1, is empty#y : [2..1];
4:1#'y' starts at 3, outside its range 0..1#y : [0..1] init 3;
4:9#this must be constant#y : [0..x];
4:4#"l" is a label, which only a property can use#[] "l" -> true;
4:32#module n cannot set 'x', which belongs to m#endmodule module n [] true -> (x'=1);
4:18#a copy must rename the variable 'x'#endmodule module n = m [a=b]
4:22#unknown module 'k'#endmodule module n = k [x=y]
4:30#there is already a renaming of 'x'#endmodule module n = m [x=y, x=z]
4:40#'f' is a formula#endmodule formula f = 1; module n = m [f=g]
4:34#'a' is defined in terms of itself#endmodule const a = b; const b = a; module n
4:21#'x' is a variable, but a constant is needed#endmodule const a = x; module n
4:18#only an smg has players#endmodule player p m endplayer module n
4:20#unknown action 'a'#endmodule rewards [a] true : 1; endrewards module n
4:17#the label "init" is built in#endmodule label "init" = true; module n
4:16#this holds in no state#endmodule init x>2 endinit module n
4:15#a variable cannot have its own `init`#y : bool init true; endmodule init true endinit module n
4:11#the model's type is stated twice#endmodule mdp module n
END

cat >faulty-modules <<'END'
4:13#'x' would be 3, outside its range 0..2#[] true -> (x'=x+1);
4:1#the probabilities of this command sum to 0.9,#[] true -> 0.5:true + 0.4:true;
4:23#this probability is negative#[] true -> 1.5:true + -0.5:true;
4:12#this probability is not a number#[] true -> x/x:true;
4:4#the divisor of `mod` is not positive#[] mod(1, x)=0 -> true;
4:4#this power of integers has a negative exponent#[] 2^(x-1)=0 -> true;
4:4#what is rounded here is not a number#[] floor(1/x)=0 -> true;
4:72#two commands that fire together both set 'g'#[a] true -> (g'=true); endmodule global g : bool; module n [a] true ->(g'=true);
END

test_expect_success 'a mistake in a model is shown at its place' '
    while IFS="#" read -r place text line; do
        chain "$line" && bad "$place" "$text" || return 1
    done <bad-modules &&
    model "" && bad 1:1 "the model has no module" &&
    sed "s/bob guard/bob [bold]/" duel.prism >m.prism && bad 3:13 "'\''bold'\'' already belongs to ann" &&
    sed "/^player/d" duel.prism >m.prism && bad 3:8 "an smg needs players"
'

test_expect_success 'a fault is shown at its place, with its state' '
    while IFS="#" read -r place text line; do
        chain "$line" && faulty "$place" "$text" && grep -q "^in the state .*x=[02]" err || return 1
    done <faulty-modules &&
    sed "s/, .bold. endplayer/ endplayer/; s/bob guard/&, [bold]/" duel.prism >m.prism &&
    faulty 8:3 "two players have a choice in one state: ann has safe, and bob has bold" &&
    sed "s/bob guard/bob/" duel.prism >m.prism &&
    faulty 13:3 "no player owns the choice between guard@13 and guard@14" &&
    sed "s/true : 1;/true : s-1;/" duel.prism >m.prism &&
    refuses "m.prism:18:23: error: a reward cannot be negative" "load m.prism" "value reward=time <<ann>> F s > 1"
'

test_expect_success 'a mistake in a property is shown at its place' '
    bad_property "Pmax=? [ F \"wom\" ]" 12 "unknown label '\''wom'\''; did you mean '\''won'\''?" &&
    bad_property "<<anne>> Pmax=? [ F won ]" 3 "unknown player '\''anne'\''; did you mean '\''ann'\''?" &&
    bad_property "<<3>> Pmax=? [ F won ]" 3 "there is no player 3" &&
    bad_property "R{\"tim\"}max=? [ F won ]" 3 "unknown reward structure" &&
    bad_property "P>=2 [ F won ]" 4 "a probability lies from 0 to 1" &&
    bad_property "Pmax=? [ F<=s won ]" 13 "this must be constant" &&
    bad_property "Pmax=? [ F won won ]" 16 "expected an operator or the end of the path" &&
    bad_property "Pmax=? [ F won" 8 "this bracket is never closed" &&
    bad_property "const k;" 7 "a constant has no value; add k=VALUE" &&
    bad_property "label \"won\" = true;" 7 "'\''won'\'' is already declared, on line 16 of the other file"
'

# Prints a line for each number from 1 on, with that for each @ and the one before for each %.
lines() {
    seq "$1" | awk -v line="$2" '{text = line; gsub(/@/, $1, text); gsub(/%/, $1 - 1, text); print text}'
}

test_expect_success 'a model past a limit is refused' '
    chain "$(lines 10000 "v@ : bool;")" && refuses "at most 10000 variables" "load m.prism" &&
    chain "$(lines 20 "v@ : bool;")" "endmodule init true endinit module n" &&
    refuses "more than 1000000 states" "load m.prism" &&
    chain "[] $(lines 1001 "(")" && refuses "nest at most 1000 deep" "load m.prism" &&
    chain "endmodule formula f0 = x;" "$(lines 40 "formula f@ = f% + f%;")" "module n" &&
    refuses "an expression may have at most 2000000 operations" "load m.prism" &&
    chain "$(lines 60 "[] f19 > @ -> true;")" "endmodule formula f0 = x;" "$(lines 19 "formula f@ = f% + f%;")" "module n" &&
    refuses "a model may have at most 50000000 operations" "load m.prism" &&
    chain "endmodule formula f0 = x;" "$(lines 2001 "formula f@ = -f%;")" "module n" &&
    refuses "nest at most 2000 deep" "load m.prism" &&
    chain "$(lines 20 "endmodule module m@ [a] true -> 0.5:true + 0.5:true;")" &&
    refuses "too many outcomes" "load m.prism" reachable
'

test_expect_success 'starts are found among many variables, and a state may have several words' '
    chain "$(lines 40 "v@ : int;")" "[] x<2 -> (v40'\''=v40-1000000000) & (x'\''=x+1);" \
        "endmodule init $(lines 39 "v@ = @ &") v40>=0 & v40<3 & x*x = 0 endinit module n" &&
    results "load m.prism" reachable "holds <<>> P>=1 F (v40 < -1999999997 and v39 = 39)" &&
    all ".[1].states == \"9\" and .[2].holds"
'

test_expect_success 'a model is drawn with its values and probabilities, also in a report' '
    results "load $source_root/t/fuzz/seed.prism" "export seed seed.dot" "goal P>=0.5 F deadlock" "report seed.html" &&
    grep -q "[0-9]%" seed.dot && grep -q "[a-z] = 0" seed.dot && dot -Tcanon seed.dot >/dev/null && grep -q "<svg" seed.html
'

test_done
