#!/bin/sh
test_description='odds and risk: stating odds, reading them from files, and what risk reports'
. "$(dirname "$0")/support/setup.sh"

cp -r "$examples" examples
cooling='load examples/cooling.xml'
printf 'agents a, b, c, idle\ngoal a or b and c\n' >small.circuit
small='load small.circuit'

# Succeeds if a field of the last result is a number, to twelve digits.
near() {
    last "(($1) - ($2)) as \$gap | \$gap * \$gap <= 1e-24 * ($2) * ($2)"
}

# Writes tree.xml, whose one event has this expression in line 3. Definitions may follow.
event() {
    expression=$1 && shift &&
        printf '%s\n' '<opsa-mef><define-fault-tree name="T">' \
            '<define-gate name="top"><event name="e"/></define-gate>' \
            "<define-basic-event name=\"e\">$expression</define-basic-event>" "$@" \
            '</define-fault-tree></opsa-mef>' >tree.xml
}

# An element whose arguments are numbers.
of() {
    name=$1 && shift && printf '<%s>' "$name" && printf '<float value="%s"/>' "$@" && printf '</%s>' "$name"
}

parameter() {
    printf '<define-parameter name="%s" %s>%s</define-parameter>' "$1" "${3:-}" "$2"
}

gives() {
    value=$1 && shift && event "$@" && results "load tree.xml" risk && near .probability "$value"
}

# The tree loads and has its cut sets, but no probability.
stops_risk() {
    reason=$1 && shift && event "$@" && refuses "$reason" "load tree.xml" winners risk &&
        all '.[0].ignored == ["some probabilities"]'
}

sheet_gives() {
    printf "%b" "$1" >odds.csv && results "$small" "odds odds.csv ${2:-}" &&
        near .odds.a 0.005 && near .odds.b 0.25
}

time='<system-mission-time/>' p='<parameter name="p"/>'

test_expect_success 'odds are decimals, percentages or fractions, by name or by pattern' '
    results "$small" "odds a=5% i*=1/4 *=0.5" "odds b=0" odds "odds reset" &&
    all ".[3].odds == {a: 0.05, b: 0, c: 0.5, idle: 0.25} and .[3].lacking == []" &&
    last ".odds == {} and (.lacking | length) == 4"
'

test_expect_success 'what is no chance is refused' '
    for bad in 1.5 -0.1 101% 3/2 1/0 5%% 3:1 high ""; do
        refuses "a chance is from 0 to 1" "$small" "odds a=$bad" || return 1
    done &&
    refuses "NAME=CHANCE" "$small" "odds a" && refuses "idle" "$small" "odds idel=0.1"
'

test_expect_success 'odds come from a table as people save one' '
    sheet_gives "a,0.005\nb,0.25\n" && sheet_gives "\0357\0273\0277Survey\r\n\r\nName;P\r\nA;0,005\r\nb;0,25\r\n" &&
    sheet_gives "cost,agent,probability\n1,a,0.5%\n0,b,1/4\n" && sheet_gives "who,Chance (%)\na,0.5\nb,25\n" &&
    sheet_gives "wer;Anteil\na;0,5 %\nb;25 %\n" &&
    sheet_gives "x,y,z\n1,0.005,a\n1,0.25,b\n" columns=-,probability,name
'

test_expect_success 'a table of something else is not taken for odds' '
    printf "agent,cost\na,1\n" >odds.csv && refuses "does not seem to hold probabilities" "$small" "odds odds.csv" &&
    printf "agent,failure rate\na,1e-6\n" >odds.csv && refuses "columns=name,probability" "$small" "odds odds.csv" &&
    printf "agent,odds\na,25\n" >odds.csv && refuses "not a probability" "$small" "odds odds.csv" &&
    printf "agent,odds\na,0.1\nb,\n" >odds.csv && refuses "missing" "$small" "odds odds.csv" &&
    printf "agent,odds\na,0.1\na,0.2\n" >odds.csv && refuses "another probability" "$small" "odds odds.csv"
'

test_expect_success 'risk names those without odds, unless they cannot matter' '
    refuses "no odds for {a, b, c, idle}" "$small" risk &&
    refuses "no odds for {c}" "$small" "odds a=0.5 b=0" risk &&
    refuses "no odds for {factory," "load $chain" "odds port=1" risk &&
    results "$small" "odds a=0.5 b=0.5 c=0.5" risk &&
    last ".probability == 0.625 and .importance.idle == 0 and .odds.idle == null" &&
    results "$small" "odds a=0.5" "require not b" risk && last ".probability == 0.5 and .barred == [\"b\"]" &&
    refuses contradict "$small" "odds *=0.5" "require a and not a" risk
'

test_expect_success 'with every agent demanded or barred, no odds are needed' '
    results "$small" "require a and b and not c and not idle" risk && last ".probability == 1 and .importance == {}"
'

test_expect_success 'a requirement that ties agents is said to be passed over' '
    transcript "$small" "odds *=0.5" "require not (b and c)" risk && grep -q "probability 0.625" out &&
    grep -q "tie agents together" out
'

test_expect_success 'Fussell-Vesely is not criticality, and is left out with negation' '
    results "$small" "odds *=0.5" risk && last ".criticality.a == 0.6 and .fussell_vesely.a == 0.8" &&
    results "$small" "odds *=0.5" "risk fussell-vesely=no" && last ".fussell_vesely == null" &&
    printf "agents a odds 0.5, b cost 2 odds 25%%\ngoal a and not b\n" >not.circuit &&
    results "load not.circuit" risk &&
    last ".probability == 0.375 and .importance.b == -0.5 and (.no_fussell_vesely | test(\"negation\"))"
'

test_expect_success 'a measure that was left out can be waited for' '
    { echo member,votes && seq 40 | awk "{print \"m\" \$1 \",\" \$1 % 17 + 1}"; } >vote.csv &&
    results "load vote.csv quota=majority" "odds *=0.5" risk "risk fussell-vesely=yes" &&
    all ".[2].fussell_vesely == null and (.[2].no_fussell_vesely | test(\"=yes\")) and
        .[2].probability == .[3].probability and .[3].fussell_vesely.m1 > .[3].criticality.m1"
'

test_expect_success 'tiny probabilities keep their digits, and so do their complements' '
    results "$small" "odds a=1e-40 *=1e-20" risk && near .probability 2e-40 && near .importance.b 1e-20 &&
    transcript "$small" "odds *=0.999999999999" risk && grep -q "probability 1 - 2e-24" out &&
    results "$small" "odds a=0 *=1e-200" risk && last "(.warning | test(\"e-400\")) and .criticality.b == 1"
'

test_expect_success 'the rows of a CSV are the agents, the most important first' '
    results "$small" "odds a=0.5 b=0.25 c=0.5" risk "export result risk.csv" &&
    printf "%s\n" agent,odds,importance,criticality,fussell_vesely,probability >expect &&
    head -n 1 risk.csv | tr -d \" | test_cmp expect - && test "$(cut -d, -f1,3 risk.csv | xargs)" = \
        "agent,importance a,0.875 b,0.25 c,0.125 idle,0"
'

test_expect_success 'the laws of Open-PSA have their point values' '
    gives 0.25 "<float value=\" 2.500000e-001 \"/>" && gives 1 "<int value=\"1\"/>" &&
    gives 8.76e-17 "<exponential><float value=\"1e-20\"/>$time</exponential>" &&
    results "load tree.xml mission=100" risk && near .probability 1e-18 &&
    gives "0.25 - 0.15 * (-0.8 | exp)" "$(of GLM 0.1 0.1 0.3 2)" &&
    gives "1 - (-0.25 | exp)" "$(of Weibull 10 2 1 6)" && gives 0 "$(of Weibull 10 2 7 6)" &&
    gives "1 - (-0.03 | exp)" "$(of periodic-test 0.01 10 2 25)" &&
    gives "1 - (-0.1 | exp)" "$(of periodic-test 0.01 10 2 22)" &&
    gives 0.2 "$(of uniform-deviate 0.1 0.3)" && gives 0.1 "$(of normal-deviate 0.1 0.01)" &&
    gives 0.1 "$(of lognormal-deviate 0.1 3 0.95)" && gives "-2.5 | exp" "$(of lognormal-deviate -3 1)" &&
    gives 0.2 "$(of gamma-deviate 2 0.1)" && gives 0.25 "$(of beta-deviate 1 3)" &&
    gives 0.5 "<sub>$(of add 1 2 3)$(of mul 2 2)$(of div 6 2 2)</sub>" &&
    gives 0.25 "<mean>$(of pow 0.5 3)$(of max 0.1 0.375)</mean>"
'

test_expect_success 'a parameter may name another, and its own container comes first' '
    gives 0.5 "$p" "$(parameter p "<label>x</label><parameter name=\"C.q\"/>")" "$(parameter r "$(of abs 0.25)")" \
        "<define-component name=\"C\" role=\"private\">" "$(parameter q "<parameter name=\"r\"/>")" \
        "$(parameter r "$(of sqrt 0.25)")" "</define-component>"
'

test_expect_success 'an expression without a sure value stops only risk, which says why' '
    stops_risk "in line 3, <periodic-test> with 5 arguments is not supported" "$(of periodic-test 1 1 1 1 1)" &&
    stops_risk "1.5 is no probability" "<float value=\"1.5\"/>" && stops_risk "no number" "<float value=\"0,5\"/>" &&
    stops_risk "has no value" "$(of div 1 0)" && stops_risk "has no value" "$(of exponential -1 -1)" &&
    stops_risk "not defined" "$p" && stops_risk "in line 4, the parameter" "$p" "$(parameter p "$p")" &&
    stops_risk "defined twice" "$p" "$(parameter p "$(of abs 0)")" "$(parameter p "$(of abs 1)")" &&
    stops_risk "more than one" "<float value=\"0\"/><float value=\"1\"/>" &&
    stops_risk "years" "<exponential>$p$time</exponential>" "$(parameter p "$(of abs 0.1)" "unit=\"years-1\"")" &&
    results "load tree.xml" "odds e=0.5" risk && last ".probability == 0.5"
'

test_expect_success 'the odds of a file can be overruled, reset and exported' '
    results "$cooling" risk "odds Grid=1" risk "odds reset" risk &&
    all ".[1].probability < .[3].probability and .[1] == .[5]" &&
    event "<exponential><float value=\"1e-5\"/>$time</exponential>" &&
    results "load tree.xml as t" risk "export t back.circuit" "load back.circuit" risk &&
    all ".[1].probability == .[4].probability" &&
    printf "agents a odds 2\ngoal a\n" >bad.circuit && refuses "a chance is from 0 to 1" "load bad.circuit"
'

test_expect_success 'at even odds, risk counts the winners of a game of rules and of a Tileworld' '
    results "load examples/thieves.game" "odds *=0.5" winners power risk &&
    all "(.[2].winning_count | tonumber) == .[4].probability * pow(2; .[0].agents | length) and
        .[3].absolute_banzhaf == .[4].importance and .[4].probability > 0" &&
    results "load examples/tw1.tiles" "odds *=0.5" "winners deadline=30" "power deadline=30" "risk deadline=30" &&
    all "(.[2].winning_count | tonumber) == .[4].probability * pow(2; .[3].swings | length) and
        .[3].absolute_banzhaf == .[4].importance and .[4].probability > 0"
'

test_expect_success 'a grid of roads, which no fixpoint could compile, is the same from either end' '
    awk "BEGIN {
        print \"from,to\"
        for (i = 0; i < 200; i++) { if (i % 5 < 4) print \"n\" i \",n\" i + 1; if (i < 195) print \"n\" i \",n\" i + 5 }
    }" >grid.csv &&
    results "load grid.csv undirected=yes start=n0 goal=n199" "odds n0=1 *=0.9" "risk fussell-vesely=no" \
        "load grid.csv undirected=yes start=n199 goal=n0" "odds n199=1 *=0.9" "risk fussell-vesely=no" &&
    all ".[2].probability > 0.9 and (.[2].probability - .[5].probability | fabs) < 1e-12 and
        (.[2].importance.n1 - .[5].importance.n198 | fabs) < 1e-12"
'

test_expect_success 'a run is stepped, saved and taken up again, with the odds that it began with' '
    for game in "$cooling" "load $chain"; do
        results "$game" "odds *=0.25" risk "forget" "start risk" "step 3" "save s.session" && mv out whole &&
        results "open s.session" odds "odds *=0.5" continue && cat whole >>out &&
        all ".[1].odds == .[5].odds and .[3].status == \"done\" and .[3].probability == .[6].probability and
            .[3].fussell_vesely == .[6].fussell_vesely and (.[3].warning | test(\"as they were\"))" || return 1
    done
'

test_expect_success 'agents and files are completed after odds' '
    results "$small" "complete \"odds id\"" && grep -q "idle=" out &&
    results "$small" "complete \"odds res\"" && grep -q reset out &&
    results "$small" "complete \"odds odds.csv col\"" && grep -q columns= out
'

test_done
