#!/bin/sh
# Rust 1.95 may hand two closures one copy of a large argument, so that the second sees what the first has done to it
# (rust-lang/rust#155241). In the compiler's MIR such a call passes its arguments by `copy`.
# This fails on each such call in a trusted crate, unless every argument is a reference or fits in a register.
set -eu
cd "$(dirname "$0")/.."
mir=$(mktemp)
trap 'rm -f "$mir"' EXIT
small='bool|char|[iu](8|16|32|64|size)|f64|([a-z_]+::)*(Term|Op|Var|Signs)'
status=0
for crate in ${CRATES:-proofmark-term proofmark-kernel proofmark-model proofmark-read}; do
    # As the tests are built, and as a release is. Only the MIR is read, so LLVM need not optimise.
    for flags in '' '-C opt-level=3 -C debug-assertions=off'; do
        # shellcheck disable=SC2086
        cargo rustc --quiet -p "$crate" --lib "$@" -- $flags -C no-prepopulate-passes --emit=mir="$mir"
        grep -qE 'as Fn(Mut|Once)?<\(.*>>::call' "$mir"
        sed -nE 's/.* as Fn(Mut|Once)?<\((.*)\)>>::call(_mut|_once)?\([^,]*, copy .*/\2/p' "$mir" |
            sed -E ':again; s/<[^<>]*>//; t again' | tr ',' '\n' | sed -E 's/^ +//' | sort -u |
            grep -vxE "|&.*|$small" | sed "s/^/$crate passes closures a shared /" | grep . >&2 && status=1
    done
done
[ $status = 0 ] || echo "Give these closures their argument by reference." >&2
exit $status
