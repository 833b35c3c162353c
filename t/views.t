#!/bin/sh
test_description='each view draws what its file in t/screens/views has'
. "$(dirname "$0")/support/setup.sh"

screens=$source_root/t/screens/views
cp -r "$examples" .
echo 'NFG 1 R "" {"A" "B" "C"} {2 2 2} 1 1 1 0 0 0 0 0 0 0 2 0 0 0 0 3 0 0 0 0 -1 2 2 2' >three.nfg
insiders='load examples/insiders.csv start=outside goal=records_copied'

# The commands of a file, each followed by its picture if it is a `view`. Options go to those.
pictures() {
    sed -n "s/^> view .*/& ${2:-}/; s/ *\$//; s/^> \([a-z]\)/\1/p" "$1" >typed && entente --json typed.ent >out &&
        gojq -rn --rawfile typed typed '[inputs] as $results | $typed | split("\n")[:-1] | to_entries[] |
            "> " + .value, ($results[.key] | select(.command == "view") | .text[:-1])' out
}
ln -s typed typed.ent

views=$(entente -c 'help view' | sed -n '/^  height=/,$s/^  \([a-z]*\)  *[a-z].*/\1/p' | grep .)

for view in $views; do
    test_expect_success "$view" '
        pictures "$screens/$view.txt" >actual && grep -q "^> view $view" actual &&
        test_cmp "$screens/$view.txt" actual
    '
done

test_expect_success 'every file is that of a view' '
    (cd "$screens" && ls) | sort >found && printf "%s.txt\n" ascii $views | sort >listed && test_cmp listed found
'

test_expect_success 'without UTF-8, or with ENTENTE_ASCII, the pictures are plain' '
    (LC_ALL=C && pictures "$screens/ascii.txt") >actual && test_cmp "$screens/ascii.txt" actual &&
    cat "$screens"/*.txt >everything &&
    (export ENTENTE_ASCII=1 && pictures everything) >actual && test_must_fail grep -P "[^ -~]" actual
'

test_expect_success 'every view keeps within any size' '
    for size in "10 2" "13 5" "31 9" "200 60"; do
        set -- $size && sed "s/ width=[0-9]*//; s/ height=[0-9]*//" everything >sized &&
        pictures sized "width=$1 height=$2" >actual &&
        all "map(select(.command == \"view\") | .text[:-1] | split(\"\n\")) |
             all(length <= $2 and all(length <= $1))" || return 1
    done
'

test_expect_success 'a view that is cut off says so' '
    results "$insiders" seek "view graph height=6" "view events height=4" "view graph width=20" &&
    all "(.[2].text | test(\"↓ [0-9]+ more rows below\")) and (.[3].text | test(\"↑ 28 more rows above\")) and
        (.[4].text | test(\"›\n\"))"
'

test_expect_success 'unasked, the view is of what was just asked for' '
    results "$insiders" seek view "view graph" power view "view power" \
        "generate kuhn" nash view "view tree" "load examples/inspection.csv" nash view "view table" \
        "load examples/thieves.game" view "view board" "load $chain" seek why view "view graph" \
        "strategy as m" view "view machine" &&
    all "map(select(.command == \"view\") | .text) as \$texts | (\$texts | length) == 14 and
        all(range(7); \$texts[2 * .] == \$texts[2 * . + 1])"
'

# Succeeds if the picture after some commands has a text.
draws() {
    text=$1 && shift && results "$@" && gojq -rs ".[-1].text" out >picture &&
        { grep -qF -- "$text" picture || { cat picture && false; }; }
}

test_expect_success 'a search for several answers ends on its cheapest' '
    draws "The least cost is 6: {attacker, accountant, dba, analyst}" "$insiders" "seek top=3" view &&
    grep -qF "[+accountant]" picture && draws "The least cost is 6" "$insiders" "seek without=yes" view &&
    draws "The next answer costs 7" "$insiders" "start seek top=3" "step 2 until=answer" view
'

test_expect_success 'why a block blocks is drawn as a block, and no part of an answer is folded away' '
    draws "Nobody wins without" "load examples/safe.circuit" block "why for=block" view && grep -q "○ -cut_open" picture &&
    draws "Nobody wins without" "$insiders" "block what=moves" "why for=moves" "view height=30" &&
    test "$(grep -c FORBIDDEN picture)" = 2 &&
    draws "more row" "$insiders" "block what=moves" "view height=12" && grep -q "key_request.*FORBIDDEN" picture
'

test_expect_success 'a run that decides every coalition claims no want of winners' '
    draws "Every coalition is decided" "load examples/cooling.xml" winners "view graph" &&
    test_must_fail grep "○" picture && draws "has no bounds" "load examples/cooling.xml" winners "view bounds"
'

test_expect_success 'a bargain marks its coalition and the moves that its offers forbid' '
    draws "✗ north_drops" "load examples/routers.strips" seek "offer power cost=3 forbid={north_drops}" \
        "offer tuning cost=1 forbid={firewall_drops}" "offer rewiring cost=5 forbid={south_north}" \
        "bargain {edge, core}" "offer reset" "view graph height=40" &&
    grep -q "✗ firewall_drops.*FORBIDDEN" picture && grep -qF "[+edge]" picture &&
    test_must_fail grep -e "✗ south_north" -e "cheapest winner" picture
'

test_expect_success 'a play is marked at its own start' '
    draws "North hut" "load examples/relays.dot start={North hut, South hut} starts=every goal=\"Rescue base\"" \
        "play {club,alpine}" "view graph" && test "$(grep -c HERE picture)" = 1 && grep -q "North hut.*HERE" picture
'

test_expect_success 'a table says whose strategies it shows, and which are dominated' '
    draws "In equilibrium 1 of 1, Supplier expects 4" "load examples/inspection.csv" "nash all=yes" view &&
    grep -q "Comply 75%" picture && draws "✗ Forge" "load examples/inspection.csv" nash dominance view &&
    grep -q "of an earlier answer" picture
'

test_expect_success 'a check that was known says so in place of its layers' '
    draws "The answer was known" "$insiders" seek "check {attacker,dba}" "view layers"
'

test_expect_success 'the indices of power go once they no longer hold' '
    results "load $chain" power info "view power" &&
    refuses "does not suit" "load $chain" power "goal F packed" "view power"
'

test_expect_success 'a large network is drawn around its answer' '
    awk "BEGIN { print \"from,to\"; for (i = 0; i < 30000; i++) print \"n\" int(i / 2) \",n\" i + 1 }" >wide.csv &&
    results "load wide.csv start=n0 goal=n29000" seek "view graph height=40" &&
    last ".text | test(\"n29000 GOAL\") and test(\"[+]n14499\") and test(\"Only a part\")"
'

test_expect_success 'a game with chance is drawn with its probabilities' '
    results "load $source_root/t/fuzz/seed.prism" "view graph" && last ".text | test(\"[0-9]% → [a-z]* = \")"
'

test_expect_success 'a table that is too large is refused with its size' '
    refuses "4096" "generate leduc" "view table"
'

test_expect_success 'looking at a search does not change it' '
    results "$insiders" "start seek" "step 4" "step 9" continue trace && tail -n 1 out >unseen &&
    results "$insiders" "start seek" "step 4" "view graph" "step 9" "view graph" continue "view graph" trace &&
    tail -n 1 out >seen && test_cmp unseen seen
'

test_expect_success 'an event stays on one line, however long its coalition' '
    transcript "$insiders" "start seek" "step 2" && tail -n 1 out | grep "^   2 improvement {attacker, .*}"
'

test_done
