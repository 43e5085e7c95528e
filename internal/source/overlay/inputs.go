package overlay

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// This file finds the references to inputs, and their values. inputtext.go and inputshell.go put those in.

const inputsOpen = "${inputs."

// inputPattern matches a reference, with the $ that makes it literal. A hook's separate args have a backslash
// between the two.
var inputPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\$\\?)?\$\{inputs\.([^{}\n]*)\}|\$\{user_config\.([\w-]+)\}`)
})

// MentionsInput reports whether text may refer to an input, or to an option of a plugin.
func MentionsInput(text string) bool {
	return strings.Contains(text, inputsOpen) || strings.Contains(text, userConfig)
}

// inputValue is what takes the place of a reference.
type inputValue struct {
	name, text string
	isVariable bool // text is a reference to an environment variable
	isLiteral  bool // text is the reference itself, which was escaped
	// isPlugins marks a plugin's default or secret. Where that cannot stand, the reference stays, and is no error.
	isPlugins bool
}

// inputUse is one reference in a text.
type inputUse struct {
	inputValue
	start, end int
	written    string
}

// binder puts values into one source.
type binder struct {
	*loader
	id     schema.ID
	source diag.Position
	plugin *plugin.Plugin // nil outside a plugin
	runs   bool           // it is a hook or a server, where a variable is expanded
	// last is the latest reference that was replaced, if any was.
	last *inputUse
}

// bindInputs replaces the references to inputs in the selected resources.
func (l *loader) bindInputs() {
	for _, it := range l.items {
		if l.takesValues(it) {
			l.bindResource(it)
			for i := 1; i < len(it.Files); i++ {
				l.bindSkillFile(it, &it.Files[i])
			}
			l.exportOptions(it)
		}
	}
}

func (l *loader) takesValues(it *item) bool {
	return l.inputs() != nil || it.from.plugin != nil && it.from.plugin.Options != nil
}

func (l *loader) binderFor(it *item, source diag.Position) *binder {
	return &binder{loader: l, id: it.ID(), source: source, plugin: it.from.plugin, runs: runs(it.Resource)}
}

func (l *loader) bindResource(it *item) {
	b, parts := l.binderFor(it, it.Source), resource.PartsOf(it.Resource)
	for _, name := range []string{it.given, pick.Text(it.Fields.Get("name"))} {
		if at := strings.Index(name, inputsOpen); at >= 0 && l.inputs() != nil {
			b.failAt(name[at:], "write the name out; the overlay's prefix changes names", "a name cannot hold an input")
			return
		}
	}
	where := asProse
	switch {
	case it.Permissions != nil:
		where = asRule
	case it.Hooks != nil:
		where = asHookField
	case !hasText(it.Resource):
		where = asArgument
	}
	for i, fields := range parts.Entries {
		parts.Entries[i] = b.inFields(fields, where, it.Settings != nil)
	}
	if it.Kind == schema.KindCommand || kind.Of(it.Kind).Shape == kind.Tree {
		parts.Text = b.inPrompt(parts.Text)
	} else {
		parts.Text = b.inMarkdown(parts.Text, asProse)
	}
	if b.last == nil {
		return
	}
	for _, found := range diag.All(l.rebuild(it, parts)) {
		if !b.last.isPlugins {
			b.failAt(b.last.written, found.Mend, "with the values of its inputs, %s is invalid: %s", b.id, found.Message)
		}
	}
}

// bindSkillFile replaces the references in a skill's Markdown other than SKILL.md.
func (l *loader) bindSkillFile(skill *item, file *schema.File) {
	if !l.takesValues(skill) || !markdown.IsFile(file.Path) || file.Executable {
		return
	}
	b := l.binderFor(skill, inFile(file.Source))
	if data := l.rewritten(*file, func(text string) string { return b.inMarkdown(text, asProse) }); data != nil {
		setData(file, data)
	}
}

// bindGuidance replaces the references in text for the managed block that was read from location.
func (l *loader) bindGuidance(text, location string) string {
	b := binder{loader: l, id: schema.NewID(schema.KindOverlay, l.Name), source: inFile(location)}
	return b.inMarkdown(text, asProse)
}

// bindPrompts replaces the references in the overlay's prompt rows.
func (l *loader) bindPrompts() {
	if l.inputs() == nil {
		return
	}
	l.Prompts = slices.Clone(l.Prompts)
	for i := range l.Prompts {
		lines := slices.Clone(l.Prompts[i].Lines)
		for n, line := range lines {
			b := binder{loader: l, id: schema.NewID(schema.KindOverlay, l.Name), source: inFile(l.manifest.location)}
			if !slices.ContainsFunc(l.manifest.prompts, func(row schema.PromptRow) bool {
				return slices.Contains(row.Lines, line)
			}) {
				b.source = l.CUE.Locate("prompts")
			}
			lines[n] = b.inMarkdown(line, asPromptRow)
		}
		l.Prompts[i].Lines = lines
	}
}

func (l *loader) noteBound(id schema.ID, given string) {
	if l.Bound == nil {
		l.Bound = map[schema.ID][]string{}
	}
	if !slices.Contains(l.Bound[id], given) {
		l.Bound[id] = append(l.Bound[id], given)
	}
}

// uses returns the references in text that have a value, and reports the others.
func (b *binder) uses(text string) []inputUse {
	if !MentionsInput(text) {
		return nil
	}
	var all []inputUse
	for _, at := range inputPattern().FindAllStringSubmatchIndex(text, -1) {
		use, isKnown := inputUse{start: at[0], end: at[1], written: text[at[0]:at[1]]}, false
		switch isOption := at[6] >= 0; {
		case isOption && b.plugin != nil:
			use.inputValue, isKnown = b.optionValue(b.plugin, text[at[6]:at[7]])
			isKnown = isKnown && (b.runs || !use.isVariable)
		case isOption || b.inputs() == nil:
		case at[2] >= 0:
			use.inputValue, isKnown = inputValue{text: text[at[3]:at[1]], isLiteral: true}, true
		default:
			use.inputValue, isKnown = b.inputNamed(text[at[4]:at[5]], use.written)
		}
		if !isKnown {
			continue
		}
		// A reference counts too, so that there cannot be any number of them.
		if b.BoundBytes += len(use.text) + len(use.written); b.BoundBytes > limit.ComputedBytes || len(all) == limit.Fields {
			b.fail(problem(inFile(b.Dir), "use shorter values, or fewer references",
				"the inputs of the overlay %q add more than the limit of %d MiB to it, or stand more than %d times in one text",
				b.Name, limit.ComputedBytes>>20, limit.Fields))
			return nil
		}
		all = append(all, use)
	}
	return all
}

// inputNamed returns the value of a name such as "team", "db.host" or "regions.0".
func (b *binder) inputNamed(name, written string) (inputValue, bool) {
	var v value.Value = b.inputs()
	var known []string
	for step := range strings.SplitSeq(name, ".") {
		list, _ := v.(value.List)
		fields := pick.Map(v)
		if v = fields.Get(step); v != nil {
			continue
		}
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
			v = list[i]
			continue
		}
		for _, field := range fields {
			known = append(known, field.Key)
		}
		fix := text.Suggest(step, known, "declare it in overlay.cue, required or with a default, or write $"+
			written+" for the text itself")
		b.failAt(written, fix, "%s is no input of the overlay %q that has a value", written, b.Name)
		return inputValue{}, false
	}
	spelled, isScalar := spelledValue(v)
	if !isScalar {
		b.failAt(written, "name one of its parts, as in ${inputs."+name+".KEY}, or compute a string in overlay.cue",
			"%s is %s, which has no text", written, value.Describe(v))
	}
	return inputValue{name: name, text: spelled}, isScalar
}

func spelledValue(v value.Value) (spelled string, isScalar bool) {
	switch v := v.(type) {
	case value.String:
		return string(v), true
	case value.Number, value.Bool:
		return string(value.JSON(v)), true
	}
	return "", false
}

// failAt reports a mistake at a reference.
func (b *binder) failAt(written, fix, format string, args ...any) {
	if !b.isBrowsing() && len(b.errs) < limit.Fields { // each reads the source again
		found := problem(b.placeOf(written), fix, format, args...)
		found.Resource = string(b.id)
		b.fail(found)
	}
}

// refuseValue reports a value that would not stay text. It never shows the value, which may be a secret.
func (b *binder) refuseValue(use inputUse, why string) {
	if use.isPlugins || b.isBrowsing() || len(b.errs) >= limit.Fields {
		return
	}
	at := b.at(slices.Concat([]string{"with"}, strings.Split(use.name, "."))...)
	found := problem(at, "give the input another value; if a field is meant to hold that, set it with a patch",
		"the value of the input %q would not stay text in %s (%s): %s",
		use.name, b.id, b.shortPlace(b.placeOf(use.written)), why)
	found.Resource = string(b.id)
	b.fail(found)
}

// placeOf returns the first line of the source that has a reference, or else the patch that has it.
func (b *binder) placeOf(written string) diag.Position {
	data, _ := disk.ReadFile(b.in.FS, b.source.File) // without it, the file alone is named
	content, _ := text.Decode(data)
	var earlier *diag.Position
	number := 0
	for line := range strings.Lines(content) {
		number++
		if strings.Contains(strings.ReplaceAll(line, "$"+written, ""), written) {
			at := diag.Position{File: b.source.File, Line: number}
			if number >= b.source.Line {
				return at
			}
			earlier = &at
		}
	}
	for _, patch := range b.declared.Patches {
		it := b.patchTarget(patch.ID, b.items)
		if it != nil && it.ID() == b.id && strings.Contains(patch.Append+string(value.JSON(patch.Fields)), written) {
			return b.at("patch", string(patch.ID))
		}
	}
	if earlier != nil {
		return *earlier
	}
	return b.source
}

// shortPlace spells a position in the overlay, or in the declaration, for the inside of a message.
func (l *loader) shortPlace(at diag.Position) string {
	name := filepath.Base(at.File)
	if inside, err := filepath.Rel(l.Dir, at.File); err == nil && filepath.IsLocal(inside) {
		name = filepath.ToSlash(inside)
	}
	if at.Line == 0 {
		return name
	}
	return fmt.Sprintf("%s:%d", name, at.Line)
}
