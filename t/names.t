#!/bin/sh
test_description='awkward names in every command, patterns of names, and their completion'
. "$(dirname "$0")/support/setup.sh"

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

test_done
