#!/bin/sh
test_description='reports, and drawings with the answer marked'
. "$(dirname "$0")/support/setup.sh"

cp -r "$examples" examples
insiders='load examples/insiders.csv start=outside goal=records_copied'
pay='cost hire examples/insiders-pay.csv'

# Prints what a reader sees of some elements of a page, which must be well formed.
seen() {
    xmllint --xpath "string(${2:-/html/body})" "$1"
}

# Succeed if a file has each of the texts, or none of them.
has() {
    file=$1 && shift &&
        for text; do grep -qF -- "$text" "$file" || { echo "missing: $text" && return 1; }; done
}

lacks() {
    file=$1 && shift &&
        for text; do ! grep -F -- "$text" "$file" || return 1; done
}

# Runs the commands and then reports, with the text of the page in `page` and Markdown in r.md.
reports() {
    results "$@" "report r.md" "report r.html" && seen r.html >page
}

# Prints the names of the nodes of a drawing whose statement matches a pattern.
marked() {
    sed -n "/$1/s/^  n[0-9]* \[label=\"\([^\"\\\\]*\).*/\1/p" "$2" | sort | paste -sd' '
}

test_expect_success 'a game has its bill, its reasons, its alternatives and its block' '
    reports "$insiders" "$pay" "require block not attacker" &&
    last ".proven and .unfinished == {} and .status == \"done\"" &&
    tr -d "\`" <r.md >plain &&
    has plain "| accountant | 2 |" "| the move outside->phishing_mail | 1 |" "| **Total** | **15.5** |" \
        "| 4 | dba | access_request->query_running |" \
        "dba is needed, as every winning set has either this or sysadmin. Without it, the cheapest set costs 19.5" \
        "| 2 | 18 | attacker, helpdesk, dba and analyst |" "This block costs 2." "not attacker" \
        "data:image/svg+xml;base64," &&
    lacks page Power Risk budget "too large" "not proven" && has r.html "<svg" &&
    sed -n "s/.*;base64,//p" r.md | base64 -d >picture.svg && seen picture.svg / | grep -q phishing_mail
'

test_expect_success 'a page refers to nothing outside itself' '
    test "$(seen r.html "count(//script | //link | //@src | //@*[local-name() = \"href\"])")" = 0 &&
    lacks r.html "url(" "@import"
'

test_expect_success 'every kind of problem is reported straight after it is loaded' '
    reports "load examples/cooling.xml" &&
    has page "fault tree" "TankEmpty (The tank is empty)" "NoCooling (No water reaches the heat exchanger)" &&
    reports "load examples/intrusion/VERTICES.CSV" && has page "attack graph" "RULE 6 (direct network access) needs all of" &&
    reports "load examples/districts.csv quota=majority weights=seats" &&
    has page "weighted vote" "needs a weight of 18 out of 34" "against the motion" &&
    reports "load examples/safe.circuit" && has page "This is a circuit" "How it wins" &&
    reports "load examples/relays.dot start={North hut, South hut} starts=any goal=\"Rescue base\"" &&
    has page "is club and railway. That costs 2" "may be picked from North hut and South hut" &&
    reports "load $chain" && has page "is factory, port and courier" "make delivered true" "depot (not in the set)" &&
    reports "load examples/thieves.game" && has page "The goal is F won" "That costs 3" "only the part around the answer" &&
    reports "load examples/bridge.ispl" && last ".proven | not" && has page "no goal yet" "AG !crashfails" &&
    reports "load examples/bridge.ispl" "goal F crash" && has page "is Ann and Bob" "Thick lines" &&
    reports "load examples/tw1.tiles" && has page "can clear the board" "....V#T." "take 0 and 1 off the board"
'

test_expect_success 'there may be no winner, no block, or a cost by formula' '
    reports "load $chain" "goal F false" && has page "No set wins" "Nothing need be blocked" &&
    reports "load $chain" "require not courier and not depot" && has page "No set that is allowed wins" &&
    reports "load $chain" "goal true" && has page "without any help" "Nothing can block" &&
    reports "load $chain" "cost formula 3*factory + 2*max(port, depot) + trucker + airline + 4*courier" &&
    has r.md "| together, by the formula | 3 |"
'

asked() {
    "$@" "$insiders" "$pay" "require block not attacker" "odds *=0.5" power risk "block what=moves" \
        "block budget=1" "block what=moves budget=1" "save asked.session"
}

# Succeeds if just these of the optional sections are there, after some more commands.
keeps() {
    expected=$1 && shift && reports "open asked.session" "$@" &&
        actual=$(sed -n 's/^## \(Power\|Risk\)$/\1/p; s/^## The cheapest moves.*/moves/p
            s/^## What a budget can.*/budget/p' r.md | paste -sd' ') &&
        { test "$actual" = "$expected" || { echo "$actual" && false; }; }
}

test_expect_success 'what was asked before is there' '
    asked reports && has r.md "| \`attacker\` | 0.3738 | 0.3708 |" "## What a budget for moves can do" &&
    has page "A budget of 1 is best spent on blocking" "Winning then costs at least 19.5" "cost of the cheapest attack" &&
    has page "is met is $(gojq -r "select(.command == \"risk\") | .probability * 10000 | round / 10000" out)." &&
    reports "load examples/cooling.xml" "seek top=7" seek && has page "the 7 cheapest winning sets"
'

test_expect_success 'it is there only while it holds, in a saved session too' '
    keeps "moves budget Power Risk" && keeps "moves Power Risk" "cost hire dba=1" && has page "That costs 10.5" &&
    keeps "Power Risk" "cost block dba=9" && keeps "moves budget Power" "odds dba=0.1" &&
    keeps "" "goal F vpn" && keeps "" "require not dba" && keeps "" reload && keeps "" "load $chain" &&
    keeps "moves budget Power Risk" "load $chain" "use insiders" &&
    keeps "moves budget Power" "odds dba=0.1" "save later.session" "open later.session"
'

test_expect_success 'a run that ends after the costs have changed is not taken for the answer' '
    reports "$insiders" "$pay" "start seek" "cost hire dba=1" continue && has page "That costs 10.5" && lacks page 15.5
'

test_expect_success 'a Tileworld is reported for one deadline' '
    reports "load examples/tw1.tiles" "seek deadline=1" && has page "at most 1 step." "No set wins" "seek deadline=1" &&
    results "load examples/tw1.tiles" "seek deadline=1" "report r.md deadline=200" && has r.md "That costs 1" &&
    refuses "for a Tileworld" "load $chain" "report r.md deadline=3"
'

test_expect_success 'the script repeats the answers, from the folder of the report' '
    mkdir handed && results "load examples/cooling.xml" "set seed 5" "$insiders" "$pay" "cost block attacker=9" \
        "export insiders x.dot" "report handed/r.html" && rm x.dot &&
    seen handed/r.html //pre >handed/repeat.ent && lacks handed/repeat.ent cooling export "report " &&
    has handed/repeat.ent "set seed 5" "assert cost == 15.5" &&
    entente --json handed/repeat.ent >out &&
    all "map(select(.command == \"seek\"))[0].coalition == [\"attacker\", \"accountant\", \"dba\", \"analyst\"]" &&
    all "map(select(.command == \"block\"))[0].cost == 2" &&
    sed -i "s/dba;6/dba;7/" examples/insiders-pay.csv && test_expect_code 1 entente handed/repeat.ent &&
    cp "$examples/insiders-pay.csv" examples
'

test_expect_success 'the script keeps earlier work on which later commands may depend' '
    reports "load examples/cooling.xml" "load $chain" "use cooling" && seen r.html //pre >repeat.ent &&
    entente --json repeat.ent >out && all "map(select(.command == \"seek\"))[0].coalition == [\"TankEmpty\"]" &&
    reports "load examples/cooling.xml" "seek as first" "load $chain" "show first" &&
    seen r.html //pre >repeat.ent && entente repeat.ent
'

cat >odd.csv <<'END'
from,to,owner
s,<script>alert(1)</script>,"a|b *c* `d` \e"
<script>alert(1)</script>,t,"&lt; ""q"" [x](y) </svg>"
<script>alert(1)</script>,no,"&lt; ""q"" [x](y) </svg>"
s,no,"a|b *c* `d` \e"
END
cat >names <<'END'
a|b *c* `d` \e
&lt; "q" [x](y) </svg>
<script>alert(1)</script>
END
cat >escaped <<'END'
| a\|b \*c\* \`d\` \\e | 1 |
| &amp;lt; "q" \[x\](y) &lt;/svg&gt; | 1 |
END

test_expect_success 'names stay text in HTML, SVG, Markdown and DOT' '
    reports "load odd.csv start=s goal=t" "# \`\`\` </pre>" "echo \`\`\`\` </pre>" seek "export odd odd.dot" &&
    test "$(seen r.html "count(//*[local-name() = \"script\"])")" = 0 &&
    seen r.html //figure | tr -d " \n" >drawn && dot -Tsvg odd.dot >odd.svg && seen odd.svg / >exported &&
    while read -r name; do
        has page "$name" && has exported "$name" && has drawn "$(printf %s "$name" | tr -d " ")" || return 1
    done <names &&
    test "$(grep -cxFf escaped r.md)" = 2 && lacks r.md "<script" "</svg>"
'

test_expect_success 'without Graphviz, or with one that fails, the rest is there' '
    mkdir bin && PATH=$PWD/bin "$ENTENTE_BUILD/entente" --json "$chain" -c "report r.html" >out &&
    last ".proven and .unfinished == {\"The drawing\": \"Graphviz is not installed\"}" &&
    seen r.html >page && has page "ship_by_rail" "Graphviz is not installed" && lacks r.html "<svg" &&
    printf "#!/bin/sh\necho \"<svg\"; exit 1\n" >bin/dot && chmod +x bin/dot &&
    PATH=$PWD/bin "$ENTENTE_BUILD/entente" "$chain" -c "report r.html" && seen r.html >page && has page "could not lay it out"
'

test_expect_success 'a large problem is drawn around its answer' '
    awk "BEGIN {print \"from,to\"; for (i = 0; i < 300; i++) print \"n\" i \",n\" i + 1 \"\\nn\" i \",side\" i}" >long.csv &&
    reports "load long.csv start=n0 goal=n300" && has page "only the part around the answer" "284 more moves" &&
    seen r.html //figure >drawn && has drawn n0 n300 && lacks drawn n150 &&
    test "$(seen r.html "count(//*[@class = \"edge\"]/*[local-name() = \"path\"][@stroke-width])")" = 17 &&
    awk "BEGIN {for (i = 0; i < 200; i++) print \"agent a\" i \" cost \" (i == 150 ? 1 : 2); printf \"top = a0\"
        for (i = 1; i < 200; i++) printf \" or a\" i; print \"\"}" >wide.circuit &&
    reports "load wide.circuit" && seen r.html //figure >drawn && has drawn a150 "more not shown" && lacks drawn a100
'

hard='generate hitting agents=400 sets=4000'

test_expect_success 'what is stopped is shown as bounded, and the file is still written' '
    results "$hard" "report r.html seconds=0.3" &&
    last "(.proven | not) and .status == \"done\" and (.unfinished[\"The cheapest winning set\"] | test(\"time\"))" &&
    seen r.html >page && has page "Only bounded" "stopped early" && lacks page "The alternatives" &&
    test_expect_code 3 results "$hard" "set timeout 0.3" "report limited.md" &&
    last ".status == \"limit\"" && has limited.md "Only bounded" "## How to repeat this"
'

test_expect_success 'only an earlier report is written over' '
    results "load $chain" "report again.md" "report again.md" "report again.html" "report again.html" &&
    echo "# Mine" >notes.md && cp notes.md expect && refuses "not an earlier report" "load $chain" "report notes.md" &&
    test_cmp expect notes.md && results "load $chain" "report notes.md replace=yes" && has notes.md "In brief" &&
    cp "$chain" mine.strips && ln -s mine.strips link.html && refuses "of another format" "load $chain" "report link.html" &&
    test_cmp "$chain" mine.strips && refuses "as .html or .md" "load $chain" "report r.pdf" && test ! -e r.pdf &&
    test_expect_code 1 results "generate kuhn" "report tree.html" 2>err && test ! -e tree.html
'

test_expect_success 'an exported drawing marks the answers that are known, while they hold' '
    results "$insiders" "$pay" "require block not attacker" "export insiders before.dot" seek "cost block analyst=2" block \
        "block what=moves" "export insiders g.dot" "goal F vpn" "export insiders after.dot" &&
    lacks before.dot color && lacks after.dot color && dot -Tsvg g.dot >/dev/null &&
    test "$(marked "dashed" g.dot)" = "access_request backup_server key_request" &&
    test "$(grep -c " -> .*#0b62a4" g.dot)" -ge 4 && test "$(grep -c " -> .*dashed" g.dot)" = 2 &&
    has g.dot "{attacker, accountant, dba, analyst}, at cost 15.5" &&
    results "load examples/cooling.xml" seek "export cooling c.dot" &&
    test "$(marked filled c.dot)" = TankEmpty && test "$(marked penwidth c.dot)" = "NoCooling TankEmpty"
'

test_expect_success 'a cycle is not marked as a derivation' '
    printf "agents a, b cost 5\ngoal top\ntop = x\nx = a or y\ny = x or b\n" >ring.circuit &&
    results "load ring.circuit" seek "export ring ring.dot" && test "$(marked penwidth ring.dot)" = "a top x"
'

cat >net.dot <<'END'
digraph { // a brace } in a comment
    "s \"1\"" -> a -> t; "s \"1\"" -> b -> t; b [cost=2, label="b}"]
} /* and another } */
END
ends='start="s \"1\"" goal=t'

test_expect_success 'a network with marks loads as the same game, and loses them to a new answer' '
    results "load net.dot $ends" "export net same.dot" seek "export net marked.dot" "load marked.dot $ends" seek \
        "cost hire a=5" seek "export marked twice.dot" &&
    all ".[0].agents == .[4].agents and .[0].edges == .[4].edges and .[2].coalition == .[5].coalition" &&
    test_cmp net.dot same.dot && dot -Tsvg marked.dot >/dev/null && grep "^  \"a\" .*filled" marked.dot &&
    grep "^  \"b\" .*filled" twice.dot && lacks twice.dot "  \"a\" "
'

test_expect_success 'the example tells the story that the report then has' '
    reports "source examples/insiders.ent" &&
    has page "keep accountant, helpdesk and guard from cooperating" "A budget of 5" "at least 22"
'

test_done
