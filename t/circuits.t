#!/bin/sh
test_description='fault trees, attack graphs and circuits as text: reading, refusing and writing'
. "$(dirname "$0")/support/setup.sh"

cp -r "$examples" examples
cooling='load examples/cooling.xml'
intrusion='load examples/intrusion/VERTICES.CSV as intrusion'
safe='load examples/safe.circuit'

# Succeeds if the last result has just these minimal winners, each with its members run together.
winners_are() {
    last "[.minimal[] | join(\"\")] | sort | join(\" \") == \"$1\""
}

# Writes tree.xml with a definition on each line from the second on, and the basic events a to d.
tree() {
    {
        echo '<opsa-mef><define-fault-tree name="T">' && printf '%s\n' "$@" &&
            echo '</define-fault-tree><model-data>' &&
            printf '<define-basic-event name="%s"/>\n' a b c d && echo '</model-data></opsa-mef>'
    } >tree.xml
}

gate() {
    printf '<define-gate name="%s">%s</define-gate>' "$1" "$2"
}

a='<event name="a"/>' b='<basic-event name="b"/>' c='<event name="c" type="basic-event"/>'
d='<event name="d"/>'

top_gives() {
    tree "$(gate top "$1")" && results "load tree.xml" winners && winners_are "$2"
}

# Succeeds if a file is refused with a message at a line, and the session stays as it was.
is_refused() {
    refuses "$2" "$safe" "load $1" && last ".error.line == $3" &&
        test_expect_code 1 results "set keep-going yes" "$safe" list "load $1" list 2>err &&
        all '.[2].objects == .[4].objects'
}

# Succeeds if a game, written as text and read back, has the same agents, wages and winners.
survives_export() {
    results "$1" cost winners "copy as first" "export first back.circuit" "load back.circuit" \
        cost winners odds "use first" odds &&
        all '.[0].agents == .[5].agents and .[1].hire == .[6].hire and .[8].odds == .[10].odds and
            (.[2].minimal | sort) == (.[7].minimal | sort) and .[2].winning_count == .[7].winning_count'
}

test_expect_success 'a fault tree has its basic events as agents, in the order of their definitions' '
    results "$cooling" seek winners &&
    all ".[0] | .kind == \"game\" and .goal == \"NoCooling\" and .gates == 6 and
        .agents[:3] == [\"TankEmpty\", \"Sensor1\", \"Sensor2\"] and .ignored == []" &&
    all ".[1].coalition == [\"TankEmpty\"]" && last ".minimal | length == 9"
'

test_expect_success 'goal= picks a gate, and only the events under it' '
    results "$cooling goal=TrainA" winners && winners_are "GridDiesel PumpA ValveA" &&
    all ".[0].agents | length == 4" &&
    refuses "did you mean '\''TrainA'\''" "$cooling goal=TraiA" &&
    refuses "no gate" "$cooling goal=Grid"
'

test_expect_success 'each connective has its meaning' '
    top_gives "$a" a &&
    top_gives "<or><and>$a$b</and>$c</or>" "ab c" &&
    top_gives "<atleast min=\"2\">$a$b$c</atleast>" "ab ac bc" &&
    top_gives "<and><or>$a$b</or><not>$a</not></and>" b &&
    top_gives "<and><xor>$a$b</xor><or>$a$c</or></and>" "a bc" &&
    top_gives "<and><iff>$a$b</iff><or>$a$c</or></and>" "ab c" &&
    top_gives "<and><imply>$a$b</imply><or>$a$c</or></and>" "ab c" &&
    top_gives "<and><nand>$a$b</nand>$a<or>$b$c</or></and>" ac &&
    top_gives "<and><nor>$a$b</nor><or>$a$b$c</or></and>" c &&
    top_gives "<and><cardinality min=\"1\" max=\"1\">$a$b</cardinality><or><and>$a$b</and>$c</or></and>" "ac bc" &&
    top_gives "<cardinality min=\"2\" max=\"9\">$a$b</cardinality>" ab &&
    top_gives "<or><and>$a<constant value=\"true\"/></and><and>$b<constant value=\"false\"/></and></or>" a
'

test_expect_success 'a house event is a constant, and false unless it says otherwise' '
    tree "$(gate top "<or><and>$a<house-event name=\"on\"/></and><and>$b<event name=\"off\"/></and></or>")" \
        "<define-house-event name=\"on\"><constant value=\"true\"/></define-house-event>" \
        "<define-house-event name=\"off\"/>" "<define-house-event name=\"spare\"/>" &&
    results "load tree.xml" winners && winners_are a && all ".[0].agents == [\"a\", \"b\"]"
'

test_expect_success 'a private component has names of its own' '
    tree "$(gate top "<and><gate name=\"g\"/><gate name=\"p.g\"/></and>")" "$(gate g "$a")" \
        "<define-component name=\"p\" role=\"private\">" "$(gate g "<and>$a<gate name=\"h\"/></and>")" \
        "$(gate h "$b")" "<define-basic-event name=\"a\"/>" "</define-component>" &&
    results "load tree.xml" winners && winners_are T.p.aab &&
    results "load tree.xml goal=p.g" && last ".agents == [\"T.p.a\", \"b\"]" &&
    sed -i "s/\"p.g\"/\"h\"/" tree.xml && is_refused tree.xml "gate '\''h'\'' is not defined" 2
'

test_expect_success 'faults in a tree are refused at their lines' '
    tree "$(gate top "<gate name=\"pump\"/>")" "$(gate pump "<gate name=\"pumps\"/>")" &&
    is_refused tree.xml "gate '\''pumps'\'' is not defined in this file; did you mean" 3 &&
    tree "$(gate top "<gate name=\"g\"/>")" "$(gate g "<or>$a<not><gate name=\"h\"/></not></or>")" "$(gate h "<gate name=\"g\"/>")" &&
    is_refused tree.xml "cycle g -> h -> g" 3 &&
    tree "$(gate one "$a")" "$(gate two "$b")" && is_refused tree.xml "one, two; choose one with goal=" 3 &&
    tree "$(gate top "$a")" "$(gate top "$b")" && is_refused tree.xml "already defined, on line 2" 3 &&
    tree "$(gate top "<gate name=\"a\"/>")" && is_refused tree.xml "makes it a basic event" 2 &&
    tree "$(gate top "<basic-event name=\"e\"/>")" && is_refused tree.xml "not defined" 2 &&
    tree "$(gate top "<atleast min=\"3\">$a$b</atleast>")" && is_refused tree.xml "only 2 arguments" 2 &&
    tree "$(gate top "<atleast>$a$b</atleast>")" && is_refused tree.xml "attribute min=" 2 &&
    tree "$(gate top "<xor>$a$b$c</xor>")" && is_refused tree.xml "two arguments" 2 &&
    tree "$(gate top "<and/>")" && is_refused tree.xml "no arguments" 2 &&
    tree "$(gate top "$a$d")" && is_refused tree.xml "more than one formula" 2 &&
    tree "$(gate top "<pand>$a$b</pand>")" && is_refused tree.xml "<pand> is no formula" 2 &&
    tree "$(gate top "<or>$a")" && is_refused tree.xml "never closed" 2
'

test_expect_success 'what would change the cut sets is refused, and the rest is listed' '
    tree "$(gate top "$a")" "<define-CCF-group name=\"x\"/>" && is_refused tree.xml "common-cause groups" 3 &&
    tree "$(gate top "$a")" "<define-substitution/>" && is_refused tree.xml substitutions 3 &&
    tree "$(gate top "$a")" "<xi:include href=\"more.xml\"/>" && is_refused tree.xml "included files" 3 &&
    tree "$(gate top "$a")" "<define-alignment><define-phase><set-house-event/></define-phase></define-alignment>" &&
    is_refused tree.xml "set house events" 3 &&
    tree "$(gate top "$a")" "<define-gaet/>" && is_refused tree.xml "<define-gaet>" 3 &&
    tree "$(gate top "$a")" "<define-event-tree name=\"x\"/>" "<define-basic-event name=\"e\"><GLM/></define-basic-event>" &&
    results "load tree.xml" && last ".ignored == [\"event trees\"]"
'

test_expect_success 'basic events may all be in another file' '
    tree "$(gate top "<and>$c$b</and>")" && sed -i /define-basic/d tree.xml &&
    results "load tree.xml" && last ".agents == [\"c\", \"b\"] and (.warning | test(\"no basic event\"))" &&
    tree "$(gate top "<and>$a$b</and>")" && sed -i /define-basic/d tree.xml &&
    is_refused tree.xml "undefined=basic" 2 &&
    results "load tree.xml undefined=basic" winners && winners_are ab &&
    tree && refuses "defines no gate" "load tree.xml"
'

test_expect_success 'XML never reads another file, or expands without end' '
    echo a >name.txt && tree "$(gate top "<label>&x;</label>$a")" && cp tree.xml body &&
    { echo "<!DOCTYPE opsa-mef [<!ENTITY x SYSTEM \"name.txt\">]>" && cat body; } >tree.xml &&
    is_refused tree.xml "external entity" 1 &&
    { echo "<!DOCTYPE opsa-mef [<!ENTITY y \"&x;&x;\"><!ENTITY x \"&y;&y;\">]>" && cat body; } >tree.xml &&
    is_refused tree.xml "entities are not read" 1
'

test_expect_success 'other XML is named for what it is, and GraphML is read as that' '
    echo "<svg/>" >other.xml && is_refused other.xml "begins with <svg>" 1 &&
    echo "<attack_graph/>" >other.xml && is_refused other.xml "load VERTICES.CSV" 1 &&
    cp "$source_root/t/fuzz/seed.graphml" net.xml &&
    results "load net.xml start=a goal=d" "save net.session" "open net.session" seek &&
    last ".coalition == [\"a\", \"b\"]"
'

test_expect_success 'an attack graph has its leaves as agents, and a cycle derives nothing' '
    results "$intrusion" seek winners &&
    all ".[0] | .kind == \"game\" and .goal == \"execCode(database,root)\" and (.agents | length) == 10" &&
    all ".[1].cost == 4" && last "[.minimal[] | length] | sort == [4, 7]" &&
    results "load examples/intrusion/VERTICES.CSV goal=8" winners &&
    all ".[0].agents | length == 10" && last "[.minimal[] | length] | sort == [2, 5]" &&
    refuses "no vertex 21" "load examples/intrusion/VERTICES.CSV goal=21"
'

# Writes the two files into a new folder `graph`.
graph() {
    rm -rf graph && mkdir graph && printf '%b' "$1" >graph/VERTICES.CSV && printf '%b' "$2" >graph/ARCS.CSV
}

vertices='1,"g","OR",0\n2,"rule","AND",0\n3,"a","LEAF",1\n4,"b","LEAF",0.5\n'
arcs='1,2,-1\n2,3,-1\n2,4,-1\n'

graph_gives() {
    results "load graph/${2:-VERTICES.CSV}" winners && winners_are "$1"
}

test_expect_success 'leaves with equal text are one fact, and other goals are pointed out' '
    graph "${vertices}5,\"a\",\"LEAF\",1\n6,\"h\",\"OR\",0\n" "${arcs}2,5,-1\n6,4,-1\n" && graph_gives ab &&
    all ".[0] | .agents == [\"a\", \"b\"] and (.summary | test(\"other goals: 6\"))"
'

test_expect_success 'the pair is read as spreadsheets save it, under other names too' '
    graph "\0357\0273\0277Graph\r\n\r\nid;text;type\r\n1;g;or\r\n2;rule;And\r\n;;\r\n3;a;leaf\r\n4;b;leaf" \
        "from\tto\r\n1\t2\r\n\r\n2\t3\r\n2\t4" && graph_gives ab &&
    graph ",0,1,2\n0,1,g,OR\n1,2,rule,AND\n2,3,a,LEAF\n3,4,b,LEAF\n" ",0,1,2\n0,1,2,-1\n1,2,3,-1\n2,2,4,-1\n" &&
    graph_gives ab &&
    graph "$vertices" "$arcs" && mv graph/ARCS.CSV graph/Arcs.csv && graph_gives ab &&
    cp graph/VERTICES.CSV graph/old-vertices.csv && printf "1,2,-1\n2,3,-1\n" >graph/old-arcs.csv &&
    graph_gives a old-vertices.csv && all ".[0].warning | test(\"no arc uses the leaf 4\")" &&
    graph "$vertices" "1.0,2.0,-1.0\n2.0,3.0,-1.0\n2.0,4.0,-1.0\n" && graph_gives ab
'

test_expect_success 'faults in the pair are refused in the right file, at their lines' '
    graph "$vertices" "${arcs}2,9,-1\n" && is_refused graph/VERTICES.CSV "graph/ARCS.CSV:4: error: there is no vertex 9" 4 &&
    graph "$vertices" "2,1,-1\n3,2,-1\n" && is_refused graph/VERTICES.CSV "is a LEAF" 2 &&
    graph "$vertices" "1,2,-1\n2,x,-1\n" && is_refused graph/VERTICES.CSV "not '\''x'\''" 2 &&
    graph "$vertices" "1,2,-1\n" && is_refused graph/VERTICES.CSV "VERTICES.CSV:2: error: no arc gives" 2 &&
    graph "${vertices}4,\"c\",\"LEAF\",1\n" "$arcs" && is_refused graph/VERTICES.CSV "already a vertex 4" 5 &&
    graph "5,\"c\",\"NAND\",1\n$vertices" "$arcs" && is_refused graph/VERTICES.CSV "not '\''NAND'\''" 1 &&
    graph "$vertices" "n/a,3,-1\n$arcs" && is_refused graph/VERTICES.CSV "expected the number" 1 &&
    graph "$vertices" "x,3\n1,2\n2,4\n" && is_refused graph/VERTICES.CSV "expected the number" 1 &&
    graph ",c,LEAF\n$vertices" "$arcs" && is_refused graph/VERTICES.CSV "expected the number" 1 &&
    refuses "load the VERTICES.CSV" "load graph/ARCS.CSV" &&
    rm graph/ARCS.CSV && refuses "graph/ARCS.CSV" "load graph/VERTICES.CSV"
'

test_expect_success 'a vertex may be numbered as R writes it, but not with other decimals' '
    graph "${vertices}1e+05,c,LEAF,1\n" "${arcs}2,100000,-1\n1,1e+05,-1\n" && graph_gives c &&
    graph "$vertices" "${arcs}2,3.000,-1\n" && is_refused graph/VERTICES.CSV "expected the number" 4 &&
    graph "$vertices" "${arcs}2,35e-1,-1\n" && is_refused graph/VERTICES.CSV "expected the number" 4 &&
    graph "$vertices" "${arcs}2,1e10,-1\n" && is_refused graph/VERTICES.CSV "expected the number" 4
'

test_expect_success 'arcs with a start are an edge list' '
    graph "$vertices" "$arcs" && refuses "columns=" "load graph/ARCS.CSV start=1 goal=4" &&
    results "load graph/ARCS.CSV start=1 goal=4 columns=from,to,-" seek && last ".coalition == [\"1\", \"2\"]"
'

test_expect_success 'reload reads both files again, and keeps the costs' '
    graph "$vertices" "$arcs" && printf "1,2,-1\n2,3,-1\n" >fewer &&
    results "load graph/VERTICES.CSV" "cost hire a=5" seek "save graph.session" && last ".ok" &&
    all ".[2].cost == 6" && cp fewer graph/ARCS.CSV &&
    results "open graph.session" seek reload seek && all ".[1].cost == 6 and .[3].cost == 5"
'

typed() {
    printf '%s\n' "$@" >typed.circuit
}

typed_gives() {
    wanted=$1 && shift && typed "$@" "agents a, b, c, d" && results "load typed.circuit" winners &&
        winners_are "$wanted"
}

test_expect_success 'the text form has and, or, not, of, weights and constants' '
    typed_gives "a bc" "top = a or b and c" &&
    typed_gives "ac bc" "top = (a OR b) And c" &&
    typed_gives b "top = (a or b) and not a" &&
    typed_gives "abc abd cd" "top = 2 of (a and b, c, d)" &&
    typed_gives "ab acd" "top = 0.8 of (a: 0.7, b: 0.1, c: 0.05, d: 5e-2) and a" &&
    typed_gives a "top = a and true or b and false" &&
    typed_gives "" "top = 9 of (a: 1, b: 2)" &&
    typed_gives ab "goal = a and b" &&
    typed_gives b "goal x" "x = y and a or b" "y = x"
'

test_expect_success 'statements come in any order and over several lines, with costs and labels' '
    printf "\357\273\277" >typed.circuit && printf "%s\r\n" "# A comment" "agent z cost 2.5 label \"The last\"" \
        "top label \"All # of it\" = \"pick lock\" and" "" "  z  # why" "  or \"or\"" \
        "agents \"or\" cost 9," "  \"pick lock\"" >>typed.circuit &&
    results "load typed.circuit" seek && all ".[0].agents == [\"z\", \"or\", \"pick lock\"]" &&
    last ".cost == 3.5"
'

test_expect_success 'no input is counted twice' '
    for counter in "atleast min=\"2\"" "cardinality min=\"2\" max=\"2\""; do
        tree "$(gate top "<$counter>$a$b<basic-event name=\"a\"/></${counter%% *}>")" &&
        is_refused tree.xml "has '\''a'\'' twice" 2 || return 1
    done &&
    top_gives "<and>$a$b$a</and>" ab &&
    typed "top = 2 of (a, b, a)" "agents a, b" && is_refused typed.circuit "has '\''a'\'' twice" 1 &&
    typed "agents a, b" "top = 2 of (a, not a, b)" && results "load typed.circuit" winners && winners_are b
'

test_expect_success 'a mistyped name never becomes an agent' '
    typed "agents bribe, steal" "top = steal" "  or brbe" && is_refused typed.circuit "did you mean '\''bribe'\''" 3 &&
    typed "top = a or b" && is_refused typed.circuit "not declared: {a, b}" 1 &&
    typed "agents a, b, c" "goal x" "x = a" "y = b" && results "load typed.circuit" &&
    last ".ignored == [\"y\"] and (.summary | test(\"no use is made of .b, c.\"))" &&
    results "load typed.circuit goal=y" "export typed y.circuit" "load y.circuit" winners && winners_are b
'

is_mistyped() {
    typed "agents a, b" "$1" "${4:-}" && is_refused typed.circuit "$2" "$3"
}

test_expect_success 'faults in the text are refused at their lines' '
    is_mistyped "x = a b" "not '\''b'\''" 2 && all ".[3].error.column == 7" &&
    is_mistyped "x = a or" "before the end" 2 &&
    is_mistyped "x = (a or b" "before the end" 2 &&
    is_mistyped "x = a" "expected '\''='\'' after '\''c'\''" 3 "  c" &&
    is_mistyped "x = a" "already declared, on line 2" 3 "x = b" &&
    is_mistyped "a = b" "already declared, on line 1" 2 &&
    is_mistyped "x = a" "x, y; join them" 3 "y = b" &&
    is_mistyped "goal a" "already a goal" 3 "goal b" &&
    is_mistyped "x = 3 of (a, b)" "has 2 inputs" 2 &&
    is_mistyped "x = 3 of (a: 2, b)" "every input" 2 &&
    is_mistyped "x = 3 of (a: -2, b: 1)" "not negative" 2 &&
    is_mistyped "x = 3 of (a: 1,200, b: 1)" "no comma" 2 &&
    is_mistyped "x = 3 of (a: 1e18, b: 1)" "18 digits" 2 &&
    is_mistyped "agent c cost 1,200" "put it in quotes" 2 &&
    is_mistyped "agent c cost -1" "a cost is a number" 2 &&
    is_mistyped "agents pick lock" "quotes around a name" 2 &&
    is_mistyped "x = a or" "never closed" 3 "\"b" &&
    typed "agents a" "x = a and not x" "goal x" && refuses "can have no cycle" "load typed.circuit" &&
    typed "# nothing" && refuses "no top gate" "load typed.circuit"
'

test_expect_success 'limits are kept, and a long chain of gates is no deep recursion' '
    { seq -f "agent a%.0f" 1048577 && echo "goal a1"; } >crowd.circuit && refuses "at most 1048576 agents" "load crowd.circuit" &&
    last ".error.line == 1048577" &&
    typed "agent a" "x = $(seq 1001 | sed "s/.*/(/" | tr -d "\n")a" && is_refused typed.circuit "1000 deep" 2 &&
    tree "$(gate top "$(seq 1001 | sed "s/.*/<not>/" | tr -d "\n")")" && is_refused tree.xml "1000 deep" 2 &&
    tree "$(gate "$(printf %0501d 0)" "$a")" && is_refused tree.xml "at most 500 bytes" 2 &&
    tree "$(seq 50000 | awk "{printf \"$(gate g%d "<gate name='\''g%d'\''/>" | tr \" "'\''")\", \$1, \$1 + 1}")" "$(gate g50001 "$a")" &&
    results "load tree.xml" "export tree long.circuit" "load long.circuit" seek &&
    all ".[2].gates == 50001" && last ".coalition == [\"a\"]"
'

test_expect_success 'every circuit reads back from its text form' '
    survives_export "$cooling" && grep -q "^agent Grid odds 0.01 label \"The grid is down\"" back.circuit &&
    survives_export "$intrusion" && survives_export "$safe" && survives_export "$safe goal=learn_code" &&
    survives_export "load $source_root/t/fuzz/seed.xml" &&
    nest=$a && for _ in $(seq 20); do nest="<xor><and>$nest$c</and>$b</xor>"; done &&
    tree "$(gate top "<and>$d$nest</and>")" && survives_export "load tree.xml" &&
    test "$(wc -c <back.circuit)" -lt 3000 &&
    graph "1,a,AND\n2,a,LEAF\n3,a/2,LEAF\n4,\"goal\",LEAF\n5,\"q\"\"\\\\ #\",LEAF\n6,\"x\ny\",OR\n7,1e3 ,LEAF\n" \
        "1,2,-1\n1,6,-1\n6,3,-1\n6,4,-1\n6,5,-1\n6,7,-1\n" && survives_export "load graph/VERTICES.CSV"
'

test_expect_success 'export draws a circuit, and writes its own format only if that is one file' '
    typed "agents a, b, \"c\\\"\"" "top label \"<b>\" = 2 of (a, not b, \"c\\\"\")" &&
    results "load typed.circuit" "export typed typed.dot" "load typed.dot start=a goal=b" &&
    last ".nodes == 4 and .edges == 3" && grep -qF "top\\n<b>\\n2 of 3" typed.dot && grep -q "n3 -> n1 .label=.not" typed.dot &&
    results "$cooling" "export cooling same.xml" && test_cmp examples/cooling.xml same.xml &&
    refuses "as .xml, .circuit or .dot" "$cooling" "export cooling out.csv" &&
    refuses "as .circuit or .dot" "$intrusion" "export intrusion out.csv" && test ! -e out.csv
'

test_expect_success 'a search can be stepped, saved and finished without the files' '
    for game in "cooling.xml goal=TrainA" intrusion/VERTICES.CSV safe.circuit; do
        cp -r examples gone && results "load gone/$game" seek && cp out whole &&
        results "load gone/$game" "copy as twin" "start seek" step "save paused.session" && rm -r gone &&
        results "open paused.session" continue info &&
        all ".[1] | .status == \"done\" and .coalition == $(gojq -c -s ".[1].coalition" whole)" &&
        last ".agents == $(gojq -c -s ".[0].agents" whole)" || return 1
    done
'

test_expect_success 'the files work on the command line, and are in the help and the examples' '
    entente examples/intrusion/VERTICES.CSV -c seek >out && grep -q "^Cost 4" out &&
    entente -c "help load" >out && grep -q Open-PSA out && grep -q MulVAL out && grep -q quota out &&
    results "examples cooling" "examples intrusion" "examples safe" "examples districts" list &&
    last ".objects | length >= 5"
'

test_expect_success 'with negation, why names the part of a coalition that wins' '
    printf "top = a and not b or c and b\nagents a, b, c\n" >part.circuit &&
    transcript "load part.circuit" "why {a, b}" && grep "since {a} does when it occurs alone" out
'

test_done
