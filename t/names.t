#!/bin/sh
test_description='awkward names in every command, patterns of names, and their completion'
. "$(dirname "$0")/support/setup.sh"
# shellcheck source=support/terminal.sh
. "$source_root/t/support/terminal.sh"

cat >stars.csv <<'END'
from,to,owner
s,a,vul(a)
a,b,vul(b)
b,c,vulgar
c,d,x*
d,e,xy
e,t,New York
END
stars="load stars.csv start=s goal=t"

# The last result's wages, in the order of the first result's agents.
wages_are() {
    all "[.[-1].hire[.[0].agents[]]] == $1"
}

wages() {
    expected=$1 && shift && results "$stars" "$@" cost && wages_are "$expected"
}

test_expect_success 'a star in a name matches any text' '
    wages "[3,3,3,1,1,1]" "cost hire vul*=3" &&
    wages "[2,2,1,1,1,1]" "cost hire *(*)=2" &&
    wages "[1,1,1,1,1,4]" "cost hire \"New \"*=4" &&
    results "$stars" "cost actions *b*=2" && last "[.actions[]] == [2,2]"
'

test_expect_success 'a name beats a pattern, a later pattern an earlier, and all of them the star' '
    wages "[9,4,3,0,0,0]" "cost hire vul(a)=9 vul*=3 vul(*=4 *=0" &&
    wages "[5,5,5,1,1,1]" "cost hire vul*=3 vul(*=4 vul*=5"
'

test_expect_success 'a later command overrules what it matches, and nothing else' '
    wages "[3,3,7,1,8,1]" "cost hire vul(a)=9 xy=8 v*=7" "cost hire vul(*=3" &&
    wages "[9,3,3,1,1,1]" "cost hire vul*=3" "cost hire vul(a)=9" &&
    wages "[2,2,2,2,2,2]" "cost hire vul*=3" "cost hire *=2"
'

test_expect_success 'a name that exists or is quoted is no pattern' '
    wages "[1,1,1,5,1,1]" "cost hire x*=5" &&
    refuses "unknown agent" "$stars" "cost hire \"vul*\"=3" &&
    refuses "within quotes" "$stars" "cost hire \"x*\"*=3"
'

test_expect_success 'a pattern that matches nobody is refused, and changes nothing' '
    refuses "matches no agent" "$stars" "cost hire VUL*=3" &&
    test_expect_code 1 results "set keep-going yes" "$stars" "cost hire v*=2 z*=3" cost &&
    last "all(.hire[]; . == 1)"
'

test_expect_success 'a pattern is saved, and reaches the names that a file gains' '
    cp stars.csv grown.csv &&
    results "load grown.csv start=s goal=t" "cost hire vul*=3 N*=2" "save grown.session" &&
    sed "s/New York/vul(c)/" stars.csv >grown.csv &&
    results "open grown.session" reload cost &&
    last ".hire[\"vul(c)\"] == 3 and .hire.vulgar == 3 and .hire.xy == 1" &&
    all ".[1].warning | contains(\"N*\")"
'

# An edge list for the names on standard input. Each owns the node of its name, and goes on to the
# next or leaves for the first argument. The last goes on to the second argument.
path_of() {
    sed 's/"/""/g; s/.*/"&"/' | awk -v aside="$1" -v final="$2" '
        BEGIN { print "from,to,owner" }
        NR > 1 { print last "," $0 "," last }
        { last = $0; print last "," aside "," last }
        END { print last "," final "," last }'
}

cat >names <<'END'
hacl(a,b)
hacl('10.0.0.1',web,tcp,22)
New York
New York City
Newark
CDU/CSU
GL-PvdA
Grüne
t.E1
42
F
all
A-1
Research and Development
Washington, D.C.
END
# Here every owner is needed.
path_of lost end <names >odd.csv
odd='load odd.csv start=hacl(a,b) goal=end'
everyone="{$(awk '{ printf "%s%s", comma, $0; comma = ", " }' names)}"

# Calls a function with each name, as it is and in quotes, and with the name as a JSON string.
for_each_name() {
    while read -r name; do
        for form in "$name" "\"$name\""; do
            "$1" "$form" "\"$name\"" || { echo "for $form" && return 1; }
        done
    done <names
}

in_coalitions() {
    own="$(echo "$1" | tr -d '"')->lost"
    results "$odd" "check {$1}" "check {Newark $1,Newark}" "why {$1}" "play {$1}" \
        "offer leave allow={$own}" "bargain {$1}" &&
        all ".[1].coalition == [$2] and (.[2].coalition | sort) == ([$2, \"Newark\"] | unique)" &&
        all ".[3].coalition == [$2] and .[4].coalition == [$2] and .[6].coalition == [$2]" &&
        { test "$1" = all || {
            results "$odd" "check $1 as one" "assert coalition == {$1}" "why $1" "start check $1" continue &&
                all "[.[1,3,5].coalition] == [[$2], [$2], [$2]]"
        }; }
}

test_expect_success 'any name stands in a coalition, and alone for one' '
    for_each_name in_coalitions &&
    results "$odd" "check $everyone" seek "assert coalition == $everyone" && all ".[1].winning" &&
    refuses "assertion failed" "$odd" seek "assert coalition != $everyone"
'

test_expect_success 'a coalition can be pasted back as it is printed' '
    transcript "$odd" seek && printed=$(sed -n "s/^    //p" out | paste -s -d ,) &&
    results "$odd" "check {$printed}" && all ".[1].coalition == .[0].agents" &&
    short="{\"hacl(a,b)\", \"New York\", CDU/CSU, 42, F, all}" &&
    transcript "$odd" "check $short" && grep -xF "$short loses." out
'

in_costs_and_requirements() {
    results "$odd" "cost hire *=0 $1=7" "assert hire.$1 == 7" seek "require not $1" seek \
        "require reset" "require ($1)and($1 or false)" seek &&
        all "[.[3,5,8].cost] == [7, null, 7] and .[1].hire[$2] == 7" &&
        { test "$1" = 42 || {
            results "$odd" "cost formula 2*$1+max($1,0) - 1" seek && last ".cost == 2 and .warning == null"
        }; }
}

test_expect_success 'any name stands in costs, requirements and assertions' '
    for_each_name in_costs_and_requirements &&
    results "$odd" "cost hire New York=2 New York C*=3, Newark=4" &&
    last ".hire | [.[\"New York\"], .[\"New York City\"], .Newark] == [2, 3, 4]" &&
    refuses "expected NAME=COST" "$odd" "cost hire New York" &&
    refuses "expected NAME=COST" "$odd" "cost hire Newark *=2"
'

# The owners before a node are those that it takes to reach it.
in_goals() {
    before=$(($(grep -nxF "$(echo "$1" | tr -d '"')" names | cut -d : -f 1) - 1))
    results "$odd" "goal F $1" seek "holds <<Newark, $1>> F end" "holds EF ($1 and not end)" \
        "holds AG not $1" "load odd.csv start=hacl(a,b) goal=$1 as two" seek \
        "load odd.csv start=$1 goal={end}" seek &&
        all "[.[2,7,9].cost] == [$before, $before, $(wc -l <names) - $before]" &&
        all "[.[3,4,5].holds] == [false, true, false]"
}

test_expect_success 'any name stands in goals and sentences, and as the start or goal of a file' '
    for_each_name in_goals
'

test_expect_success 'moves with blanks are made, priced, bought and asserted' '
    move="New York->New York City" &&
    results "load odd.csv start=New York goal=Newark" "cost actions $move=2" "assert actions.$move == 2" \
        "offer bribe forbid=$move cost=3" "play control=New York City" "play all control=all" \
        "assert mover == New York" "move $move" "assert mover != New York" &&
    all ".[3].offers.bribe.moves == [\"$move\"] and .[7].mover == \"New York City\""
'

test_expect_success 'scripts, sessions and machines keep the names' '
    results "$odd" "cost hire New York=2" "require hacl(a,b) and CDU/CSU" "goal F New York City" \
        "strategy as plan" "export plan plan.machine" "start check New York" "export script odd.ent" \
        "save odd.session" &&
    results "source odd.ent" seek && last ".cost == 5" &&
    results "open odd.session" continue seek && all ".[1].coalition == [\"New York\"] and .[2].cost == 5" &&
    results "$odd" "goal F New York City" "load plan.machine" "use odd" "verify plan" && last .holds &&
    printf "agents \"New York\"\nstate s\nNew York does go\n" >bare.machine &&
    refuses "needs quotes" "load bare.machine"
'

cat >parts <<'END'
New
York
New York
New/York
C
C#
x=1
3
4
true
as
reset
*
say "hi" \ {now}
f(x)
END
path_of lost end <parts >pieces.csv
pieces='load pieces.csv start=New goal=end'

test_expect_success 'what makes sense in pieces is read so, with a warning' '
    results "$pieces" "check {New York}" "check New York" "cost formula 6*New/York" seek \
        "cost formula 3 + C" seek "cost formula \"3\" + 4" seek &&
    all ".[1].coalition == [\"New\", \"York\"] and .[2].coalition == [\"New York\"]" &&
    all "[.[4,6,8].cost] == [6, 4, 5]" &&
    all "[.[1,2,3,5,7].warning | tostring | contains(\"needs quotes\")] == [true, false, true, true, false]"
'

test_expect_success 'where quotes are needed, the error says so' '
    for line in "check C#" "check {New, C#}" "require not C#" "cost hire C#=2" "check x=1" \
        "cost hire x=1=2" "require New/York" "require 3 + 4 <= 1"; do
        refuses "needs quotes" "$pieces" "$line" || return 1
    done &&
    refuses "need braces" "$pieces" "check New C" &&
    refuses "did you mean '"'hacl(a,b)'"'" "$odd" "check {hacl(a, b)}" &&
    refuses "did you mean '"'hacl(a,b)'"'" "$odd" "require hacl(a,c) or F" &&
    results "$pieces" "check C # C#" && last ".coalition == [\"C\"]"
'

# Runs a line with each of its completions, bar options and keywords, followed by an ending. A jq
# path takes the name from each result, and these must be all the agents.
completions_parse() {
    game=$1 line=$2 ending=$3 name=$4
    results "$game" "complete \"$line\"" &&
        gojq -r -s '.[1].words[]' out | grep -vxE 'all|reset|block|engine=|cache.*=|barricades=|for=|deadline=' >words &&
        while read -r word; do
            printf '%s\n' "$game" "$line$word$ending" seek
        done <words >completed.ent &&
        entente --json completed.ent >out &&
        all "([range(0; length; 3) as \$i | .[\$i + 1:\$i + 3] | $name] | sort) == (.[0].agents | sort)"
}

test_expect_success 'every completion parses back to its name' '
    for game in "$odd" "$pieces"; do
        completions_parse "$game" "check " "" ".[0].coalition[]" &&
        completions_parse "$game" "check {" "}" ".[0].coalition[]" &&
        completions_parse "$game" "cost hire *=0 " 1 ".[0].hire | to_entries[] | select(.value == 1).key" ||
            return 1
    done
'

# Here any one owner is enough.
sort -u parts names | path_of end lost >either.csv
either="load either.csv start=$(sort -u parts names | sed 's/.*/"&"/; q') goal=end"

test_expect_success 'so does every completion in a formula' '
    completions_parse "$either" "require " "" ".[1].coalition[]" &&
    completions_parse "$either" "require (1*" ">=1)" ".[1].coalition[]" &&
    completions_parse "$either" "cost formula 2-" "" ".[1] | select(.cost == 1).coalition[0]" &&
    results "$odd" "complete \"goal F \"" && gojq -r -s ".[1].words[]" out | grep -vxE "reset|lost" >words &&
    while read -r word; do
        printf "%s\n" "goal F $word" seek "holds EF $word" "assert holds == true"
    done <words >completed.ent &&
    results "$odd" "source completed.ent" &&
    all "(map(select(.command == \"seek\").cost) | sort) == [range($(wc -l <names) + 1)]"
'

completes() {
    line=$1 && shift && printf '%s\n' "$@" >expected &&
        results "$odd" "complete \"$(printf %s "$line" | sed 's/"/\\"/g')\"" &&
        gojq -r -s '.[1].words[]' out >actual && test_cmp expected actual
}

test_expect_success 'a partly typed name completes across brackets, commas and blanks' '
    completes "check {F, hacl(a," "\"hacl(a,b)\"" &&
    completes "why \"hacl(a," "\"hacl(a,b)\"" &&
    completes "check New York " "\"New York City\"" &&
    completes "check {Washington, " "\"Washington, D.C.\"" &&
    completes "cost hire F=2 Research and D" "\"Research and Development\"=" &&
    completes "check CDU" CDU/CSU && completes "require not(CDU" "\"CDU/CSU\"" &&
    completes "require Newark+GL-" "\"GL-PvdA\"" && completes "require Newark+Grü" Grüne &&
    completes "check a" "\"all\"" all && completes "check \"a" "\"all\"" &&
    completes "holds <<Newark, 4" "\"42\"" && completes "holds <<Newark>> F lo" lost &&
    completes "offer bribe forbid=Newark->C" "Newark->CDU/CSU"
'

test_expect_success 'load completes the options of each format with the extension, once' '
    completes "load odd.csv go" goal= && completes "load ODD.CSV start=a starts=e" every &&
    results "complete load odd.csv" "complete \"load odd.csv \"" "complete \"load net.dot \"" &&
    all ".[1].words | . == unique and contains([\"start=\", \"separator=\"])" &&
    all ".[2].words | contains([\"undirected=\"]) and (contains([\"separator=\"]) | not)" &&
    completes "cost hire pay.csv sep" separator=
'

test_expect_success 'a list that is cut short shares no more than all the names do' '
    { seq 2500 | sed "s/.*/hacl(&)/" && echo host; } | path_of lost end >many.csv &&
    results "load many.csv start=host goal=end" "complete check h" &&
    last ".words | length < 2500 and any(. == \"host\")"
'

types() {
    press C-e C-u && press -l "$1" && press Tab && press -l "$2" && shows "$3"
}

for mode in "" --plain; do
    test_expect_success "Tab quotes and completes such names in entente $mode" '
        begin 100 30 "rm -rf .local; entente $mode -i -c \"$odd\"" && shows "15 agents" &&
        types "check {F, hacl(a," "}" "check {F, \"hacl(a,b)\"}" &&
        types "check New Y" "|" "check \"New York|" &&
        types "why \"New York C" "|" "why \"New York City\" |" &&
        types "cost hire Research and " 2 "cost hire \"Research and Development\"=2" &&
        types "require \"42\"+GL-" "<2" "require \"42\"+\"GL-PvdA\" <2" &&
        press Enter && shows "Required:"
    '
done

close_terminal
test_done
