#!/usr/bin/env bash
# Installs both commands, and uses the libraries, away from the checkout: from a git URL and from unpacked packages.
# It takes the files as they are now, committed or not. Builds share CARGO_TARGET_DIR, or the checkout's target/.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}
export CARGO_TERM_QUIET=true CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false

setting() { sed -n "s/^$1 = \"\(.*\)\"/\1/p" "$root/Cargo.toml"; }
version=$(setting version)
minimum=$(setting rust-version)
derived=$(ls "$root/generated")

step() { printf '[%4ds] %s\n' "$SECONDS" "$*"; }
fail() { echo "FAILED: $*" >&2; exit 1; }

# check_commands ROOT: the commands that are installed there work in an empty folder.
check_commands() (
    cd "$(mktemp -d "$work/empty.XXXX")"
    for command in layoutc flver; do
        [ "$("$1/bin/$command" --version)" = "$command $version" ] || fail "$command --version"
    done
    "$1/bin/layoutc" build >log 2>&1 || fail "layoutc build: $(cat log)"
    grep -q 'built-in schemas' log && [ -s out/index.html ] && [ -s out/rust/flver2.rs ] || fail "layoutc build: $(cat log)"
    [ ! -e out/rust/wav.rs ] || fail "an example is built in"
)

# use_library WAY NAME DEPENDENCY MORE: a crate with that one dependency, and MORE in its manifest, reads a model.
use_library() (
    step "$1: a crate that depends on $2 runs, builds no C and links no emitter"
    mkdir -p "$work/$1/uses-$2/src" && cd "$work/$1/uses-$2"
    printf '[package]\nname = "uses-%s"\nedition = "2024"\n[dependencies]\n%s = %s\n%s\n' "$2" "$2" "$3" "$4" >Cargo.toml
    cp "$root/Cargo.lock" .
    local types=flver2
    [ "$2" = flver2 ] || types=flver::flver2
    cat >src/main.rs <<RUST
use $types::{Material, Model, View};

fn main() {
    let mut model = Model::default();
    model.materials.push(Material { name: "moss".into(), ..Default::default() });
    let bytes = model.to_bytes().unwrap();
    print!("{}", View::parse(&bytes).unwrap().materials().first().unwrap().name());
}
RUST
    [ "$(cargo run)" = moss ] || fail "the crate did not read its model"
    cargo tree --prefix none --edges normal,build >built
    cargo tree --prefix none --edges normal,no-proc-macro >linked
    grep -q '^layoutc-spec ' built && grep -q '^layoutc-runtime ' linked || fail "cargo tree lists no layoutc crate"
    ! grep -E '^(cc|cmake|[^ ]*-sys) ' built || fail "it builds C"
    ! grep -E '^(layoutc-rust|syn|quote) ' linked || fail "it links the emitter"
    # flver opens containers through the interpreter, which loads their schemas.
    [ "$2" = flver ] || ! grep -E '^(layoutc-(spec|schemas)|serde_yaml) ' linked || fail "it links the loader of schemas"
)

# use_macro WAY SOURCE: the crate that the installed command makes gets the macro from SOURCE, and passes its test.
use_macro() (
    step "$1: a crate from 'layoutc new' uses the macro on its own YAML"
    cd "$work/$1" && bin/layoutc new own 2>/dev/null && cd own
    grep -qF "$2" Cargo.toml || fail "the new crate does not name $2"
    cp "$root/Cargo.lock" .
    cargo test --lib >log || fail "$(cat log)"
    grep -q ' 1 passed' log || fail "$(cat log)"
    sed -i '/^serde = /d' Cargo.toml && sed -i 's/, serde)/)/' src/lib.rs
    cargo test --lib --no-run 2>log && [ ! -s log ] || fail "without a serde feature: $(cat log)"
)

step "the checkout has no symlinks"
mkdir "$work/repo" && cd "$root"
git ls-files -z --cached --others --exclude-standard | tar --null --files-from - --ignore-failed-read -c | tar -xm -C "$work/repo"
[ -z "$(find "$work/repo" -type l)" ] || fail "$(find "$work/repo" -type l)"
git -C "$work/repo" init -q
git -C "$work/repo" add -A
git -C "$work/repo" -c user.name=test -c user.email= -c commit.gpgsign=false commit -qm Snapshot
url=file://$work/repo

step "packages: each has the licences and a README, and no stray file"
cd "$work/repo"
cargo package --workspace --exclude layoutc-tests --exclude layoutc-differential --exclude layoutc-python --exclude layoutc-web --no-verify --target-dir "$work/packed"
mkdir "$work/unpacked"
patches='[patch.crates-io]'
for archive in "$work"/packed/package/*.crate; do
    tar -xmf "$archive" -C "$work/unpacked"
    name=$(basename "$archive" "-$version.crate")
    cd "$work/unpacked/$name-$version"
    patches+=$'\n'"$name = { path = \"$PWD\" }"
    for licence in LICENSE-MIT LICENSE-APACHE; do
        cmp "$licence" "$root/$licence" || fail "$name lacks the checkout's $licence"
    done
    [ -s README.md ] || fail "$name has no README"
    expected='(Cargo\.(toml|toml\.orig|lock)|\.cargo_vcs_info\.json|LICENSE-[A-Z]+|README\.md|build\.rs|(src|starter|assets|guide|templates)/.*)'
    [ "$name" != layoutc-schemas ] || expected="($expected|lib\.rs|embedded\.rs|layoutc\.schema\.json|.*\.(yaml|md))"
    ! find . ! -type d | grep -vE "^\./$expected$" || fail "$name has stray files"
done

step "git: cargo install of layoutc and flver, and 'layoutc build' in an empty folder"
cd "$work"
# In a shared target folder, Cargo would take the build of an earlier copy of the workspace for this one.
cargo install --debug --locked --target-dir "$work/target" --root "$work/git" --git "$url" layoutc flver
check_commands "$work/git"
use_library git flver2 "{ git = \"$url\" }" ''
use_library git flver "{ git = \"$url\", default-features = false }" ''
use_macro git "git = \"$url\""

step "packages: cargo install of layoutc and flver, and 'layoutc build' with the sources gone"
echo "$patches" >"$work/patches.toml"
for command in layoutc flver; do
    cargo install --debug --locked --root "$work/packages" --config patches.toml --path "unpacked/$command-$version"
done
mv unpacked gone
check_commands "$work/packages"
mv gone unpacked
use_library packages flver2 "\"$version\"" "$patches"
use_library packages flver "{ version = \"$version\", default-features = false }" "$patches"
use_macro packages "path = \"$work/unpacked/"

cd "$work/repo"
[[ $(rustc --version) == "rustc $minimum."* ]] || export RUSTUP_TOOLCHAIN=$minimum
step "the rest runs on the minimum Rust version: $(rustc --version)"
[[ $(rustc --version) == "rustc $minimum."* ]] || fail "Rust $minimum is not installed"
for crate in $derived; do
    features=$(sed -n '/^\[features\]/,/^$/s/ = .*//p' "generated/$crate/Cargo.toml" | grep -v '^default$')
    step "$crate: builds with no feature, and with each of" $features
    for feature in '' $features; do
        cargo check --locked --package "$crate" --no-default-features --features "$feature"
    done
done
step "derived crates: rustdoc is complete and has no warnings, with every feature"
RUSTDOCFLAGS='-D warnings -D missing_docs' cargo doc --locked --no-deps --all-features $(printf -- '--package %s ' $derived)
step "all passed"
