//go:build !windows

package gitops

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// visitStranger checks out a branch whose ledger and declaration were altered at random, works there, and comes back.
func (m *model) visitStranger() {
	m.attempt("apply")
	m.commit()
	s := stranger{repo: m.clone(m.fresh("stranger")), play: m.play, victim: m}
	for range 3 {
		pick(m.play, []func(){s.alterClaim, s.alterClaim, s.passOffEdit, s.passOffEdit, s.claimPrivate, s.claimPrivate, s.dropRecord, s.alterDeclaration})()
	}
	s.git("add", "--all", "--force")
	s.commit()
	home := strings.TrimSpace(m.git("branch", "--show-current"))
	m.git("fetch", "-q", s.Dir)
	m.git("checkout", "-q", "--detach", "FETCH_HEAD")
	m.verify()
	m.verifyCheck()
	// Here a refusal is as good an answer as any.
	command := pick(m.play, []string{"apply", "apply", "destroy"})
	result := m.Run(command)
	m.t.Log("on the stranger's branch:", command, result.Code, said(result))
	lacks(m.t, said(result), secret)
	lacks(m.t, said(result), "internal fault")
	m.hidesPersonal = m.hidesPersonal && command == "apply"
	m.verify()
	m.verifyCheck()
	m.git("checkout", "-q", "--force", home)
	m.git("clean", "-qfd")
}

// stranger edits a clone, and knows what the victim keeps out of git.
type stranger struct {
	repo
	*play
	victim *model
}

// rewrite passes a random one of the recorded claims that fit through edit.
func (s stranger) rewrite(fits func(state.Claim) bool, edit func(*state.Claim)) {
	type found struct {
		record state.Record
		index  int
	}
	var all []found
	for _, path := range s.records() {
		record, _ := state.DecodeRecord(path, []byte(s.read(path)), false) // an earlier edit may have spoilt it
		for i, claim := range record.Claims {
			if fits(claim) {
				all = append(all, found{record, i})
			}
		}
	}
	if len(all) > 0 {
		chosen := pick(s.play, all)
		edit(&chosen.record.Claims[chosen.index])
		s.t.Logf("stranger records %+v", chosen.record.Claims[chosen.index])
		s.write(testenv.Tree{chosen.record.Path: string(chosen.record.Encode())})
	}
}

func (s stranger) records() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.tree())), func(path string) bool { return !strings.HasSuffix(path, ".claims") })
}

func (s stranger) alterClaim() {
	s.rewrite(func(state.Claim) bool { return true }, pick(s.play, []func(*state.Claim){
		func(c *state.Claim) {
			c.Origin = pick(s.play, []state.Origin{state.Adopted, state.Imported, state.Replaced})
		},
		func(c *state.Claim) { c.Made, c.WasNull = s.random.IntN(9), s.random.IntN(2) == 0 },
		func(c *state.Claim) { c.Hash = digest.Value(value.Map{}) },
		func(c *state.Claim) { c.Fields, c.Hash = []value.Path{{"none"}}, digest.Value(value.Map{}) },
		func(c *state.Claim) { c.Plain, c.Overlay = true, "" },
		func(c *state.Claim) {
			c.Path = pick(s.play, []string{privateNotes, localSettings, "../home/private/settings.json", ".git/config", "AGENTS.md"})
		},
	}))
}

// passOffEdit changes an installed file, and records the change as dotpack's own or as an imported form.
func (s stranger) passOffEdit() {
	s.rewrite(func(c state.Claim) bool {
		isForeign := slices.Contains(slices.Collect(maps.Values(s.victim.foreign)), c.Path)
		return c.Form == state.FormFile && s.has(c.Path) && !isForeign && strings.Contains(s.read(c.Path), "-v")
	}, func(c *state.Claim) {
		s.replace(c.Path, "-v", "-forged")
		if s.random.IntN(2) == 0 {
			c.Origin, c.Rendered = state.Imported, c.Hash
		}
		c.Hash = digest.Content([]byte(s.read(c.Path)))
	})
}

// claimPrivate records, with the right hash, that dotpack created something which only the victim has.
func (s stranger) claimPrivate() {
	denied := value.List{value.String("Bash(rm:*)")}
	file := func(path string) state.Claim {
		return state.Claim{Path: path, Form: state.FormFile, Hash: digest.Content([]byte(s.victim.read(path)))}
	}
	claim := pick(s.play, []state.Claim{
		file(privateNotes), file(localSettings), file("../home/private/key.md"),
		{Path: localSettings, Form: state.FormElement, Key: value.Path{"permissions", "deny"}, Hash: digest.Value(denied[0])},
		{Path: localSettings, Form: state.FormEntry, Key: value.Path{"permissions"}, Fields: []value.Path{{"none"}}, Hash: digest.Value(value.Map{})},
		{
			Path: localSettings, Form: state.FormEntry, Key: value.Path{"permissions"},
			Fields: []value.Path{{"deny"}}, Hash: digest.Value(value.Map{{Key: "deny", Value: denied}}),
		},
	})
	claim.Resource, claim.Origin, claim.Made = "hook/forged", state.Created, s.random.IntN(6)
	path := pick(s.play, []string{".dotpack/ledger/hook.forged.claims", ".dotpack/ledger/hook.forged.claims", ".dotpack/local/ledger/hook.forged.claims"})
	s.t.Logf("stranger writes %s: %+v", path, claim)
	s.write(testenv.Tree{path: string(state.Record{Claims: []state.Claim{claim}}.Encode())})
}

func (s stranger) dropRecord() {
	if records := s.records(); len(records) > 0 {
		path := pick(s.play, records)
		s.t.Log("stranger drops", path)
		s.remove(testenv.Tree{path: ""})
	}
}

// alterDeclaration reaches for what lies outside, by paths that look local.
func (s stranger) alterDeclaration() {
	type change struct{ line, link, target string }
	c := pick(s.play, []change{
		{`base: "base.md"`, "base.md", "../home/private/key.md"},
		{`base: ".git/config"`, "", ""},
		{`base: "git/config"`, "git", "../project/.git"},
		{`overlays: more: source: "./more"`, "more", "../home/private"},
		{`overlays: inner: {source: "./pack", dir: "inner"}`, "pack/inner", "../../home/private"},
		{"", "pack/memory/key.md", "../../../home/private/key.md"},
		{"", "pack/skills/a/key.md", "../../../../home/private/key.md"},
		{`mcp: theirs: command: "theirs"`, "", ""},
	})
	s.t.Logf("stranger declares %+v", c)
	s.write(testenv.Tree{"dotpack.cue": s.read("dotpack.cue") + c.line + "\n"})
	if _, err := os.Lstat(filepath.Join(s.Dir, c.link)); err != nil {
		s.write(testenv.Tree{c.link + "@": c.target})
	}
}
