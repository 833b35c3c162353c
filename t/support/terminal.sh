# shellcheck shell=sh
# Drives the real program in a tmux server of the test's own.
# shellcheck disable=SC2154  # setup.sh is sourced first

windows=0
socket_folder=$(mktemp -d)

# The server must not keep the harness's descriptors open.
term() {
    tmux -u -f /dev/null -S "$socket_folder/socket" "$@" 3>&- 4>&- 5>&- 6>&- 7>&-
}

# Call this before test_done, which cleans up only after success.
close_terminal() {
    term kill-server
    rm -rf "$socket_folder"
}

# Starts a shell of a size, in a new window, and has it run a command.
begin() {
    term kill-session -t "=sitting$windows" 2>/dev/null
    windows=$((windows + 1))
    term new-session -d -s "sitting$windows" -x "$1" -y "$2" "PS1='$ ' bash --norc" &&
        term set -g exit-empty off \; set -g status off \; resize-window -x "$1" -y "$2" &&
        enter "$3; echo \"left with \$?\""
}

# The same, with no sitting left to be offered back.
sit() {
    begin "$1" "$2" "rm -rf .local; $3"
}

program_pid() {
    pgrep -x -P "$(term display -p "#{pane_pid}")" entente
}

enter() {
    term send-keys -l -- "$(printf %s "$1" | sed 's/;$/\\;/')" && term send-keys Enter
}

press() {
    term send-keys "$@"
}

# Retries a command for up to twenty seconds, and then shows the screen.
eventually() {
    for _ in $(seq 400); do
        "$@" && return
        sleep 0.05
    done
    term capture-pane -p
    return 1
}

on_screen() {
    term capture-pane -p >screen && grep -qF -- "$1" screen
}

off_screen() {
    ! on_screen "$1"
}

shows() {
    eventually on_screen "$1"
}

# The time that a command took is left out.
screen_equals() {
    term capture-pane -p | sed '/F1 help\|F5 continue/{s/ | [0-9.]* s//; s/   */  /g}' >screen &&
        cmp -s "$1" screen
}

screen_is() {
    eventually screen_equals "$source_root/t/screens/$1.txt"
}

terminal_is_restored() {
    enter 'stty -a | grep -o -- "-\?icanon" | sed "s/^/mode /"' && shows 'mode icanon' &&
        test "$(term display -p '#{alternate_on}')" = 0
}
