package overlay

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

const (
	manifestFile    = "overlay.toml"
	defaultPriority = 500
)

// manifest is an overlay.toml. The zero value is a missing one.
type manifest struct {
	location, source  string
	name, description string
	priority          *int
	requires          []string
	routing, rules    []string
	prompts           []schema.PromptRow

	keyLines map[string]int // the first line that starts with each word
	rowLines []int

	warnings []diag.Problem
	badRows  []error

	form  *cueval.Form // the overlay.cue beside it, with what that says of the inputs
	fault error        // why overlay.toml or overlay.cue is broken
}

// readManifest marks the overlay as unavailable if its manifest cannot be read.
func (l *loader) readManifest() {
	defer l.rank()
	e := l.tree.child(l.tree.root, manifestFile)
	if e == nil {
		return
	}
	data, err := l.readManifestFile(e)
	var m manifest
	if err == nil {
		m, err = parseManifest(e.location, data)
	}
	if err == nil && l.Remote {
		err = errors.Join(m.badRows...)
	}
	l.markBroken(manifestFile, err)
	if !l.Unavailable {
		l.manifest, l.Description, l.Prompts = m, m.description, m.prompts
		l.warnings, l.errs = append(l.warnings, m.warnings...), append(l.errs, m.badRows...)
	}
}

// readManifestFile returns the bytes of overlay.toml or overlay.cue.
func (l *loader) readManifestFile(e *entry) ([]byte, error) {
	if e.unusable != nil {
		return nil, e.unusable
	}
	data, err := disk.ReadFile(l.in.FS, e.location)
	if len(data) > limit.ManifestBytes {
		return nil, problem(inFile(e.location), "move long text to files that it lists",
			"has %d bytes, past the limit of %d MiB for a manifest", len(data), limit.ManifestBytes>>20)
	}
	return data, err
}

// markBroken makes the overlay unavailable if err, which is about one of its manifests, is not nil.
func (l *loader) markBroken(file string, err error) {
	l.manifest.fault = diag.InFile(filepath.Join(l.Dir, file), err)
	for _, found := range diag.All(l.manifest.fault) {
		found.Message += fmt.Sprintf("; the overlay %q stays as it was last applied", l.Name)
		l.Unavailable, l.BrokenFile, l.warnings = true, file, append(l.warnings, found)
	}
}

func (l *loader) rank() {
	l.Rank = schema.Rank{Priority: defaultPriority, Name: cmp.Or(l.manifest.name, l.Name)}
	if priority := cmp.Or(l.declared.Priority, l.manifest.priority); priority != nil {
		l.Rank.Priority = *priority
	}
}

func parseManifest(location string, data []byte) (manifest, error) {
	source, err := text.Decode(data)
	if err != nil {
		return manifest{}, err
	}
	format, _ := backends.For(manifestFile)
	fields, err := format.Decode([]byte(source))
	if err != nil {
		return manifest{}, diag.InFile(location, err)
	}
	m := manifest{location: location, source: source}
	m.index()
	var errs []error
	slices.SortFunc(fields, func(a, b value.Field) int { return cmp.Compare(a.Key, b.Key) })
	for _, field := range fields {
		if wanted := m.set(field.Key, field.Value); wanted != "" {
			errs = append(errs, problem(m.at(field.Key), "write it as "+wanted, "%s is not %s", field.Key, wanted))
		}
	}
	return m, errors.Join(append(errs, m.repeats("requires", m.requires), m.repeats("rules", m.rules))...)
}

// repeats refuses a list that names one file or overlay over and over, since each mention of a file is a copy of it.
func (m *manifest) repeats(key string, names []string) error {
	counts := map[string]int{}
	for _, name := range names {
		clean := path.Clean("/" + name)
		if counts[clean]++; counts[clean] > limit.Growth {
			return problem(m.at(key), "list it once", "%s names %q more than %d times", key, name, limit.Growth)
		}
	}
	return nil
}

// set reads one key. If its type is wrong, it returns what belongs there.
func (m *manifest) set(key string, v value.Value) (wanted string) {
	texts := map[string]*string{"name": &m.name, "description": &m.description}
	lists := map[string]*[]string{"requires": &m.requires, "routing": &m.routing, "rules": &m.rules}
	content, isText := v.(value.String)
	switch {
	case texts[key] != nil:
		*texts[key] = strings.TrimSpace(string(content))
		if !isText {
			return "a string"
		}
	case lists[key] != nil && isText:
		*lists[key] = []string{string(content)}
	case lists[key] != nil:
		var ok bool
		if *lists[key], ok = stringsOf(v); !ok {
			return "a list of strings"
		}
	case key == "priority":
		number, _ := v.(value.Number)
		if priority, err := strconv.Atoi(string(number)); err == nil {
			m.priority = &priority
		} else {
			m.warnings = append(m.warnings, problem(m.at(key), "write a whole number, without quotes",
				"priority is not an integer, so it counts as %d", defaultPriority))
		}
	case key == "prompts":
		rows, ok := v.(value.List)
		if !ok {
			return "a list of [[prompts]] tables"
		}
		for i, row := range rows {
			m.addRow(i, pick.Map(row))
		}
	default: // other tools keep keys here too, so only a near miss gets a warning
		known := []string{"name", "description", "priority", "requires", "routing", "rules", "prompts"}
		if fix := text.Suggest(key, known, ""); fix != "" {
			m.warnings = append(m.warnings, problem(m.at(key), fix, "the key %q is not read", key))
		}
	}
	return ""
}

func (m *manifest) addRow(i int, fields value.Map) {
	mode := pick.Text(fields.Get("mode"))
	lane, laneIsText := fields.Get("lane").(value.String)
	enabled, enabledIsBool := fields.Get("enabled").(value.Bool)
	lines, linesAreText := stringsOf(fields.Get("lines"))
	var cause string
	switch {
	case strings.TrimSpace(mode) == "":
		cause = "it has no mode"
	case !linesAreText:
		cause = "lines is not a list of strings"
	case fields.Get("lane") != nil && !laneIsText:
		cause = "lane is not a string"
	case fields.Get("enabled") != nil && !enabledIsBool:
		cause = "enabled is not true or false"
	default:
		row := schema.PromptRow{Mode: mode, Lane: string(lane), Lines: lines, Disabled: enabledIsBool && !bool(enabled)}
		m.prompts = append(m.prompts, row)
		return
	}
	at := inFile(m.location)
	if i < len(m.rowLines) {
		at.Line = m.rowLines[i]
	}
	const fix = `write mode = "plan" and lines = ["…"], and optionally lane and enabled`
	m.badRows = append(m.badRows, problem(at, fix, "a prompt row is wrong: %s", cause))
}

func stringsOf(v value.Value) ([]string, bool) {
	items, ok := v.(value.List)
	all := make([]string, len(items))
	for i := 0; ok && i < len(items); i++ {
		_, ok = items[i].(value.String)
		all[i] = pick.Text(items[i])
	}
	return all, ok
}

// index notes the lines of keys and prompt rows once, so that no problem has to search for its own.
func (m *manifest) index() {
	m.keyLines = map[string]int{}
	number := 0
	for line := range strings.Lines(m.source) {
		line = strings.TrimSpace(line)
		number++
		if strings.HasPrefix(line, "[[prompts]]") {
			m.rowLines = append(m.rowLines, number)
		}
		word := strings.TrimLeft(line, `["' `)
		if end := strings.IndexAny(word, "\"'].= \t"); end > 0 && m.keyLines[word[:end]] == 0 {
			m.keyLines[word[:end]] = number
		}
	}
}

// at returns the line that sets a key.
func (m *manifest) at(key string) diag.Position {
	return diag.Position{File: m.location, Line: m.keyLines[key]}
}

// mention returns the first line that holds some text, and is no comment.
func (m *manifest) mention(content string) diag.Position {
	for rest := m.source; strings.Contains(rest, content); {
		at := len(m.source) - len(rest) + strings.Index(rest, content)
		start := strings.LastIndexByte(m.source[:at], '\n') + 1
		if !strings.HasPrefix(strings.TrimLeft(m.source[start:], " \t"), "#") {
			return diag.Position{File: m.location, Line: strings.Count(m.source[:start], "\n") + 1}
		}
		if _, rest, _ = strings.Cut(m.source[at:], "\n"); rest == "" {
			break
		}
	}
	return inFile(m.location)
}
