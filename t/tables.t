#!/bin/sh
test_description='tables as people and their tools write them: read rightly, or refused by cause'
. "$(dirname "$0")/support/setup.sh"

load='load t.csv start=s goal=g'
commitment="load $examples/commitment.efg"

table() {
    printf '%b' "$1" >t.csv
}

# The table, with any options, is the game in which a may pay 5 to go by b, or 1 to go by c.
is_fork() {
    table "$1" && results "$load $2" cost seek &&
        all '.[0].agents == ["a", "b", "c"] and .[0].edges == 6' &&
        all '.[1].actions == {"s->m": 5, "s->n": 1} and .[2].coalition == ["a", "c"]'
}

rows='s,m,a,5\ns,n,a,1\nm,g,b,0\nm,x,b,0\nn,g,c,0\nn,x,c,0\n'

test_expect_success 'headings are known by their words' '
    for header in from,to,owner,costs "Source,Target,Agent,Cost (EUR)" fromNode,toNode,player,action_cost \
        "src ip,dst ip,source_owner,cost to pass" from,to,owner,weight; do
        is_fork "$header\n$rows" || return 1
    done &&
    all ".[0].used == {from: \"from\", to: \"to\", owner: \"owner\", cost: \"weight\"} and .[0].ignored == []"
'

test_expect_success 'a cost beats a weight, and two that fit alike are refused' '
    table "from,to,owner,weight,Cost (EUR)\ns,g,a,7,2\n" && results "$load" seek &&
    all ".[0].ignored == [\"weight\"] and .[1].play_cost == 2" &&
    table "from,to,owner,cost 2024,cost 2025\ns,g,a,7,2\n" && refuses "columns=" "$load" &&
    results "$load columns=from,to,owner,-,cost" seek && last ".play_cost == 2"
'

test_expect_success 'an unknown header is never an edge' '
    table "Von,Nach,Wer,Preis\n$rows" && refuses "columns=" "$load" && last ".error.line == 1" &&
    is_fork "Von,Nach,Wer,Preis\n$rows" columns=from,to,owner,cost &&
    table "Von,Nach,Wer\ns,g,a\n" && refuses "header=yes" "$load" &&
    refuses "header=yes" "$load columns=from,to,owner" &&
    results "$load columns=from,to,owner header=yes" && last ".edges == 1" &&
    results "$load header=no" && last ".edges == 2" &&
    table "0,1,2,3\n$rows" && refuses "header=yes" "$load"
'

test_expect_success 'nor is an edge a header, though its nodes are called so' '
    table "source,target,a\nsource,m,a\n" && results "load t.csv start=source goal=target" && last ".edges == 2" &&
    table "source,target\nsource,m\nm,target\n" && refuses "header=yes" "load t.csv start=source goal=target"
'

test_expect_success 'titles and repeated headers are passed over' '
    is_fork "Routes, by night\n\nExported,today\nfrom,to,owner,cost\n$rows" &&
    is_fork "Routes,,,\n$rows" &&
    is_fork "from,to,owner,cost\ns,m,a,5\nfrom,to,owner,cost\n${rows#s,m,a,5??}" &&
    is_fork "one,two,three,four\n\nVon,Nach,Wer,Preis\n$rows" "header=3 columns=from,to,owner,cost" &&
    refuses "begins on that line" "$load header=2" && refuses "yes, no or" "$load header=maybe"
'

test_expect_success 'columns= is checked' '
    table "$rows" && refuses "there are 4 columns" "$load columns=from,to,owner" &&
    refuses "there are 4 columns" "$load columns=from,to,owner,cost,-" &&
    refuses "twice" "$load columns=from,to,to,cost" && refuses "lacks" "$load columns=from,-,owner,cost" &&
    refuses "not '\''boss'\''" "$load columns=from,to,boss,cost"
'

test_expect_success 'without owners every node is an agent, and a weight is no cost' '
    table "Source,Target,Weight\ns,m,4\nm,g,2\nz,g,1\n" && results "$load" seek "$load columns=from,to,cost" seek &&
    all ".[0] | .agents == [\"s\", \"m\", \"g\", \"z\"] and .ignored == [\"Weight\"] and .unreachable == 1" &&
    all "(.[0].warning | test(\"columns=from,to,cost\")) and .[1].cost == 2 and .[3].cost == 8"
'

test_expect_success 'a column that may hold the owners is not dropped' '
    table "Target,Source,Controller\nm,s,thief\ng,m,guard\nx,m,guard\n" &&
    refuses "columns=to,from,owner or columns=to,from,-" "$load" &&
    results "$load columns=to,from,owner" seek && last ".coalition == [\"guard\"]" &&
    table "from,to,target_owner\ns,g,a\n" && refuses "target_owner" "$load"
'

test_expect_success 'without a header, numbers are not taken for owners' '
    table "s,m,-1\nm,g,-1\n" && refuses "columns=from,to,owner or columns=from,to,-" "$load" &&
    table "s,m,2\nm,g,3\n" && refuses "columns=from,to,cost" "$load" &&
    results "$load columns=from,to,owner" && last ".agents == [\"2\", \"3\"]" &&
    table "0,s,m\n1,m,g\n" && refuses "number the rows" "$load"
'

test_expect_success 'the Type of Gephi applies row by row' '
    table "Source,Target,Type,Id,Label,timeset,Weight\nm,s,Undirected,0,,,1\ng,m,Directed,1,,,1\n" &&
    results "$load" seek "$load undirected=yes" seek &&
    all ".[0].warning == null and .[0].used.type == \"Type\" and .[1].cost == null and .[3].cost == 2" &&
    table "from,to,type\ns,g,Directed\ns,m,both\n" && refuses "Directed or Undirected" "$load" && last ".error.line == 3" &&
    table "from,to,type\ns,g,fibre\n" && results "$load" && last ".ignored == [\"type\"]"
'

test_expect_success 'with owners, a node without rows stays a dead end' '
    table "from,to,owner\ns,m,a\ng,m,b\nm,x,b\n" && results "$load undirected=yes" seek &&
    all "(.[0].warning | test(\"dead end\")) and .[1].coalition == [\"b\"]"
'

test_expect_success 'what networkx writes is read, or refused by name' '
    for text in "s m\nm g\n" "s,m,{}\nm,g,{}\n" "# Nodes: 3\n# FromNodeId\tToNodeId\ns\tm\nm\tg\n"; do
        table "$text" && results "$load" && last ".agents == [\"s\", \"m\", \"g\"]" || return 1
    done &&
    table "s,g,{\047weight\047: 2}\n" && refuses networkx "$load"
'

test_expect_success 'the separator is the one that makes a table' '
    table "from,to,owner,ports\ns,g,a,22|80\ns,x,a,22|443\n" && results "$load" && last ".ignored == [\"ports\"]" &&
    table "f(s,1);f(g,1);a\nf(s,1);f(x,1);a\n" && results "load t.csv start=\"f(s,1)\" goal=\"f(g,1)\"" &&
    table "s,g;h\ns,x;y\n" && refuses "separator=comma or separator=semicolon" "$load" &&
    results "load t.csv start=s goal=\"g;h\" separator=comma" && last ".nodes == 3"
'

test_expect_success 'the row names of R and the index of pandas shift nothing' '
    numbered=$(printf "%b" "$rows" | awk "{ print \"\\\"\" NR \"\\\",\" \$0 }") &&
    is_fork "\"\",\"from\",\"to\",\"owner\",\"cost\"\n$numbered" && all ".[0].ignored == []" &&
    is_fork "\"from\",\"to\",\"owner\",\"cost\"\n$numbered" &&
    is_fork "$(tr , " " <t.csv)" &&
    is_fork ",a,b,c,d\n$numbered" columns=from,to,owner,cost &&
    is_fork ",a,b,c,d\n$numbered" columns=-,from,to,owner,cost &&
    table "from\tto\towner\n1\ts\tg\ta\n" && refuses "row names" "$load"
'

test_expect_success 'NA is missing, unless it is in quotes' '
    table "from,to,owner\ns,g,a\ns,x,NA\n" && results "$load" && last ".agents == [\"a\"]" &&
    table "from,to,owner\ns,g,NA\n" && refuses "owner is missing" "$load" &&
    table "from,to,owner\ns,g,\"NA\"\n" && results "$load" && last ".agents == [\"NA\"]" &&
    table "from,to,owner,cost\ns,g,a,NA\n" && refuses "the cost '\''NA'\''" "$load"
'

test_expect_success 'the ids 2 and 2.0 are not two nodes in silence' '
    table "from,to,owner\n1,2.0,a\n2,3.0,b\n2,4.0,b\n" &&
    results "load t.csv start=1 goal=3" seek "load t.csv start=1 goal=3.0" seek &&
    all ".[0].nodes == 4 and .[1].coalition == [\"b\"] and .[3].coalition == [\"b\"]" &&
    table "from,to,owner\n1,2.0,a\n2,g,b\n" && refuses "one node or two" "load t.csv start=1 goal=g" &&
    table "from,to,owner\n1,\"2.0\",a\n\"2\",g,b\n" && results "load t.csv start=1 goal=g" && last ".nodes == 4"
'

test_expect_success 'a table without start and goal may be one of seats' '
    refuses "quota=" "load t.csv"
'

printf 'from,to,owner\ns,m,ann\nm,g,bob\n' >pair.csv
pair='load pair.csv start=s goal=g'

pays() {
    table "$1" && results "$pair" "cost hire t.csv $3" && last ".hire == $2"
}

refuses_pay() {
    table "$1" && refuses "$2" "$pair" "cost hire t.csv"
}

test_expect_success 'the decimal sign is decided once for the file' '
    pays "agent;cost\nann;1,200\nbob;12,500.50" "{ann: 1200, bob: 12500.5}" &&
    pays "agent;cost\nann;1,200\nbob;0,5" "{ann: 1.2, bob: 0.5}" &&
    pays "agent;cost\nann;1.200\nbob;0,5" "{ann: 1200, bob: 0.5}" &&
    pays "ann,1.200\nbob,\"1,200\"" "{ann: 1.2, bob: 1200}" &&
    refuses_pay "agent;cost\nann;7\nbob;1,200" "decimal=point or decimal=comma" && last ".error.line == 3" &&
    refuses_pay "agent;cost;version\nann;1,200;1.1" ambiguous &&
    refuses_pay "ann;1,5\nbob;2.5" "line 1"
'

test_expect_success 'a currency is no heading, and two are not added up' '
    pays "Ann,\$900\nbob,400" "{ann: 900, bob: 400}" &&
    pays "ann;1.200,50 €\nbob;€ 3" "{ann: 1200.5, bob: 3}" &&
    refuses_pay "ann,\$9\nbob,£4" "one above it"
'

test_expect_success 'the columns of a cost sheet are found under any headings' '
    pays "agent,cost,2025\nann,9,8\nbob,4,3" "{ann: 9, bob: 4}" &&
    last ".used == {name: \"agent\", cost: \"cost\"} and .ignored == [\"2025\"]" &&
    pays "Lohn,Abteilung,Wer\n9,x,ann\n4,y,bob" "{ann: 9, bob: 4}" &&
    pays ",0\nann,9\nbob,4" "{ann: 9, bob: 4}" &&
    pays "agent,total cost\nann,9\nbob,4\nTotal,13" "{ann: 9, bob: 4}" &&
    refuses_pay "Wer,Alter,Lohn\nann,30,9" "columns=" &&
    refuses_pay "Wer,2025\nann,9" "header=yes"
'

test_expect_success 'cost takes the options that its refusals name, and says what it ignored' '
    pays "agent;cost\nann;1,200" "{ann: 1200, bob: 1}" decimal=point &&
    pays "Wer,2025\nann,9" "{ann: 9, bob: 1}" "header=yes # a remark" &&
    pays "Wer,Alter,Lohn\nann,30,9" "{ann: 9, bob: 1}" "columns=name,-,cost separator=comma" &&
    transcript "$pair" "cost hire t.csv columns=name,-,cost" && grep "costs from .Lohn.; ignored .Alter" out &&
    refuses "decimal is one of" "$pair" "cost hire t.csv decimal=dot"
'

test_expect_success 'a .tsv file is an edge list too' '
    printf "from\tto\ns\tg\n" >t.tsv && results "load t.tsv start=s goal=g" && last ".edges == 1"
'

test_expect_success 'a cost sheet may have patterns' '
    pays "a*,3\n*,2" "{ann: 3, bob: 2}" && refuses_pay "ann,1\nz*,3" "matches no agent" && last ".error.line == 2"
'

test_expect_success 'a comma that cuts a number is noticed, though an empty cell hides it' '
    refuses_pay "agent,cost,note\nann,1,5,\nbob,2,\n" "1,5 is one number" &&
    pays "agent,cost\nann,1,\nbob,2,\n" "{ann: 1, bob: 2}"
'

has_means() {
    table "$1" && results "summarize t.csv $3" && last "[.groups[].mean] == $2"
}

test_expect_success 'summaries read the same dialects' '
    has_means "n,time,ports\n10,1.5,22;80\n30,2.5,22;443\n" "[20, 2]" &&
    has_means "\"n\",\"time\",\"note\"\n\"1\",10,1.5,\n\"2\",30,NA,\n" "[20, 1.5]" &&
    has_means "\"t\"\n\"1\" 1.5\n\"2\" 2.5\n" "[2]" of=t &&
    has_means ",t\n0,1.5\n1,2.5\n" "[2]" &&
    has_means "ids,t\n\"1,2\",1.5\n\"3,4\",2.5\n" "[2]" &&
    has_means "kind,t\na,1\nb,3\nTotal,4\n" "[2]" && last ".warning | test(\"totals\")" &&
    has_means "kind,t\na,1\nb,3\ntotal,8\n" "[4]"
'

test_expect_success 'and take the options that their refusals name' '
    table "t;u\n1,200;1\n" && refuses "decimal=" "summarize t.csv of=t" &&
    has_means "t;u\n1,200;1\n" "[1200]" "of=t decimal=point" &&
    results "plot t.csv x=u y=t decimal=comma" && last ".figure.series[0].points[0].y == 1.2" &&
    table "1,2\n3,4\n" && refuses "header=no" "summarize t.csv" &&
    has_means "1,2\n3,4\n" "[2, 3]" header=no && has_means "1,2\n3,4\n" "[3, 4]" header=yes
'

test_expect_success 'a number far down a long file settles the decimal sign for its first rows' '
    { echo "t;note" && yes "1,200;x" | head -n 30000 && echo "1.5;x"; } >t.csv &&
    results "summarize t.csv of=t" && last ".groups[0] | .count == 30001 and .median == 1200"
'

test_expect_success 'versions 3.1 and 3.10 are two groups, in filters and plots too' '
    has_means "v,t\n3.1,10\n3.10,50\n3.1,12\n" "[11, 50]" "by=v of=t" && last "[.groups[].v] == [\"3.1\", \"3.10\"]" &&
    results "summarize t.csv of=t v=3.1" "summarize t.csv of=t v=3.10" "plot t.csv x=v y=t" &&
    all "[.[0, 1].groups[0].mean] == [11, 50] and .[2].figure.categories == [\"3.1\", \"3.10\"]" &&
    has_means "v,t\n0.50,1\n2.0,5\n2,7\n" "[1, 6]" "by=v of=t" && last "[.groups[].v] == [\"0.5\", \"2\"]" &&
    has_means "v,t\n0.50,1\n2,7\n" "[1]" "v=0.5 of=t"
'

test_expect_success 'strategies and observations may come from R too' '
    table "\"\";\"player\";\"set\";\"action\"\n\"1\";\"Leader\";\"start\";\"c1\"\n" &&
    results "$commitment" "evaluate t.csv" && last ".strategy.Leader.start == {c1: 1}" &&
    table "Leader;start;c1;0,25\nLeader;start;c2;75,000%\n" &&
    results "$commitment" "evaluate t.csv" && last ".strategy.Leader.start == {c1: 0.25, c2: 0.75}" &&
    table "\"name\",\"group\"\n\"1\",\"saw c1\",\"any\"\n\"2\",\"saw c2\",\"any\"\n" &&
    results "$commitment" "machines observe=t.csv" && last ".observations == 1" &&
    table "name,group\nsaw c1,NA\n" && refuses "needs a group" "$commitment" "machines observe=t.csv"
'

test_expect_success 'their commands take the options that their refusals name' '
    table "player,set,action,odds\nLeader,start,c1,1\n" && refuses "columns=" "$commitment" "evaluate t.csv" &&
    roles=columns=player,set,action,probability &&
    results "$commitment" "evaluate t.csv $roles" "canonical 1 t.csv $roles" && all ".[1].strategy.Leader.start == {c1: 1}" &&
    table "Was,Wie\nsaw c1,any\nsaw c2,any\n" && refuses "header=yes" "$commitment" "machines observe=t.csv" &&
    results "$commitment" "machines observe=t.csv header=yes" "member class 1" "minimize member observe=t.csv header=yes" &&
    all ".[1].observations == 1"
'

test_expect_success 'the file of a released sweep resumes, merges and is summarised' '
    cp "$source_root"/t/tables/released.* . && sed "s/\([0-9]\)\.\([0-9]\)/\1#\2/g; s/,/;/g; s/#/,/g" released.csv >saved.csv &&
    results "merge released.csv out=one.csv" "merge saved.csv out=two.csv" "summarize released.csv n=17 of=share" \
        "sweep released.ent n=3,5,17 out=released.csv" &&
    all ".[2].groups[0].mean == 1.125 and .[3].runs == 0 and .[3].kept == 3" &&
    test_cmp "$source_root/t/tables/released.csv" one.csv && test_cmp one.csv two.csv &&
    table "s,g;h\ns,x;y\n" && refuses "not the file of a sweep" "merge t.csv out=three.csv"
'

# Version 0.1.0 saved this. Of its edge lists, only `plain` is read the same today.
released="open $source_root/t/sessions/version1-tables.session"

test_expect_success 'a released session keeps the games that its knowledge is about' '
    results "$released" "use dropped" seek "use header" info seek "use marks" cost "use numbers" info seek \
        "use gephi" forget seek &&
    all ".[0].warning | test(\"dropped.csv.*header.csv.*marks.csv.*numbers.csv.*gephi.csv as\")" &&
    all ".[2].cost == 2 and .[2].checks == 0" &&
    all ".[4].agents == [\"owner\", \"thief\", \"guard\"] and .[5].coalition == [\"guard\"] and .[5].checks == 0" &&
    all ".[7].actions == {\"s->m\": 1.2, \"s->n\": 12500.5, \"m->g\": 0.5, \"n->g\": 1.5}" &&
    all ".[9].agents == [\"-1\", \"NA\", \"7\"] and .[9].nodes == 5 and .[10].coalition == [\"7\"]" &&
    last ".cost == null"
'

test_expect_success 'and its runs and plays, also once it is saved again' '
    results "$released" "save again.session" && head -n 1 again.session | grep "\"version\":2" &&
    for session in "$released" "open again.session"; do
        results "$session" "use paused" continue "use walk" "move 1" "use counting" continue "show plain" &&
        all ".[2].cost == 3.7 and .[4].state == \"won\" and .[6].count == 2" &&
        last ".text | startswith(\"Plain graph\")" || return 1
    done
'

test_done
