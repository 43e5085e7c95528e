# shellcheck shell=bash disable=SC2154 # .ci/wine sources this, and sets the variables
# Takes two copies of a project through the same steps, one with each build. After every step the exit codes,
# the output, and the names and bytes of all files must be the same.

# same_files A B compares two folders, but for what belongs to one checkout.
same_files() { diff --recursive --unified --exclude=.git --exclude=local "$scratch/$1" "$scratch/$2"; }

as_user() { env --ignore-environment --chdir="$scratch/$1" HOME="$scratch/home" PATH="$PATH" "${@:2}" </dev/null; }

# edit COMMAND runs a shell command in each copy.
edit() { as_user linux sh -ec "$1" && as_user windows sh -ec "$1"; }

# both CODE ARGUMENT... runs dotpack in each copy.
both() {
	local want=$1 linux=0 windows=0
	shift
	as_user linux "$scratch/dotpack/dotpack" "$@" >"$scratch/linux.out" 2>&1 || linux=$?
	in_debian /prefix/drive_c/work/windows wine ../dotpack/dotpack.exe "$@" >"$scratch/windows.out" 2>&1 || windows=$?
	if [[ $linux != "$want" || $windows != "$want" ]]; then
		tail -n +1 "$scratch"/{linux,windows}.out >&2
		fail "dotpack $*: exit code $linux on Linux and $windows on Windows, want $want"
	fi
	diff --unified "$scratch"/{linux,windows}.out || fail "dotpack $*: the output differs"
	same_files linux windows || fail "dotpack $*: the files differ"
	echo "same  dotpack $*"
}

remember() { cp -r "$scratch/windows" "$scratch/$1"; }

back_at() { same_files "$1" windows || fail "the files are not back at: $1"; }

# listed PATH wants a file in that very spelling, which the Linux folder behind wine's drive shows.
listed() { [[ -e $scratch/windows/$1 ]] || fail "there is no $1"; }

mkdir "$scratch"/{linux,windows,home}
cp -r examples/starter/overlay "$scratch/linux/team"
cp -r examples/starter/overlay "$scratch/windows/team"
edit 'printf "# Notes\r\n\r\nOurs, with CRLF.\r\n" >AGENTS.md
	printf "{\r\n\t\"mcpServers\": {\"own\": {\"command\": \"own\"}}\r\n}" >.mcp.json
	printf "#!/bin/sh\n" >team/skills/release-notes/draft.sh
	chmod +x team/skills/release-notes/draft.sh
	printf "\000\377\r\n" >team/skills/release-notes/größe.bin
	git init --quiet --template=
	git add --all
	git config core.fileMode false' # as on Windows, so that executable bits come from the index

both 0 init --hosts claude-code,codex,gemini-cli,opencode,qwen-code
both 0 add ./team
both 0 mcp add docs -- docs-mcp --stdio
both 0 hook add guard --event PreToolUse --matcher Bash -- git diff --check
edit 'echo "permissions: deny: [\"Bash(git push *)\", \"Read(./.env)\"]" >>dotpack.cue'
remember declared
both 0 plan
both 2 check
both 0 apply --yes
listed .claude/skills/release-notes/größe.bin
edit 'git add --all && git update-index --chmod=+x .agents/skills/*/draft.sh .claude/skills/*/draft.sh'
both 0 check
remember applied

edit 'echo "By hand." >>.claude/agents/reviewer.md; rm .gemini/commands/explain.toml'
remember drifted
both 2 check
both 0 apply --yes --force
back_at applied
both 0 revert --yes
back_at drifted
both 0 apply --yes --force

edit 'mv team/skills/release-notes/template.md team/skills/release-notes/Template.md'
both 2 check
both 0 apply --yes
listed .claude/skills/release-notes/Template.md
both 0 check
both 0 revert --yes
edit 'mv team/skills/release-notes/Template.md team/skills/release-notes/template.md'
back_at applied

both 0 destroy --yes
mkdir "$scratch/declared/.dotpack" # it holds the history, by which destroy can be reverted
back_at declared
