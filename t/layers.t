#!/bin/sh
test_description='modules use only what doc/architecture.md allows'
. "$(dirname "$0")/support/setup.sh"

# The modules that one may use directly, from its row of the table.
allowed() {
    sed -n "s/^| \`src\/$1\` |.*| \(.*\) |$/\1/p" "$source_root/doc/architecture.md" | tr -d ,
}

reachable() {
    echo "$1"
    for direct in $(allowed "$1"); do (reachable "$direct"); done
}

symbols() {
    option=$1 && shift &&
        for part; do nm "$option" -g -j "$ENTENTE_BUILD/src/$part"/*.o; done | sort -u
}

modules=$(cd "$source_root/src" && for folder in */; do echo "${folder%/}"; done)

for module in $modules; do
    test_expect_success "$module calls only the modules below it" '
        grep -F "src/$module" "$source_root/doc/architecture.md" &&
        symbols --undefined-only "$module" >used &&
        symbols --defined-only $(echo "$modules" | grep -vxF "$(reachable "$module")") >forbidden &&
        comm -12 used forbidden >both &&
        test_must_be_empty both
    '
done

only_in() {
    grep -rlE "#include <($2)" "$source_root/src" "$source_root/include" >users
    test_must_fail grep -v "/src/$1/" users
}

test_expect_success 'each of the large libraries stays behind its module' '
    only_in dd "bdd\.h" && only_in lp "glpk\.h" && only_in screen "n?curses\.h|readline/"
'

test_done
