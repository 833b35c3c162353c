# shellcheck shell=sh
# What every command test begins with. Each runs in a scratch folder of its own, which is its home.

source_root=$(cd "$(dirname "$0")/.." && pwd)
examples=$source_root/examples
chain=$examples/supply-chain.strips
ENTENTE_BUILD=${ENTENTE_BUILD:-$source_root/build}
PATH=$ENTENTE_BUILD:$PATH
SHARNESS_TEST_DIRECTORY=$ENTENTE_BUILD/t
unset XDG_CONFIG_HOME XDG_STATE_HOME ENTENTE_HISTORY NO_COLOR TMUX

# A sanitizer's exit status must not pass for a failed command.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99

# shellcheck source=/dev/null
. "${SHARNESS:-/usr/share/sharness/sharness.sh}"
LC_ALL=C.UTF-8

nm "$ENTENTE_BUILD/entente" | grep -q __asan_init || test_set_prereq UNSANITIZED

# Runs each argument as a command, with the JSON results in the file `out`.
results() {
    printf '%s\n' "$@" >commands.ent && entente --json commands.ent >out
}

# The same for text.
transcript() {
    printf '%s\n' "$@" >commands.ent && entente commands.ent >out
}

# Succeeds if a jq condition holds of the list of results, or of the last one. There are hundreds of
# these, and gojq starts fifteen times as fast as jq 1.6.
all() {
    gojq -e -s "$1" out >/dev/null || { cat out && false; }
}

last() {
    all ".[-1] | $1"
}

# Succeeds if the last of the commands fails, with a message that contains the first argument.
refuses() {
    message=$1 && shift &&
        test_expect_code 1 results "$@" 2>err &&
        all "length == $# and (.[-1].ok | not)" &&
        { grep -qF -- "$message" err || { cat err && false; }; }
}

# Repeats a command for up to 20 seconds, until it succeeds.
until_true() {
    for _ in $(seq 400); do
        "$@" && return
        sleep 0.05
    done
    return 1
}

# Stands in for the scheduler: it notes its options, and runs each task at once with no variables.
fake_sbatch() {
    mkdir bin && cat >bin/sbatch <<'EOF' && chmod +x bin/sbatch
#!/bin/sh
tasks=0
echo "array ${SBATCH_ARRAY_INX:-}" >options
for option; do
    case $option in
        --wrap=*) job=${option#*=} ;;
        --array=1-2) tasks='1 2' && echo "$option" >>options ;;
        *) printf '%s\n' "$option" >>options ;;
    esac
done
for task in $tasks; do
    env -i PATH="$PATH" SLURM_ARRAY_TASK_ID="$task" sh -c "$job" >&2
    echo $? >status
done
echo '7;cluster'
EOF
}
