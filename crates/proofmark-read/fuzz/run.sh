#!/bin/sh
# Fuzzes the reader for this many seconds, from each callout of the book and the tests. Needs nightly and cargo-fuzz.
set -eu
cd "$(dirname "$0")/.."
corpus=fuzz/corpus/read
mkdir -p $corpus
find ../../book/src ../../tests -name '*.md' -exec awk -v to=$corpus '
    /^> \[!/ || FNR == 1 { close(seed); seed = to "/callout-" NR }
    /^>|\\newcommand|\\def|^```/ { print > seed }' {} +
awk -v to=$corpus '
    /^#/ { names = substr($0, 2); next }
    { seed = to "/sentence-" NR; print "> [!CLAIM] a\n>" names "\n> " $0 > seed; close(seed) }' tests/read/*.txt
# The reader has no unsafe code, so a sanitizer would only slow it down.
exec cargo +nightly fuzz run --sanitizer none read -- -max_total_time="${1:-1200}" -max_len=2048 -timeout=2 -rss_limit_mb=500 -print_final_stats=1
