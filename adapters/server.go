package adapters

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

var serverCodec = codec{
	render:     (*job).draftServer,
	validate:   func(h *Host) bool { return cmp.Or(h.Servers.Stdio, h.Servers.HTTP, h.Servers.SSE) != nil },
	canShare:   (*job).canShareServer,
	nativeName: func(h *Host, r *schema.Resource, _ string) string { return h.serverName(r.Name) },
	isOptional: func(j *job) bool { return isOff(j.Resource) },
	ignores:    func(_ *Host, r *schema.Resource) bool { return isOff(r) },
}

// Shape returns the shape of a transport's entries, or nil if the host lacks it.
func (s Servers) Shape(transport schema.Transport) *Shape {
	switch transport {
	case schema.HTTP:
		return s.HTTP
	case schema.SSE:
		return s.SSE
	default:
		return s.Stdio
	}
}

func (j *job) draftServer(d *draft) error {
	if j.staysUnwritten(d) {
		return nil
	}
	server := *j.Resource.Server
	shape := d.Servers.Shape(server.Transport)
	if shape == nil {
		d.refuse(LossFeature, "transport "+string(server.Transport))
		return nil
	}
	if d.Servers.Unbraced && slices.ContainsFunc(textsOf(server), shell.Syntax{Bare: true}.In) {
		d.lose(LossFeature, "text such as $NAME, which the host takes for a variable")
	}
	rules, client := j.spellLimits(d, &server), d.takeOAuth(&server)
	server.Extra = d.withTimeouts(server.Extra, j.Resource.Server.Extra)
	var want state.Want
	entry := slices.Clone(shape.Fixed)
	if server.Transport == schema.HTTP || server.Transport == schema.SSE {
		entry = append(entry, d.remoteFields(shape, server)...)
	} else {
		inherited := j.anchorServer(d, &server)
		entry = append(entry, d.stdioFields(shape, server, inherited)...)
		want.Runs = []string{shell.Join(append([]string{server.Command}, server.Args...)...)}
	}
	extra, dropped := d.accept(nil, server.Extra, d.Servers.Fields)
	for _, field := range dropped {
		d.loseField(field.Key)
	}
	for _, field := range extra {
		if text, isText := field.Value.(value.String); isText {
			field.Value = value.String(d.withReferences(string(text), field.Key))
		} else {
			d.checkActive(string(value.JSON(field.Value)))
		}
		entry = entry.With(field.Key, field.Value)
	}
	name := d.serverName(j.Resource.Name)
	d.checkActive(name)
	if name != j.Resource.Name {
		d.loseName()
	}
	want.Path, want.Form, want.Key = d.place.Path, state.FormEntry, under(d.Locations[schema.KindServer].Key, name)
	if d.imported && len(d.place.Key) >= len(want.Key) {
		want.Key = d.place.Key
	}
	want.Value, want.Private = j.withHostFields(d, d.withOAuth(entry, client)), j.Scope == schema.ScopeUser
	d.wants = append([]state.Want{want}, rules...)
	// The canonical host's entry has the further fields of each host that shares it.
	c := j.earlierEntry(d)
	if c != nil && c.Canonical && !d.imported && len(j.Resource.Server.Extra) > 0 && j.Resource.HostFields == nil {
		d.wants = c.wants
	}
	return nil
}

// canShareServer needs equal entries without references, since a host fills those in only in its own files.
func (j *job) canShareServer(c *installed, d *draft) bool {
	return len(d.wants) > 0 && j.isPortable(c, d) && sameContent(c.draft, d) &&
		!shell.Standard().In(string(value.JSON(d.wants[0].Value)))
}

// textsOf returns the strings of a server that may hold references.
func textsOf(server schema.Server) []string {
	all := append([]string{server.Command, server.URL}, server.Args...)
	return slices.AppendSeq(slices.AppendSeq(all, maps.Values(server.Env)), maps.Values(server.Headers))
}

func (h *Host) serverName(name string) string {
	if h.Servers.NamePattern == "" || !pattern(h.Servers.NamePattern).MatchString(name) {
		return name
	}
	return pattern(h.Servers.NamePattern).ReplaceAllString(name, "-") + "-" + fingerprint(name)
}

func (d *draft) stdioFields(shape *Shape, server schema.Server, inherited []string) value.Map {
	words := append([]string{server.Command}, server.Args...)
	for i, word := range words {
		words[i] = d.withReferences(word, "the command")
	}
	fields := value.Map{pick.TextField(shape.Command, words[0])}
	if shape.Args == "" {
		fields[0].Value = value.Strings(words...)
	} else if len(words) > 1 {
		fields = append(fields, value.Field{Key: shape.Args, Value: value.Strings(words[1:]...)})
	}
	var env value.Map
	for _, key := range slices.Sorted(maps.Keys(server.Env)) {
		if d.Servers.ForwardKey != "" && d.onlyReference(server.Env[key]) == key {
			inherited = append(inherited, key)
		} else {
			env = append(env, pick.TextField(key, d.withReferences(server.Env[key], "env")))
		}
	}
	fields = withMap(fields, shape.Env, env)
	if len(inherited) > 0 && d.Servers.ForwardKey != "" {
		fields = append(fields, value.Field{Key: d.Servers.ForwardKey, Value: value.Strings(sortedSet(inherited)...)})
	}
	return fields
}

func (d *draft) remoteFields(shape *Shape, server schema.Server) value.Map {
	table := d.Servers
	fields := value.Map{pick.TextField(shape.URL, d.withReferences(server.URL, "the url"))}
	var headers, named value.Map
	for _, key := range slices.Sorted(maps.Keys(server.Headers)) {
		content := server.Headers[key]
		token, isBearer := strings.CutPrefix(content, "Bearer ")
		isBearer = isBearer && strings.EqualFold(key, "Authorization")
		switch {
		case table.BearerKey != "" && isBearer && d.onlyReference(token) != "":
			fields = append(fields, pick.TextField(table.BearerKey, d.onlyReference(token)))
		case table.HeaderVarsKey != "" && d.onlyReference(content) != "":
			named = append(named, pick.TextField(key, d.onlyReference(content)))
		default:
			headers = append(headers, pick.TextField(key, d.withReferences(content, "a header")))
		}
	}
	return withMap(withMap(fields, shape.Headers, headers), table.HeaderVarsKey, named)
}

func withMap(fields value.Map, key string, content value.Map) value.Map {
	if len(content) == 0 {
		return fields
	}
	return append(fields, value.Field{Key: key, Value: content})
}

// onlyReference returns the variable's name if text is one reference and nothing else.
func (d *draft) onlyReference(text string) string {
	reference, ok := shell.Standard().Whole(text)
	if ok {
		d.loseDefault(reference.Default)
	}
	return reference.Name
}

func (d *draft) loseDefault(fallback string) {
	if fallback != "" && fallback != ":-" {
		d.lose(LossFeature, "the default value of a variable")
	}
}

// withReferences spells each reference in the host's way.
func (d *draft) withReferences(text, where string) string {
	table := d.Servers
	d.checkActive(text)
	if !strings.Contains(text, "${") {
		return text
	}
	if strings.Contains(text, "${user_config.") {
		d.refuse(LossFeature, "a reference to a plugin's user_config")
	}
	return shell.Standard().Replace(text, func(found shell.Reference) string {
		switch {
		case found.Text == table.ProjectDir:
			return found.Text
		case table.Reference[0] == "":
			d.refuse(LossFeature, "a reference to a variable in "+where)
		case table.Defaults:
			return table.Reference[0] + found.Name + found.Default + table.Reference[1]
		}
		d.loseDefault(found.Default)
		return table.Reference[0] + found.Name + table.Reference[1]
	})
}

// checkActive refuses text that the host would act on, such as {file:secret.txt} on OpenCode.
func (d *draft) checkActive(text string) {
	for _, active := range d.Servers.Active {
		if strings.Contains(text, active) {
			d.refuse(LossFeature, "text with "+active+"…}, which the host would fill in")
		}
	}
}
