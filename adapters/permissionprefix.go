package adapters

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// writePrefixRules puts commands into a file of rules, and servers' tools and paths into the file for servers.
func (j *job) writePrefixRules(d *draft, rules []*listedRule) {
	var content []byte
	var inFile []*listedRule
	for _, r := range rules {
		command, isCommand := commandOf(r)
		_, _, isServer := r.Server()
		p, isPath := pathOf(r, j.Scope)
		switch {
		case r.decision == permission.Allow && isCommand:
			r.gap = gapSandbox
		case r.decision == permission.Allow:
			r.gap = gapNoForm
		case isServer:
			r.gap = j.limitServer(d, r)
		case isPath && r.decision == permission.Deny:
			r.gap = j.denyInProfile(d, r, p)
		case !isCommand || command.Rest == permission.Wild:
			r.gap = gapNoForm
		case command.Rest == permission.Exact && r.ifWider() != noGap:
			r.gap = gapWider
		default:
			content, inFile = append(content, d.Permissions.prefixRule(r, command.Words)...), append(inFile, r)
		}
	}
	if inFile != nil {
		j.addOwnRules(d, inFile, content)
	}
}

// prefixRule returns a line of Starlark, whose strings have JSON's escapes.
func (p Permissions) prefixRule(r *listedRule, words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = string(value.JSON(value.String(word)))
	}
	function, _ := p.Tools.Native(r.Tool)
	word, _ := p.word(r.decision)
	return fmt.Sprintf("%s(pattern=[%s], decision=%q)\n", function, strings.Join(quoted, ", "), word)
}

// limitServer withholds a server's tool, or asks about it, in the server's entry.
func (j *job) limitServer(d *draft, r *listedRule) gap {
	server, tool, ok := serverOf(r)
	if !ok || tool == "*" {
		return gapNoForm
	}
	entry, isDefined := j.serverEntry(d.target, server)
	if !isDefined {
		return gapServer // the host would not start with half an entry
	}
	want := j.wantAt(state.FormElement, Place{entry.Path, under(entry.Key, d.Permissions.ServerDeny)}, value.String(tool))
	if r.decision == permission.Ask {
		word, _ := d.Permissions.word(r.decision)
		key := under(entry.Key, filledKey(d.Permissions.ServerAsk, "{tool}", tool)...)
		want = j.wantAt(state.FormEntry, Place{entry.Path, key}, value.String(word))
	}
	d.wants = append(d.wants, want)
	return noGap
}

func filledKey(key value.Path, placeholder, text string) value.Path {
	filled := slices.Clone(key)
	for i := range filled {
		filled[i] = strings.ReplaceAll(filled[i], placeholder, text)
	}
	return filled
}

// serverEntry returns the place of a server that this scope defines, by a resource or in the user's own words.
func (j *job) serverEntry(t *target, name string) (Place, bool) {
	for _, resource := range j.Resources {
		if resource.Server == nil || resource.Name != name {
			continue
		}
		server := job{renderer: j.renderer, Resource: resource, codec: j.codecs[resource.Kind]}
		if server.render() != nil {
			break // its own job reports that
		}
		for _, want := range server.wants {
			if want.Form == state.FormEntry && want.Resource == resource.ID() && slices.Contains(want.Hosts, t.Name) {
				return Place{want.Path, want.Key}, true
			}
		}
	}
	file := t.resolved[schema.KindServer].Place
	if file.Path == "" {
		return Place{}, false
	}
	entry := Place{file.Path, under(file.Key, name)}
	fields := pick.Map(j.view.document(entry.Path).At(entry.Key))
	isWhole := slices.ContainsFunc([]*Shape{t.Servers.Stdio, t.Servers.HTTP}, func(s *Shape) bool {
		return s != nil && (fields.Get(s.Command) != nil || fields.Get(s.URL) != nil)
	})
	return entry, isWhole && !j.isOwned(entry, nil)
}

// foldIntoServers moves what permissions want inside a server's entry into that entry's own want.
// The entry may have the same list already, and neither part may be written without the other.
func foldIntoServers(wants []state.Want) []state.Want {
	var servers []int
	for i := range wants {
		if wants[i].Form == state.FormEntry && wants[i].Resource.Kind() == schema.KindServer {
			servers = append(servers, i)
		}
	}
	var folded []int
	for i := 0; servers != nil && i < len(wants); i++ {
		inner := &wants[i]
		if inner.Resource.Kind() != schema.KindPermission {
			continue
		}
		for _, at := range servers {
			server, depth := &wants[at], len(wants[at].Key)
			if server.Path == inner.Path && len(inner.Key) > depth && slices.Equal(server.Key, inner.Key[:depth]) {
				server.Value, folded = withWant(server.Value, inner.Key[depth:], inner), append(folded, i)
			}
		}
	}
	for _, i := range slices.Backward(folded) {
		wants = slices.Delete(wants, i, i+1)
	}
	return wants
}

// withWant returns v with an entry or an element at a key in it.
func withWant(v value.Value, key value.Path, want *state.Want) value.Value {
	list, _ := v.(value.List)
	switch {
	case len(key) > 0:
		return pick.Map(v).With(key[0], withWant(pick.Map(v).Get(key[0]), key[1:], want))
	case want.Form == state.FormEntry:
		return want.Value
	case slices.Contains(pick.Texts(v), pick.Text(want.Value)):
		return v
	}
	return append(slices.Clone(list), want.Value)
}

// denyInProfile adds a read denial to the sandbox's profile, if the file already selects and defines one.
// Selecting one would replace the sandbox that a user chose. An entry for reading only could lift a denial above it.
func (j *job) denyInProfile(d *draft, r *listedRule, p pathRule) gap {
	table, file := d.Permissions, d.resolved[schema.KindServer].Path
	if file == "" || r.Tool != "Read" {
		return gapProfile
	}
	document := j.view.document(file)
	profile := pick.Text(document.At(table.ProfileKey))
	key := filledKey(table.ProfilePaths, "{profile}", profile)
	if pick.Map(document.At(key[:len(key)-1])) == nil || j.isOwned(Place{file, table.ProfileKey}, nil) {
		return gapProfile
	}
	start := [...]string{permission.Home: "~/", permission.Root: "/"}[p.anchor]
	if p.isInProject() {
		key = under(key, table.ProfileProject)
	}
	_, isOneWord := document.At(key).(value.String)
	names := p.globs()
	if literal, isLiteral := p.literal(); isLiteral {
		names = []string{literal}
	} else if !p.isInProject() || p.glob == "**" || strings.ContainsAny(p.glob, `[\{}`) {
		return gapNoForm
	}
	if isOneWord {
		return gapNoForm
	}
	for _, name := range names {
		d.wants = append(d.wants, j.wantAt(state.FormEntry, Place{file, under(key, start+name)}, value.String("deny")))
	}
	return noGap
}
