# shellcheck shell=bash
# What scripts/firmware and scripts/wasm share: their arguments, and the tables of docs/platforms.md.

page=docs/platforms.md
updates_page=false

# The names are those in tests/firmware/subjects/src/lib.rs.
# shellcheck disable=SC2034
ours=(Aes128Ocb3 Aes128Paead1 Aes128Daead Opp6 Mro6 PomdSha256)
peers=(ocb3 aes-gcm chacha20poly1305)

# label SUBJECT
label() {
    if [[ $1 == own-cipher ]]; then
        echo "\`Ocb3\` over your own cipher, not counting that"
    elif [[ " ${peers[*]} " == *" $1 "* ]]; then
        echo "the \`$1\` crate"
    else
        echo "\`$1\`"
    fi
}

# row CELL...
row() {
    printf '| %s ' "$@"
    echo '|'
}

# heading CELL...: every column but the first holds numbers.
heading() {
    row "$@"
    printf '|---'
    printf '|--:%.0s' "${@:2}"
    echo '|'
}

# with_commas INTEGERS
with_commas() { sed -E ':more; s/([0-9])([0-9]{3})([, ]|$)/\1,\2\3/; t more' <<<"$1"; }

# publish LINE...: prints a table. After --update, it also replaces the page's table that has the same heading.
publish() {
    local table updated
    table=$(printf '%s\n' "$@")
    printf '%s\n\n' "$table"
    $updates_page || return 0
    grep -qxF "${table%%$'\n'*}" $page || fail "$page has no table with that heading"
    updated=$(TABLE=$table awk '
        BEGIN { split(ENVIRON["TABLE"], lines, "\n") }
        $0 == lines[1] { print ENVIRON["TABLE"]; is_old = 1 }
        !/^\|/ { is_old = 0 }
        !is_old' $page)
    echo "$updated" >$page
}

# run_parts "PART..." [--update] [PART...]: calls the function of each named part, or of all.
run_parts() {
    local all part
    read -ra all <<<"$1"
    shift
    if [[ ${1:-} == --update ]]; then
        updates_page=true
        shift
    fi
    (($#)) || set -- "${all[@]}"
    for part; do
        [[ " ${all[*]} " == *" $part "* ]] || fail "no part '$part'; there are: ${all[*]}"
    done
    for part; do
        step "${0##*/}: $part"
        "$part"
    done
}
