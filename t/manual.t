#!/bin/sh
test_description='the examples of the manual give what it says'
. "$(dirname "$0")/support/setup.sh"

# Goes to a new folder with the examples, and with each fenced block of a page that names a file.
prepare() {
    cd "$HOME" && mkdir "$1.folder" && cd "$1.folder" && cp -r "$examples" . &&
        awk '/^```/ {file = $2; next} file {print >file}' "$2"
}

# Prints the blocks of a page that begin with a prompt.
blocks() {
    sed -n "/^    [$1] /,/^$/s/^    //p" "$2"
}

# The lines after `>` are typed into one session.
prompt_agrees() {
    blocks '>' "$1" >expect &&
        { sed -n 's/^> //p' expect && echo "export transcript actual"; } >typed &&
        { entente --keep-going <typed >/dev/null 2>&1 || test $? = 1; } &&
        sed -i '$d' actual && test_cmp expect actual
}

# Those after `$` go to the shell.
shell_agrees() {
    blocks '$' "$1" >expect && sed -n 's/^\$ //p' expect | while read -r line; do
        printf '$ %s\n' "$line" && sh -c "$line" </dev/null
    done >actual && test_cmp expect actual
}

for page in "$source_root/README.md" "$source_root"/doc/*.md; do
    grep -q '^    [>$] ' "$page" || continue
    test_expect_success "${page##*/}" '
        (prepare "${page##*/}" "$page" && prompt_agrees "$page" && shell_agrees "$page")
    '
done

test_expect_success 'the commands that repeat measurements run, at smaller sizes' '
    cp -r "$examples" . &&
    sed -n "s/^    \(.*entente \)/\1/p" "$source_root/doc/performance.md" "$source_root/doc/papers.md" |
        sed "s|build/||; s|^time ||; s|1\.\.1000*|1..2|; s|cols=10|cols=3|" >measure.sh &&
    test "$(wc -l <measure.sh)" -ge 5 && sh -e measure.sh >/dev/null
'

test_expect_success 'the specification that strategies.md opens with is that of the example' '
    sed -n "/^    strategy square/,/^$/s/^    //p" "$source_root/doc/strategies.md" >expect &&
    grep -A 3 "^strategy square" "$examples/chomp.game" >actual && test_cmp expect actual
'

# Prints the anchors that the headings of a page get.
anchors() {
    sed -n 's/^##* //p' "$1" | tr 'A-Z ' 'a-z-' | tr -d '`.,:()'
}

link_holds() {
    file=${2%%#*} && target=$(dirname "$1")/${file:-${1##*/}} && test -f "$target" &&
        { test "$file" = "$2" || anchors "$target" | grep -qx -- "${2#*#}"; }
}

test_expect_success 'every link leads somewhere, and the README lists every page' '
    for page in "$source_root/README.md" "$source_root"/doc/*.md; do
        for link in $(grep -o "]([^):]*)" "$page" | tr -d "]()"); do
            link_holds "$page" "$link" || echo "$page: $link"
        done
        test "${page##*/}" = README.md || grep -qF "](doc/${page##*/}) |" "$source_root/README.md" || echo "$page"
    done >broken && test_must_be_empty broken
'

test_done
