#!/bin/sh
# Installs a release of dotpack, after verifying its checksum. All is in braces, so that a copy of this script that
# was cut short runs nothing.
{
set -eu

usage() {
	cat <<'END'
usage: install.sh [--version VERSION] [--dir FOLDER] [--base-url URL]

  --version   a release such as 0.2.0, or latest (the default)      DOTPACK_VERSION
  --dir       where to put the program (default: ~/.local/bin)      DOTPACK_INSTALL_DIR
  --base-url  a mirror of the releases, laid out as on GitHub       DOTPACK_BASE_URL

Exit codes: 0 installed, 3 no release binary is to be had, 1 any other failure, such as a wrong checksum.
END
}

fail() {
	printf 'error: %s\n' "$1" >&2
	exit "${2:-1}"
}

# unavailable is the one failure after which a caller may build from source instead.
unavailable() { fail "$1" 3; }

has() { command -v "$1" >/dev/null 2>&1; }

# download URL FILE
download() {
	if has curl; then
		curl --fail --silent --show-error --location --proto-redir =https --connect-timeout 30 \
			--speed-limit 1 --speed-time 60 --output "$2" --url "$1"
	elif has wget; then
		wget -q -T 60 -O "$2" -- "$1"
	else
		fail "downloading needs curl or wget; install one of them"
	fi
}

# sha256 reads stdin, since these programs escape some file names in their output.
sha256() {
	if has sha256sum; then
		sha256sum
	elif has shasum; then
		shasum -a 256
	else
		fail "verifying the download needs sha256sum or shasum; install one of them"
	fi
}

version=${DOTPACK_VERSION:-latest}
dir=${DOTPACK_INSTALL_DIR:-}
base=${DOTPACK_BASE_URL:-https://github.com/dotpack/dotpack/releases}
while [ $# -gt 0 ]; do
	case $1 in --*=*) flag=$1 && shift && set -- "${flag%%=*}" "${flag#*=}" "$@" ;; esac
	case $1 in
	-h | --help) usage && exit ;;
	--version | --dir | --base-url) [ -n "${2:-}" ] || fail "$1 needs a value; see --help" ;;
	*) fail "unknown argument $1; see --help" ;;
	esac
	case $1 in
	--version) version=$2 ;;
	--dir) dir=$2 ;;
	--base-url) base=$2 ;;
	esac
	shift 2
done
[ -n "$dir" ] || [ -n "${HOME:-}" ] || fail "HOME is not set; name a folder with --dir"
dir=${dir:-$HOME/.local/bin}
case $dir in
/* | ?:*) ;;
\~/*) dir=${HOME:?}/${dir#??} ;; # a variable of a CI job is not expanded
*) dir=$PWD/$dir ;;
esac
[ "$dir" = / ] || dir=${dir%/}

version=${version#v}
case $version in
*[!0-9A-Za-z.+-]*) release= ;;
latest) release=${base%/}/latest/download ;;
[0-9]*.[0-9]*.[0-9]*) release=${base%/}/download/v$version ;;
*) release= ;;
esac
[ -n "$release" ] || fail "the version must be a whole one, such as 0.2.0, or latest"

program=dotpack format=tar.gz
case $(uname -s) in
Linux) os=linux ;;
Darwin) os=darwin ;;
MINGW* | MSYS* | CYGWIN*) os=windows program=dotpack.exe format=zip ;;
*) unavailable "there is no release binary for $(uname -s); build dotpack with Go" ;;
esac
case $(uname -m) in
x86_64 | amd64) arch=amd64 ;;
aarch64 | arm64) arch=arm64 ;;
*) unavailable "there is no release binary for $(uname -m); build dotpack with Go" ;;
esac

staged=
scratch=$(mktemp -d)
trap 'rm -rf "$scratch" ${staged:+"$staged"}' EXIT
trap 'exit 1' HUP INT TERM

download "$release/checksums.txt" "$scratch/checksums.txt" ||
	unavailable "cannot download $release/checksums.txt; check the version and the network"

suffix=_${os}_$arch.$format
if [ "$version" = latest ]; then
	version=$(sed -n "s/^.*  dotpack_\([0-9][0-9A-Za-z.+-]*\)$suffix\$/\1/p" "$scratch/checksums.txt" | head -n 1)
	[ -n "$version" ] || fail "$release/checksums.txt has no checksum for ${os}_$arch, so nothing was installed"
	# By its own name, in case a release is made meanwhile.
	release=${base%/}/download/v$version
fi
archive=dotpack_$version$suffix
wanted=$(awk -v name="$archive" '$2 == name { print $1 }' "$scratch/checksums.txt")
[ -n "$wanted" ] || fail "$release/checksums.txt has no checksum for $archive, so nothing was installed"

download "$release/$archive" "$scratch/$archive" ||
	fail "cannot download all of $release/$archive, so nothing was installed; try again"
got=$(sha256 <"$scratch/$archive") || exit 1
[ "${got%% *}" = "$wanted" ] ||
	fail "the checksum of $release/$archive is ${got%% *}, not $wanted, so nothing was installed; do not use that file"

# The program is tried beside its place and then renamed, so that a hook never starts half of it.
mkdir -p "$dir" || fail "cannot make $dir; name another folder with --dir"
[ ! -d "$dir/$program" ] || fail "$dir/$program is a folder; move it, or name another place with --dir"
staged=$(mktemp -d "$dir/.dotpack.XXXXXX") || fail "cannot write to $dir; name another folder with --dir"
if [ $format = zip ]; then
	unzip -p "$scratch/$archive" $program
else
	tar -xzOf - $program <"$scratch/$archive"
fi >"$staged/$program" || fail "cannot unpack $program from $archive, so nothing was installed"
chmod 755 "$staged/$program"
"$staged/$program" --version >/dev/null </dev/null || fail "$program does not run from $dir, so nothing was installed"
mv -f "$staged/$program" "$dir/$program" || fail "cannot replace $dir/$program; end the programs that use it"

printf 'Installed dotpack %s in %s.\n' "$version" "$dir"
case :$PATH: in
*:"$dir":*) ;;
*) echo "Add that folder to PATH, where git hooks and agents look for dotpack." ;;
esac
}
