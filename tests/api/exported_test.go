package api_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/reconcile"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// This file imports nothing internal, so that a program in another module could do the same.

const (
	ownServers = "; mine, keep = it\ndb   =   {\"run\": [\"db-mcp\"]}"
	wikiLine   = `wiki = {"run":["wiki-mcp","--stdio"],"vars":{"TOKEN":"%WIKI_TOKEN%"}}` + "\n"
	declared   = `hosts: ["heron"]
mcp: wiki: {command: "wiki-mcp", args: ["--stdio"], env: TOKEN: "${WIKI_TOKEN}"}
`
)

func render(root state.Root, declaration []byte) ([]state.Want, error) {
	var registry adapters.Registry
	registry.Register(heron)
	config, err := schema.Load("dotpack.cue", declaration, schema.ScopeProject, registry.Names())
	if err := errors.Join(err, registry.Validate()); err != nil {
		return nil, err
	}
	in := adapters.Input{
		Scope: schema.ScopeProject, Root: root, Hosts: config.Hosts, Lossy: config.Lossy, View: blankView{},
	}
	for _, resource := range config.Inline {
		resource.Hosts = registry.Expand(config.Hosts)
		in.Resources = append(in.Resources, &resource)
	}
	out, err := registry.Render(in)
	return out.Wants, err
}

func compare(in plan.Input) (_ *plan.Plan, err error) {
	if in.Ledger, err = plan.ReadLedger(nil, in.Root); err != nil {
		return nil, err
	}
	return plan.Compute(in)
}

func apply(ctx context.Context, in plan.Input) error {
	session, err := reconcile.Lock(ctx, in.Root, "apply", nil)
	if err != nil {
		return err
	}
	p, err := compare(in)
	if err == nil {
		err = session.Apply(ctx, p, nil)
	}
	return errors.Join(err, session.Close())
}

// blankView shows no files, which will do for a host with one place for each kind.
type blankView struct{}

func (blankView) Exists(string) bool        { return false }
func (blankView) Document(string) value.Map { return nil }
func (blankView) Text(string) string        { return "" }
func (blankView) Real(path string) string   { return path }
func (blankView) Shared(string) bool        { return false }
func (blankView) Strict(string) bool        { return true }

func TestExportedNamesTakeANewHostAndFormatFullCircle(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(err)
	file := filepath.Join(dir, ".heron", "servers.pairs")
	must(errors.Join(os.Mkdir(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(ownServers), 0o644)))
	in := plan.Input{Root: state.Root{Dir: dir, Store: ".agents"}}
	expect := func(step, content string, changes, conflicts int) {
		t.Helper()
		p, err := compare(in)
		must(err)
		data, err := os.ReadFile(file)
		must(err)
		if string(data) != content || len(p.Changes) != changes || len(p.Conflicts) != conflicts {
			t.Fatalf("%s: changes %+v, conflicts %+v, file:\n%s", step, p.Changes, p.Conflicts, data)
		}
	}

	in.Wants, err = render(in.Root, []byte(declared))
	must(err)
	expect("plan", ownServers, 1, 0)
	must(apply(t.Context(), in))
	expect("check", wikiLine+ownServers, 0, 0)

	edited := strings.Replace(wikiLine, "--stdio", "--http", 1) + ownServers
	must(os.WriteFile(file, []byte(edited), 0o644))
	expect("check after a hand edit", edited, 0, 1)
	must(os.WriteFile(file, []byte(wikiLine+ownServers), 0o644))

	in.Wants, in.Destroy = nil, true
	must(apply(t.Context(), in))
	expect("destroy", ownServers, 0, 0)
}
