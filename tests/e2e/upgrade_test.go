//go:build !windows

package e2e

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestTheArchivesHoldEveryKindOfRecord(t *testing.T) {
	eachArchive(t, func(t *testing.T, parts map[string]tree) {
		applied := parts[partApplied]
		contains(t, strings.Join(slices.Collect(maps.Values(applied)), ""),
			`"form":"file"`, `"form":"entry"`, `"form":"element"`, `"form":"section"`,
			`"origin":"created"`, `"origin":"adopted"`, `"origin":"imported"`, `"origin":"replaced"`)
		contains(t, strings.Join(slices.Collect(maps.Keys(applied)), " "), "overlay.far.pin", localPrefix+"ledger/",
			localPrefix+"originals/", localPrefix+"setup.json")
		same(t, applied[localPrefix+"written.claims"] != "", strings.Contains(applied["dotpack.cue"], `"ignore"`))
	})
}

func TestTheLedgerIsInStep(t *testing.T) {
	testenv.Slow(t)
	eachArchive(t, func(t *testing.T, parts map[string]tree) {
		p := withArchivedSource(t, parts[partApplied])
		before := p.filesAndExclude()
		p.Must(0, "check", "--offline")
		p.Must(0, "check")
		contains(t, p.Must(0, "plan").Stdout, "No changes") // so the setup script is known to have run
		p.Must(0, "apply")
		same(t, p.filesAndExclude(), before)
		contains(t, p.Must(0, "plan").Stdout, "No changes")
		p.write(tree{".claude/skills/notes/SKILL.md": "Edited.\n"})
		contains(t, p.Must(2, "check").Stdout, "edited by hand")
	})
}

func TestDestroyGivesTheOriginalBytes(t *testing.T) {
	testenv.Slow(t)
	eachArchive(t, func(t *testing.T, parts map[string]tree) {
		p, want := withArchivedSource(t, parts[partApplied]), parts[partBefore]
		p.Must(0, "destroy")
		maps.DeleteFunc(want, func(name, _ string) bool { return strings.HasPrefix(name, ".dotpack/") })
		same(t, p.filesAndExclude(), want)
	})
}

func TestTheHistoryListsAndReverts(t *testing.T) {
	testenv.Slow(t)
	eachArchive(t, func(t *testing.T, parts map[string]tree) {
		p := withArchivedSource(t, parts[partApplied])
		listed := p.Must(0, "history", "--format", "json").Stdout
		same(t, regexp.MustCompile(`"(apply|import)"`).FindAllString(listed, -1), []string{`"apply"`, `"import"`})
		contains(t, p.Must(0, "revert").Stderr, "setup script of pack")
		same(t, p.filesAndExclude(), parts[partBefore])
		p.Must(0, "revert")
		p.Must(0, "check")
	})
}

func TestTheSavedPlanApplies(t *testing.T) {
	testenv.Slow(t)
	eachArchive(t, func(t *testing.T, parts map[string]tree) {
		p := withArchivedSource(t, parts[partApplied], parts[partEdited])
		p.Must(2, "check")
		p.Must(0, "apply", planFile)
		p.Must(0, "check")
		contains(t, p.read(".mcp.json")+p.read(".claude/skills/notes/SKILL.md"), "later", "Second.")
	})
}

func TestTheJournalRollsBack(t *testing.T) {
	testenv.Slow(t)
	eachArchive(t, func(t *testing.T, parts map[string]tree) {
		p := withArchivedSource(t, parts[partApplied])
		before, sources := p.filesAndExclude(), tree{}
		for name := range parts[partEdited] {
			sources[name] = before[name]
		}
		p.write(parts[partKilled], sources)
		contains(t, p.read(".claude/skills/notes/SKILL.md"), "Second.")
		result := p.Must(0, "apply")
		contains(t, result.Stderr, "rolled back")
		contains(t, result.Stdout, "No changes")
		same(t, p.filesAndExclude(), before)
	})
}

func TestANewerVersionIsRefused(t *testing.T) {
	testenv.Slow(t)
	eachArchive(t, func(t *testing.T, parts map[string]tree) {
		for name, args := range map[string][]string{
			".dotpack/ledger/skill.notes.claims":   {"check"},
			".dotpack/ledger/overlay.far.pin":      {"apply"},
			localPrefix + "ledger/hook.own.claims": {"destroy"},
			localPrefix + "history/2/run.json":     {"revert"},
			localPrefix + "journal/run.json":       {"apply"},
			planFile:                               {"apply", planFile},
		} {
			p := withArchivedSource(t, parts[partApplied], parts[partEdited])
			if strings.Contains(name, "journal") {
				p.write(parts[partKilled])
			}
			p.write(tree{name: regexp.MustCompile(`"version": ?1`).ReplaceAllString(p.read(name), `"version":99`)})
			before := p.filesAndExclude()
			contains(t, p.Must(1, args...).Stderr, "version 99", "upgrade dotpack")
			same(t, p.filesAndExclude(), before)
		}
	})
}

// newerMark is what the first release reads as a version that it must refuse.
const newerMark = "{ \"version\": 2 }\n"

func TestTheFirstReleaseIsToldToUpgrade(t *testing.T) {
	testenv.Slow(t)
	eachArchive(t, func(t *testing.T, parts map[string]tree) {
		p := withArchivedSource(t, parts[partApplied], parts[partEdited])
		p.Must(0, "apply")
		for _, id := range []string{"1", "2", "3"} { // two of its own runs, and a new one
			same(t, p.read(localPrefix+"history/"+id+"/run.json"), newerMark)
		}
		same(t, strings.Count(p.Must(0, "history", "--format", "json").Stdout, `"apply"`), 2)
	})
}

func TestAnApplyTakesTheLocalFilesOutOfFormattersReach(t *testing.T) {
	testenv.Slow(t)
	eachArchive(t, func(t *testing.T, parts map[string]tree) {
		p := withArchivedSource(t, parts[partApplied])
		p.Must(0, "apply")
		for name := range p.filesAndRecords() {
			if strings.HasPrefix(name, localPrefix) && strings.HasSuffix(name, ".json") {
				same(t, p.read(name), newerMark)
			}
		}
		contains(t, p.Must(0, "plan").Stdout, "No changes")
		p.Must(0, "revert")
		same(t, p.filesAndExclude(), parts[partBefore])
	})
}
