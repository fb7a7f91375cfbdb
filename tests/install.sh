#!/usr/bin/env bash
# Installs `proofmark` and `mdbook-proofmark` outside the checkout, from its git URL and from `cargo package`,
# and uses each install on a new book. It installs what is committed.
set -euo pipefail

repository=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export CARGO_TARGET_DIR=$scratch/target CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_PROFILE_DEV_DEBUG=false

use_install() {
    "$1/bin/proofmark" init "$1/notes"
    cat >>"$1/notes/src/first-claim.md" <<'CLAIM'

> [!CLAIM] needs-the-library
> Let $x \in \mathbb{R}$.
> Then $1 + x \le e^x$.
CLAIM
    "$1/bin/proofmark" check "$1/notes/src"
    "$1/bin/mdbook-proofmark" supports html
}

cargo install --quiet --debug --locked --root from-git --git "file://$repository" proofmark proofmark-book
use_install from-git

git clone --quiet "$repository" clone
packages=(proofmark{-term,-read,-kernel,-prove,-model,,-ledger,-results,-book})
(cd clone && cargo package --quiet --no-verify "${packages[@]/#/--package=}")
rm -rf clone
patches=()
for package in "${packages[@]}"; do
    mkdir "$package"
    tar -xzf target/package/"$package"-[0-9]*.crate -C "$package" --strip-components 1
    # The packages are not published, so each is told where the others are.
    patches+=(--config "patch.crates-io.$package.path='$scratch/$package'")
done
for package in proofmark proofmark-book; do
    cargo install --quiet --debug --root from-packages --path "$package" "${patches[@]}"
done
use_install from-packages
echo "Both installs work."
