#!/bin/sh
test_description='the full screen and the plain prompt, in a real terminal'
. "$(dirname "$0")/support/setup.sh"
# shellcheck source=support/terminal.sh
. "$source_root/t/support/terminal.sh"

cp "$chain" .
hard='generate random agents=80'

test_expect_success 'the first screen says what to type, and the tour is a lecture' '
    sit 80 24 entente && shows "examples    list the bundled games" &&
    enter tour && shows "Enter goes on" && press Enter && shows "barricade" &&
    enter "echo a question" && shows "> echo a question" && shows "Enter goes on" &&
    press C-c && eventually off_screen "Enter goes on" &&
    enter quit && shows "left with 0" && terminal_is_restored
'

test_expect_success 'the screen in the README is the real one' '
    sed -n "/^...screen$/,/^...$/p" "$source_root/README.md" | sed "1d;\$d;/F5 continue/s/   */  /g" >readme &&
    cp "$examples/insiders.csv" . && sit 100 24 entente && shows tour &&
    enter "load insiders.csv start=outside goal=records_copied" && shows "7 agents" &&
    enter "start seek" && shows paused && enter "step 4" && eventually screen_equals readme
'

test_expect_success 'keys step, and going back redraws the lattice as it was' '
    sit 80 24 "entente supply-chain.strips" && shows "6 agents" &&
    enter "start seek" && shows paused && press F7 Enter && screen_is lattice &&
    head -n 12 screen >earlier &&
    press F5 && shows "The least cost is 3" &&
    enter "goto 3" && shows "event 3 of" && press F6 && shows "event 2 of" &&
    head -n 12 screen >later && test_cmp earlier later
'

test_expect_success 'F2 switches views, and F3 zooms' '
    press F2 && shows "[checks]" && shows "every winner needs one of these" &&
    press F2 F2 F2 F2 && shows "[graph]" && press F2 && shows "[lattice]" &&
    enter "view bounds" && shows "[bounds]" && on_screen "> back" &&
    press F3 && eventually off_screen "> back" && press F3 && shows "> back"
'

test_expect_success 'the pane shows what was just asked for, and gives way to a long answer' '
    enter power && screen_is power && enter help && shows "F2 shows a view" && press F2 && shows "[power]" &&
    enter "generate majority agents=41" && enter winners && shows "Winning coalitions" && off_screen "next view" &&
    enter "generate kuhn" && enter nash && screen_is nash &&
    printf "x,y\n1,2\n2,3\n3,5\n" >rows.csv && enter "plot rows.csv x=x y=y" && shows "[plot]" && shows "(shown above)"
'

prompt_is() {
    test "$(term capture-pane -p | tail -n 1)" = "$1"
}

test_expect_success 'keys scroll a view and fold its nodes, and typing returns to the prompt' '
    enter "view tree" && shows "[tree]" && press S-Down S-Left && shows "J 33.3%  chance ▸" &&
    press F4 && shows "F4 leaves" && press Right Down Down Enter && screen_is unfolded &&
    press End && shows "more rows above" && enter "echo typed" && shows "> echo typed" && off_screen "F4 leaves" &&
    press F4 && shows "F4 leaves" && press C-c && eventually off_screen "F4 leaves" &&
    press F4 && shows "F4 leaves" && press Escape && eventually off_screen "F4 leaves" &&
    press Up && eventually prompt_is "> echo typed" && press C-u
'

test_expect_success 'the graph follows a search that is stepped or watched' '
    sit 100 30 "entente -i -c \"load $examples/insiders.csv start=outside goal=records_copied\"" && shows "[graph]" &&
    enter "start seek" && enter "step 4" && shows "query_running [analyst] BARRICADE" &&
    enter "watch pace=30" && shows "+helpdesk" && shows "The least cost is 6" && off_screen BARRICADE
'

test_expect_success 'a wide screen has the side pane' '
    sit 120 40 "entente supply-chain.strips" && shows "6 agents" &&
    enter "play {port, depot} control=all" && enter "move 1" && screen_is play
'

test_expect_success 'the typed line survives any size' '
    press -l "echo survivor" &&
    for size in 20x5 1x1 200x3 80x24; do
        term resize-window -x "${size%x*}" -y "${size#*x}" && sleep 0.1 || return 1
    done &&
    shows "F2 next view" && press Enter && shows "> echo survivor" && off_screen Games
'

test_expect_success 'Readline edits, completes, searches and takes a paste' '
    press -l "check {por" && press Tab && shows "check {port" &&
    press C-u && press -l "move drive" && press Tab Tab Tab && shows "drive_to_plane  drive_to_port" &&
    press C-u C-r && press -l surv && shows "reverse-i-search" && press C-c &&
    eventually off_screen "reverse-i-search" &&
    press -l "cho 日本語" && press Home e End && shows "> echo 日本語" &&
    test "$(term display -p "#{cursor_x}")" = 13 && press Enter &&
    term set-buffer "$(printf "echo first\necho second")" && term paste-buffer -p &&
    shows "echo first^" && press Enter && shows "> echo second"
'

test_expect_success 'a long line wraps, and the transcript scrolls' '
    enter "echo $(seq -s " " 70) end" && shows "70 end" &&
    enter help && shows "more below" && on_screen "> help" && off_screen "help COMMAND" &&
    press -N 20 PageDown && shows "help COMMAND" && off_screen "more below" &&
    press PageUp && shows "more below"
'

test_expect_success 'history is saved, and the inputrc and init file are read' '
    printf "%s\n" "\"\\C-o\": entente-step" "\"\\e[15~\": \"echo my own\"" >.inputrc && mkdir -p .config/entente &&
    echo "echo from init" >.config/entente/init.ent &&
    begin 80 24 "entente supply-chain.strips" && shows "from init" &&
    press Up && shows "> help" && press C-u && enter "start seek" && press C-o && shows "event 1" &&
    press F5 && shows "> echo my own" &&
    rm -r .inputrc .config
'

test_expect_success 'the screen is live during work; Ctrl-C pauses and loses nothing' '
    sit 100 30 entente && shows tour && enter "$hard" && enter seek &&
    shows "working" && shows "loses" && press C-c && shows "Paused: interrupted" &&
    off_screen "knows nothing" && enter continue && shows "working" && press C-c && shows "| paused"
'

test_expect_success 'watch animates until a key is pressed' '
    enter "watch pace=20" && shows "any key stops" && press x && shows "F7 step"
'

test_expect_success 'Ctrl-Z gives the terminal back, and fg takes it again' '
    press C-z && shows Stopped && terminal_is_restored && enter fg && shows "F7 step"
'

saved() {
    grep -qs "$1" .local/state/entente/sitting-*.session
}

test_expect_success 'after a crash the terminal is restored, and the sitting is offered back' '
    sit 80 24 "ulimit -c 0; entente supply-chain.strips" && shows "6 agents" &&
    enter "start seek" && enter "step 2" && eventually saved "step 2" &&
    kill -ABRT "$(program_pid)" && shows "left with 134" && terminal_is_restored &&
    enter entente && shows "A sitting was cut off" && enter recover &&
    shows "event 2" && enter continue && shows "Cost 3"
'

test_expect_success 'a hang-up is offered back, but a goodbye is not' '
    enter "copy as survivor" && shows "survivor: 6" && pid=$(program_pid) &&
    begin 80 24 "while kill -0 $pid 2>/dev/null; do sleep 0.05; done; entente" &&
    shows "A sitting was cut off" && enter recover && shows survivor && press C-d &&
    shows "left with 0" && enter entente && shows "list the bundled" && off_screen "cut off"
'

test_expect_success 'NO_COLOR is honoured' '
    sit 80 24 "NO_COLOR=1 entente supply-chain.strips -c seek -i" && shows "The least cost" &&
    term capture-pane -p -e >screen && test_must_fail grep "\[3[1-6]m" screen &&
    sit 80 24 "entente supply-chain.strips -c seek -i" && shows "The least cost" &&
    term capture-pane -p -e | grep "\[32m"
'

test_expect_success 'without UTF-8 the screen is ASCII, and control characters are spelt out' '
    printf "agents caf\303\251 a\033[2Jb\nstart caf\303\251\ngoal\n" >odd.strips &&
    sit 80 24 "LC_ALL=C entente odd.strips -c info -c seek -i" && shows "caf?, a^[[2Jb" &&
    shows "- run1:"
'

test_expect_success 'the plain prompt completes, abbreviates and repeats a step' '
    sit 80 40 "entente --plain supply-chain.strips" && shows "6 agents" &&
    test "$(term display -p "#{alternate_on}")" = 0 &&
    press -l "star see" && press Tab Enter Enter Enter && shows "2 core" &&
    enter view && shows "[-{}]" && press -l junk && press C-c && enter "$hard" && enter seek &&
    sleep 0.5 && press C-c && shows "Paused: interrupted" && press C-d && shows "left with 0"
'

edits_lines() {
    stty -a <"$(term display -p "#{pane_tty}")" | grep -q -- -icanon
}

test_expect_success 'the plain prompt survives Ctrl-Z and fg, with the line being typed' '
    sit 80 40 "entente --plain" && shows "list the bundled" && press -l "echo hal" &&
    shows "> echo hal" && press C-z && shows Stopped && terminal_is_restored &&
    enter "clear; fg" && eventually off_screen Stopped && shows "> echo hal" &&
    eventually edits_lines && press f Home Delete Delete Delete Delete && enter "help" &&
    shows "> help half"
'

test_expect_success 'either front survives a stop that gives no notice' '
    for front in --plain ""; do
        sit 80 40 "entente $front" && shows "list the bundled" && press -l "echo one" &&
        shows "> echo one" && kill -STOP "$(program_pid)" && shows Stopped &&
        enter "clear; fg" && eventually off_screen Stopped && shows "> echo one" &&
        press Home Delete Delete Delete Delete && press -l "for n=1..2 echo" &&
        shows "> for n=1..2 echo one" || return 1
    done
'

# The bytes that begin a paste, and an `x`.
begin_paste() {
    press -H 1b 5b 32 30 30 7e 78
}

# Ctrl-C would discard input that has not been read yet.
input_is_read() {
    perl -e 'ioctl(STDIN, 0x541B, $n = pack "i", 0) or die; exit unpack "i", $n' \
        <"$(term display -p "#{pane_tty}")"
}

test_expect_success 'Ctrl-C ends a paste or an escape sequence that has no end' '
    for front in --plain ""; do
        sit 80 40 "entente $front" && shows "list the bundled" && eventually edits_lines &&
        begin_paste && eventually input_is_read && press C-c &&
        enter "generate majority" && shows "9 agents" && eventually edits_lines &&
        press -H 1b 5b 31 && eventually input_is_read && press C-c &&
        enter "generate majority agents=5" && shows "5 agents" || return 1
    done
'

test_expect_success 'so does a silence, and a request to terminate is heard' '
    begin_paste && shows "> x" && begin_paste && eventually input_is_read &&
    kill -TERM "$(program_pid)" && shows "left with 143"
'

test_expect_success 'the delays of a terminfo entry are never written out' '
    sit 100 30 "ulimit -c 0; TERM=vt100 entente" && shows tour && term pipe-pane "cat >\"$PWD/bytes\"" &&
    enter "$hard" && enter seek && shows working && press C-c && shows "Paused: interrupted" &&
    kill -ABRT "$(program_pid)" && eventually grep -aq "left with 134" bytes &&
    grep -aq Pausing bytes && test_must_fail grep -aF "\$<" bytes
'

test_expect_success 'a dumb terminal gets the plain prompt' '
    sit 80 24 "TERM=dumb entente" && shows "list the bundled" &&
    test "$(term display -p "#{alternate_on}")" = 0
'

close_terminal
test_done
