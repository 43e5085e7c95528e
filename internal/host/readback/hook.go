package readback

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/guard/line"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

var (
	sourceEvents = sync.OnceValue(schema.Events)
	// projectAlias finds a host's own variable for the project, such as $GEMINI_PROJECT_DIR.
	projectAlias = lazyRegexp(`\$\{?[A-Z]+_PROJECT_DIR\b`)
	// exportProject and cdProject find what rendering puts before a command, so that it finds the project.
	exportProject = lazyRegexp(`^export ` + kind.ProjectVariable +
		`="\$\(git rev-parse --show-toplevel( 2>/dev/null \|\| pwd)?\)(/([^"$\x60\\]|\\.)*)?"; `)
	cdProject = lazyRegexp(`^cd \.\.(/\.\.)*; `)
	// quoting finds an escaped character, or text in quotes of either sort.
	quoting = lazyRegexp(`(?s)\\.|'[^']*'|"(\\.|[^"\\])*"`)
	// plainQuoted matches double quotes around nothing but a path and variables.
	plainQuoted = lazyRegexp(`^"([\pL\pN_./:@+,-]|\$\w|\$\{\w+\})+"$`)
)

func lazyRegexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var hookCodec = codec{read: (*Translator).readHooks, equal: equalHooks}

func equalHooks(a, b *schema.Resource) bool {
	return slices.EqualFunc(a.Hooks, b.Hooks, func(x, y schema.Hook) bool {
		return x.Event == y.Event && x.Matcher == y.Matcher && x.Timeout == y.Timeout &&
			unquoted(x.Command) == unquoted(y.Command) && value.Equal(x.Extra, y.Extra) &&
			(x.Bridge == schema.BridgeRequired) == (y.Bridge == schema.BridgeRequired)
	})
}

// findsSameProject reports whether a hook's commands look for the project nowhere but where a rendering's do.
func (t *Translator) findsSameProject(found Reading, rendered Copy) bool {
	if found.projectPaths == nil {
		return true
	}
	back, err := t.readHooks(rendered)
	// A command that makes no use of the variable is rendered without it.
	return err == nil && (back.projectPaths == nil || len(sets.Without(found.projectPaths, back.projectPaths)) == 0)
}

// hookList gathers a copy's handlers as the flat entries of a source.
type hookList struct {
	*Translator
	Reading
	entries value.List
	own     []value.Map // of each entry, the fields for this host
}

// readHooks spells hooks canonically, and reads them as a source.
func (t *Translator) readHooks(c Copy) (Reading, error) {
	h := hookList{Translator: t}
	events, err := h.events(c)
	if err != nil {
		return Reading{}, err
	}
	for _, event := range events {
		elements, isList := event.Value.(value.List)
		if !isList {
			h.Left = append(h.Left, "field "+event.Key)
		}
		for _, element := range elements {
			h.element(event.Key, element, c.Form == state.FormElement)
		}
	}
	if t.forEntries && len(h.entries) > 1 { // only a source file holds several
		asFile := *t
		asFile.forEntries = false
		return asFile.readHooks(c)
	}
	parsed, err := t.reader.Parse(c.Kind, "", value.JSON(h.entries))
	if len(parsed.Resources) > 0 {
		h.Resource = parsed.Resources[0]
	}
	switch {
	case err != nil:
		return Reading{}, withoutLines(err)
	case h.Resource == nil && h.Left != nil:
		return Reading{}, h.Err()
	case h.Resource == nil:
		return Reading{}, diag.Problem{Message: "no hook here runs anything", Mend: "remove it"}
	case slices.ContainsFunc(h.own, func(own value.Map) bool { return !value.Equal(own, h.own[0]) }):
		h.Left = append(h.Left, "fields of this host's that differ between the handlers")
	default:
		h.Resource = t.withOwn(h.Resource, h.own[0])
	}
	h.Resource.Name, h.doubts = c.Name, h.Notes
	return h.Reading, nil
}

// events returns a copy's lists, by the host's names for their events.
func (h *hookList) events(c Copy) (value.Map, error) {
	if c.Form == state.FormElement && h.host.Hooks.EventKey != "" {
		return h.byEvent(value.List{c.Value}), nil
	}
	if c.Form == state.FormElement {
		return value.Map{{Key: c.Key[len(c.Key)-1], Value: value.List{c.Value}}}, nil
	}
	if c.Form == state.FormEntry {
		events, _ := c.Value.(value.Map)
		return events, nil
	}
	format, known := backends.For(c.Path)
	if !known || h.host.Hooks.Plugin != "" {
		return nil, diag.Problem{Message: "is code, which cannot be read as a hook", Mend: "keep it by hand"}
	}
	document, err := format.Decode(c.Data)
	key := h.host.Locations[schema.KindHook].Key
	for _, field := range document {
		if !slices.Contains(key, field.Key) && h.host.Hooks.Top.Get(field.Key) == nil {
			h.Left = append(h.Left, "field "+field.Key)
		}
	}
	if list, isList := document.At(key).(value.List); isList && h.host.Hooks.EventKey != "" {
		return h.byEvent(list), err
	}
	events, _ := document.At(key).(value.Map)
	return events, err
}

// byEvent gives each handler of a list that all events share a list of its own.
func (h *hookList) byEvent(list value.List) value.Map {
	events := make(value.Map, len(list))
	for i, element := range list {
		event, handler := h.host.Hooks.Unpack(element)
		events[i] = value.Field{Key: event, Value: value.List{handler}}
	}
	return events
}

// element reads a group of handlers, or a handler with its matcher. Only an element of a shared list may be under
// an unusual spelling of its event, since rendering leaves it in that list.
func (h *hookList) element(native string, element value.Value, staysInList bool) {
	event, _ := h.host.Hooks.Events.Canonical(native)
	usual, _ := h.host.Hooks.Events.Native(event)
	if !slices.Contains(sourceEvents(), event) || usual != native && !staysInList {
		h.Left = appendNew(h.Left, "event "+native)
		return
	}
	fields, _ := element.(value.Map)
	handlers, isGroup := fields.Get("hooks").(value.List)
	if !isGroup {
		handlers = value.List{fields.Without("matcher")}
	}
	for _, field := range fields.Without("matcher", "hooks") {
		if isGroup {
			h.Left = appendNew(h.Left, "field "+field.Key+" of a group")
		}
	}
	for _, handler := range handlers {
		own, _ := handler.(value.Map)
		matcher := pick.Text(fields.Get("matcher"))
		switch bridged, isBridged := h.host.Bridged(own); {
		case !isBridged || bridged.Event != event:
			h.handler(event, h.matcher(event, matcher), h.withoutSkips(own), nil)
		case bridged.Command != "" && !bridged.Indirect: // rendering adds the others by itself
			h.bridged(bridged, matcher, own)
		}
	}
}

// bridged reads a handler that calls the bridge. A matcher or timeout that was edited beside the call counts.
func (h *hookList) bridged(hook adapters.BridgedHook, matcher string, native value.Map) {
	if !slices.Contains(kind.ToolEvents, hook.Event) || !slices.Contains(hook.HostMatchers, matcher) {
		hook.Matcher = h.matcher(hook.Event, matcher)
	}
	inCall := append(value.Map{
		pick.TextField("command", h.command(hook.Command)), pick.TextField("bridge", string(hook.Bridge)),
	}, hook.Extra...)
	if hook.Timeout > 0 {
		inCall = inCall.With("timeout", value.Number(strconv.FormatFloat(hook.Timeout, 'f', -1, 64)))
	}
	isWritten := func(f value.Field) bool { return value.Equal(hook.Fields.Get(f.Key), f.Value) }
	h.handler(hook.Event, hook.Matcher, slices.DeleteFunc(slices.Clone(native), isWritten), inCall)
}

// withoutSkips takes from a handler what keeps other hosts from running it.
func (t *Translator) withoutSkips(handler value.Map) value.Map {
	if variables, command := line.Skipped(pick.Text(handler.Get("command")), t.host.Hooks.Variable); variables != nil {
		handler = handler.With("command", value.String(command))
	}
	for _, other := range t.registry.Hosts() {
		if other.Name != t.host.Name && other.Skips(t.host, handler) {
			handler = handler.Without(other.Hooks.PreferredKeys...)
		}
	}
	return handler
}

// handler adds the entry for a handler's native fields, and for those that are already canonical.
func (h *hookList) handler(event, matcher string, native, known value.Map) {
	table := h.host.Hooks
	entry, own := value.Map{pick.TextField("event", event), pick.TextField("matcher", matcher)}, value.Map{}
	entry = append(entry, known...)
	for _, field := range native {
		canonical, isListed := listed(table.Fields, field)
		seconds, isTimeout := h.seconds(field)
		switch {
		case field.Key == "command":
			entry = append(entry, pick.TextField("command", h.command(pick.Text(field.Value))))
		case isTimeout:
			entry = entry.With("timeout", seconds)
		case h.forEntries && !slices.Contains([]string{"type", "if", "args", "command", "timeout"}, canonical.Key):
			own = append(own, field)
		case field.Key == "type", (isListed || h.host.Canonical) && field.Key != "description":
			entry = append(entry, canonical)
		default:
			own = append(own, field)
		}
	}
	h.entries, h.own = append(h.entries, entry), append(h.own, own)
}

// seconds reads a timeout that the host would get back.
func (t *Translator) seconds(field value.Field) (value.Number, bool) {
	table := t.host.Hooks
	written, _ := field.Value.(value.Number)
	seconds, err := strconv.ParseFloat(string(written), 64)
	if table.Milliseconds {
		seconds /= 1000
	}
	fits := table.MaxTimeout == 0 || seconds <= table.MaxTimeout
	return value.Number(strconv.FormatFloat(seconds, 'f', -1, 64)), field.Key == table.TimeoutKey && err == nil && fits
}

// command undoes what rendering adds to a command for this host, such as a shell around it.
func (h *hookList) command(command string) string {
	table := h.host.Hooks
	if h.host.Canonical {
		return command
	}
	if quoted, ok := strings.CutPrefix(command, "sh -c "); ok && table.NoShell {
		if script, isQuoted := shell.Unquote(quoted); isQuoted {
			command = script
		}
	}
	if found := cdProject().FindString(command); found != "" && table.StartsAside {
		command, h.projectPaths = command[len(found):], appendNew(h.projectPaths, found)
	}
	if table.SetsProjectDir {
		// Such a host has a variable of its own too, named after it. Any other is the user's.
		word, _, _ := strings.Cut(strings.ToUpper(h.host.Name), "-")
		return projectAlias().ReplaceAllStringFunc(command, func(variable string) string {
			opening, isOwn := strings.CutSuffix(variable, word+"_PROJECT_DIR")
			if isOwn && strings.Trim(opening, "${") == "" {
				return opening + kind.ProjectVariable
			}
			return variable
		})
	}
	if found := exportProject().FindStringSubmatch(command); found != nil {
		command, h.projectPaths = command[len(found[0]):], appendNew(h.projectPaths, "."+found[2])
	} else if usesWithoutSetting(command) {
		h.Notes = appendNew(h.Notes, "a hook uses "+kind.ProjectVariable+", which "+h.host.Name+" does not set")
	}
	return command
}

// usesWithoutSetting reports whether a command expects the host to set the variable for the project's folder.
func usesWithoutSetting(command string) bool {
	return strings.Contains(unquoted(command), "$"+kind.ProjectVariable) &&
		!strings.Contains(command, kind.ProjectVariable+"=")
}

// HookKey is equal for hooks of different hosts that may be copies of one.
func HookKey(hook schema.Hook) string { return hook.Event + " " + unquoted(hook.Command) }

// unquoted hides how a command spells the project's folder, and the double quotes that change nothing else.
func unquoted(command string) string {
	command = strings.ReplaceAll(command, "${"+kind.ProjectVariable+"}", "$"+kind.ProjectVariable)
	return quoting().ReplaceAllStringFunc(command, func(quoted string) string {
		if plainQuoted().MatchString(quoted) {
			return strings.Trim(quoted, `"`)
		}
		return quoted
	})
}

// matcher gives tools their canonical names. What it does not know stays, for rendering to report.
func (h *hookList) matcher(event, native string) string {
	table := h.host.Hooks
	if native == ".*" && !h.host.Canonical {
		return ""
	}
	if table.Tools == nil || !slices.Contains(kind.ToolEvents, event) {
		return native
	}
	inner := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(native, "^"), table.OptionalPrefix()), "$")
	if strings.HasPrefix(inner, "(") && strings.HasSuffix(inner, ")") {
		inner = inner[1 : len(inner)-1]
	}
	if strings.ContainsAny(inner, "()[]") {
		return native
	}
	var names []string
	choices := strings.Split(inner, "|")
	for _, choice := range choices {
		found := canonicalTools(table.Tools, h.host.ServerTool, choice)
		if found == nil {
			found = []string{choice}
			if own, ok := table.Tools.Native(choice); ok && !slices.Contains(choices, own) {
				const format = "a hook matches %s, which %s calls %s, so it may never fire for that tool"
				h.Notes = appendNew(h.Notes, fmt.Sprintf(format, choice, h.host.Name, own))
			}
		}
		names = appendNew(names, found...)
	}
	return strings.Join(names, "|")
}
