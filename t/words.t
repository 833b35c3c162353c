#!/bin/sh
test_description='searching the help, options after a formula, long coalitions, and what costs echo'
. "$(dirname "$0")/support/setup.sh"

fits() {
    test "$(wc -l <out)" -le 24 && test "$(wc -L <out)" -le 80
}

# Succeeds if a search finds an entry of a kind and a name.
finds() {
    results "help $1" && last "any(.matches[]; .kind == \"$2\" and .name == \"$3\")"
}

test_expect_success 'help searches every table, in any case and number' '
    finds EQUILIBRIA command nash && finds equilibrium command efce && finds csv command load &&
    finds "fault trees" format .xml && finds matrices format .csv && finds strategies command verify &&
    finds megabytes setting max-memory && finds "drawn at random" family random && finds gap view gap &&
    finds solo= command seek && finds shubik word Shapley && finds probab command risk &&
    results "help nash equilibria" && last ".matches[0].name | test(\"nash\")" &&
    results "help timeout" && last ".matches[0].kind == \"setting\" and .definition == null"
'

test_expect_success 'a typo gets its suggestion, and no match is an error' '
    refuses "did you mean '\''seek'\''" "help seekk" && refuses "did you mean '\''coalition'\''" "help coalitoin" &&
    refuses "nothing in the help matches '\''nash xyzzy'\''" "help nash xyzzy" && refuses "nothing in the help" "help ?"
'

test_expect_success 'each word of the manual'\''s glossary is defined, completed, and fits a screen' '
    entente --reference | sed -n "/^## Glossary/,\$s/^| \(.*\) | \(.*\.\) |\$/\1|\2/p" >terms &&
    test "$(wc -l <terms)" -gt 60 && sed "s/|.*//; s/^/help /" terms >all.ent && entente --json all.ent >out &&
    gojq -r .definition out >actual && sed "s/.*|//" terms >expect && test_cmp expect actual &&
    all "all(.text | split(\"\\n\") | all(length <= 80) and length <= 25 or any(startswith(\"Example\")))" &&
    results "complete \"help \"" && gojq -r ".words[]" out >offered &&
    sed "s/|.*//" terms >words && test_must_fail grep -vxFf offered words &&
    results "complete help information s" && last ".words == [\"information set\"]" &&
    transcript "help game" && fits && grep "more; another word" out && transcript "help glossary" && fits
'

test_expect_success 'a word that is a command too gets both' '
    transcript "help block" && grep "^block \[what=\]" out && grep "^A block is a set" out &&
    transcript "help Cut Sets" && grep "^A cut set" out
'

cat >counter.game <<'EOF'
game counter(top = 2)
agents one
fluent memory: 0..top initially 0
fluent limit: 0..1 initially 0
fluent number: 0..1 initially 1
fluent done
action up by one when memory < top then memory := memory + 1
action stop by one then done
define A = memory < 2
define drained = memory = top
goal F done
strategy halt for one | stop
EOF
printf '%s\n' dtmc 'module m' 'number : [0..2];' "[] number < 2 -> (number'=number+1);" endmodule >steps.prism

# A line of a command that ends with the argument that takes the rest of it. OPTION marks the place
# before that argument.
sample_line() {
    case $1 in
        holds) echo 'holds OPTION <<one>> F done' ;;
        value) echo 'value OPTION <<one>> F done' ;;
        curve) echo 'curve OPTION F done' ;;
        verify) echo 'verify halt OPTION F done' ;;
        synthesize) echo 'synthesize {one} OPTION F done' ;;
        replay) echo 'replay 1 OPTION seek' ;;
        *) return 1 ;;
    esac
}

# The results of a line, whether or not it fails, without the place of an error.
outcome_of() {
    entente --json counter.game -c "$1" >raw 2>err
    test $? -le 3 && gojq -c 'del(.error.column)' raw
}

# Succeeds if a command's option means the same before its last argument and after, with a good
# value and with a bad one, and if it is completed there.
is_alike() {
    line=$(sample_line "$1") || return 1
    bare=$(echo "$line" | sed "s/OPTION //")
    for value in "$3" -1; do
        outcome_of "$(echo "$line" | sed "s/OPTION/$2=$value/")" >before &&
            outcome_of "$bare $2=$value" >after && test_cmp before after || return 1
    done
    results 'load counter.game' "complete $bare $2" && last ".words == [\"$2=\"]"
}

# Writes a command, an option and a value of it, for each option that follows such an argument.
list_trailing_options() {
    entente --reference | awk '
        /^##/ { name = $2; wanted = 0 }
        /^    [a-z]/ { wanted = /(FORMULA|GOAL|PATH|COMMAND|RULES|COSTS|CHANCES|TEXT|FIELD|VALUE)\]* .*=\]/ }
        wanted && /^- `[a-z-]*=/ {
            last = split($2, parts, /[`=|]/) - 1
            print name, parts[2], (parts[last] == "N" ? 1 : parts[last])
        }'
}

test_expect_success 'every option that a usage line shows after a formula may stand there' '
    list_trailing_options >options && test "$(cut -d" " -f1 options | uniq | wc -l)" -ge 6 &&
    while read -r name option value; do is_alike "$name" "$option" "$value" </dev/null || return 1; done <options
'

test_expect_success 'options after a formula take effect, also before a name and under start' '
    results "load $examples/chomp.game rows=2 cols=3" "synthesize {one} F wins(one) limit=1 engine=explicit as few" &&
    last ".name == \"few\" and .no_spec != null" &&
    results "load counter.game" "start holds EF done engine=symbolic" continue && last ".engine == \"symbolic\"" &&
    results "load counter.game" "verify halt F done top=1..3 engine=symbolic" && last "(.cases | length) == 3 and .holds" &&
    results "load counter.game" "verify halt top=1..2 number=1 engine=symbolic" && last "(.cases | length) == 2 and .formula == \"number=1\"" &&
    refuses "engine is one of" "load counter.game" "verify halt top=1..2 engine=fast F done" &&
    results "load counter.game" "replay 9 winners limit=0" && all ".[1].minimal == []"
'

# Succeeds if `holds` takes the whole text for its formula, and also with an option after it.
is_formula() {
    results "load counter.game" "holds $1" "holds $1 engine=explicit" &&
        all ".[1].holds == $2 and .[2].holds == $2 and .[1].formula == .[2].formula and (.[1].formula | test(\"=\"))"
}

test_expect_success 'after an operator, a pair is a comparison' '
    is_formula "EF memory=2" true && is_formula "AG memory = 0" false &&
    is_formula "<<one>> F memory=2" true && is_formula "<<one>> X memory=1" true &&
    is_formula "[[one]] G limit=0" true && is_formula "[[one]] memory=0" true &&
    is_formula "done or memory=0" true && is_formula "not memory=0" false &&
    is_formula "<<one>> F<=1 memory=2" false && is_formula "true U done U memory=0" true &&
    is_formula "exists x. (one, x) memory=0" true && is_formula "1 + memory=1" true &&
    is_formula "if done then false else memory=0" true &&
    results "load counter.game" "holds <<one>> F memory=2 memory=0" && last ".formula == \"<<one>> F memory=2\"" &&
    results "load counter.game" "holds EF memory<=1 evidence=no" && last ".holds and .witness == null" &&
    results "load counter.game" "synthesize {one} G limit=0 limit=7" && last ".holds" &&
    results "load steps.prism" "holds P>=1 [ F<=2 number=2 ] engine=explicit" && last ".holds"
'

test_expect_success 'a line with two readings keeps the comparison, and says so' '
    results "load counter.game" "holds EF A memory=0" && last ".warning | test(\"memory=0 is read as a comparison\")" &&
    results "load counter.game" "holds EF A engine=explicit" && last ".holds and .warning == null" &&
    results "load counter.game" "holds EF (A) memory=0" && last ".holds and .warning == null"
'

test_expect_success 'errors and completion know where the formula ends' '
    refuses "did you mean '\''limit'\''" "load counter.game" "synthesize {one} F done limt=5" && last ".error.column == 25" &&
    refuses "whole number" "load counter.game" "synthesize {one} F done limit=x" && last ".error.column == 31" &&
    refuses "dome" "load counter.game" "holds EF dome engine=explicit" && last ".error.column == 10" &&
    results "load counter.game" "complete holds EF done engine=" "complete holds EF e" "complete value mini" \
        "complete holds EF done engine=auto d" "complete holds EF done and d" "complete replay 1 seek top=2 lim" &&
    all "map(.words)[1:] == [[\"auto\", \"explicit\", \"symbolic\"], [], [\"minimize=\"], [], [\"drained\"], [\"limit=\"]]"
'

# A route from station01 to station13, whose edges are written from the last to the first.
{
    echo from,to,owner
    for i in $(seq 12 -1 1); do
        printf 'station%02d,station%02d,keeper-of-%02d\n' "$i" $((i + 1)) "$i"
        printf 'station%02d,caught,keeper-of-%02d\n' "$i" "$i"
    done
} >route.csv
route='load route.csv start=station01 goal=station13'

test_expect_success 'a long route is a list in the order of the play, and JSON keeps the declared one' '
    transcript "$route" seek && fits && grep "coalition (12, in the order of the play):" out &&
    grep "^ *1\. keeper-of-01 .* 4\. keeper-of-04 .* 10\. keeper-of-10$" out &&
    results "$route" seek "export result r.csv" && test_must_fail grep listings r.csv &&
    all ".[1] | .coalition[0] == \"keeper-of-12\" and .listings[0].order == (.coalition | reverse)" &&
    for command in "seek top=2" why winners "check all" "block budget=0"; do
        transcript "$route" "cost hire keeper-of-02=7.5" "$command" && grep "2\. keeper-of-02=7.5" out &&
            test_must_fail grep "keeper-of-12, " out || return 1
    done &&
    results "$route" "block what=moves budget=0" &&
    last "any(.listings[]; .order[0] == \"station01->station02\" and .order[11] == \"station12->station13\")" &&
    transcript "$route" "certify proof.json" && grep "this set of 12 wins" out &&
    transcript "load $chain" seek && grep "{factory, port, courier}" out
'

test_expect_success 'long names have a row each, and a block has its own prices and no order' '
    { echo from,to,owner && for i in 1 2 3; do
        keeper="the keeper of the gate that has the number $i" &&
            printf "%s\n" "s,n$i,thief" "n$i,t,$keeper" "n$i,caught,$keeper"; done; } >gates.csv &&
    transcript "load gates.csv start=s goal=t" "cost block thief=99 *2=10" block &&
    cat >expect <<-\EOF &&
	Cheapest block (3, with costs):
	     1  "the keeper of the gate that has the number 1"
	    10  "the keeper of the gate that has the number 2"
	     1  "the keeper of the gate that has the number 3"
	EOF
    sed -n "/^Cheapest/,+3p" out >actual && test_cmp expect actual
'

test_expect_success 'a plan and an attack graph give their order too' '
    cat >domain.pddl <<-\EOF &&
	(define (domain relay) (:requirements :strips :typing) (:types runner place)
	  (:predicates (at ?p - place) (covers ?r - runner ?p ?q - place))
	  (:action run :parameters (?r - runner ?p ?q - place)
	    :precondition (and (at ?p) (covers ?r ?p ?q)) :effect (and (not (at ?p)) (at ?q))))
	EOF
    cat >race.pddl <<-\EOF &&
	(define (problem race) (:domain relay)
	  (:objects a-runner-for-the-last-leg b-runner-for-the-first-leg c-runner-in-between - runner p q r s - place)
	  (:init (at p) (covers b-runner-for-the-first-leg p q) (covers c-runner-in-between q r)
	    (covers a-runner-for-the-last-leg r s)) (:goal (at s)))
	EOF
    results "load race.pddl agents=runner" seek why &&
    all ".[1:] | all(.listings[0].order | map(.[:1]) == [\"b\", \"c\", \"a\"])" &&
    results "load $examples/intrusion/VERTICES.CSV" "cost hire attackerLocated(office)=10" seek &&
    last ".listings[0].order | (.[0] | test(\"internet\")) and (.[-1] | test(\"database\"))"
'

test_expect_success 'costs and odds echo only what changed, and list all without arguments' '
    printf "%s\n" agent,cost keeper-of-03,1 keeper-of-04,6 >pay.csv &&
    printf "%s\n" agent,probability keeper-of-04,0.25 >odds.csv &&
    transcript "$route" "cost hire keeper-of-01=0 keeper-of-02=1" "cost hire keeper-of-01=0" "cost hire pay.csv" \
        "cost actions station01->station02=2" "cost block keeper-of-09=3" "odds keeper-of-05=1/2" "odds odds.csv" \
        "odds odds.csv" "odds reset" "cost reset" &&
    cat >expect <<-\EOF &&
	Hiring: keeper-of-01=0
	No cost has changed.
	Hiring: keeper-of-04=6
	Actions: station01->station02=2
	Blocking: keeper-of-09=3
	Odds: keeper-of-05=0.5
	Odds: keeper-of-04=0.25
	No odds have changed.
	Odds: keeper-of-05=none keeper-of-04=none
	Hiring: keeper-of-04=1 keeper-of-01=1
	Actions: station01->station02=0
	Blocking: keeper-of-09=1
	EOF
    sed 1d out >actual && test_cmp expect actual &&
    results "$route" "cost hire keeper-of-01=0" && last "(.hire | length) == 12 and .changes.hire.count == 1" &&
    transcript "generate random agents=40" cost && fits && test "$(grep -o =1 out | wc -l)" = 40 &&
    transcript "generate random agents=40" "odds *=0.5" odds && grep "and 16 more" out && grep a39=0.5 out
'

test_done
