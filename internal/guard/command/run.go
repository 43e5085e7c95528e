package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/limit"
)

// start follows a command as it stands in a text.
func (w *walker) start(words []word, written string, c context) (printed string) {
	if c.layers == 0 {
		w.parts++
		c.part = w.parts
	}
	at := len(w.Runs)
	printed = w.run(words, c)
	if at < len(w.Runs) && w.spend(len(written)) {
		w.Runs[at].Written = written
	}
	return printed
}

// run records a command, then what it runs in turn and the files that it names.
func (w *walker) run(words []word, c context) (printed string) {
	if len(words) == 0 {
		return ""
	}
	c.layers++
	w.Cut = w.Cut || c.layers > limit.CommandLayers
	var written []string
	for _, word := range words {
		if !w.spend(len(word.pattern) + len(word.written)) {
			return ""
		}
		if word.written != "" {
			written = append(written, word.written)
		}
	}
	text := strings.Join(written, " ")
	run := Simple{Words: texts(words), Text: text, Written: text, Route: c.route, Part: c.part}
	if c.piped > 0 {
		run.Upstream = len(w.Runs) + 1 - c.piped
	}
	w.Runs = append(w.Runs, run)

	program, args := words[0].text(), words[1:]
	name := programName(program)
	if strings.Contains(words[0].written, `:\`) {
		name = programName(w.loose(words[0].written).text())
	}
	if name != program && name != "" {
		return w.run(append([]word{literal(name)}, args...), c.by(Respelled))
	}
	head := words[:1:1]
	if len(args) > 0 && among(name+":"+args[0].pattern, "docker:compose podman:compose") {
		name, head, args = "docker-compose", words[:2:2], args[1:]
	}
	if valued, ok := globalOptions(name); ok && len(args) > 0 && strings.HasPrefix(args[0].pattern, "-") {
		defer w.restore(w.place)
		a := leading(args, valued)
		w.enter(a.values("-C")...)
		if len(a.operands) == 0 {
			return ""
		}
		return w.run(append(head, a.operands...), c.by(Respelled|Optioned))
	}
	if printed, ok := w.wrapper(name, args, c); ok {
		return printed
	}
	w.shell(name, args, c)
	w.operands(name, args, c)
	return w.builtin(name, args, c)
}

// globalOptions knows the programs that take options before a subcommand, and which of those take a value.
func globalOptions(program string) (valued string, ok bool) {
	switch program {
	case "git":
		return "-C -c --git-dir --work-tree --namespace --config-env --attr-source", true
	case "gh", "glab":
		return "-R --repo", true
	case "npm", "pnpm", "yarn", "bun":
		return "-C -F -w --prefix --dir --cwd --filter --workspace --registry --loglevel --userconfig", true
	case "docker", "podman":
		return "-H -c -l --host --context --config --log-level", true
	case "docker-compose":
		return "-f -p --file --project-name --project-directory --profile --env-file", true
	case "uv", "poetry":
		return "-C --directory --project", true
	case "kubectl", "helm", "oc":
		return "-n -s --namespace --context --kube-context --kubeconfig --cluster --user --server --as", true
	case "aws", "gcloud":
		return "--profile --region --output --endpoint-url --project --account", true
	case "cargo", "go", "make":
		return "-C -Z -f --config --color", true
	case "terraform", "tofu", "pip", "pip3", "systemctl":
		return "", true
	}
	return "", false
}

// wrapping is how a program takes the command that it runs.
type wrapping struct {
	way      Route
	valued   string // its options that take a value
	operands int    // how many operands come before the command
	folder   string // its options that name the working folder
	text     string // its options whose value is the command as text
}

func wrappingOf(program string) wrapping {
	switch program {
	case "nohup", "command", "builtin", "noglob":
		return wrapping{way: Wrapped}
	case "timeout", "gtimeout":
		return wrapping{way: Wrapped, valued: "-k -s --kill-after --signal", operands: 1}
	case "time":
		return wrapping{way: Wrapped, valued: "-f -o --format --output"}
	case "nice":
		return wrapping{way: Wrapped, valued: "-n --adjustment"}
	case "stdbuf":
		return wrapping{way: Wrapped, valued: "-i -o -e --input --output --error"}
	case "xargs":
		return wrapping{way: Wrapped, valued: "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs"}
	case "env":
		return wrapping{way: Launched, valued: "-u --unset", folder: "-C --chdir", text: "-S --split-string"}
	case "sudo", "doas":
		return wrapping{way: Launched, valued: "-C -g -h -p -R -r -T -t -U -u --user --group", folder: "-D --chdir"}
	case "exec":
		return wrapping{way: Launched, valued: "-a"}
	case "ionice":
		return wrapping{way: Launched, valued: "-c -n --class --classdata"}
	case "flock":
		return wrapping{way: Launched, valued: "-E -w --timeout", operands: 1}
	case "taskset", "chrt":
		return wrapping{way: Launched, operands: 1}
	case "npx", "bunx", "uvx":
		return wrapping{way: Launched | Indirect, valued: "-p --package --from --with", text: "-c --call"}
	case "setsid", "busybox", "caffeinate", "unbuffer", "nocorrect", "call":
		return wrapping{way: Launched}
	}
	return wrapping{}
}

// wrapper follows the command that a program such as timeout or sudo runs.
func (w *walker) wrapper(program string, args []word, c context) (printed string, isWrapper bool) {
	how := wrappingOf(program)
	if len(args) > 0 && among(program+":"+args[0].pattern, runners) {
		const valued = "-p --with --project --package --python --extra --group --env-file"
		how, args = wrapping{way: Launched | Indirect, valued: valued, folder: "--directory"}, args[1:]
	}
	if how.way == 0 {
		return "", false
	}
	a := leading(args, how.valued+" "+how.folder+" "+how.text)
	inner := a.from(how.operands)
	switch {
	case program == "command" && a.has("-v -V"):
		return join(inner), true
	case program == "xargs":
		if len(a.options) > 0 {
			how.way = Launched | Indirect
		}
		if c.input != "" {
			how.way |= Expanded
		}
		w.mention(Read, program, c, a.values("-a --arg-file")...)
		inner, c.input = withInput(inner, join(a.values("-I")), c.input), ""
	case program == "flock" && len(inner) > 1 && among(inner[0].pattern, "-c --command"):
		w.script(inner[1].text(), c.by(InShell))
		return "", true
	}
	if how.way.Has(Launched) {
		defer w.restore(w.place)
	}
	c = c.by(how.way)
	w.enter(a.values(how.folder)...)
	for _, text := range a.values(how.text) {
		w.script(text.text()+" "+join(inner), c.by(InShell))
	}
	for len(inner) > 0 && isAssignment(inner[0].pattern) {
		inner, c = inner[1:], c.by(Assigned)
	}
	if how.way.Has(Indirect) && len(inner) > 0 {
		if name, _, hasVersion := strings.Cut(inner[0].pattern, "@"); hasVersion && name != "" { // as in wrangler@latest
			w.run(append([]word{literal(unescape(name))}, inner[1:]...), c)
		}
	}
	return w.run(inner, c), true
}

// runners are the programs, each with its first argument, that run a command in a project's environment.
const runners = "uv:run poetry:run pipenv:run pdm:run pipx:run python:-m python3:-m py:-m bundle:exec " +
	"npm:exec npm:x pnpm:exec pnpm:dlx yarn:exec yarn:dlx bun:x"

// withInput returns the command that xargs makes of its input.
func withInput(words []word, placeholder, input string) []word {
	if len(words) == 0 || input == "" {
		return words
	}
	var items []word
	for item := range strings.FieldsSeq(input) {
		items = append(items, word{pattern: escape(item)})
	}
	if placeholder == "" {
		return slices.Concat(words, items)
	}
	return substitute(words, placeholder, items)
}

// substitute puts items in place of the first word that is the placeholder.
func substitute(words []word, placeholder string, items []word) []word {
	at := slices.IndexFunc(words, func(w word) bool { return w.text() == placeholder })
	if at < 0 {
		return words
	}
	return slices.Concat(words[:at], items, words[at+1:])
}

// shell follows the text that a program gives to a shell.
func (w *walker) shell(program string, args []word, c context) {
	input := c.input
	c.input = ""
	c = c.by(InShell)
	switch strings.ToLower(program) {
	case "eval", "iex", "invoke-expression":
		w.script(join(args), c)
		return
	case "trap":
		defer w.restore(w.place)
		w.script(join(leading(args, "").first()), c)
	case "watch":
		defer w.restore(w.place)
		w.script(join(leading(args, "-n --interval").operands), c)
	case "su", "runuser", "script":
		defer w.restore(w.place)
		w.script(join(mixed(args, "-c --command").values("-c --command")), c)
	case "cmd", "powershell", "pwsh":
		defer w.restore(w.place)
		w.script(windowsText(args), c)
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "fish":
		defer w.restore(w.place)
		switch a := leading(args, "-o -O --rcfile --init-file"); {
		case a.has("-n"):
		case a.has("-c") && c.route.Has(Unparsed):
			w.script(join(a.operands), c)
		case a.has("-c"):
			for i, argument := range a.from(1)[:min(len(a.from(1)), 10)] {
				w.variables[string(rune('0'+i))] = argument.pattern
			}
			w.script(join(a.first()), c)
		case len(a.operands) == 0 || a.has("-s"):
			w.script(input, c)
		default:
			w.run(append([]word{asProgram(a.operands[0])}, a.from(1)...), c)
		}
	}
}

// asProgram returns ./deploy.sh for deploy.sh, as a rule would name the script.
func asProgram(script word) word {
	if strings.Contains(script.pattern, "/") {
		return script
	}
	return literal("./" + script.text())
}

// builtin follows the working folder, and returns what the simplest commands print.
func (w *walker) builtin(program string, args []word, c context) (printed string) {
	switch strings.ToLower(program) {
	case "cd", "pushd", "chdir", "set-location", "sl", "push-location":
		switch a := leading(args, ""); {
		case join(args) == "-":
			w.back()
		case len(a.operands) == 0:
			w.enter(literal(w.folders.Home))
		default:
			w.enter(a.operands[len(a.operands)-1])
		}
	case "popd", "pop-location":
		w.back()
	case "pwd":
		return w.dir
	case "git":
		if join(args) == "rev-parse --show-toplevel" {
			return w.folders.Project
		}
	case "echo", "which":
		return join(leading(args, "").operands)
	case "printf":
		if len(args) > 1 {
			return strings.Join(texts(args[1:]), "\n")
		}
		return ansiText(join(args))
	case "cat":
		if len(args) == 0 {
			return c.input
		}
	}
	return ""
}

func (w *walker) enter(folders ...word) {
	for _, folder := range folders {
		if isWindowsPath(folder) {
			folder = w.loose(folder.written)
		}
		if w.spend(len(w.dir)) {
			w.dir, w.previous = Locate(w.dir, unescape(withoutUnknown(folder.pattern))), w.dir
		}
	}
}

func (w *walker) back() { w.dir, w.previous = cmp.Or(w.previous, w.dir), w.dir }
