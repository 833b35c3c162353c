#!/bin/sh
test_description='figures of trees, tables and machines'
. "$(dirname "$0")/support/setup.sh"

# Succeeds if a file is SVG with a size, which needs nothing else and runs nothing.
is_figure() {
    test "$(xmllint --xpath 'count(/*[local-name() = "svg"][@width][@height][@viewBox])' "$1")" = 1 &&
        test "$(xmllint --xpath 'count(//*[local-name() = "script"] | //@*[local-name() = "href"])' "$1")" = 0
}

# Succeeds if a figure has so many elements for which a condition holds.
has() {
    found=$(xmllint --xpath "count(//*[$3])" "$1") &&
        { test "$found" = "$2" || { echo "$found with $3" && false; }; }
}

says() {
    has "$1" "$2" "local-name() = 'text' and . = '$3'"
}

thick='@stroke-width = 2.8'

cat >entry.efg <<'EOF'
EFG 2 R "Entry" { "Entrant" "Incumbent" } ""
p "" 1 1 "" { "in" "out" } 1 "fee" { 0, 100 }
p "" 2 1 "" { "fight" "share" } 0
t "" 2 "" { -1, -1 }
t "" 3 "" { 11, 12 }
t "" 4 "" { 0, 20 }
EOF

test_expect_success 'a tree has its players, actions, chances, sets and payoffs' '
    results "load $examples/signalling.efg" "export signalling s.svg" && is_figure s.svg &&
    says s.svg 3 Sender && says s.svg 4 accept && says s.svg 2 1/2 && says s.svg 2 10 &&
    has s.svg 3 @stroke-dasharray && has s.svg 0 "$thick" && says s.svg 0 played
'

test_expect_success 'the path of play is thick, and a leaf has the payoffs of its whole play' '
    results "load entry.efg" "nash subgame=yes" "export entry e.svg" &&
    has e.svg 3 "$thick" && says e.svg 1 112 && says e.svg 1 99 &&
    says e.svg 1 "A Nash equilibrium with expected payoffs (11, 112)."
'

test_expect_success 'strategies that are no equilibrium are not called one' '
    results "load entry.efg" "evaluate 1=uniform 2=uniform" "export entry e.svg" &&
    says e.svg 4 1/2 && says e.svg 1 "Strategies with expected payoffs (2.5, 112.75)."
'

test_expect_success 'an expected payoff of zero has no rounding error' '
    echo "NFG 1 R \"\" { \"A\" } { 3 } 0.1 0.2 -0.3" >zero.nfg &&
    results "load zero.nfg" "evaluate 1=uniform" "export zero z.svg form=tree" &&
    says z.svg 1 "Strategies with expected payoffs (0)."
'

test_expect_success 'a table has its best responses underlined, and its mix in the margins' '
    results "load $examples/inspection.csv" nash "export inspection i.svg" && is_figure i.svg &&
    says i.svg 1 "Cut corners" && says i.svg 1 3/4 && says i.svg 1 2/3 && says i.svg 1 −9 &&
    has i.svg 7 "@stroke-width = 1.2" && says i.svg 0 "pure equilibrium"
'

test_expect_success 'either form of any game can be asked for' '
    results "load entry.efg" "export entry t.svg form=table" "export entry entry.nfg" "load entry.nfg as flat" \
        "export flat f.svg" "export flat g.svg form=tree" "complete export flat g.svg form=" &&
    has t.svg 3 "@stroke-width = 2" && has f.svg 3 "@stroke-width = 2" && has g.svg 2 @stroke-dasharray &&
    last "(.words | length) == 2" &&
    refuses "form= is for a tree" "load entry.efg" "export entry t.dot form=table" &&
    refuses "form= is for a tree" "load entry.efg" "export script new.svg form=table" &&
    refuses "form= is for a tree" "load $examples/evader.machine" "export evader t.svg form=tree" &&
    refuses nothing "load entry.efg" "export nothing t.svg form=tree"
'

test_expect_success 'a third player has a table for each strategy' '
    echo "NFG 1 R \"\" { \"1\" \"2\" \"3\" } { 1 1 2 } 1 2 3 4 5 6" >three.nfg &&
    results "load three.nfg" nash "export three t.svg" && says t.svg 2 "Player 1" &&
    says t.svg 1 "Player 3 plays 1 with probability 0" && says t.svg 1 "Player 3 plays 2 with probability 1"
'

test_expect_success 'a machine has its states, outputs, guards and arrows' '
    results "load $examples/evader.machine" "export evader m.svg" && is_figure m.svg &&
    has m.svg 4 @rx && says m.svg 1 going_up && says m.svg 1 up && says m.svg 2 "2. down" &&
    has m.svg 13 "contains(@d, \"C\")"
'

test_expect_success 'the guards that lead to one state share an arrow' '
    printf "agents A\nstate s\ngoto s if x\ngoto t if y\ngoto s\nA does a\nstate t\n" >loop.machine &&
    results "load loop.machine" "export loop m.svg" &&
    has m.svg 3 "contains(@d, \"C\")" && says m.svg 1 "1. x" && says m.svg 1 "3. otherwise"
'

test_expect_success 'names stay text, whatever their bytes and their length' '
    long=$(printf "é%.0s" $(seq 5000)) &&
    printf "EFG 2 R \"]]></title>\" { \"<script>&amp;\" \"a\001b\" } \"\"\np \"\" 1 1 \"caf\351\" { \"%s1\" \"%s2\" } 0\nt \"\" 0\nt \"\" 0\n" \
        "$long" "$long" >odd.efg &&
    printf "agents A\nstate \"<script>&amp;\"\nA does \"%s\"\n" "$long" >odd.machine &&
    results "load odd.efg" "export odd a.svg" "export odd b.svg form=table" "load odd.machine as m" "export m c.svg" &&
    for figure in a.svg b.svg c.svg; do
        is_figure $figure && grep -qF ">&#60;script&#62;&#38;amp;<" $figure && grep -q … $figure &&
            test "$(xmllint --xpath "/*/@width < 900" $figure)" = true || return 1
    done &&
    says a.svg 1 café && says b.svg 1 "a b" && grep -q "é1<" a.svg && grep -q "é2<" a.svg
'

test_expect_success 'a large tree is cut, and says so' '
    results "generate leduc" "export leduc l.svg" && is_figure l.svg && grep -q ">Cut to [0-9]* of 1939 nodes" l.svg &&
    shown=$(sed -n "s/.*>Cut to \([0-9]*\).*/\1/p" l.svg) &&
    test "$(sed -n "s/.*>\([0-9]*\) nodes*<.*/\1/p" l.svg | awk -v sum="$shown" "{ sum += \$1 } END { print sum }")" = 1939
'

test_expect_success 'a cut keeps the action that is played' '
    { echo "NFG 1 R \"\" { \"A\" } { 500 }" && seq 1001 1500; } >wide.nfg &&
    results "load wide.nfg" nash "export wide w.svg form=tree" && says w.svg 1 500 && says w.svg 1 "489 more"
'

test_expect_success 'a large table or machine is refused with its size, and leaves no file' '
    refuses "this has 27, 64 and 1728; form=tree" "generate kuhn" "export kuhn no.svg form=table" &&
    refuses "over 4096 by over 4096 strategies" "generate leduc" "export leduc no.svg form=table" &&
    { echo "agents A" && seq -f "state s%g" 51; } >many.machine &&
    refuses "at most 50 states, and this has 51" "load many.machine" "export many no.svg" &&
    test ! -e no.svg
'

test_expect_success 'without Graphviz a machine is refused, and a tree is drawn' '
    printf "%s\n" "load entry.efg" "export entry bare.svg" "load loop.machine" "export loop no.svg" >bare.ent &&
    test_expect_code 1 env PATH="$PWD" "$ENTENTE_BUILD/entente" bare.ent 2>err &&
    grep -q "Graphviz is not installed" err && is_figure bare.svg && test ! -e no.svg
'

test_expect_success 'a figure is not written over an input' '
    ln -s entry.efg link.svg && refuses "replace=yes" "load entry.efg" "export entry link.svg" && grep -q ^EFG entry.efg
'

test_done
