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

modules=$(sed -n 's/^| .src\/\([a-z/]*\). |.*/\1/p' "$source_root/doc/architecture.md")

# The sources in a module's folder, less those of the modules within it.
sources() {
    echo "$modules" | sed -n "s|^$1/.*|src/&/|p" >inner
    (cd "$source_root" && find "src/$1" -name '*.c') | grep -vFf inner
}

# The symbols of some modules' objects, as `nm` lists them with an option.
symbols() {
    option=$1 && shift &&
        for each; do sources "$each"; done | sed 's/c$/o/' |
        (cd "$ENTENTE_BUILD" && xargs -r nm -jg "$option") | sort -u
}

test_expect_success 'every source is in a module' '
    for module in $modules; do sources "$module"; done | sort >listed &&
    (cd "$source_root" && find src -mindepth 2 -name "*.c") | sort >found &&
    test_cmp found listed
'

for module in $modules; do
    test_expect_success "$module calls only the modules below it" '
        symbols --undefined-only "$module" >used && test -s used &&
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
    only_in bdd "bdd\.h" && only_in lp "glpk\.h" && only_in sat "ccadical\.h" &&
    only_in ui/screen "n?curses\.h|readline/"
'

test_done
