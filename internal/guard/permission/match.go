package permission

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/guard/command"
	"github.com/dotpack/dotpack/value"
)

// unseen are the routes by which Claude Code's own rules do not see a command.
const unseen = command.Launched | command.InShell | command.Respelled

// Matches reports whether Claude Code would stop the call if the rule were in its deny list.
func (r Rule) Matches(call Call, folders Folders) bool {
	_, ok := newTrial(call, folders).first([]Rule{r}, Deny)
	return ok
}

// Selects reports whether Claude Code would run a hook for the call if the rule were its `if`.
func (r Rule) Selects(call Call, folders Folders) bool {
	t := newTrial(call, folders)
	if !r.covers(call.Tool, call.Lenient) {
		return false
	}
	if _, ok := r.commandGlob(); ok && t.script().Cut {
		return true
	}
	_, ok := t.first([]Rule{r}, Ask)
	return ok
}

// trial is one call being compared with rules. It works out what they need of the call once, and only if one does.
type trial struct {
	Call
	folders Folders
	isWide  bool // see the spellings that Claude Code misses

	parsed   *command.Script
	texts    []string
	anchors  *anchors
	files    []file
	hasFiles bool
}

// file is a file that a call touches.
type file struct {
	access    command.Access
	location  string
	spellings []string // as given and, if that differs, with links followed; as [posix] gives them
}

func newTrial(call Call, folders Folders) *trial {
	folders.Working = cmp.Or(folders.Working, folders.Project)
	return &trial{Call: call, folders: folders}
}

// first returns the first rule of a deny or ask list that matches.
func (t *trial) first(rules []Rule, list Decision) (Rule, bool) {
	for i, r := range rules {
		if p, ok := r.Path(); ok && t.touches(r, p, list, rules[i+1:]) || !ok && t.matches(r) {
			return r, true
		}
	}
	return Rule{}, false
}

// matches is for every rule but one with a path.
func (t *trial) matches(r Rule) bool {
	isShell := t.isWide && r.Tool == "Bash" && subjectOf(t.Tool) == aCommand
	if !isShell && !r.covers(t.Tool, t.Lenient) || r.IsException() {
		return false
	}
	if r.IsWhole() {
		return true
	}
	if name, pattern, ok := r.Parameter(); ok {
		text, isSet := scalar(t.Input.Get(name))
		return isSet && matchText(pattern, text)
	}
	if glob, ok := r.commandGlob(); ok {
		return slices.ContainsFunc(t.commandTexts(), func(text string) bool { return t.matchCommand(glob, text) })
	}
	if domain, ok := r.Domain(); ok {
		return matchDomain(domain, hostOf(t.Subject))
	}
	if subjectOf(r.Tool) != aName {
		return false
	}
	if prefix, ok := strings.CutSuffix(r.Specifier, ":*"); ok && prefix == t.Subject {
		return true
	}
	return matchCommand(r.Specifier, t.Subject)
}

func scalar(v value.Value) (string, bool) {
	switch v := v.(type) {
	case value.String:
		return string(v), true
	case value.Number:
		return string(v), true
	case value.Bool:
		if v {
			return "true", true
		}
		return "false", true
	}
	return "", false
}

func hostOf(address string) string {
	// Browsers and fetch take a backslash for a slash, and need no slashes after the scheme.
	address = strings.ReplaceAll(strings.TrimSpace(address), `\`, "/")
	if scheme, rest, ok := strings.Cut(address, ":"); ok && (strings.HasPrefix(rest, "/") || isWebScheme(scheme)) {
		address = rest
	}
	address = strings.TrimLeft(address, "/")
	if end := strings.IndexAny(address, "/?#"); end >= 0 {
		address = address[:end]
	}
	address = address[strings.LastIndexByte(address, '@')+1:]
	if plain, err := url.PathUnescape(address); err == nil {
		address = plain
	}
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: address}).Hostname()), ".")
}

func isWebScheme(s string) bool { return strings.EqualFold(s, "http") || strings.EqualFold(s, "https") }

// matchDomain lets a wildcard cross dots only if it is the whole pattern or its first label.
func matchDomain(pattern, host string) bool {
	if pattern == "*" {
		return true
	}
	patterns, labels := strings.Split(pattern, "."), strings.Split(host, ".")
	if patterns[0] == "*" && len(labels) > len(patterns) {
		labels = labels[len(labels)-len(patterns):]
	}
	return slices.EqualFunc(patterns, labels, matchText)
}

func (t *trial) script() *command.Script {
	if t.parsed == nil {
		f := t.folders
		t.parsed = command.Parse(t.Subject, command.Folders{Project: f.Project, Working: f.Working, Home: f.Home})
	}
	return t.parsed
}

// commandTexts returns the whole line, and each spelling of each command in it.
func (t *trial) commandTexts() []string {
	if t.texts != nil {
		return t.texts
	}
	t.texts = []string{strings.TrimSpace(t.Subject)}
	for _, run := range t.script().Runs {
		if t.isWide || !run.Route.Has(unseen) {
			t.texts = append(t.texts, run.Written, run.Text, strings.Join(run.Words, " "))
		}
	}
	slices.Sort(t.texts)
	t.texts = slices.Compact(t.texts)
	return t.texts
}

func (t *trial) matchCommand(glob, text string) bool {
	if t.Tool == "PowerShell" {
		glob, text = strings.ToLower(glob), strings.ToLower(text)
	}
	return matchCommand(glob, text)
}

// touched returns the files that the call names.
func (t *trial) touched() []file {
	if t.hasFiles {
		return t.files
	}
	t.hasFiles = true
	switch subjectOf(t.Tool) {
	case aReadPath:
		folder := t.locate(t.Subject)
		t.add(command.Read, folder)
		if glob, _ := scalar(t.Input.Get("glob")); t.isWide && glob != "" && glob[0] != '!' {
			t.add(command.Read, filepath.Join(folder, glob))
		}
	case anEditedPath:
		t.add(command.Write, t.locate(t.Subject))
	case aCommand:
		seen := map[command.File]bool{}
		for _, f := range t.script().Files() {
			key := command.File{Location: f.Location, Access: f.Access}
			if !seen[key] && (t.isWide || isSeenByClaude(f)) {
				seen[key] = true
				t.add(f.Access, f.Location)
			}
		}
	default:
	}
	return t.files
}

// isSeenByClaude reports whether Claude Code applies its rules about paths to a file that a command names.
func isSeenByClaude(f command.File) bool {
	switch f.Program {
	case "", "cat", "head", "tail", "sed", "tee", "grep", "rg", "awk", "jq", "sort", "uniq", "wc", "cut", "paste",
		"column", "diff", "strings", "hexdump", "od", "base64", "nl", "md5sum", "sha1sum", "sha256sum",
		"cp", "mv", "rm", "rmdir", "mkdir", "touch":
		return !f.Route.Has(unseen | command.Unparsed)
	}
	return false
}

func (t *trial) locate(path string) string {
	if t.folders.Home != "" && (path == "~" || strings.HasPrefix(path, "~/")) {
		path = t.folders.Home + path[1:]
	}
	return command.Locate(t.folders.Working, path)
}

func (t *trial) add(access command.Access, location string) {
	if t.anchors == nil {
		t.anchors = newAnchors(t.folders)
	}
	spellings := slices.Compact([]string{posix(location), posix(follow(location))})
	t.files = append(t.files, file{access, location, spellings})
}

// touches reports whether the call touches a file that a rule of a deny or ask list covers, given the rules after it.
func (t *trial) touches(r Rule, p PathPattern, list Decision, later []Rule) bool {
	if !r.isAboutFiles() && r.Tool != t.Tool {
		return false
	}
	for _, f := range t.touched() {
		// A denial of reading stops writing too.
		if isReading := subjectOf(r.Tool) == aReadPath; isReading != (f.access == command.Read) &&
			(!isReading || list != Deny) {
			continue
		}
		for _, spelling := range f.spellings {
			for _, folder := range t.anchors[p.Anchor] {
				path, ok := within(folder.posix, spelling)
				if ok && p.matches(path, p.AnyDepth) && !isExcepted(r, p, path, later) {
					return true
				}
			}
		}
		if t.isWide && f.access == command.Remove && t.holds(f, p) {
			return true
		}
	}
	return false
}

// isExcepted reports whether a later exception takes a path out of a rule. As in .gitignore, it cannot take one out
// of a folder that the rule covers whole.
func isExcepted(r Rule, p PathPattern, path string, later []Rule) bool {
	parent := path[:max(strings.LastIndexByte(path, '/'), 0)]
	if p.matches(parent, p.AnyDepth) {
		return false
	}
	return slices.ContainsFunc(later, func(other Rule) bool {
		if !other.CanExcept(r) {
			return false
		}
		exception := parsePath(other.Specifier[1:])
		return exception.Anchor != Home && exception.matches(path, exception.AnyDepth)
	})
}

// holds reports whether a folder holds a file that the pattern names in full, as config holds config/prod.json.
func (t *trial) holds(f file, p PathPattern) bool {
	return slices.ContainsFunc(t.anchors[p.Anchor], func(folder anchorFolder) bool {
		named := filepath.Join(folder.location, p.Glob)
		if _, ok := within(f.spellings[0], posix(named)); !ok {
			return false
		}
		_, err := os.Lstat(named)
		return err == nil
	})
}
