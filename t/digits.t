#!/bin/sh
test_description='costs are compared exactly, or refused when they are set'
. "$(dirname "$0")/support/setup.sh"

any='generate hitting agents=3 sets=1 size=3'
long=999999999999.99999

cheapest_is() {
    wanted=$1 && shift && results "$any" "$@" seek winners &&
        all "(.[-2].coalition as \$found | $wanted | any(. == \$found)) and (.[-1].cheapest | sort) == $wanted"
}

test_expect_success 'large and small costs are told apart' '
    cheapest_is "[[\"a1\"]]" "cost hire *=1e12 a1=999999999999.999" && last ".cost == 999999999999.999" &&
    cheapest_is "[[\"a1\"]]" "cost hire a0=3e-10 a1=1e-10 a2=4e-10" && last ".cost == 1e-10" &&
    cheapest_is "[[\"a1\"]]" "cost formula a0 + 0.99999999999999*a1 + a2"
'

test_expect_success 'fractions tie, and requirements compare exactly' '
    cheapest_is "[[\"a0\"], [\"a1\"]]" "cost formula a0/3 + a0/3 + a0/3 + a1 + 2*a2" &&
    cheapest_is "[[\"a0\", \"a1\"]]" "require 0.1*a0 + 0.2*a1 == 0.3" &&
    cheapest_is "[[\"a2\"]]" "require 1e15 + a2 > 1e15" &&
    cheapest_is "[[\"a2\"]]" "require a2 + 0.99999999999999999999 >= 1"
'

test_expect_success 'a requirement that divides by zero is not met, however it is put' '
    cheapest_is "[[\"a0\", \"a1\"]]" "require a0/a1 >= 1" &&
    cheapest_is "[[\"a1\"]]" "require not (a0/a1 >= 1)" &&
    cheapest_is "[[\"a1\"]]" "require a0 or 0/a1 == 0" && last ".demanded == [\"a1\"]" &&
    results "$any" "require a0/0 != 1" seek && last ".coalition == null"
'

test_expect_success 'a quotient with many values needs no common denominator' '
    results "generate hitting agents=60 sets=1 size=3" \
        "cost formula 1 / (1 + $(seq -s " + " -f "a%g" 0 59))" "require a0 and not a1" seek &&
    last "(.coalition | length) == 59 and (.cost * 60 - 1 | fabs) < 1e-14"
'

test_expect_success 'a gap is never widened' '
    for gap in 0.999999999999999 0.99999999999999999999; do
        results "$any" "cost hire a0=2 a1=2 a2=1" "check {a0}" "seek method=coalition gap=$gap" &&
        last ".cost == 1" || return 1
    done
'

test_expect_success 'too many digits are refused in commands, and the old costs stay' '
    refuses "$long" "$any" "cost hire a0=$long" &&
    refuses "$long" "$any" "cost actions r0=$long" &&
    refuses "$long" "$any" "offer one cost=$long forbid={r1}" &&
    refuses "1e-400" "$any" "cost hire a0=1e-400" &&
    refuses "1e-10" "$any" "cost hire a0=1e12" "cost actions r0=1e-10" &&
    refuses "1e-10" "$any" "offer one cost=1e12 forbid={r1}" "offer two cost=1e-10 forbid={r3}" &&
    refuses "17 digits" "$any" "cost formula 1e12*a0 + a1/999983" &&
    test_expect_code 1 entente --json -c "set keep-going yes" -c "$any" -c "cost hire a0=1e12 a1=1e-10" -c cost >out &&
    last ".hire.a0 == 1"
'

test_expect_success 'and in every file that has costs' '
    printf "name,cost\na0,1\na1,%s\n" $long >pay.csv &&
    refuses "$long" "$any" "cost hire pay.csv" && last ".error.line == 3" &&
    printf "from,to,owner,cost\ns,t,a,%s\n" $long >edges.csv &&
    refuses "$long" "load edges.csv start=s goal=t" && last ".error.line == 2" &&
    printf "from,to,owner,cost\ns,t,a,1e7\ns,u,a,1e-11\n" >edges.csv &&
    refuses "1e-11" "load edges.csv start=s goal=t" &&
    echo "digraph { s -> t [cost=$long] }" >net.dot &&
    refuses "$long" "load net.dot start=s goal=t" &&
    printf "top = a or b\nagent a cost %s\nagent b\n" $long >gates.circuit &&
    refuses "$long" "load gates.circuit" &&
    printf "agents a\nfluent p\naction go by a cost 0.99999999999999999999 then p\n" >rules.game &&
    refuses "15 digits" "load rules.game"
'

test_expect_success 'a session of version 1 opens whole, and does not repeat what it rounded' '
    old="open $source_root/t/sessions/version1-costs.session" &&
    results "$old" "use close" continue "use formula" continue &&
    all "(.[0].outdated | contains([\"close\", \"formula\", \"refused\"]) and (index(\"plain\") | not)) and
        .[2].coalition == [\"a1\"] and (.[4].cost * 3 - 2 | fabs) < 1e-14" &&
    results "$old" "check {a0}" "audit $source_root/t/sessions/version1-costs.json" && last .valid &&
    test_must_fail results "$old" seek && last ".coalition == null and (.reason | test(\"digits\"))" &&
    results "$old" "cost hire a0=0.1" "cost hire a1=0.2" seek && last ".coalition == [\"a0\"]"
'

test_done
