# Bash completion for entente. The program itself supplies its options and its commands.
# shellcheck shell=bash

_entente() {
    local program=$1 word=$2 previous=$3
    COMPREPLY=()
    case $previous in
    --seed | --jobs | --timeout | --max-memory) compopt +o default 2>/dev/null ;;
    -c) mapfile -t COMPREPLY < <(compgen -W "$("$program" -c complete)" -- "$word") ;;
    *) [[ $word != -* ]] ||
        mapfile -t COMPREPLY < <(compgen -W "$("$program" --help | grep -oE -- ' --?[a-z][a-z-]*' | sort -u)" -- "$word") ;;
    esac
}

complete -o default -F _entente entente
