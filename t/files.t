#!/bin/sh
test_description='which files may be written over, and what exported files keep'
. "$(dirname "$0")/support/setup.sh"

cp -r "$examples" examples
printf '%s\n' from,to,owner out,a,ann a,vault,bob a,jail,bob >ways.csv
ways='load ways.csv start=out goal=vault as ways'
printf '%s\n' agent,cost ann,9 bob,4 >pay.csv
printf '%s\n' n,t 1,2 2,3 >data.csv
# shellcheck disable=SC2016 # this is the script's parameter
printf '%s\n' 'generate majority agents=$n' seek >run.ent

# The last command is refused with the reason, and the file stays as it is.
keeps() {
    file=$1 && reason=$2 && shift 2 && cp "$file" before &&
        refuses "$reason" "$@" && grep -F replace=yes err && test_cmp before "$file"
}

test_expect_success 'no command writes over a loaded game, and each does with replace=yes' '
    results "sweep run.ent n=3,4 out=rows.csv" &&
    for command in "export result " "export ways " "certify " "summarize data.csv out=" "merge rows.csv out="; do
        cp ways.csv mine.csv && mine="load mine.csv start=out goal=vault" &&
        keeps mine.csv "file of the game" "$ways" "$mine" seek "${command}mine.csv" &&
        results "$ways" "$mine" seek "${command}mine.csv replace=yes" && ! cmp -s ways.csv mine.csv || return 1
    done &&
    cp ways.csv mine.csv && refuses mine.csv "$mine" "sweep run.ent n=3 out=mine.csv" && test_cmp ways.csv mine.csv &&
    results "$mine" "sweep run.ent n=3 out=mine.csv replace=yes" && grep sweep.id mine.csv &&
    cp "$chain" own.strips && keeps own.strips "file of the game" "load own.strips" "export own own.strips"
'

test_expect_success 'a write-protected file is kept, even by root' '
    results "sweep run.ent n=3 out=r.csv" "$ways" seek "save s.session" "certify p.json" "plot data.csv x=t out=p.svg" &&
    chmod 444 r.csv s.session p.json p.svg &&
    for command in "save s.session" "certify p.json" "export result p.json" "plot data.csv x=t out=p.svg" \
        "sweep run.ent n=3,4 out=r.csv" "merge r.csv out=r.csv"; do
        keeps "${command##*[ =]}" write-protected "$ways" seek "$command" &&
        results "$ways" seek "$command replace=yes" || return 1
    done &&
    results "sweep run.ent n=3,4 out=r.csv" && last ".kept == 2" && test "$(stat -c %a r.csv)" = 444
'

test_expect_success 'neither links nor other spellings get past the rule' '
    mkdir sub && ln -s ../pay.csv sub/soft.csv && ln pay.csv hard.csv && ln ways.csv twin.csv && ln -s . here &&
    for path in sub/soft.csv hard.csv sub/../pay.csv here/pay.csv "\"$PWD/pay.csv\"" "~/pay.csv"; do
        keeps pay.csv "input of this session" "$ways" "cost hire pay.csv" seek "export result $path" &&
        keeps pay.csv "input of this session" "$ways" "cost hire $path" seek "export result pay.csv" || return 1
    done &&
    keeps twin.csv "file of the game" "$ways" seek "export result twin.csv" &&
    ln -s examples/breach.game alias.json && keeps alias.json "another format" "$ways" seek "export result alias.json"
'

test_expect_success 'a link to a file that is yet to be made is written through' '
    ln -s made.json sub/link.json && results "$ways" "export result sub/link.json" &&
    test -L sub/link.json && grep ann sub/made.json
'

test_expect_success 'standard output keeps what was printed before' '
    entente -c "echo first" -c "export transcript /dev/stdout" >said.out && test "$(head -n 1 said.out)" = first &&
    grep "^> echo first" said.out
'

test_expect_success 'both files of an attack graph are kept, and so are machines, even once they are dropped' '
    attack="load examples/intrusion/VERTICES.CSV as attack" && arcs=examples/intrusion/ARCS.CSV &&
    keeps $arcs "file of the game" "$attack" seek "export result $arcs" &&
    keeps $arcs "input of this session" "$attack" "drop attack" "export result $arcs" &&
    results "$ways" "strategy all as found" "export found m.machine" &&
    keeps m.machine "input of this session" "load m.machine" "drop m" "$ways" "strategy all as found" "export found m.machine"
'

test_expect_success 'inputs stay protected across save and open' '
    results "$ways" "cost hire pay.csv" "load m.machine" "$attack" "save work.session" &&
    for file in ways.csv pay.csv $arcs; do
        keeps $file "choose another name" "open work.session" seek "export result $file" || return 1
    done &&
    keeps m.machine "input of this session" "open work.session" "export m m.machine" &&
    results "generate majority" "save other.session" &&
    keeps pay.csv "input of this session" "$ways" "cost hire pay.csv" "open other.session" "export result pay.csv"
'

test_expect_success 'a proof that is finished later still asks' '
    results "$ways" "start certify late.json" "save late.session" && echo mine >late.json && chmod 444 late.json &&
    keeps late.json write-protected "open late.session" continue
'

test_expect_success 'no running script is written over, however it was begun' '
    echo "export script outer.ent" >inner.ent && echo "source inner.ent" >outer.ent && cp outer.ent before &&
    test_expect_code 1 entente outer.ent 2>err && grep "running script" err && test_cmp before outer.ent &&
    test_expect_code 1 entente <outer.ent 2>err && grep "running script" err && test_cmp before outer.ent &&
    echo "sweep inner.ent seed=1 out=inner.csv" >outer.ent && entente outer.ent && grep "running script" inner.csv &&
    entente -c "source inner.ent" && ! grep sweep outer.ent
'

test_expect_success 'the results of an earlier sweep are kept, even from a spreadsheet' '
    { printf "\357\273\277" && sed "s/,/;/g" rows.csv; } >saved.csv &&
    for file in rows.csv saved.csv; do
        keeps $file "results of a sweep" "$ways" seek "export result $file" &&
        keeps $file "results of a sweep" "summarize data.csv out=$file" || return 1
    done &&
    keeps data.csv "file that is read" "summarize data.csv out=data.csv"
'

test_expect_success 'a file of another format is kept' '
    echo "int main;" >main.c && echo "{}" >other.json &&
    for command in certify save "export script" "export transcript"; do
        keeps main.c "another format" "$ways" "$command main.c" || return 1
    done &&
    keeps run.ent "another format" "$ways" "certify run.ent" && keeps other.json "another format" "save other.json" &&
    keeps work.session "another format" "export transcript work.session"
'

test_expect_success 'earlier exports, proofs and sessions are written again, under any name' '
    for round in 1 2; do
        results "$ways" seek "export result e.json" "export result e.csv" "certify e.cert" "audit e.cert" "certify e.cert" \
            "save e.bak" "export script e.cmd" "export transcript e.md" "summarize data.csv out=e.csv" "summarize e.csv" \
            "export result e.csv" "open e.bak" "save e.bak" || return 1
    done
'

test_expect_success 'an exported game has the parameters that it was loaded with' '
    printf "%s\n" "game vote(n = (5 + 6), # voters" "  m = n + 1, low = 0, strict = false, k = 2)" "agents v(1..m)" \
        "fluent over" "action go then over" "goal F over" >vote.game &&
    results "load vote.game n=3 low=-2 strict=yes k=n" "export vote copy.game" "load copy.game" "load copy.game n=4" &&
    all ".[2].parameters == .[0].parameters and .[2].parameters == {n: 3, m: 4, low: -2, strict: true, k: 3}" &&
    last ".parameters.m == 5" && grep "# voters" copy.game
'

test_expect_success 'and all the digits of one that was computed' '
    printf "%s\n" "game wide(big = 40000001 * 40000001, n = 1)" "agents a" "fluent over" "action go then over" \
        "goal F over" >wide.game &&
    results "load wide.game n=big" "export wide digits.game" && grep "n = 1600000080000001)" digits.game
'

test_expect_success 'a format that would drop the options of load in silence is refused' '
    echo "digraph { a -> b }" >n.dot && printf "type octile\nheight 2\nwidth 2\nmap\n..\n..\n" >flat.map &&
    refuses "another game" "load n.dot start=b goal=a undirected=yes" "export n copy.dot" &&
    refuses "as .world" "load flat.map scale=50" "export flat copy.map" && results "load flat.map" "export flat copy.map" &&
    gate=$(sed -n "s/.*<gate name=\"\([^\"]*\)\".*/\1/p" examples/cooling.xml | head -n 1) &&
    refuses "as .circuit" "load examples/cooling.xml goal=$gate" "export cooling copy.xml"
'

test_expect_success 'an exported script replays a stopped command under its name, whatever the clock says' '
    test_expect_code 3 results "generate hitting agents=150 sets=600" "set timeout 0.2" "seek method=coalition as best" \
        "assert status == limit" "continue as better" "export best best.json" "export better better.json" "export script again.ent" &&
    mv best.json best.first && mv better.json better.first && sed -i "s/^set timeout .*/set timeout 0.000001/" again.ent &&
    test_expect_code 3 entente --json again.ent >out &&
    for name in best better; do
        gojq -c "[.command, .status, .coalition, .cost, .lower_bound]" $name.first >expect &&
        gojq -c "[.command, .status, .coalition, .cost, .lower_bound]" $name.json >actual && test_cmp expect actual || return 1
    done
'

test_expect_success 'a replayed stop leaves the name to what the run makes in the end' '
    results "load $chain" "replay 0 strategy all as plan" continue "info plan" "replay 0 winners as none" "show none" &&
    all ".[1].status == \"paused\" and .[4].kind == \"machine\" and .[5].status == \"paused\"" &&
    test_expect_code 1 results "replay 1 list" 2>err && grep "not a run" err
'

cat >odd.efg <<'EOF'
EFG 2 R "a\\" { "Chance" "Émile" "Émile" }
"C:\\games\\"
c "same" 1 "" { "" +1/2 "" .5e0 } 0
p "same" 1 1 " two  blanks " { "2" "1" } 0
t "a\b" 1 "end\\" { 1e+15, +3, .25e+2 }
t "a\b" 2 "\\\"" { 1e30, -1e-30, +1234567890.1234567e+10 }
p "line
break" 1 2 " two  blanks " { "x" "x" "\\u{41}" } 0
t "" 1
t "" 2
t "" 1
EOF

test_expect_success 'labels and numbers are written as Gambit wants them, and read back as they were' '
    results "load odd.efg" "export odd once.efg" "export odd once.nfg" "evaluate uniform" "load once.efg" "export once twice.efg" "evaluate uniform" &&
    all ".[0].agents == .[4].agents and .[3].strategy == .[6].strategy and .[3].payoffs == .[6].payoffs" && test_cmp once.efg twice.efg &&
    cat >expect <<-\EOF &&
	EFG 2 R "a\u{5c}" { "Chance \#1" "\u{c9}mile" "\u{c9}mile \#3" }
	 "C:\games\u{5c}"

	c "same" 1 "" { "1" 1/2 "2" 0.5e0 } 0
	p "same \#2" 1 1 "\u{20}two \u{20}blanks\u{20}" { "2 \#1" "1" } 0
	t "a\b" 1 "end\u{5c}" { 1e15, 3, 25 }
	t "a\b \#2" 2 "\u{5c}\"" { 1e30, -1e-30, 1234567890.1234567e10 }
	p "line\u{a}break" 1 2 "\u{20}two \u{20}blanks\u{20} \#3" { "x" "x \#2" "\u{5c}u{41}" } 0
	EOF
    head -n 8 once.efg >actual && test_cmp expect actual &&
    ! grep -F + once.nfg && grep -Fx "{ \"1\" }" once.nfg && results "load once.nfg" && last ".agents[1] == \"Émile\""
'

test_expect_success 'probabilities add up to exactly 1, however long they were' '
    third=0.$(printf "%0200d" 0 | tr 0 3) &&
    echo "EFG 2 R \"\" { \"A\" } c \"\" 1 \"\" { \"a\" $third \"b\" ${third}1 \"c\" $third } 0 t \"\" 0 t \"\" 0 t \"\" 0" >thirds.efg &&
    results "load thirds.efg" "export thirds scaled.efg" "load scaled.efg" && all ".[0].warning and (.[2].warning | not)"
'

test_expect_success 'an exported tree keeps the observations that its generator gave it' '
    results "generate tree depth=4" "machines player=2" "export tree tree.efg" "load tree.efg" "machines player=2" &&
    all ".[1].observations == .[4].observations and .[1].count == .[4].count"
'

test_expect_success 'no two nodes of an unrolled game have one label' '
    results "load examples/breach.game" "unroll horizon=2 players={analyst, intruder} as short" "export short short.efg" &&
    sed -n "s/^[cpt] \"\([^\"][^\"]*\)\".*/\1/p" short.efg | sort >labels &&
    test "$(grep -c alarm labels)" -gt 2 && uniq -d labels >repeated && test_must_be_empty repeated
'

test_expect_success 'Graphviz draws labels of any length' '
    long=$(printf "%020000d" 0 | sed "s/00/é/g; s/^/x/") &&
    printf "EFG 2 R \"\" { \"%s\" }\np \"\" 1 1 \"%s\" { \"%s\" \"b\" } 0\nt \"\" 0\nt \"\" 0\n" "$long" "$long" "$long" >long.efg &&
    printf "from,to,owner\na,%s,%s\n" "$long" "$long" >long.csv &&
    printf "agents %s\nstate %s\n  %s does %s\n" "\"$long\"" "\"$long\"" "\"$long\"" "\"$long\"" >long.machine &&
    results "load long.efg as t" "export t t.dot" "load long.machine as m" "export m m.dot" \
        "load long.csv start=a goal=$long as g" "export g g.dot" "export lattice l.dot" &&
    for drawing in t m g l; do
        dot -Tsvg $drawing.dot >drawn.svg 2>err && test_must_be_empty err && test "$(grep -o é drawn.svg | wc -l)" -ge 10000 || return 1
    done
'

test_expect_success 'a script that would lack the later commands is not exported' '
    { yes "set seed 2" | head -n 100000 && echo "export script long.ent"; } >many.ent &&
    test_expect_code 1 entente many.ent >/dev/null 2>err && grep "at most 100,000" err && ! test -e long.ent
'

test_done
