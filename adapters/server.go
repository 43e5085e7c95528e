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

func (j *job) draftServer(d *draft) error {
	if j.staysUnwritten(d) {
		return nil
	}
	server := j.withEditorReferences(d, *j.Resource.Server)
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
	var entry value.Map
	if server.Transport == schema.HTTP || server.Transport == schema.SSE {
		entry = withAll(shape.Fixed, d.remoteFields(shape, server))
	} else {
		inherited := j.anchorServer(d, &server)
		entry = withAll(shape.Fixed, d.stdioFields(shape, server, inherited))
		want.Runs = []string{shell.Join(append([]string{server.Command}, server.Args...)...)}
	}
	for _, field := range j.anchorServerFields(d, d.keep(nil, server.Extra, d.Servers.Fields)) {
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
	entry = j.anchorServerFields(d, j.withHostFields(d, d.withOAuth(d.withReferenceList(entry), client)))
	j.checkVoiding(d, entry)
	want.Private, want.Authored = j.Scope == schema.ScopeUser, j.authoredServer(d, entry)
	d.wants = append([]state.Want{j.placeServer(d, want, name, entry)}, rules...)
	// The canonical host's entry has the further fields of each host that shares it.
	c := j.earlierEntry(d)
	if c != nil && c.Canonical && !d.imported && len(j.Resource.Server.Extra) > 0 && j.Resource.HostFields == nil {
		d.wants = c.wants
	}
	return nil
}

// placeServer completes the want for an entry: under its name, or in a list of servers.
func (j *job) placeServer(d *draft, want state.Want, name string, entry value.Map) state.Want {
	want.Path, want.Key = d.place.Path, d.place.Key
	if d.imported && len(want.Key) == 0 {
		want.Key = under(d.Locations[schema.KindServer].Key, name)
	}
	nameKey := d.Servers.NameKey
	if nameKey == "" {
		want.Form, want.Value = state.FormEntry, entry
		if !d.imported {
			want.Key = under(want.Key, name)
		}
		return want
	}
	want.Form, want.Value = state.FormElement, withAll(value.Map{pick.TextField(nameKey, name)}, entry)
	hasSameName := func(other value.Value) bool {
		return pick.Text(pick.Map(other).Get(nameKey)) == name &&
			!value.Equal(other, want.Value) && !j.isOwned(d.place, other)
	}
	list, _ := j.view.document(want.Path).At(want.Key).(value.List)
	if !d.imported && slices.ContainsFunc(list, hasSameName) {
		d.refuse(LossName, "its name, which an entry of yours has in "+want.Path)
	}
	return want
}

// checkVoiding holds back an entry for which a declared host would drop the whole file, the user's entries included.
func (j *job) checkVoiding(d *draft, entry value.Map) {
	for _, t := range j.targets {
		fault := t.VoidingFault(entry)
		switch {
		case fault == "" || d.imported || d.isRefused():
		case t == d.target:
			d.refuse(LossFeature, "an entry with "+fault+", for which it would drop the whole file")
		case slices.Contains(t.resolved[schema.KindServer].reads, d.realPlace):
			what := "an entry with " + fault + ", for which " + t.Name + " would drop all of " + d.place.Path
			d.widen(loss{LossFeature, what})
		}
	}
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

// withTexts returns a copy of a server in which each of its [textsOf] has passed through rewrite.
func withTexts(server schema.Server, rewrite func(string) string) schema.Server {
	server.Command, server.URL, server.Args = rewrite(server.Command), rewrite(server.URL), slices.Clone(server.Args)
	for i, arg := range server.Args {
		server.Args[i] = rewrite(arg)
	}
	server.Env, server.Headers = maps.Clone(server.Env), maps.Clone(server.Headers)
	for _, texts := range []map[string]string{server.Env, server.Headers} {
		for _, key := range slices.Sorted(maps.Keys(texts)) {
			texts[key] = rewrite(texts[key])
		}
	}
	return server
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
		switch {
		case i == 0:
			words[i] = d.withReferences(word, inCommand)
		case i == 2 && d.hasScript: // sh -c SCRIPT
			d.checkActive(word)
		default:
			words[i] = d.withReferences(word, inArgs)
		}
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
			env = append(env, pick.TextField(key, d.withReferences(server.Env[key], inEnv)))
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
	fields := value.Map{pick.TextField(shape.URL, d.withReferences(server.URL, inURL))}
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
			headers = append(headers, pick.TextField(key, d.withReferences(content, inHeaders)))
		}
	}
	key := shape.HeadersKey()
	for _, inner := range slices.Backward(key[1:]) {
		headers = withMap(nil, inner, headers)
	}
	return withMap(withMap(fields, key[0], headers), table.HeaderVarsKey, named)
}

func withMap(fields value.Map, key string, content value.Map) value.Map {
	if len(content) == 0 {
		return fields
	}
	return append(fields, value.Field{Key: key, Value: content})
}
