#!/bin/sh
test_description='modules use only what doc/architecture.md allows'
. "$(dirname "$0")/support/setup.sh"

# A module, and all that its row of the table lets it use, directly or not.
reachable() {
    tr -d '`,' <"$source_root/doc/architecture.md" | awk -F ' *[|] *' -v start="$1" '
        function visit(module,    direct, i) {
            if (seen[module]++) return
            print module
            for (i = split(allowed[module], direct, " "); i > 0; i--) visit(direct[i])
        }
        $2 ~ /^src\// { allowed[substr($2, 5)] = $4 }
        END { visit(start) }'
}

# The symbols of a module's objects, as `nm` lists them with the options that follow.
symbols() {
    folder=src/$1 && shift &&
        (cd "$source_root" && find "$folder" -name '*.c') | sed 's/c$/o/' |
        (cd "$ENTENTE_BUILD" && xargs nm -j "$@")
}

modules=$(cd "$source_root/src" && for folder in */; do echo "${folder%/}"; done)

for module in $modules; do
    symbols "$module" --defined-only -g >"$module"
done

for module in $modules; do
    test_expect_success "$module calls only the modules below it" '
        grep -F "src/$module" "$source_root/doc/architecture.md" &&
        symbols "$module" --undefined-only | sort -u >used &&
        sort -u $(echo "$modules" | grep -vxF "$(reachable "$module")") </dev/null >forbidden &&
        comm -12 used forbidden >both &&
        test_must_be_empty both
    '
done

only_in() {
    grep -rlE "#include <($2)" "$source_root/src" "$source_root/include" >users
    test_must_fail grep -v "/src/$1/" users
}

test_expect_success 'each of the large libraries stays behind its module' '
    only_in dd "bdd\.h" && only_in lp "glpk\.h" && only_in sat "ccadical\.h" &&
    only_in screen "n?curses\.h|readline/"
'

test_done
