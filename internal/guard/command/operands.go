package command

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/guard/patch"
)

// use records the files that one program names.
type use struct {
	*walker
	program string
	context context
}

func (u use) readsAll(files ...word) { u.mention(Read, u.program, u.context, files...) }
func (u use) writes(files ...word)   { u.mention(Write, u.program, u.context, files...) }
func (u use) removes(files ...word)  { u.mention(Remove, u.program, u.context, files...) }

// reads is for a program that, unlike one for readsAll, does not go into folders.
func (u use) reads(files ...word) {
	added := u.mention(Read, u.program, u.context, files...)
	for i := range added {
		added[i].isShallow = true
	}
}

// operands records the files that a program's arguments name. A program that only lists, as ls does, names none.
func (w *walker) operands(program string, args []word, c context) {
	u := use{w, program, c}
	switch program {
	case "cat", "tac", "nl", "less", "more", "bat", "batcat", "wc", "od", "xxd", "hexdump", "strings", "base64",
		"base32", "md5sum", "sha1sum", "sha256sum", "sha512sum", "shasum", "cksum", "cmp", "comm", "join", "paste",
		"column", "fold", "fmt", "pr", "rev", "expand", "split", "iconv", "zcat", "view", "uniq":
		u.reads(mixed(args, "").operands...)
	case "head", "tail":
		u.reads(mixed(args, "-n -c --lines --bytes").operands...)
	case "cut":
		u.reads(mixed(args, "-b -c -d -f --delimiter --fields").operands...)
	case "diff":
		u.reads(mixed(args, "-x -I -L --exclude --label").operands...)
	case "sort":
		a := mixed(args, "-k -t -o --output")
		u.reads(a.operands...)
		u.writes(a.values("-o --output")...)
	case "source", ".":
		u.reads(leading(args, "").first()...)
	case "grep", "egrep", "fgrep", "zgrep", "rg", "ag", "ack":
		u.search(args)
	case "sed", "gsed":
		u.filter(slices.DeleteFunc(slices.Clone(args), func(w word) bool { return w.pattern == "" }),
			"-e --expression", "-l", "-i --in-place")
	case "awk", "gawk", "mawk":
		u.filter(args, "-e", "-F -v -i", "-i")
	case "perl", "ruby":
		if leading(args, "-e -E -I -M -m -r").has("-n -p -i") { // else the operands are the script's own
			u.filter(args, "-e -E", "-I -M -m -r", "-i")
		}
	case "jq", "yq":
		if len(args) > 0 && among(args[0].pattern, "e eval ea eval-all") {
			args = args[1:]
		}
		u.filter(withoutPairs(args, "--arg --argjson"), "", "-o --indent", "-i --inplace")
	case "tee", "mkdir", "rmdir", "vi", "vim", "nvim", "nano", "ed":
		u.writes(mixed(args, "-m -c").operands...)
	case "touch", "truncate":
		u.writes(mixed(args, "-d -r -s -t --date --reference --size").operands...)
	case "chmod", "chown", "chgrp":
		if a := mixed(args, ""); a.has("-r -w -x --reference") { // no operand is the mode
			u.writes(a.operands...)
		} else {
			u.writes(a.from(1)...)
		}
	case "rm", "unlink", "shred", "trash":
		u.removes(mixed(args, "").operands...)
	case "cp", "mv", "ln", "install":
		a := mixed(args, "-t -S -m -o -g --target-directory --suffix")
		u.copy(append(a.operands, a.values("-t --target-directory")...), program == "mv")
	case "rsync", "scp":
		u.copy(mixed(args, "-e -f -i -o --exclude --include --exclude-from --filter").operands, false)
	case "dd":
		u.reads(withPrefix(args, "if=")...)
		u.writes(withPrefix(args, "of=")...)
	case "gzip", "bzip2", "xz", "zstd":
		u.reads(mixed(args, "").operands...)
	case "tar":
		u.tar(args)
	case "zip":
		if at := slices.IndexFunc(args, func(w word) bool { return among(w.pattern, "-x --exclude") }); at >= 0 {
			args = args[:at]
		}
		a := mixed(args, "")
		u.writes(a.first()...)
		u.readsAll(a.from(1)...)
	case "curl":
		const sent = "-d -F --data --data-binary --json --form"
		a := mixed(args, sent+" -o -T -H -X -u --output --upload-file")
		u.writes(a.values("-o --output")...)
		u.reads(a.values("-T --upload-file")...)
		for _, value := range a.values(sent) {
			name, _, _ := strings.Cut(value.pattern, "@")
			if name == "" || strings.HasSuffix(name, "=") {
				u.reads(withPrefix([]word{value}, name+"@")...)
			}
		}
	case "patch":
		u.writes(mixed(args, "-p -i -d -o -r -F --input").first()...)
	case "unzip":
		a := mixed(args, "-d -x -P")
		u.reads(a.first()...)
		u.writes(a.values("-d")...)
	case "wget":
		u.writes(mixed(args, "-O --output-document").values("-O --output-document")...)
	case "find":
		u.find(args)
	case "git":
		u.git(args)
	case "apply_patch", "applypatch":
		u.patch(c.input + "\n" + join(args))
	default:
		u.windows(args)
	}
}

func withPrefix(args []word, prefix string) []word {
	var values []word
	for _, arg := range args {
		if value, ok := arg.after(prefix); ok {
			values = append(values, value)
		}
	}
	return values
}

// withoutPairs drops the options that take two values, with those.
func withoutPairs(args []word, options string) []word {
	var rest []word
	for i := 0; i < len(args); i++ {
		if among(args[i].pattern, options) {
			i += 2
		} else {
			rest = append(rest, args[i])
		}
	}
	return rest
}

func (u use) search(args []word) {
	valued := "-e -f -m -A -B -C -d --regexp --file --max-count --context --include --exclude --exclude-dir" +
		" --after-context --before-context"
	isRecursive := !strings.HasSuffix(u.program, "grep")
	if isRecursive {
		valued += " -g -t -T -r -j -M --glob --iglob --type --type-not --replace --max-depth --ignore --ignore-dir" +
			" -E -G --encoding --color --colors --sort --sortr --max-columns --max-filesize --threads --ignore-file"
	}
	a := mixed(args, valued)
	if a.has("--files") {
		return
	}
	files := a.operands
	if !a.has("-e -f --regexp --file") {
		files = a.from(1)
	}
	switch {
	case !isRecursive && !a.has("-r -R --recursive"):
		u.reads(files...)
	case len(files) == 0:
		u.readsAll(literal("."))
	default:
		u.readsAll(files...)
	}
	u.reads(a.values("-f --file")...)
	for _, name := range a.values("--include -g --glob") {
		if !strings.HasPrefix(name.pattern, "!") {
			u.reads(literal(name.text()))
		}
	}
}

// filter is for a program whose first operand is a script, unless one of the options in script, or -f, gives it.
func (u use) filter(args []word, script, valued, inPlace string) {
	a := mixed(args, script+" -f --file "+valued)
	files := a.operands
	if !a.has(script + " -f --file") {
		files = a.from(1)
	}
	u.reads(a.values("-f --file")...)
	u.reads(files...)
	if a.has(inPlace) {
		u.writes(files...)
	}
}

// copy takes the last operand for the destination.
func (u use) copy(operands []word, moves bool) {
	if len(operands) < 2 {
		return
	}
	sources, destination := operands[:len(operands)-1], operands[len(operands)-1]
	u.readsAll(sources...)
	if moves {
		u.removes(sources...)
	}
	for _, source := range sources {
		added := u.mention(Write, u.program, u.context, destination)
		for i := 0; i < len(added) && u.spend(pathCost*len(source.pattern)); i++ {
			// With cp -r a/. b, or rsync a/ b, it is what a holds that goes into b.
			if !strings.HasSuffix(source.pattern, ".") && (u.program != "rsync" || !strings.HasSuffix(source.pattern, "/")) {
				added[i].sources = source.pattern
			}
		}
	}
}

func (u use) tar(args []word) {
	if len(args) > 0 && !strings.HasPrefix(args[0].pattern, "-") {
		args = append([]word{literal("-" + args[0].text())}, args[1:]...)
	}
	defer u.restore(u.place)
	a := mixed(args, "-f -C -X -T --file --directory --exclude")
	if a.has("-c -r -u --create") {
		u.writes(a.values("-f --file")...)
		u.enter(a.values("-C --directory")...)
		u.readsAll(a.operands...)
		return
	}
	u.reads(a.values("-f --file")...)
	if a.has("-x --extract") {
		u.writes(a.values("-C --directory")...)
	}
}

// find takes what it finds to be each starting point, with the name that it looks for, if there is one.
func (u use) find(args []word) {
	end := slices.IndexFunc(args, func(w word) bool { return strings.IndexAny(w.pattern, "-!(") == 0 })
	if end < 0 {
		return
	}
	found, tests := slices.Clone(args[:end]), args[end:]
	if end == 0 {
		found = []word{literal(".")}
	}
	names := texts(tests)
	at := slices.Index(names, "-name")
	if at >= 0 && at+1 < len(names) && (at == 0 || !among(names[at-1], "! -not")) && !slices.Contains(names, "-prune") {
		for i := 0; i < len(found) && u.spend(len(names[at+1])); i++ {
			found[i] = literal(found[i].text() + "/" + names[at+1])
		}
	}
	for i := 0; i < len(names) && !u.Cut; i++ {
		if names[i] == "-delete" {
			u.writes(found...)
		} else if among(names[i], "-exec -execdir -ok -okdir") {
			first := i + 1
			for i < len(names) && !among(names[i], "; +") {
				i++
			}
			u.run(substitute(tests[first:i], "{}", found), u.context.by(Launched|Indirect))
		}
	}
}

func (u use) git(args []word) {
	if len(args) == 0 {
		return
	}
	a := mixed(args[1:], "-s -S -G -L --source")
	var paths []word // what follows --, where no revision can stand
	if at := slices.Index(texts(args), "--"); at >= 0 {
		paths = args[at+1:]
	}
	switch args[0].pattern {
	case "log":
		if a.has("-p --patch") {
			u.gitShows(a, paths)
		}
	case "grep":
		u.gitShows(arguments{operands: paths}, paths)
	case "show", "diff", "blame", "cat-file":
		if !a.has("--stat --numstat --name-only --name-status --quiet") {
			u.gitShows(a, paths)
		}
	case "rm":
		if !a.has("--cached") {
			u.removes(a.operands...)
		}
	case "mv":
		u.copy(a.operands, true)
	case "restore":
		if a = mixed(args[1:], "-s --source"); !a.has("-S --staged") || a.has("-W --worktree") {
			u.writes(a.operands...)
		}
	case "checkout":
		u.writes(paths...)
	}
}

// gitShows records the operands that are files. The last of them are the paths.
func (u use) gitShows(a arguments, paths []word) {
	for i, operand := range a.operands {
		revision, _, _ := strings.Cut(operand.pattern, ":")
		file, hasRevision := operand.after(revision + ":")
		if hasRevision {
			operand = file
		}
		if strings.IndexAny(operand.pattern, "!^(") == 0 { // :!path and :(exclude)path leave a path out
			continue
		}
		added := u.mention(Read, u.program, u.context, operand)
		for j := range added {
			added[j].isShallow, added[j].mayBeOther = true, !hasRevision && i < len(a.operands)-len(paths)
		}
	}
}

func (u use) patch(text string) {
	if !u.spend(len(text)) {
		return
	}
	for _, change := range patch.Parse(text) {
		u.writes(word{pattern: escape(change.Path)}, word{pattern: escape(change.MoveTo)})
		if u.Cut {
			return
		}
		change.Path = Locate(u.dir, change.Path)
		if change.MoveTo != "" {
			change.MoveTo = Locate(u.dir, change.MoveTo)
		}
		u.Changes = append(u.Changes, change)
	}
}
