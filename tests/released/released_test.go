//go:build !windows

package released

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestTheArchivesHoldEveryKindOfRecord(t *testing.T) {
	eachArchive(t, func(t *testing.T, parts map[string]testenv.Tree) {
		applied := parts[partApplied]
		contains(t, strings.Join(slices.Collect(maps.Values(applied)), ""),
			`"form":"file"`, `"form":"entry"`, `"form":"element"`, `"form":"section"`,
			`"origin":"created"`, `"origin":"adopted"`, `"origin":"imported"`, `"origin":"replaced"`)
		contains(t, strings.Join(slices.Collect(maps.Keys(applied)), " "), "overlay.far.pin", local+"ledger/", local+"originals/", local+"setup.json")
		same(t, applied[local+"written.claims"] != "", strings.Contains(applied["dotpack.cue"], `"ignore"`))
	})
}

func TestTheLedgerIsInStep(t *testing.T) {
	eachArchive(t, func(t *testing.T, parts map[string]testenv.Tree) {
		p := newProject(t, parts[partApplied])
		before := p.files()
		p.Must(0, "check", "--offline")
		p.Must(0, "check")
		contains(t, p.Must(0, "plan").Stdout, "No changes") // so the setup script is known to have run
		p.Must(0, "apply")
		same(t, p.files(), before)
		contains(t, p.Must(0, "plan").Stdout, "No changes")
		p.write(testenv.Tree{".claude/skills/notes/SKILL.md": "Edited.\n"})
		contains(t, p.Must(2, "check").Stdout, "edited by hand")
	})
}

func TestDestroyGivesTheOriginalBytes(t *testing.T) {
	eachArchive(t, func(t *testing.T, parts map[string]testenv.Tree) {
		p, want := newProject(t, parts[partApplied]), parts[partBefore]
		p.Must(0, "destroy")
		maps.DeleteFunc(want, func(name, _ string) bool { return strings.HasPrefix(name, ".dotpack/") })
		same(t, p.files(), want)
	})
}

func TestTheHistoryListsAndReverts(t *testing.T) {
	eachArchive(t, func(t *testing.T, parts map[string]testenv.Tree) {
		p := newProject(t, parts[partApplied])
		listed := p.Must(0, "history", "--format", "json").Stdout
		same(t, regexp.MustCompile(`"(apply|import)"`).FindAllString(listed, -1), []string{`"apply"`, `"import"`})
		contains(t, p.Must(0, "revert").Stderr, "setup script of pack")
		same(t, p.files(), parts[partBefore])
		p.Must(0, "revert")
		p.Must(0, "check")
	})
}

func TestTheSavedPlanApplies(t *testing.T) {
	eachArchive(t, func(t *testing.T, parts map[string]testenv.Tree) {
		p := newProject(t, parts[partApplied], parts[partEdited])
		p.Must(2, "check")
		p.Must(0, "apply", planFile)
		p.Must(0, "check")
		contains(t, p.read(".mcp.json")+p.read(".claude/skills/notes/SKILL.md"), "later", "Second.")
	})
}

func TestTheJournalRollsBack(t *testing.T) {
	eachArchive(t, func(t *testing.T, parts map[string]testenv.Tree) {
		p := newProject(t, parts[partApplied])
		before, sources := p.files(), testenv.Tree{}
		for name := range parts[partEdited] {
			sources[name] = before[name]
		}
		p.write(parts[partKilled], sources)
		contains(t, p.read(".claude/skills/notes/SKILL.md"), "Second.")
		result := p.Must(0, "apply")
		contains(t, result.Stderr, "rolled back")
		contains(t, result.Stdout, "No changes")
		same(t, p.files(), before)
	})
}

func TestANewerVersionIsRefused(t *testing.T) {
	eachArchive(t, func(t *testing.T, parts map[string]testenv.Tree) {
		for name, args := range map[string][]string{
			".dotpack/ledger/skill.notes.claims": {"check"},
			".dotpack/ledger/overlay.far.pin":    {"apply"},
			local + "ledger/hook.own.claims":     {"destroy"},
			local + "history/2/run.json":         {"revert"},
			local + "journal/run.json":           {"apply"},
			planFile:                             {"apply", planFile},
		} {
			p := newProject(t, parts[partApplied], parts[partEdited])
			if strings.Contains(name, "journal") {
				p.write(parts[partKilled])
			}
			p.write(testenv.Tree{name: regexp.MustCompile(`"version": ?1`).ReplaceAllString(p.read(name), `"version":99`)})
			before := p.files()
			contains(t, p.Must(1, args...).Stderr, "version 99", "upgrade dotpack")
			same(t, p.files(), before)
		}
	})
}

// newerMark is what the first release reads as a version that it must refuse.
const newerMark = "{ \"version\": 2 }\n"

func TestTheFirstReleaseIsToldToUpgrade(t *testing.T) {
	eachArchive(t, func(t *testing.T, parts map[string]testenv.Tree) {
		p := newProject(t, parts[partApplied], parts[partEdited])
		p.Must(0, "apply")
		for _, id := range []string{"1", "2", "3"} { // two of its own runs, and a new one
			same(t, p.read(local+"history/"+id+"/run.json"), newerMark)
		}
		same(t, strings.Count(p.Must(0, "history", "--format", "json").Stdout, `"apply"`), 2)
	})
}

func TestAnApplyTakesTheLocalFilesOutOfFormattersReach(t *testing.T) {
	eachArchive(t, func(t *testing.T, parts map[string]testenv.Tree) {
		p := newProject(t, parts[partApplied])
		p.Must(0, "apply")
		for name := range p.everything() {
			if strings.HasPrefix(name, local) && strings.HasSuffix(name, ".json") {
				same(t, p.read(name), newerMark)
			}
		}
		contains(t, p.Must(0, "plan").Stdout, "No changes")
		p.Must(0, "revert")
		same(t, p.files(), parts[partBefore])
	})
}
