package readback

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

var serverCodec = codec{
	read:        (*Translator).readServer,
	equal:       equalServers,
	otherFields: func(t *Translator, c Copy) value.Map { return pick.Map(c.Value).Without(t.serverKeys()...) },
}

func equalServers(a, b *schema.Resource) bool {
	x, y := *a.Server, *b.Server
	x.Extra, y.Extra = nil, nil
	return reflect.DeepEqual(x, y)
}

func sameLimits(a, b *schema.Server) bool {
	return value.Equal(kind.LimitsOf(a.Extra).Fields(), kind.LimitsOf(b.Extra).Fields())
}

// serverKeys returns the keys of an entry that [schema.Server] has fields for.
func (t *Translator) serverKeys() []string {
	table := t.host.Servers
	keys := []string{
		"type", "transport", table.NameKey, table.ReferenceKey, table.ForwardKey, table.BearerKey, table.HeaderVarsKey,
	}
	for _, shape := range t.host.Servers.Shapes() {
		keys = append(keys, shape.Command, shape.Args, shape.Env, shape.URL, shape.HeadersKey()[0])
	}
	return keys
}

// readServer spells an entry canonically, and reads that as a source.
func (t *Translator) readServer(c Copy) (Reading, error) {
	native, isMap := c.Value.(value.Map)
	if !isMap || len(t.host.Servers.Shapes()) == 0 {
		return Reading{}, diag.Problem{
			Message: c.Key.String() + " is " + value.Describe(c.Value) + ", where a server belongs",
			Mend:    "correct or remove it",
		}
	}
	var reading Reading
	entry := t.connection(&reading, native)
	for _, field := range native.Without(t.serverKeys()...) {
		canonical, isListed := listed(t.host.Servers.Fields, field)
		// A switch that leaves it on would only be reported as lost on other hosts.
		if (isListed || t.host.Canonical) && !leavesOn(field) && !slices.Contains(t.reader.HostNames, field.Key) {
			entry = append(entry, t.references(&reading, canonical.Key, canonical.Value))
		}
	}
	source := value.Map{{Key: "mcpServers", Value: value.Map{{Key: c.Name, Value: entry}}}}
	parsed, err := t.reader.Parse(c.Kind, "", value.JSON(source))
	if err != nil {
		return Reading{}, withoutLines(err)
	}
	reading.Resource = parsed.Resources[0]
	reading.Resource.Source = diag.Position{}
	if t.forEntries {
		reading.Resource.Server.Extra = entryOptions(reading.Resource.Server)
	}
	return reading, nil
}

func leavesOn(field value.Field) bool {
	return field.Key == "enabled" && field.Value == value.Bool(true) ||
		field.Key == "disabled" && field.Value == value.Bool(false)
}

// entryOptions returns those further fields of a server that an entry has, in its spelling.
func entryOptions(s *schema.Server) value.Map {
	options := kind.LimitsOf(s.Extra).Fields()
	if cwd := pick.Text(s.Extra.Get("cwd")); cwd != "" && s.Command != "" {
		options = options.With("cwd", value.String(cwd))
	}
	return options
}

// connection returns the canonical fields that say how to reach a server.
func (t *Translator) connection(reading *Reading, native value.Map) value.Map {
	table := t.host.Servers
	var entry value.Map
	take := func(canonical string, key ...string) {
		if v := native.At(key); key[0] != "" && !isBlank(v) && entry.Get(canonical) == nil {
			entry = append(entry, t.references(reading, canonical, v))
		}
	}
	for _, shape := range t.host.Servers.Shapes() {
		take("command", shape.Command)
		take("args", shape.Args)
		take("env", shape.Env)
		take("url", shape.URL)
		take("headers", shape.HeadersKey()...)
		if key := shape.HeadersKey(); len(key) > 1 && len(pick.Map(native.Get(key[0])).Without(key[1])) > 0 {
			reading.Left = appendNew(reading.Left, "the other fields in "+key[0])
		}
	}
	if entry.Get("url") != nil {
		entry = append(entry, pick.TextField("type", t.transport(native, pick.Text(entry.Get("url")))))
	}
	set := func(section, key, text string) {
		known, _ := entry.Get(section).(value.Map)
		entry = entry.With(section, known.With(key, value.String(text)))
	}
	forwarded, _ := native.Get(table.ForwardKey).(value.List)
	for _, name := range pick.Texts(forwarded) {
		set("env", name, "${"+name+"}")
	}
	if len(pick.Texts(forwarded)) != len(forwarded) {
		reading.Left = append(reading.Left, "an item of "+table.ForwardKey+" that is not a name")
	}
	if name := pick.Text(native.Get(table.BearerKey)); name != "" {
		set("headers", "Authorization", "Bearer ${"+name+"}")
	}
	for _, name := range pick.Texts(native.Get(table.ReferenceKey)) {
		if entry.Get("command") != nil {
			set("env", name, "${"+name+"}")
		}
	}
	named, _ := native.Get(table.HeaderVarsKey).(value.Map)
	for _, header := range named {
		set("headers", header.Key, "${"+pick.Text(header.Value)+"}")
	}
	return entry
}

// transport says how a remote server is reached. Where the entry leaves that open, the address decides.
func (t *Translator) transport(native value.Map, url string) string {
	table := t.host.Servers
	declared := cmp.Or(pick.Text(native.Get("type")), pick.Text(native.Get("transport")))
	address, _, _ := strings.Cut(url, "?")
	address = strings.TrimSuffix(address, "/")
	oneShape := reflect.DeepEqual(table.HTTP, table.SSE) // as with OpenCode's "type": "remote"
	switch {
	case table.SSE == nil || table.HTTP == nil:
		return declared
	case declared != "" && (!oneShape || !hasAll(native, table.HTTP.Fixed)):
		return declared
	case table.UntypedIsSSE:
		return string(schema.SSE)
	case table.HTTP.URL != table.SSE.URL && native.Get(table.SSE.URL) != nil && !strings.HasSuffix(address, "/mcp"),
		oneShape && strings.HasSuffix(address, "/sse"):
		return string(schema.SSE)
	}
	return string(schema.HTTP)
}

// references spells the variables in a field's strings canonically.
func (t *Translator) references(reading *Reading, key string, v value.Value) value.Field {
	respell := func(text string) value.Value { return value.String(t.referencesIn(reading, text)) }
	return pick.ReplaceTexts(value.Map{{Key: key, Value: v}}, respell)[0]
}

func (t *Translator) referencesIn(reading *Reading, text string) string {
	table := t.host.Servers
	opening, closing := table.Reference[0], table.Reference[1]
	if table.Unbraced {
		// Only capitals count, since $name is as likely to belong to a script.
		text = shell.Syntax{Bare: true, Names: shell.IsUpperName}.Replace(text, shell.Reference.Standard)
	}
	if opening == "" || opening == "${" {
		return text
	}
	for found := range (shell.Syntax{Open: "${", Close: "}"}).All(text) {
		switch {
		case found.Text == table.ProjectDir, table.IsEditorReference(found.Text):
		case shell.IsUpperName(found.Name): // copied from another host's entry
			note := found.Text + " is taken for a variable, which this host spells " + opening + found.Name + closing
			reading.Notes = appendNew(reading.Notes, note)
		default:
			reading.Left = appendNew(reading.Left, "the text "+found.Text+", which is no variable on this host")
		}
	}
	if table.ProjectDir != "" {
		text = strings.ReplaceAll(text, table.ProjectDir, "${"+kind.ProjectVariable+"}")
	}
	native := shell.Syntax{Open: opening, Close: closing, Defaults: shell.PlainDefaults}
	return native.Replace(text, shell.Reference.Standard)
}

// withoutLines drops a problem's position, which is in a source that was only made up for reading.
func withoutLines(err error) error {
	problem := diag.All(err)[0]
	problem.Position = diag.Position{}
	return problem
}
