package plan_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/reconcile"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

func TestMain(m *testing.M) {
	testenv.SeedProperties("100")
	m.Run()
}

// project is a folder in which plans are carried out.
type project struct {
	t         testing.TB
	dir       string
	journaled bool // reconcile carries them out, which is too slow for the property tests
}

func newJournaledProject(t testing.TB, tree testenv.Tree) project {
	p := newProject(t, tree)
	p.journaled = true
	return p
}

func (p project) root() state.Root { return state.Root{Dir: p.dir, Store: ".agents"} }

func newProject(t testing.TB, tree testenv.Tree) project {
	p := project{t: t, dir: testenv.Dir(t)}
	p.write(tree)
	return p
}

func (p project) write(tree testenv.Tree) { testenv.Write(p.t, p.dir, tree) }
func (p project) tree() testenv.Tree      { return testenv.Read(p.t, p.dir, ".dotpack") }

func (p project) replace(name, old, replacement string) {
	p.t.Helper()
	content := p.tree()[name]
	if !strings.Contains(content, old) {
		p.t.Fatalf("%s lacks %q:\n%s", name, old, content)
	}
	p.write(testenv.Tree{name: strings.Replace(content, old, replacement, 1)})
}

func (p project) compute(in plan.Input) (*plan.Plan, error) {
	in.Root = p.root()
	var err error
	if in.Ledger, err = plan.ReadLedger(nil, in.Root); err != nil {
		return nil, err
	}
	return plan.Compute(in)
}

// apply carries out a plan, checks that a second one has nothing to write, and sums up the first.
func (p project) apply(in plan.Input) string {
	p.t.Helper()
	result, err := p.compute(in)
	if err != nil {
		p.t.Fatal(err)
	}
	p.carryOut(result)
	if again, err := p.compute(in); err != nil || len(again.Writes)+len(again.Changes) > 0 {
		p.t.Fatalf("after %s a second plan is not empty: %v %+v", summary(result), err, again)
	}
	return summary(result)
}

func (p project) carryOut(result *plan.Plan) {
	p.t.Helper()
	if p.journaled {
		session, err := reconcile.Lock(p.t.Context(), p.root(), "apply", nil)
		if err == nil {
			err = errors.Join(session.Apply(p.t.Context(), result, nil), session.Close())
		}
		if err != nil {
			p.t.Fatal(err)
		}
		return
	}
	for _, deletions := range []bool{true, false} {
		for _, write := range result.Writes {
			if (write.Content == nil) == deletions {
				p.carryOutWrite(write)
			}
		}
	}
}

func (p project) carryOutWrite(write plan.Write) {
	location := filepath.Join(p.dir, write.Path)
	if write.Content != nil {
		name := write.Path
		if write.Content.Executable {
			name += "*"
		}
		p.write(testenv.Tree{name: string(write.Content.Data)})
		return
	}
	for range write.Prune + 1 {
		_ = os.Remove(location) // a folder that is not empty stays
		location = filepath.Dir(location)
	}
}

func (p project) expect(want string, wants ...state.Want) {
	p.t.Helper()
	p.expectWith(want, plan.Input{Wants: wants})
}

func (p project) expectWith(want string, in plan.Input) {
	p.t.Helper()
	if got := p.apply(in); got != want {
		p.t.Fatalf("the plan is %q, want %q", got, want)
	}
}

func (p project) holds(want testenv.Tree) {
	p.t.Helper()
	if diff := cmp.Diff(want, p.tree()); diff != "" {
		p.t.Fatal(diff)
	}
}

func summary(p *plan.Plan) string {
	var parts []string
	for _, change := range p.Changes {
		parts = append(parts, fmt.Sprint(change.Action, " ", change.Resource.Name()))
	}
	for _, conflict := range p.Conflicts {
		parts = append(parts, fmt.Sprintf("conflict %s (%s)", conflict.Resource.Name(), conflict.Cause))
	}
	for _, skip := range p.Skips {
		parts = append(parts, fmt.Sprintf("skip %s (%s)", skip.Resource.Name(), skip.Reason))
	}
	return strings.Join(parts, ", ")
}

func claim(name, path string, form state.Form) state.Claim {
	return state.Claim{
		Resource: schema.NewID(schema.KindRule, name), Overlay: "main", Hosts: []string{"one"}, Path: path, Form: form,
	}
}

func file(name, path, content string) state.Want {
	return state.Want{Claim: claim(name, path, state.FormFile), File: schema.File{Data: []byte(content)}}
}

func section(name, text string) state.Want {
	want := state.Want{Claim: claim(name, "AGENTS.md", state.FormSection), Text: text}
	want.Part = state.PartRules
	return want
}

func keyed(form state.Form, name, path, json string, key ...string) state.Want {
	v, err := value.FromJSON([]byte(json))
	if err != nil {
		panic(err)
	}
	want := state.Want{Claim: claim(name, path, form), Value: v}
	want.Key = key
	return want
}

func entry(name, path, json string) state.Want {
	return keyed(state.FormEntry, name, path, json, "servers", name)
}

func element(name, path, json string) state.Want {
	return keyed(state.FormElement, name, path, json, "hooks", "stop")
}

func block(text string) string {
	return "<!-- dotpack:begin -->\n\n" + text + "\n<!-- dotpack:end -->\n"
}

func (p project) force(want string, wants ...state.Want) {
	p.t.Helper()
	p.expectWith(want, plan.Input{Wants: wants, Force: true})
}

func (p project) refuses(wants []state.Want, says ...string) {
	p.t.Helper()
	_, err := p.compute(plan.Input{Wants: wants})
	for _, part := range says {
		if err == nil || !strings.Contains(err.Error(), part) {
			p.t.Fatalf("the error is %v, and should have %q", err, part)
		}
	}
}
