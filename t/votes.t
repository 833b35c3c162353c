#!/bin/sh
test_description='weighted votes from a table, with a quota or a rule'
. "$(dirname "$0")/support/setup.sh"

cp "$examples/districts.csv" .
plain='party,seats\na,5\nb,3\nc,3\nd,1\n'
wide='state,votes,Population 2020,note\na,5,10,x\nb,3,40,y\nc,3,30,z\nd,1,20,w\n'

# Succeeds if a table with some options has just these minimal winners, their members run together.
gives() {
    printf '%b' "$1" >vote.csv && results "load vote.csv $2" winners &&
        last "[.minimal[] | join(\"\")] | sort | join(\" \") == \"$3\""
}

# Succeeds if it is refused with a message, at a line if one is given, and changes nothing.
is_refused() {
    printf '%b' "$1" >vote.csv && refuses "$3" "load vote.csv $2" &&
        { test $# = 3 || last ".error.line == $4"; } &&
        test_expect_code 1 results "set keep-going yes" "load vote.csv $2" list 2>err &&
        last '.objects == []'
}

test_expect_success 'a quota is a number, a share or a majority' '
    gives "$plain" quota=8 "ab ac" &&
    all ".[0] | .kind == \"game\" and .agents == [\"a\", \"b\", \"c\", \"d\"] and .goal == \"seats >= 8\"" &&
    gives "$plain" quota=50% "ab ac ad bc" &&
    gives "$plain" quota=majority "ab ac bcd" && all ".[0].summary | test(\"needs 7 of 12\")" &&
    gives "$plain" quota=2/3 "ab ac" && gives "$plain" quota=66.67% "abc abd acd" &&
    gives "$plain" quota=6.5 "ab ac bcd" && gives "$plain" "quota=4 weights=members" abcd
'

test_expect_success 'a quota that nobody can meet is a result' '
    gives "$plain" quota=13 "" && all ".[0].warning | test(\"do not meet\")" &&
    results "load vote.csv quota=1e18" seek && last ".ok and .coalition == null"
'

test_expect_success 'weights add up exactly' '
    gives "n,w\na,0.7\nb,0.1\nc,0.05\n" quota=0.8 ab &&
    gives "n,w\na,100000000000000001\nb,100000000000000000\nc,0\n" quota=majority a &&
    all ".[0].agents | length == 3" &&
    gives "n,w\na,1.5e3\nb,1499\nc,1\nd,2\n" quota=3000 "abc abd" &&
    gives "n;w\na;1.200,5\nb;0,5\nc;1\n" quota=1201.5 ac &&
    seq -f "m%g,1" 20 >vote.csv && results "load vote.csv quota=55%" seek && last ".cost == 11"
'

test_expect_success 'weights may be percentages, if it is clear what a share is of' '
    gives "holder,stake\na,28.1%\nb,21.9%\nc,7%\nd,43%\n" quota=50% "ab ad bd cd" &&
    gives "holder,stake\na,40%\nb,15%\nc,5%\n" quota=50 ab &&
    is_refused "holder,stake\na,40%\nb,15%\nc,5%\n" quota=50% "add up to 60%" &&
    is_refused "holder,stake\na,40%\nb,0.6\n" quota=50 "all alike" 3
'

test_expect_success 'a rule joins comparisons over several columns' '
    gives "$wide" "rule=\"votes >= 6 and population 2020 > 50% or members >= 4\"" "abd acd bc" &&
    all ".[0] | .used == {names: \"state\", weights: [\"votes\", \"Population 2020\"]} and .ignored == [\"note\"]" &&
    gives "$wide" "rule=\"votes > 5 and (\\\"Population 2020\\\" >= 7/10 or Members >= majority)\"" "abd acd bc" &&
    gives "$wide" "rule=\"votes>=5 and votes>=6 and members>=3\"" "abc abd acd bcd" &&
    gives "party,2017,2021\na,1,3\nb,3,1\n" "rule=\"2021 >= 3\" header=yes" a &&
    gives "name\na\nb\n" "rule=\"members >= 2\" header=yes" ab
'

test_expect_success 'a bad quota or rule is explained' '
    is_refused "$plain" quota=most "not '\''most'\''" && is_refused "$plain" quota=-1 "a quota is" &&
    is_refused "$plain" quota=1/0 "a quota is" && is_refused "$plain" quota=0.5 "write 50%" &&
    is_refused "$plain" "quota=1 rule=\"seats > 1\"" "not both" &&
    is_refused "$plain" weights=seats "quota= or rule=" &&
    is_refused "$plain" "rule=\"seat >= 1\"" "did you mean '\''seats'\''" &&
    is_refused "$plain" "rule=\"seats <= 1\"" "by >= or >" &&
    is_refused "$plain" "rule=\"seats > 1 and not seats > 2\"" "by >= or >" &&
    is_refused "$plain" "rule=\"seats > 1 or members\"" "by >= or >" &&
    is_refused "$plain" "rule=\"5 >= seats\"" "begins with a column" &&
    is_refused "$plain" "rule=\"seats >= 1 + 2\"" "ends with a number" &&
    is_refused "$plain" "rule=\"party >= 1\"" "not a plain number" 2 &&
    is_refused "$plain" "rule=\"seats > 1$(seq 400 | sed "s/.*/ or seats > 1/" | tr -d "\n")\"" "at most 4000 bytes"
'

test_expect_success 'the weights are never picked among several columns by a guess' '
    is_refused "$wide" quota=8 "any of '\''votes'\'', '\''Population 2020'\''" 1 &&
    gives "$wide" "quota=8 weights=VOTES" "ab ac" && all ".[0].ignored == [\"Population 2020\", \"note\"]" &&
    gives "a,5,1\nb,3,9\n" "quota=majority weights=3" b &&
    is_refused "$wide" "quota=8 weights=seats" "no column '\''seats'\''" 1 &&
    is_refused "n,w,w\na,1,2\n" "quota=1 weights=w" "2 columns are headed" 1 &&
    is_refused "n,w,year\na,1,2020\nb,2x,2021\nc,3,2022\n" quota=1 "any of" &&
    is_refused "party,members\na,5\nb,3\n" "rule=\"members >= 2\"" "number of rows or the column" &&
    gives "party,members\na,5\nb,3\n" "rule=\"\\\"members\\\" >= 4\"" a
'

test_expect_success 'a table is read as spreadsheets, R and pandas save it' '
    for table in "a,5\nb,3\nc,3\nd,1" \
        "\0357\0273\0277Result;;\r\n;;\r\nPartei;Sitze;\r\na;5;\r\nb;3;\r\n;;\r\nc;3;\r\nd;1;\r\n" \
        "seats\tparty\n5\ta\n3\tb\n3\tc\n1\td\n" \
        ",party,seats\n0,a,5.0\n1,b,3.0\n2,c,3.0\n3,d,1.0\n" \
        "\"\",\"seats\"\n\"a\",5\n\"b\",3\n\"c\",3\n\"d\",1\n" \
        "\"party\" \"seats\"\n\"1\" \"a\" 5\n\"2\" \"b\" 3\n\"3\" \"c\" 3\n\"4\" \"d\" 1\n"; do
        gives "$table" quota=8 "ab ac" && all ".[0].ignored == []" || return 1
    done &&
    gives "a;1,200\nb;3\n" "quota=4 separator=semicolon decimal=point" a &&
    gives "votes\n5\n3\n4\n" quota=8 "12 13" &&
    gives "id,votes\n7,5\n9,3\n" "quota=4 weights=votes" 7 &&
    gives "side,party,seats\nleft,a,5\nleft,b,3\n" "quota=4 names=party" a
'

test_expect_success 'a first member with a word for its weight is not taken for the header' '
    for top in party,seats "Title\nn,w" ,w; do
        for cell in inf "about 5"; do
            is_refused "$top\na,$cell\nb,3\nc,3\n" quota=majority "$cell'\'' may be a heading, or a faulty weight" || return 1
        done
    done &&
    is_refused "party,seats\na,no seats\nb,3\n" "quota=3 header=yes" "faulty weight" 2 &&
    is_refused "w,n\nsome,a\nmany,b\n3,c\n" "rule=\"members >= 1\"" "faulty weight" 3 &&
    gives "Result, final\n$plain" quota=8 "ab ac" && gives "Title\nw,n\n5,a\n3,b\n" quota=4 a &&
    is_refused "Result, final\nn,w\na,5\nb,3\n" quota=4 header=2 2 &&
    for options in "quota=4 header=2" "quota=4 weights=w" "rule=\"w >= 4\""; do
        gives "Result, final\nn,w\na,5\nb,3\n" "$options" a || return 1
    done
'

test_expect_success 'a point in a quota is not read as decimals if it may mark thousands' '
    is_refused "n,w\na,61000\nb,38500\n" quota=75.000 "write 75.0000 or 75000" &&
    is_refused "n;w\na;61.000,5\nb;38.500\n" "rule=\"w > 75.000\"" "decimals or thousands" &&
    gives "n,w\na,61000\nb,38500\n" quota=75.0000 "a b" && gives "$plain" quota=7.125 "ab ac"
'

test_expect_success 'a .tsv file is a vote too' '
    printf "%b" "$plain" | tr , "\t" >vote.tsv &&
    results "load vote.tsv quota=8" "save tsv.session" "open tsv.session" seek && last ".cost == 2"
'

test_expect_success 'a row of totals is no member' '
    gives "${plain}Total,12\n" quota=majority "ab ac bcd" && all ".[0].ignored == [\"the total in line 6\"]" &&
    gives "${plain},12\n" quota=majority "ab ac bcd" &&
    gives "party,seats\nGRAND TOTAL,8\na,5\nb,3\n" quota=majority a &&
    is_refused "${plain}Total,13\n" quota=majority "not the sum" 6 &&
    is_refused "${plain}Razem,12\n" quota=majority "total=\"Razem\"" 6 &&
    gives "${plain}Razem,12\n" "quota=majority total=Razem" "ab ac bcd" &&
    gives "${plain}Total,13\n" "quota=majority total=none" Total &&
    is_refused "w\n5\n3\n3\n11\n" quota=8 "total=\"4\"" 5 && gives "w\n5\n3\n3\n11\n" "quota=8 total=4" "12 13" &&
    is_refused "$plain" "quota=1 total=Sum" "no row is" &&
    gives "n,w\na,3\nb,2\nc,1\n" quota=majority "ab ac" && all ".[0].warning | test(\"all others together\")"
'

test_expect_success 'faults in a table are refused at their lines' '
    is_refused "${plain}e,1o\n" quota=1 "not a plain number" 6 &&
    is_refused "${plain}e,\n" quota=1 "weight is missing" 6 &&
    is_refused "${plain}e,-1\n" quota=1 negative 6 &&
    is_refused "${plain},1\n" quota=1 "name is missing" 6 &&
    is_refused "${plain}b,1\n" quota=1 "already a member, in line 3" 6 &&
    is_refused "${plain}e,1,200\n" quota=1 "a cell too many" 6 &&
    is_refused "n;w\na;1,200\nb;3\n" quota=1 "decimal=" 2 &&
    is_refused "n,w\na,1e18\nb,1\n" quota=1 "18 digits" 3 &&
    is_refused "n,w\na,1e19\n" quota=1 "18 digits" 2 &&
    is_refused "n,w\na,1e-400\n" quota=1 "18 digits" 2 &&
    is_refused "" quota=1 "no members" &&
    seq -f "m%.0f,1" 1048578 >crowd.csv && refuses "at most 1048576 agents" "load crowd.csv quota=1" &&
    last ".error.line == 1048577" &&
    is_refused "a$(seq -f ",%g" 1000 | tr -d "\n")" quota=1 "at most 1000 columns"
'

test_expect_success 'a vote reads back from its text form, and from its table' '
    for options in "quota=0.35 weights=w" "quota=9 weights=w" "rule=\"w > 0.1 and (members >= 3 or v >= 2) or members > 9\""; do
        printf "n,w,v\nNew York,0.25,0\nb,0.1,1\n12,0,2\nof,0.05,4\n" >vote.csv &&
        results "load vote.csv $options" winners "export vote back.circuit" "export vote back.csv" \
            "load back.circuit" winners "load back.csv $options" winners &&
        all ".[0].agents == .[4].agents and .[1].winning_count == .[5].winning_count and
            ([.[1, 5, 7].minimal | sort] | unique | length) == 1" || return 1
    done
'

test_expect_success 'a vote keeps its options when it is saved, opened and reloaded' '
    results "load districts.csv rule=\"members >= 3 and population >= 65%\"" "start seek" step "save vote.session" &&
    sed -i "/^Total/d; /^Meadows/d" districts.csv &&
    results "open vote.session" continue info reload &&
    all ".[1].cost == 3 and (.[2].agents | length) == 5" &&
    last "(.agents | length) == 4 and .goal == \"members >= 3 and population >= 65%\""
'

test_done
