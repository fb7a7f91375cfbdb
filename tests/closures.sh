#!/bin/sh
# Rust 1.95 may hand two closures one copy of a large argument, so that the second sees what the first has done to it
# (rust-lang/rust#155241). The reader's runs, and sorts, are such arguments.
# This fails if the compiler has shared one. CRATES=proofmark-model checks the refuter, which takes a minute more.
set -eu
cd "$(dirname "$0")/.."
mir=$(mktemp)
trap 'rm -f "$mir"' EXIT
for crate in ${CRATES:-proofmark-read}; do
    cargo rustc --quiet -p "$crate" --lib "$@" -- --emit=mir="$mir"
    grep -q 'as Fn<(.*>>::call(' "$mir"
    [ "$crate" != proofmark-read ] || grep -q 'as Fn<(.*Run<' "$mir"
    if grep -E "as Fn(Mut|Once)?<\((.*[^&])?(Run|Scripts|Side|Property|Span|Sort)\b.*>>::call(_mut|_once)?\(.*, copy " "$mir" |
        grep -v '&mut Run<[^,]*,)>>'; then
        echo "Give these closures their argument by reference." >&2
        exit 1
    fi
done
