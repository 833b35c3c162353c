#!/bin/sh
test_description='installing, removing and packing'
. "$(dirname "$0")/support/setup.sh"

# The program that is under test is installed as it is, whatever it was built with.
make_here() {
    MAKEFLAGS='' make -s -C "$source_root" -o "$ENTENTE_BUILD/entente" BUILD="$ENTENTE_BUILD" "$@"
}

root="$PWD/staging area/opt/games"

test_expect_success 'the installed program finds its examples, wherever it is put' '
    make_here install DESTDIR="$PWD/staging area" PREFIX=/opt/games &&
    "$root/bin/entente" --json -c "examples chomp" -c tour >out &&
    all ".[0].file == \"$root/share/entente/examples/chomp.game\"" &&
    test -f "$root/share/entente/examples/experiments/runs/seek.ent" &&
    "$root/bin/entente" -c "examples intrusion" >/dev/null
'

test_expect_success 'the manual page is sound, and has every option, command and licence' '
    groff -man -ww -Tascii -P-cbou -rLL=200n "$root/share/man/man1/entente.1" >page 2>err &&
    test_must_be_empty err &&
    { entente --help | grep -oE -- "--[a-z-]+" && entente -c complete; } >words &&
    test "$(wc -l <words)" -gt 70 &&
    while read -r word; do grep -qE -- "^ +(--help, )?$word\>" page || return 1; done <words &&
    grep "Lind-Nielsen" page && grep "General Public License" page
'

test_expect_success 'every library that is linked has its licence named' '
    for library in $(sed -n "s/^LDLIBS :=//p" "$source_root/GNUmakefile" |
        sed "s/ -l/ /g; s/ncursesw tinfo/ncurses/; s/bdd/buddy/; s/stdc++/stdc../; s/ gslcblas m$//"); do
        grep -iE "^- (GNU |lib)?$library, .*: ." "$root/share/doc/entente/doc/licences.md" || return 1
    done
'

completes() {
    bash -c '. "$1" && _entente entente "$2" "$3"; echo "${COMPREPLY[*]}"' bash \
        "$root/share/bash-completion/completions/entente" "$1" "$2" >actual &&
        echo "$3" >expect && test_cmp expect actual
}

test_expect_success 'bash completes options and commands, and leaves files to itself' '
    completes --j entente "--jobs --json" && completes se -c "seek set" && completes ex entente ""
'

test_expect_success 'uninstall removes all that was installed, and nothing else' '
    echo mine >"$root/share/entente/examples/mine.game" &&
    make_here uninstall DESTDIR="$PWD/staging area" PREFIX=/opt/games &&
    find "staging area" -type f -printf "%f\n" >actual && echo mine.game >expect && test_cmp expect actual
'

test_expect_success 'the tarball has all that a build and the tests need' '
    make_here dist && tar xf "$ENTENTE_BUILD/entente-$(entente --version | cut -d " " -f 2).tar.gz" &&
    for part in GNUmakefile README.md src include scripts t doc examples/intrusion examples/experiments/runs; do
        diff -r "$source_root/$part" entente-*/"$part" || return 1
    done &&
    MAKEFLAGS= make -n -C entente-*/ install >/dev/null
'

test_done
