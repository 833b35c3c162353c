#!/bin/sh
test_description='options, scripts, exit statuses, assert and help'
. "$(dirname "$0")/support/setup.sh"

test_expect_success 'files and commands are taken in order' '
    entente --json -c "generate majority" "$chain" -c seek >out &&
    all "map(.command) == [\"generate\", \"load\", \"seek\"]" &&
    last ".cost == 3 and .lower_bound == 3 and .status == \"done\""
'

test_expect_success 'a pipe is a script, and gets no prompt' '
    echo "echo hello" | entente >actual &&
    echo hello >expect &&
    test_cmp expect actual
'

test_expect_success 'bad usage exits with 2' '
    test_expect_code 2 entente --frobnicate &&
    test_expect_code 2 entente --seed many &&
    test_expect_code 2 entente --timeout -1
'

test_expect_success 'a script stops at its first failure, unless told to keep going' '
    printf "%s\n" "echo one" "nonsense" "echo two" >script.ent &&
    test_expect_code 1 entente script.ent >out &&
    test "$(cat out)" = one &&
    test_expect_code 1 entente --keep-going script.ent >out &&
    grep two out
'

test_expect_success 'an error has its place, a caret and the near miss' '
    printf "%s\n" "load $chain" "check {port, depott}" >script.ent &&
    test_expect_code 1 entente script.ent 2>actual &&
    cat >expect <<-END &&
	script.ent:2:14: error: unknown agent '"'depott'; did you mean 'depot'"'?
	  check {port, depott}
	               ^
	END
    test_cmp expect actual
'

test_expect_success 'near misses are found for commands, options, values and names' '
    refuses "did you mean" "seeek" &&
    refuses "method" "load $chain" "seek metod=auto" &&
    refuses "hitting" "load $chain" "seek method=hiting" &&
    refuses "supply-chain" "load $chain" "use supply-chian"
'

test_expect_success 'scripts must spell commands in full' '
    refuses "unknown command" "load $chain" "knowl"
'

test_expect_success 'paths in a script are relative to it' '
    mkdir folder && cp "$chain" folder/game.strips &&
    echo "load game.strips" >folder/inner.ent &&
    results "source folder/inner.ent" info && last ".name == \"game\""
'

test_expect_success 'a script that sources itself is stopped' '
    printf "source loop.ent\nsource loop.ent\n" >loop.ent &&
    test_expect_code 1 entente --keep-going loop.ent 2>err &&
    grep "100 deep" err
'

test_expect_success 'a script may have a byte-order mark, CRLF and capitals' '
    printf "\357\273\277LOAD %s\r\n\r\nSeek\r\nassert cost == 3\r\n" "$chain" >windows.ent &&
    entente windows.ent
'

test_expect_success 'a value of a loop may end with a backslash or a quotation mark' '
    cat >script.ent <<-\EOF &&
	for x="a\\","b\"" echo "[$x]"
	EOF
    entente script.ent >actual &&
    printf "%s\n" "[a\\]" "[b\"]" >expect && test_cmp expect actual
'

test_expect_success 'assert tests numbers, words, null, sets and large counts' '
    results "generate majority agents=101" "seek method=position" "assert cost >= 51" \
        "assert status == done" "assert coalition != null" knowledge \
        "assert winning_count == 1267650600228229401496703205376" \
        "assert winning_count != 1267650600228229401496703205377" \
        "load $chain" "check {port, depot}" "assert coalition == {depot, port}"
'

test_expect_success 'a false or meaningless assertion fails' '
    refuses "3" "load $chain" seek "assert cost < 3" &&
    refuses "did you mean" "load $chain" seek "assert coost == 3" &&
    refuses "assertion failed" "load $chain" "require port" "require port" \
        "assert requirements == {port, depot}"
'

test_expect_success 'several games live side by side' '
    results "load $chain as one" "generate majority as two" "use one" seek "use two" seek \
        "drop two" list &&
    all ".[3].cost == 3 and .[5].cost == 5" &&
    last "[.objects[] | select(.kind == \"game\") | .name] == [\"one\"]"
'

test_expect_success 'results are kept and exported, with names kept as text' '
    echo "agents =cmd b
start =cmd
goal" >formula.strips &&
    results "load formula.strips as \"=SUM(1)\"" "info as facts" "export facts facts.csv" \
        "export facts facts.json" &&
    grep "\"'"'"'=SUM(1)\"" facts.csv &&
    jq -e ".name == \"=SUM(1)\"" facts.json
'

test_expect_success 'a game named after a special word keeps its file' '
    for word in result trace script transcript; do
        printf "from,to,owner\\na,b,one\\n" >$word.csv && cp $word.csv expect &&
        refuses "is the file of" "load $word.csv start=a goal=b" seek "export $word $word.csv" &&
        test_cmp expect $word.csv &&
        results "load $word.csv start=a goal=b" "export \"$word\" $word.csv replace=yes" ||
            return 1
    done
'

test_expect_success 'control characters in names never reach the terminal' '
    printf "agents a\033[2Jb\nstart a\033[2Jb\ngoal\n" >escape.strips &&
    transcript "load escape.strips" info show "check all" &&
    grep -F "a^[[2Jb" out &&
    test_must_fail grep "$(printf "\033")" out
'

test_expect_success 'completion goes by position' '
    results "load $chain" "complete se" "complete seek method=h" "complete check {port, d" \
        "complete use sup" "complete load comm" &&
    all "map(.words)[2:] == [[\"hitting\"], [\"depot\"], [\"supply-chain\"], [\"commands.ent\"]]" &&
    all ".[1].words == [\"seek\", \"set\"]" &&
    results "complete merge a.csv comm" "complete merge a.csv out=b.csv comm" "complete merge a.csv ou" &&
    all ".[0].words == [\"commands.ent\"] and .[1].words == .[0].words" &&
    last "any(.words[]; . == \"out=\")"
'

test_expect_success 'costs complete the agents of a Tileworld, as of a game' '
    results "load $chain" "complete cost hire dep" "load $examples/tw1.tiles" "complete cost hire 1" &&
    all ".[1].words == [\"depot=\"] and .[3].words == [\"1=\"]"
'

test_expect_success 'the reference manual is up to date' '
    entente --reference >actual &&
    test_cmp "$source_root/doc/commands.md" actual
'

test_expect_success 'the example in each help text works' '
    cp -r "$examples" examples && mkdir -p .local/state/entente &&
    entente "$chain" -c "save .local/state/entente/last.session" &&
    sed -n "s/^Example: \`\(.*\)\`$/\1/p" actual >lines &&
    test "$(wc -l <lines)" -gt 20 &&
    while read -r line; do
        entente examples/supply-chain.strips -c "play control=all" -c "move 2" \
            -c "save audit.session" -c "certify proof.json" -c "offer guard forbid=lose_parcel" -c "odds *=0.5" \
            -c "start seek" -c step -c "$line" </dev/null >/dev/null 2>&1 ||
        entente -c "generate flipit zero_sum=yes" -c "machines observations=2 as small" -c "member small 1 as mine" \
            -c "$line" </dev/null >/dev/null 2>&1 ||
        entente examples/bridge.ispl -c "$line" </dev/null >/dev/null 2>&1 ||
        entente examples/chomp.game -c "$line" </dev/null >/dev/null 2>&1 ||
        entente examples/outpost.world -c "$line" </dev/null >/dev/null 2>&1 ||
        entente examples/breach.game -c "$line" </dev/null >/dev/null 2>&1 ||
        entente examples/relay.game -c "$line" </dev/null >/dev/null 2>&1 ||
        entente examples/tw1.tiles -c "$line" </dev/null ||
            return 1
    done <lines
'

test_expect_success 'every example script passes its own assertions' '
    for script in examples/*.ent; do entente "$script" || return 1; done
'

test_done
