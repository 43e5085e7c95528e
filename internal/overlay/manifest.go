package overlay

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/suggest"
	"github.com/dotpack/dotpack/internal/text"
	"github.com/dotpack/dotpack/schema"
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

	warnings []diag.Problem
	badRows  []error
}

// readManifest freezes the overlay if its manifest cannot be read.
func (l *layer) readManifest() {
	defer l.rank()
	e := l.tree.child(l.tree.root, manifestFile)
	if e == nil {
		return
	}
	data, err := []byte(nil), e.unusable
	if err == nil {
		data, err = disk.ReadFile(l.in.FS, e.location)
	}
	var m manifest
	if err == nil {
		m, err = parseManifest(e.location, data)
	}
	if err == nil && l.Remote {
		err = errors.Join(m.badRows...)
	}
	for _, found := range diag.All(diag.InFile(e.location, err)) {
		l.Frozen = true
		l.warn(found.Position, found.Mend, "%s; the overlay %q stays as it was last applied", found.Message, l.Name)
	}
	if !l.Frozen {
		l.manifest, l.Description, l.Prompts = m, m.description, m.prompts
		l.warnings, l.errs = append(l.warnings, m.warnings...), append(l.errs, m.badRows...)
	}
}

func (l *layer) rank() {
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
	m := manifest{location: location, source: source}
	var fields map[string]any
	if err := toml.Unmarshal([]byte(source), &fields); err != nil {
		found := problem(inFile(location), "correct the TOML there", "is not valid TOML: %s", strings.TrimPrefix(err.Error(), "toml: "))
		if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
			found.Line, found.Column = decodeErr.Position()
		}
		return manifest{}, found
	}
	var errs []error
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if wanted := m.set(key, fields[key]); wanted != "" {
			errs = append(errs, problem(m.at(key), "write it as "+wanted, "%s is not %s", key, wanted))
		}
	}
	return m, errors.Join(errs...)
}

// set reads one key. If its type is wrong, it returns what belongs there.
func (m *manifest) set(key string, v any) (wanted string) {
	texts := map[string]*string{"name": &m.name, "description": &m.description}
	lists := map[string]*[]string{"requires": &m.requires, "routing": &m.routing, "rules": &m.rules}
	content, isText := v.(string)
	switch {
	case texts[key] != nil:
		if *texts[key] = strings.TrimSpace(content); !isText {
			return "a string"
		}
	case lists[key] != nil && isText:
		*lists[key] = []string{content}
	case lists[key] != nil:
		var ok bool
		if *lists[key], ok = stringsOf(v); !ok {
			return "a list of strings"
		}
	case key == "priority":
		if priority, ok := v.(int64); ok {
			m.priority = new(int(priority))
		} else {
			m.warnings = append(m.warnings, problem(m.at(key), "write a whole number, without quotes", "priority is not an integer, so it counts as %d", defaultPriority))
		}
	case key == "prompts":
		rows, ok := v.([]any)
		if !ok {
			return "a list of [[prompts]] tables"
		}
		for i, row := range rows {
			m.addRow(i+1, row)
		}
	default: // other tools keep keys here too, so only a near miss is worth a word
		if mend := suggest.Mend(key, []string{"name", "description", "priority", "requires", "routing", "rules", "prompts"}, ""); mend != "" {
			m.warnings = append(m.warnings, problem(m.at(key), mend, "the key %q is not read", key))
		}
	}
	return ""
}

func (m *manifest) addRow(number int, v any) {
	fields, _ := v.(map[string]any)
	mode, _ := fields["mode"].(string)
	lane, laneIsText := fields["lane"].(string)
	enabled, enabledIsBool := fields["enabled"].(bool)
	lines, linesAreText := stringsOf(fields["lines"])
	var cause string
	switch {
	case strings.TrimSpace(mode) == "":
		cause = "it has no mode"
	case !linesAreText:
		cause = "lines is not a list of strings"
	case fields["lane"] != nil && !laneIsText:
		cause = "lane is not a string"
	case fields["enabled"] != nil && !enabledIsBool:
		cause = "enabled is not true or false"
	default:
		m.prompts = append(m.prompts, schema.PromptRow{Mode: mode, Lane: lane, Lines: lines, Disabled: enabledIsBool && !enabled})
		return
	}
	at := m.lineWhere(func(line string) bool {
		if strings.HasPrefix(line, "[[prompts]]") {
			number--
		}
		return number == 0
	})
	m.badRows = append(m.badRows, problem(at, `write mode = "plan" and lines = ["…"], and optionally lane and enabled`, "a prompt row is wrong: %s", cause))
}

func stringsOf(v any) ([]string, bool) {
	items, ok := v.([]any)
	all := make([]string, len(items))
	for i := 0; ok && i < len(items); i++ {
		all[i], ok = items[i].(string)
	}
	return all, ok
}

// at returns the line that sets a key.
func (m *manifest) at(key string) diag.Position {
	return m.lineWhere(func(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, `["`), key) })
}

// mention returns the first line that holds some text.
func (m *manifest) mention(content string) diag.Position {
	return m.lineWhere(func(line string) bool { return strings.Contains(line, content) && !strings.HasPrefix(line, "#") })
}

func (m *manifest) lineWhere(matches func(line string) bool) diag.Position {
	number := 0
	for line := range strings.Lines(m.source) {
		if number++; matches(strings.TrimSpace(line)) {
			return diag.Position{File: m.location, Line: number}
		}
	}
	return inFile(m.location)
}
