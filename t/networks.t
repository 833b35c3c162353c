#!/bin/sh
test_description='networks in GraphML, DOT and edge lists, with one start or several'
. "$(dirname "$0")/support/setup.sh"

ends='start=a goal=b'
relays="load $examples/relays.dot start={North hut, South hut} goal=\"Rescue base\""

# Writes n.graphml: keys on line 2, a directed graph on line 3, and each further argument on a line.
graphml() {
    keys=$1 && shift &&
        printf '%s\n' '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">' "$keys" \
            '<graph edgedefault="directed">' "$@" '</graph></graphml>' >n.graphml
}

dot() {
    printf '%s\n' "$@" >n.dot
}

key() {
    echo "<key id='$1' for='$2' attr.name='$3'>$4</key>"
}

node() {
    echo "<node id='$1'>${2:+<data key='$2'>$3</data>}</node>"
}

edge() {
    echo "<edge source='$1' target='$2'>${3:+<data key='$3'>$4</data>}</edge>"
}

ab="$(node a)$(node b)"

# Succeeds if loading a file fails at a line, which may be empty, and with a message.
bad() {
    refuses "$1:${2:+$2:} error: $3" "load $1 $ends"
}

test_expect_success 'a node that is not hired refuses, and the goal need not be hired' '
    dot "digraph { a -> m -> b }" &&
    results "load n.dot $ends" seek "why {a}" &&
    all ".[0] | .kind == \"game\" and .agents == [\"a\", \"m\", \"b\"] and .edges == 2" &&
    all ".[1].coalition == [\"a\", \"m\"]" &&
    last ".blockers == [\"m\"] and .moves[-1].move == \"m/refuse\""
'

test_expect_success 'an owner in an edge list must move, and one in a network need not' '
    printf "from,to,owner\na,m,x\nm,b,y\n" >n.csv &&
    dot "digraph { a [owner=x]; m [owner=y]; a -> m -> b }" &&
    results "load n.csv $ends" seek "load n.dot $ends" seek &&
    all ".[1].coalition == [] and .[3].coalition == [\"x\", \"y\"]"
'

test_expect_success 'load counts the nodes that the start cannot reach' '
    printf "from,to,owner\na,b,x\nc,a,y\nd,c,y\n" >n.csv &&
    transcript "load n.csv $ends" "load n.csv start=d goal=b" "load n.csv $ends undirected=no" &&
    grep -c "4 nodes, 3 edges; the start cannot reach 2 nodes" out | grep -x 2 &&
    results "load n.csv start=d goal=b" "load n.csv start={a, c} starts=any goal=b" &&
    all "map(.unreachable) == [0, 1]"
'

test_expect_success 'load names the columns that are not headed by their roles' '
    printf "Target,From,Cost (EUR),note\nb,a,2,1\n" >n.csv && transcript "load n.csv $ends" &&
    grep -F "1 edge; used Target as to, \"Cost (EUR)\" as cost; ignored {note}" out &&
    printf "a,b,x\n" >n.csv && transcript "load n.csv $ends header=no" && grep -F "\"column 3\" as owner" out &&
    printf "FROM,to\na,b\n" >n.csv && transcript "load n.csv $ends" && grep "1 edge$" out
'

test_expect_success 'the file says whether edges are directed, and an option makes all undirected' '
    dot "digraph { b -> a }" && results "load n.dot $ends" seek && last ".coalition == null" &&
    results "load n.dot $ends undirected=yes" seek && last ".coalition == [\"a\"]" &&
    dot "graph { b -- a }" && results "load n.dot $ends" seek && last ".coalition == [\"a\"]" &&
    refuses "leave out" "load n.dot $ends undirected=no" &&
    graphml "" "$ab" "$(edge b a)" && results "load n.graphml $ends" seek && last ".cost == null" &&
    sed -i s/directed/undirected/ n.graphml && results "load n.graphml $ends" seek && last ".cost == 1" &&
    sed -i "s/<edge /&directed=\"true\" /" n.graphml && results "load n.graphml $ends" seek &&
    last ".cost == null"
'

test_expect_success 'dir gives a DOT edge the direction of its arrows' '
    for text in "digraph { b -> a [dir=back] }" "digraph { b -> a [dir=both] }" \
        "digraph { edge [dir=none] b -> a }" "graph { a -- b [dir=forward] }"; do
        dot "$text" && results "load n.dot $ends" seek && last ".cost == 1" || return 1
    done &&
    results "load n.dot start=b goal=a" seek && last ".cost == null"
'

test_expect_success 'parallel edges are numbered, and the edges as written keep their names' '
    dot "graph { a -- b; b -- a; a -- b; a -- a }" &&
    results "load n.dot $ends" "play {a}" && all ".[0].edges == 4" &&
    last "[.choices[].move] == [\"a->b\", \"a->b/2\", \"a->a\", \"a->b/3\", \"a/refuse\"]"
'

test_expect_success 'only nodes whose labels would not tell them apart go by their ids' '
    graphml "$(key d7 node label)" "$(node 1 d7 "New
York")" "$(node 2 d7 None)" "$(node 3 d7 None)" "$(node 4)" "$(node 5 d7 4)" "$(node 6 d7 5)" \
        "$(node 7 d7 1)" "$(edge 1 2)" &&
    results "load n.graphml start=\"New York\" goal=2" &&
    last ".agents == [\"New York\", \"2\", \"3\", \"4\", \"5\", \"6\", \"1\"]" &&
    refuses "go by their ids, such as '\''2'\''" "load n.graphml start=None goal=2" &&
    refuses "goes by its label, '\''1'\''" "load n.graphml start=2 goal=7"
'

cat >labels.dot <<'EOF'
/* a comment */ digraph "g" {
    node [label="\N"]
    a; b [label="two\nlines\l"]; c [label="R&amp;D \"x\" \N"]; d [label=<<b>bold</b>>]
    e [shape=record, label="<in> left|right"]; "f(x,y)"; "[g]"; "h, i"
    subgraph cluster { label=other; a -> {b c} -> d:port }  # another comment
    "f(x,y)" -> a; "[g]" -> a; "h, i" -> a
}
EOF

test_expect_success 'DOT labels are read as they are drawn, and groups are spelt out' '
    results "load labels.dot start=a goal=d" &&
    last ".edges == 7 and .agents[:5] == [\"a\", \"two lines\", \"R&D \\\"x\\\" c\", \"d\", \"e\"]"
'

test_expect_success 'names with blanks, commas and brackets work in start= and goal=' '
    for start in "{\"f(x,y)\", \"[g]\", \"h, i\"}" "{f(x,y), [g], h, i}"; do
        results "load labels.dot start=$start starts=every goal={two lines, e}" seek &&
        last ".coalition == [\"a\", \"f(x,y)\", \"[g]\", \"h, i\"]" || return 1
    done &&
    results "load labels.dot start=f(x,y) goal=\"two lines\"" seek && last ".cost == 2" &&
    refuses "'\''two linse'\''; did you mean '\''two lines'\''" "load labels.dot start=a goal={e, two linse}"
'

test_expect_success 'a missing start, goal or kind of starts is asked for' '
    refuses "its nodes are {a, \"two lines\"" "load labels.dot" &&
    refuses "goal=NODE" "load labels.dot start=a" &&
    refuses "names no node" "load labels.dot start={} goal=a" &&
    refuses "starts=any" "load labels.dot start={a, e} goal=d"
'

test_expect_success 'an attribute with the word cost prices the moves, and the others are listed' '
    dot "digraph { node [color=red] a -> b [\"Cost (EUR)\"=2.5, weight=9, costume=1, label=x] a [label=a] }" &&
    results "load n.dot $ends" seek && last ".cost == 3.5" &&
    all ".[0] | .used.cost == \"Cost (EUR)\" and .ignored == [\"color\", \"costume\", \"edge label\", \"weight\"]" &&
    dot "digraph { a -> b [fuel_cost=1, toll_cost=2] }" && bad n.dot "" "both" &&
    dot "digraph { a -> b [fuel_cost=1, cost=2] }" && results "load n.dot $ends" seek && last ".cost == 3" &&
    dot "digraph { a [cost=5] a -> b }" && results "load n.dot $ends" && last ".used.wage == \"cost\""
'

test_expect_success 'keys may have defaults, share a name, come twice, or come undeclared' '
    graphml "$(key i edge cost "<default>7</default>")$(key f edge cost)$(key f edge cost)$(key o node Owner "<default>x</default>")" \
        "$(node a)$(node m o y)$(node n)$(node b)" "$(edge a m i 1)$(edge m n f 0.5)$(edge n b)" &&
    results "load n.graphml $ends" seek && last ".coalition == [\"x\", \"y\"] and .cost == 10.5" &&
    graphml "" "$(node 1 label a)$(node 2 label b)" "$(edge 1 2 cost NaN)" &&
    results "load n.graphml $ends" seek && last ".cost == 1"
'

test_expect_success 'where nodes are merely numbered, as by igraph, their names are their labels' '
    graphml "$(key v_name node name)" "$(node n0 v_name a)$(node n1 v_name b)" "$(edge n0 n1)" &&
    results "load n.graphml $ends" && last ".agents == [\"a\", \"b\"]" &&
    dot "digraph { 0 [name=a]; 1 [name=b]; 0 -> 1 [cost=NaN] }" &&
    results "load n.dot $ends" && last ".agents == [\"a\", \"b\"]" &&
    graphml "$(key v_name node name)" "$(node a v_name x)$(node b v_name y)" "$(edge a b)" &&
    results "load n.graphml $ends" && last ".agents == [\"a\", \"b\"] and .ignored == [\"name\"]"
'

drawn() {
    node "$1" g "<y:ShapeNode><y:NodeLabel>$2<y:LabelModel/></y:NodeLabel></y:ShapeNode>"
}

test_expect_success 'the labels, groups and arrows of yEd are understood' '
    graphml "<key for=\"node\" id=\"g\" yfiles.type=\"nodegraphics\"/>" "$(drawn n0 a)" \
        "<node id=\"n1\"><graph>$(drawn n1::n0 m)$(drawn n1::n1 b)$(edge n1::n0 n1::n1)</graph></node>" \
        "$(edge n0 n1::n0 e "<y:Arrows source=\"none\" target=\"standard\"/>")" &&
    results "load n.graphml $ends" seek && last ".cost == 2" &&
    all ".[0] | .agents == [\"a\", \"m\", \"b\"] and .ignored == [] and .warning == null" &&
    for case in "none standard 1 null" "standard none null 1" "none none 1 1" "delta delta 1 1"; do
        echo "$case" | {
            read -r source target there back &&
            graphml "" "$ab" "$(edge a b e "<y:Arrows source=\"$source\" target=\"$target\"/>")" &&
            results "load n.graphml $ends" seek "load n.graphml start=b goal=a" seek &&
            all "[.[1, 3].cost] == [$there, $back]"
        } || return 1
    done
'

test_expect_success 'the cost of a node is the wage of its agent' '
    dot "digraph { x [cost=5]; y [cost=0.5]; a -> {x y} -> b }" && results "load n.dot $ends" seek &&
    last ".coalition == [\"y\", \"a\"] and .cost == 1.5" && refuses "lose the costs" "load n.dot $ends" "export n n.csv" &&
    graphml "$(key c node Cost)" "$(node a c 7)$(node b)" "$(edge a b)" &&
    results "load n.graphml $ends" seek && last ".cost == 7" &&
    dot "digraph { node [owner=o, cost=4]; a -> x -> b }" && results "load n.dot $ends" seek && last ".cost == 4" &&
    dot "digraph { node [owner=o, cost=4]; a -> x -> b; x [cost=2] }" && refuses "both 4 and 2" "load n.dot $ends"
'

test_expect_success 'bad GraphML is refused at its line' '
    graphml "" "$ab" "$(edge a c)" && bad n.graphml 5 "the target '\''c'\'' is the id of no <node>" &&
    graphml "" "$ab" "<edge target=\"a\"/>" && bad n.graphml 5 "this <edge> has no source" &&
    graphml "" "$ab" "$(node a)" && bad n.graphml 5 "the node of line 4 has the id" &&
    graphml "" "<node/>" && bad n.graphml 4 "this <node> has no id" &&
    graphml "" "$ab" "$(edge a b cost 1,200)" && bad n.graphml 5 "a cost is a number" &&
    graphml "" "$ab" "$(edge a b cost -1)" && bad n.graphml 5 "a cost cannot be negative" &&
    graphml "" "$ab" "$(edge a b owner x)" && bad n.graphml 1 "the edges have an" &&
    graphml "" "$(node a)$(node b owner x)" "$(edge a b)" && bad n.graphml 5 "'\''a'\'' has no owner" &&
    graphml "" "$ab" "<hyperedge/>" && bad n.graphml 5 "hyperedges are not read" &&
    graphml "" "$ab" "</graph><graph>" && bad n.graphml 5 "this is a second <graph>" &&
    graphml "$(key k node x)$(key k all y)" && bad n.graphml 2 "there is already a key" &&
    graphml "" && bad n.graphml "" "there are no nodes" &&
    graphml "" "$ab" "$(edge a b)" && sed -i "s/ edgedefault=.directed.//" n.graphml &&
    bad n.graphml 3 "this <graph> needs edgedefault" &&
    echo "<gexf/>" >n.graphml && bad n.graphml 1 "this is no GraphML"
'

test_expect_success 'bad XML is refused at its line, and no entity is read' '
    graphml "" "<node id=\"a\">" && bad n.graphml 5 "<node> of line 4 is never closed" &&
    graphml "" "$(node "a & b")" && bad n.graphml 4 "invalid XML at column" &&
    : >n.graphml && bad n.graphml 1 "invalid XML" &&
    echo private >other.txt &&
    printf "<!DOCTYPE g [\n<!ENTITY e SYSTEM \"other.txt\">]><graphml>&e;</graphml>" >n.graphml &&
    bad n.graphml 2 "the file declares the external entity" &&
    printf "<!DOCTYPE g [<!ENTITY e \"&e;&e;\">]><graphml>&e;</graphml>" >n.graphml &&
    bad n.graphml 1 "the file declares the entity" &&
    printf "<!DOCTYPE g SYSTEM \"other.txt\"><graphml/>" >n.graphml &&
    bad n.graphml 1 "the file depends on an external DTD" &&
    printf "<!DOCTYPE g [<!ATTLIST node id CDATA \"a\">]><graphml/>" >n.graphml &&
    bad n.graphml 1 "the DTD gives" &&
    yes "<a>" | head -n 2000 >n.graphml && bad n.graphml 1001 "elements may be nested at most 1000 deep"
'

# Graphviz keeps its state between files, so a good one must load after each bad one.
bad_dot() {
    line=$1 && message=$2 && shift 2 && dot "$@" && echo "digraph { a -> b }" >good.gv &&
        test_expect_code 1 entente --json --keep-going -c "load n.dot $ends" -c "load good.gv $ends" \
            >out 2>err &&
        all '(.[0].ok | not) and .[1].edges == 1' &&
        { grep -qF "n.dot:${line:+$line:} error: $message" err || { cat err && false; }; }
}

test_expect_success 'bad DOT is refused at its line, and the next file loads' '
    bad_dot 2 "invalid DOT at '\''='\''" "digraph {" "a -> = b }" &&
    bad_dot 2 "invalid DOT at '\''->'\''; a digraph has" "graph {" "a -> b }" &&
    bad_dot 2 "a name that begins with '\''10.0.'\'' needs quotation marks" "graph {" "a -- 10.0.0.1 }" &&
    bad_dot 2 "the file ends too soon" "digraph { a -> \"b" "}" &&
    bad_dot 2 "the file ends too soon" "digraph { a /*" "}" &&
    bad_dot 1 "the file ends too soon" "digraph { a [label=<<b>] }" &&
    bad_dot 2 "a second graph" "digraph { a -> b }" "digraph { c }" &&
    bad_dot 2 "invalid DOT at '\''c'\''" "digraph { a -> b }" c &&
    bad_dot 1 "there is no graph" "// nothing" &&
    bad_dot 2 "a cost is a number" "digraph { a -> b [cost=1]" "b -> c [cost=dear]" "" "c -> a }" &&
    bad_dot 2 "\`dir\` is forward" "digraph {" "a -> b [dir=up] }" &&
    bad_dot 2 "the name of a node is not UTF-8" "digraph { a -> b" "$(printf "caf\351") }" &&
    bad_dot "" "the id of a node cannot begin with %" "graph { a -- \"%b\" }" &&
    bad_dot "" "'\''b'\'' has no owner" "graph { a [owner=x] a -- b }" &&
    bad_dot 1 "invalid DOT at '\''='\''" "digraph $(printf "%0300d" 0 | tr 0 "{") =" "a" "b" &&
    bad_dot 1 "invalid DOT at '\''0" "digraph g $(printf "%03000d" 0) {}"
'

test_expect_success 'files past the limits are refused' '
    bad_dot 1 "a name, string or comment may have at most" "digraph { \"$(printf "%020000d" 0)\" }" &&
    bad_dot 1 "the name of a node may have at most" "digraph { \"$(printf "%01001d" 0)\" }" &&
    bad_dot 1 "this chain of edges" "digraph { a$(yes " -> a" | head -n 20000 | tr -d "\n") }" &&
    dot "digraph { a$(yes " -> b" | head -n 1000 | tr -d "\n") }" && results "load n.dot $ends" &&
    { echo from,to && seq 1048578 | paste -d , - -; } >crowd.csv &&
    refuses "each of the 1048578 nodes would be an agent" "load crowd.csv start=1 goal=2" &&
    bad_dot 1 "a DOT graph may have at most" "digraph { {$(seq -s " " 5000)} -> {$(seq -s " " 5000)} }"
'

test_expect_success 'a failed load or reload leaves the session as it was' '
    dot "digraph { a -> m -> b }" && results "load n.dot $ends" "cost hire m=5" "save n.session" &&
    dot "digraph {" && echo "<graphml>" >n.graphml &&
    test_expect_code 1 entente --json --keep-going -c "open n.session" -c reload \
        -c "load n.graphml $ends" -c list -c seek >out 2>err &&
    all "map(.ok) == [true, false, false, true, true] and (.[3].objects | length) == 1" &&
    last ".cost == 6"
'

test_expect_success 'the coalition picks a start, or must win from each' '
    results "$relays starts=any" seek "why" "strategy" "$relays starts=every" seek &&
    all ".[1].coalition == [\"club\", \"railway\"] and .[2].moves[0].facts == [\"South hut\"]" &&
    all ".[3].text | startswith(\"# The best start is \\\"South hut\\\".\")" &&
    last ".coalition == [\"club\", \"alpine\", \"railway\"]"
'

test_expect_success 'with a choice of starts, what can be needs one start and what must be needs all' '
    results "$relays starts=any" "holds EX lake" "holds AX not lake" "holds \"South hut\"" \
        "$relays starts=every" "holds EX lake" &&
    all "map(.holds) == [null, true, false, false, null, false]"
'

test_expect_success 'the starts still count after a commitment' '
    dot "digraph { a -> m -> b; c -> n -> b }" &&
    for case in any:1 every:3; do
        results "load n.dot start={a, c} starts=${case%:*} goal=b" "spec go for m: \"m->b\"" "commit go" \
            seek "seek engine=symbolic" "certify p.json" "audit p.json" &&
        all ".[3:6] | all(.cost == ${case#*:})" && last .valid || return 1
    done
'

test_expect_success 'in a specification, a node is an agent or a fact as the place demands' '
    dot "digraph { a -> m -> b; a -> b }" &&
    results "load n.dot $ends" "spec go for a, m: if a do \"a->m\" | if m do \"m->b\"" "verify go" &&
    last .holds
'

test_expect_success 'clingo agrees on both kinds of starts' '
    for starts in any every; do
        results "$relays starts=$starts" "export relays n.lp" seek &&
        test_expect_code 30 clingo --outf=2 n.lp >clingo.json &&
        last ".cost == $(gojq ".Models.Costs[0]" clingo.json)" || return 1
    done
'

test_expect_success 'a network is shown and exported in its own format as it is' '
    graphml "" "$ab" "$(edge a b)" &&
    results "$relays starts=any" "export relays copy.gv" "load n.graphml $ends as n" \
        "export n copy.graphml" "export n drawing.dot" show &&
    test_cmp "$examples/relays.dot" copy.gv && test_cmp n.graphml copy.graphml &&
    grep -F "a/refuse" drawing.dot && last ".text | startswith(\"<graphml\")" &&
    refuses ".graphml, .csv, .dot or .lp" "load n.graphml $ends" "export n n.strips" &&
    refuses "writes a .session file" "save n.dot"
'

test_expect_success 'an edge list is exported only if it loads as the same game' '
    dot "graph { a -- \"=m, n\" [cost=1.234]; \"=m, n\" -- b [cost=0.300000000000004] }" &&
    results "load n.dot $ends" "export n copy.csv" seek "load copy.csv $ends" seek &&
    all ".[0].agents == .[3].agents and .[2].cost == .[4].cost" &&
    dot "digraph { a -> b; lone }" &&
    refuses "would lose the node '\''lone'\''" "load n.dot $ends" "export n lost.csv" &&
    dot "digraph { a [owner=x] b [owner=y] a -> b }" &&
    refuses "would lose the agent '\''y'\''" "load n.dot $ends" "export n lost.csv" &&
    test ! -e lost.csv
'

test_expect_success 'a table that is exported onto its own file keeps its columns' '
    printf "cable,far,near\nc1,b,a\n" >n.csv && cp n.csv expect &&
    results "load n.csv $ends columns=-,to,from header=yes" "export n n.csv replace=yes" && test_cmp expect n.csv
'

test_expect_success 'a paused search is saved, reopened without the file, and reloaded' '
    cp "$examples/relays.dot" n.dot &&
    results "load n.dot start={North hut, South hut} starts=any goal=\"Rescue base\"" \
        "start seek" "step 2" "save n.session" && rm n.dot &&
    results "open n.session" continue && last ".coalition == [\"club\", \"railway\"]" &&
    sed "s/south -- tunnel --//" "$examples/relays.dot" >n.dot &&
    results "open n.session" reload seek && last ".coalition == [\"club\", \"valleynet\"]"
'

test_done
