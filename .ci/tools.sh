# shellcheck shell=bash
# Installs pinned tools outside the checkout, once. Sourced by the scripts in .ci, and by bench/run.

tools_dir=${DOTPACK_TOOLS_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/dotpack-tools}

# has_version PROGRAM PACKAGE VERSION: is it on PATH, at that version or a release of it? An empty VERSION takes any.
has_version() {
	local location
	location=$(command -v "$1") || return 1
	[[ -z $3 ]] && return
	[[ $("$location" --version 2>/dev/null) =~ [0-9]+\.[0-9]+\.[0-9]+ && ${BASH_REMATCH[0]}. == "$3".* ]] && return
	# Some conda-forge builds do not know their own version, but their environment does.
	compgen -G "${location%/bin/*}/conda-meta/$2-$3[.-]*.json" >/dev/null
}

# need_program PROGRAM PACKAGE [VERSION] leaves PROGRAM on PATH, from conda-forge unless it is there already.
need_program() {
	local program=$1 package=$2 version=${3:-}
	local prefix=$tools_dir/$package${version:+-$version}
	has_version "$program" "$package" "$version" && return
	if [[ ! -e $prefix/installed ]]; then
		if ! command -v micromamba >/dev/null; then
			echo "error: $package${version:+ $version} is needed. Put its \`$program\` on PATH, or install micromamba and this script will fetch it." >&2
			return 1
		fi
		echo "installing $package into $prefix" >&2
		rm -rf "$prefix"
		micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
			"$package${version:+=$version}" >&2 && touch "$prefix/installed" || return
	fi
	export PATH=$prefix/bin:$PATH
}

# need_go_program PROGRAM PACKAGE VERSION leaves PROGRAM on PATH, from the Go module proxy.
need_go_program() {
	local dir=$tools_dir/$1-$3
	[[ -x $dir/$1 ]] || GOBIN=$dir go install "$2@$3" || return
	export PATH=$dir:$PATH
}

# need_packages MANIFEST NAME [NPM_FLAG...] leaves the dependencies of a package.json in $tools_dir/NAME.
need_packages() {
	local manifest=$1 dir=$tools_dir/$2
	# The copy is made last, so an install that was cut short starts again.
	cmp -s "$manifest" "$dir/installed.json" && return
	echo "installing $manifest into $dir" >&2
	rm -rf "$dir" && mkdir -p "$dir" && cp "$manifest" "$dir/package.json" &&
		(cd "$dir" && npm install --no-audit --no-fund --loglevel=error "${@:3}" >&2) &&
		cp "$manifest" "$dir/installed.json"
}
