# shellcheck shell=bash
# What every check shares: strict mode, the checkout as working directory, and installing what is missing.

set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "${BASH_SOURCE[0]}")/.."

tools=${MASKED_AEAD_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/masked-aead}
PATH=$PATH:$tools/bin

step() { printf '\n== [%d s] %s\n' "$SECONDS" "$*"; }

fail() {
    echo "error: $*" >&2
    exit 1
}

has() { command -v "$1" >/dev/null; }

# need_debian PACKAGE...: it changes the system only in CI or when asked to, and otherwise prints the command.
need_debian() {
    local package missing=() as_root=()
    has dpkg-query || {
        echo "note: assuming that this system has its equivalents of Debian's $*" >&2
        return
    }
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    [[ -n ${CI:-}${MASKED_AEAD_INSTALL:-} ]] ||
        fail "packages are missing. Set MASKED_AEAD_INSTALL=1, or run: ${as_root[*]:+sudo }apt-get install ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends "${missing[@]}"
}

# need_cargo_tool CRATE: unoptimised, because the tools take longer to build than to run.
need_cargo_tool() {
    has "$1" || cargo install --quiet --locked --debug --root "$tools" "$1"
}

# use_conda NAME PACKAGE...: puts an environment with these packages first on the path.
use_conda() {
    local prefix=$tools/$1 action=create
    [[ -d $prefix/conda-meta ]] && action=install
    micromamba "$action" --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "${@:2}"
    PATH=$prefix/bin:$PATH
}

oldest_rust() { sed -n 's/^rust-version = "\(.*\)"/\1.0/p' Cargo.toml; }

current_rust() { rustc --version | cut -d ' ' -f 2; }

# use_rust VERSION [COMPONENT...]: from rustup if it has them already, else from conda-forge if there is a micromamba,
# else from rustup's server. Both call the components `rust-src` and `rust-std-TARGET`.
use_rust() {
    local version=$1 components=("${@:2}")
    if has micromamba && ! rustup_has "$@"; then
        use_conda "rust-$version" "rust=$version" "${components[@]/%/=$version}"
    else
        rustup_has "$@" || rustup toolchain install "$version" --profile minimal "${components[@]/#/--component=}"
        export RUSTUP_TOOLCHAIN=$version
    fi
}

rustup_has() {
    local installed component
    installed=$(RUSTUP_AUTO_INSTALL=0 rustup component list --installed --toolchain "$1" 2>/dev/null) || return
    for component in "${@:2}"; do
        grep -qx "$component" <<<"$installed" || return
    done
}

# use_target TARGET: makes Cargo build for it, with the current Rust if that has the target and otherwise the oldest
# that we support. Call it in a subshell.
use_target() {
    local linker=CARGO_TARGET_${1//-/_}_LINKER
    export CARGO_BUILD_TARGET=$1
    if [[ $1 == *-linux-gnu ]]; then
        local arch=${1%%-*}
        local -A debian_arch=([aarch64]=arm64 [i686]=i386 [s390x]=s390x)
        need_debian "gcc-$arch-linux-gnu" "libc6-dev-${debian_arch[$arch]}-cross"
        export "${linker^^}=$arch-linux-gnu-gcc"
    fi

    if [[ -d $(rustc --print target-libdir --target "$1") ]]; then
        return
    elif ! has micromamba || [[ $1 == aarch64-* || $1 == wasm32-* ]]; then
        use_rust "$(oldest_rust)" "rust-std-$1"
    else
        # conda-forge has no standard library for the other targets, so Cargo builds one.
        use_rust "$(oldest_rust)" rust-src
        export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std
        [[ $1 != *-none-* ]] || CARGO_UNSTABLE_BUILD_STD=core,alloc
    fi
}

# The folders under crates/ that hold a family of schemes. `chunked` and `storage` use `mode` too, but are formats.
families() { grep -l '^mode[. ]' crates/*/Cargo.toml | cut -d / -f 2 | grep -vxE "chunked|storage"; }

# package_in FOLDER
package_in() { sed -n '0,/^name = /s/^name = "\(.*\)"/\1/p' "$1/Cargo.toml"; }
