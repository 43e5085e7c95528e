package adapters_test

import (
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/adapters"
	_ "github.com/dotpack/dotpack/adapters/all"
	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// disk is a view of the user's files. A content of "-> path" is a link, and shared lists the tracked files.
type disk struct {
	files  map[string]string
	shared []string
}

func (d disk) Exists(name string) bool { _, ok := d.files[d.Real(name)]; return ok }
func (d disk) Text(name string) string { return d.files[d.Real(name)] }
func (d disk) Shared(name string) bool { return slices.Contains(d.shared, name) }
func (d disk) Strict(name string) bool { return !d.Exists(name) || json.Valid([]byte(d.Text(name))) }

func (d disk) Real(name string) string {
	for prefix := name; prefix != "."; prefix = path.Dir(prefix) {
		if target, ok := strings.CutPrefix(d.files[prefix], "-> "); ok {
			return target + name[len(prefix):]
		}
	}
	return name
}

func (d disk) Document(name string) value.Map {
	format, _ := backends.For(name)
	document, _ := format.Decode([]byte(d.Text(name)))
	return document
}

type files = map[string]string

func allHosts() []string { return adapters.Default().Expand(adapters.Default().Names()) }

// input declares the hosts, which are separated by spaces, and gives them each resource that names none.
func input(hosts string, resources ...*schema.Resource) adapters.Input {
	in := adapters.Input{
		Scope: schema.ScopeProject, Root: state.Root{Store: ".agents"}, Hosts: strings.Fields(hosts),
		Lossy: schema.LossyWarn, View: disk{},
	}
	for _, r := range resources {
		own := *r
		if own.Hosts == nil {
			own.Hosts = adapters.Default().Expand(in.Hosts)
		}
		in.Resources = append(in.Resources, &own)
	}
	return in
}

// atHome moves an input to the user scope. Variables are given as names and values.
func atHome(in adapters.Input, variables ...string) adapters.Input {
	in.Scope = schema.ScopeUser
	in.Root = state.Root{
		Dir: filepath.FromSlash("/home/u"), User: true, Store: "$AGENTS_HOME",
		Anchors: files{"$AGENTS_HOME": filepath.FromSlash("/home/u/.agents")},
	}
	for pair := range slices.Chunk(variables, 2) {
		in.Root.Anchors["$"+pair[0]] = filepath.FromSlash(pair[1])
	}
	return in
}

func seeing(in adapters.Input, view files) adapters.Input {
	in.View = disk{files: view}
	return in
}

func only(r *schema.Resource, hosts ...string) *schema.Resource {
	r.Hosts = hosts
	return r
}

func render(t testing.TB, in adapters.Input) adapters.Output {
	t.Helper()
	out, err := adapters.Default().Render(in)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func read(t testing.TB, k schema.Kind, name, content string) *schema.Resource {
	t.Helper()
	r, err := parse(k, name, []byte(content))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func parse(k schema.Kind, name string, data []byte) (*schema.Resource, error) {
	parsed, err := resource.Reader{HostNames: allHosts()}.Parse(k, name+kind.Of(k).Suffix(), data)
	if err != nil || len(parsed.Resources) == 0 {
		return nil, err
	}
	return parsed.Resources[0], nil
}

func server(name string, s schema.Server) *schema.Resource {
	if s.Transport == "" {
		s.Transport = schema.Stdio
	}
	return &schema.Resource{Kind: schema.KindServer, Name: name, Server: &s}
}

func hook(name string, hooks ...schema.Hook) *schema.Resource {
	return &schema.Resource{Kind: schema.KindHook, Name: name, Hooks: hooks}
}

// outline gives a line for each want, loss and warning, without the content of files.
func outline(out adapters.Output) []string {
	var lines []string
	for _, want := range out.Wants {
		lines = append(lines, heading(want))
	}
	return append(lines, remarks(out)...)
}

func heading(want state.Want) string {
	line := want.Path + " [" + strings.Join(want.Hosts, " ") + "]"
	switch want.Form {
	case state.FormSection:
		return fmt.Sprintf("%s %s: %s", line, want.Part, want.Text)
	case state.FormEntry:
		return fmt.Sprintf("%s %s = %s", line, want.Key, value.JSON(want.Value))
	case state.FormElement:
		return fmt.Sprintf("%s %s += %s", line, want.Key, value.JSON(want.Value))
	default:
		return line
	}
}

func remarks(out adapters.Output) []string {
	var lines []string
	for _, loss := range out.Losses {
		verb := map[bool]string{false: "loses", true: "omits"}[loss.Omitted]
		lines = append(lines, fmt.Sprintf("%s %s %s: %s", loss.Host, verb, loss.Resource, loss.What))
	}
	for _, warning := range out.Warnings {
		lines = append(lines, strings.TrimSpace("warning: "+strings.TrimSpace(warning.File+" "+warning.Message)))
	}
	return lines
}

func content(t testing.TB, out adapters.Output, name string) string {
	t.Helper()
	at := slices.IndexFunc(out.Wants, func(want state.Want) bool { return want.Path == name })
	if at < 0 {
		t.Fatalf("no %s among\n%s", name, strings.Join(outline(out), "\n"))
	}
	return string(out.Wants[at].File.Data)
}

type outlineCase struct {
	name string
	in   adapters.Input
	want []string
}

func checkOutlines(t *testing.T, cases []outlineCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, outline(render(t, c.in))); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
		})
	}
}
