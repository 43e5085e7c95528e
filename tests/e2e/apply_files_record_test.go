package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	projectLedger = ".dotpack/ledger"
	kitRecord     = "files.kit.claims"
	kitCopy       = ".agents/overlays/kit/"
)

// twoBundles declares, under dir, two overlays that have only plain files.
func twoBundles(dir, fields string) tree {
	return tree{
		dir + "dotpack.cue": hostsField("claude-code") + fields +
			"overlays: kit: {source: \"./kit\", files: \"dir\"}\noverlays: other: {source: \"./other\", files: \"dir\"}\n",
		dir + "kit/a.txt": "a\n", dir + "kit/b.txt": "b\n", dir + "kit/c.txt": "c\n", dir + "other/x.txt": "x\n",
	}
}

// splitRecords gives each plain file a record of its own, as the first release did.
func (p project) splitRecords(dir string) {
	p.t.Helper()
	split := testenv.SplitFilesRecords(p.t, p.at(dir).tree())
	p.remove(dir)
	p.at(dir).write(split)
}

// recordsIn returns the names of the records of plain files, in either form.
func (p project) recordsIn(dir string) []string {
	names := slices.Sorted(maps.Keys(p.at(dir).tree()))
	return slices.DeleteFunc(names, func(name string) bool {
		return !strings.HasPrefix(name, "files.") && !strings.HasPrefix(name, "file.overlays")
	})
}

// appliedBundles returns a project with all applied and committed.
func appliedBundles(t *testing.T, fields string, isReleased bool) project {
	p := newProject(t, twoBundles("", fields))
	p.Must(0, "apply")
	if isReleased {
		p.splitRecords(projectLedger)
	}
	p.commit()
	return p
}

func eachRecordForm(t *testing.T, test func(t *testing.T, p project)) {
	t.Helper()
	testenv.Slow(t)
	t.Parallel()
	for name, isReleased := range map[string]bool{"one record": false, "released records": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, appliedBundles(t, "", isReleased))
		})
	}
}

var onlyKitIsMerged = []string{"file.overlays+other+x.txt.claims", kitRecord}

func TestAnOverlaysPlainFilesShareARecord(t *testing.T) {
	t.Parallel()
	p := newProject(t, twoBundles("", ""))
	before := p.tree()
	p.Must(0, "apply")
	same(t, p.recordsIn(projectLedger), []string{kitRecord, "files.other.claims"})
	contains(t, p.at(projectLedger).read(kitRecord), `{"version":2}`, "a.txt", "b.txt", "c.txt")
	contains(t, p.Must(0, "why", kitCopy+"b.txt").Stdout, "file/overlays/kit/b.txt")
	p.Must(0, "destroy")
	same(t, snapshot(t, p.Dir), before)
}

func TestReleasedRecordsStayUntilTheirOverlayChanges(t *testing.T) {
	testenv.Slow(t)
	eachOutput(t, func(t *testing.T, output string) {
		p := appliedBundles(t, "output: \""+output+"\"\n", true)
		released := p.at(projectLedger).tree()
		clone := p.freshClone()
		clone.Must(0, "apply")
		same(t, clone.at(projectLedger).tree(), released)

		p.Must(0, "check")
		p.Must(0, "check", "--staged")
		p.remove(kitCopy + "a.txt") // putting it back changes no claim
		p.Must(0, "apply")
		same(t, p.at(projectLedger).tree(), released)

		p.write(tree{"kit/a.txt": "new\n"})
		lacks(t, p.Must(0, "apply").Stdout, "b.txt", "c.txt")
		same(t, p.recordsIn(projectLedger), onlyKitIsMerged)
		p.Must(0, "check")
		p.Must(0, "revert")
		same(t, p.at(projectLedger).tree(), released)

		p.Must(0, "apply")
		p.commit()
		p.Must(0, "check", "--staged")
		clone.git("pull", "-q")
		clone.Must(0, "apply")
		same(t, clone.read(kitCopy+"a.txt"), "new\n")
		same(t, clone.git("status", "--porcelain"), "")
		clone.Must(0, "destroy")
		same(t, clone.has(".agents") || clone.has(projectLedger), false)
	})
}

// onBranches applies each change on a branch of its own, and leaves the second checked out.
func (p project) onBranches(first, second tree) {
	p.git("branch", "start")
	for i, change := range []tree{first, second} {
		p.git("checkout", "-q", "-b", []string{"first", "second"}[i], "start")
		p.write(change)
		p.Must(0, "apply")
		p.commit()
	}
}

func TestBranchesThatEditNeighbouringFilesMerge(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := appliedBundles(t, "", false)
	p.onBranches(tree{"kit/a.txt": "first\n"}, tree{"kit/b.txt": "second\n"})
	p.git("merge", "-q", "--no-edit", "first")
	p.Must(0, "check")
}

func TestApplyRepairsARecordThatTwoBranchesAddedTo(t *testing.T) {
	eachRecordForm(t, func(t *testing.T, p project) {
		p.onBranches(tree{"kit/d.txt": "d\n", "kit/a.txt": "first\n"}, tree{"kit/e.txt": "e\n"})
		contains(t, p.gitFails("merge", "first"), kitRecord)
		contains(t, p.Must(0, "apply").Stdout, "repairs the ledger")
		p.commit()
		p.Must(0, "check")
		same(t, strings.Count(p.at(projectLedger).read(kitRecord), `"origin":"created"`), 5)
	})
}

func TestARecordThatTheReleaseAddedOnAnotherBranchCounts(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := appliedBundles(t, "", true)
	p.git("checkout", "-q", "-b", "older")
	p.write(tree{"kit/d.txt": "d\n"})
	p.Must(0, "apply")
	p.splitRecords(projectLedger)
	p.commit()
	p.git("checkout", "-q", "-")
	p.write(tree{"kit/a.txt": "new\n"})
	p.Must(0, "apply")
	p.commit()
	p.git("merge", "-q", "--no-edit", "older")
	same(t, len(p.recordsIn(projectLedger)), 3)
	p.Must(0, "check")

	p.remove("kit/d.txt")
	p.Must(0, "apply")
	same(t, p.has(kitCopy+"d.txt"), false)
	same(t, p.recordsIn(projectLedger), onlyKitIsMerged)
}

func TestRevertHoldsBackOnlyThePlainFileThatWasEdited(t *testing.T) {
	eachRecordForm(t, func(t *testing.T, p project) {
		p.write(tree{"kit/a.txt": "new a\n", "kit/b.txt": "new b\n"})
		p.Must(0, "apply")
		p.write(tree{kitCopy + "a.txt": "by hand\n"})
		same(t, strings.Count(p.Must(2, "revert").Stdout, "edited by hand"), 1)
		same(t, p.read(kitCopy+"a.txt")+p.read(kitCopy+"b.txt"), "by hand\nb\n")

		// The ledger has the run's a.txt, and the earlier b.txt and c.txt, each once.
		p.write(tree{kitCopy + "a.txt": "new a\n", "kit/b.txt": "b\n"})
		p.Must(0, "check")
		claims := strings.Join(slices.Collect(maps.Values(p.at(projectLedger).tree())), "")
		same(t, strings.Count(claims, `"overlay":"kit"`), 3)
	})
}

func TestRevertKeepsWhatAPullChangedInTheRecord(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := appliedBundles(t, "", false)
	p.write(tree{"kit/a.txt": "mine\n"})
	p.Must(0, "apply")
	p.commit()
	other := p.freshClone()
	other.write(tree{"kit/b.txt": "theirs\n"})
	other.Must(0, "apply")
	other.commit()
	p.git("pull", "-q", other.Dir)
	p.Must(0, "revert")
	same(t, p.read(kitCopy+"a.txt")+p.read(kitCopy+"b.txt"), "a\ntheirs\n")
	p.write(tree{"kit/a.txt": "a\n"})
	p.Must(0, "check")
}

func TestForgetAndCaptureRecordNoPendingChangeOfAnotherFile(t *testing.T) {
	eachRecordForm(t, func(t *testing.T, p project) {
		p.remove("kit/c.txt")
		p.write(tree{kitCopy + "b.txt": "by hand\n"})
		p.Must(0, "forget", kitCopy+"a.txt")
		p.Must(0, "capture", kitCopy+"b.txt")
		same(t, p.read("kit/b.txt"), "by hand\n")
		lacks(t, p.Must(0, "apply").Stdout, "a.txt", "b.txt")
		same(t, p.has(kitCopy+"c.txt"), false)
		p.Must(0, "destroy")
		same(t, p.at(kitCopy).tree(), tree{"a.txt": "a\n"})
	})
}

func TestForgettingAHookLeavesItsScriptWhileAnotherFileIsPending(t *testing.T) {
	eachRecordForm(t, func(t *testing.T, p project) {
		const hook = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "${AGENTS_OVERLAY_DIR}/run.sh"}]}]}}`
		p.write(tree{"kit/run.sh*": "#!/bin/sh\n", "kit/hooks/one.hook.json": hook, "kit/notes.md": "Notes.\n",
			"kit/hooks/two.hook.json": strings.Replace(hook, "Stop", "SessionStart", 1)})
		p.Must(0, "apply")
		if isReleased := !p.at(projectLedger).has("files.other.claims"); isReleased {
			p.splitRecords(projectLedger)
		}
		p.remove("kit/notes.md")
		p.Must(0, "forget", "hook/one")
		p.Must(0, "destroy")
		same(t, p.has(kitCopy+"run.sh"), true)
		same(t, p.has(kitCopy+"notes.md"), false)
	})
}

// Git tracks the record but not the file, so the claim is someone else's, wherever a run then puts it.
func TestMergingRecordsMakesNoPulledClaimOurOwn(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := appliedBundles(t, "", true).freshClone()
	p.git("rm", "-q", "--cached", kitCopy+"b.txt")
	p.write(tree{"kit/a.txt": "new\n"})
	p.Must(0, "apply")
	same(t, p.recordsIn(projectLedger), onlyKitIsMerged)
	p.remove("kit/b.txt")
	p.remove("kit/c.txt")
	p.Must(0, "apply")
	same(t, p.at(kitCopy).tree(), tree{"a.txt": "new\n", "b.txt": "b\n"})
}

func TestAReleasedRecordThatNamesTwoOverlaysStays(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	flat := func(name string) string {
		return hostsField("claude-code") + "output: \"ignore\"\n" +
			"overlays: " + name + ": {source: \"./kit\", files: \"flat\"}\n"
	}
	p := newProject(t, tree{"dotpack.cue": flat("kit"), "kit/a.txt": "a\n", "kit/b.txt": "b\n"})
	p.Must(0, "apply")
	p.write(tree{".agents/a.txt": "by hand\n", "dotpack.cue": flat("renamed")})
	p.Must(0, "apply")
	p.splitRecords(projectLedger)
	released := p.at(projectLedger).tree()
	contains(t, released["file.a.txt.claims"], `"overlay":"kit"`, `"overlay":"renamed"`)
	p.Must(0, "check")
	p.Must(0, "apply")
	same(t, p.at(projectLedger).tree(), released)

	p.write(tree{".agents/a.txt": "a\n"})
	p.Must(0, "apply")
	p.Must(0, "check")
	p.write(tree{"kit/b.txt": "new\n"})
	p.Must(0, "apply")
	same(t, slices.Sorted(maps.Keys(p.at(projectLedger).tree())), []string{"files.renamed.claims"})
}

func TestPersonalPlainFilesShareALocalRecord(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const local = ".dotpack/local/ledger"
	files := twoBundles("", "")
	files["dotpack.local.cue"], files["dotpack.cue"] = files["dotpack.cue"], hostsField("claude-code")
	p := newProject(t, files)
	p.Must(0, "apply")
	p.splitRecords(local)
	p.Must(0, "check")
	p.write(tree{"kit/a.txt": "new\n"})
	p.Must(0, "apply")
	same(t, p.recordsIn(local), onlyKitIsMerged)
	same(t, p.has(projectLedger), false)
}

func TestMachinesShareOneRecordOfTheFilesInTheStore(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const installed, local = ".dotpack/installed", ".dotpack/local/ledger"
	a := firstMachine(t, twoBundles(".agents/", ""))
	a.Must(0, "apply", userScope)
	a.store.splitRecords(installed)
	a.store.splitRecords(local)
	a.store.commit()
	b := a.cloned(".agents")
	for _, m := range []machine{a, b} {
		m.Must(0, "apply", userScope)
		m.wantClean()
	}

	// An edited file keeps its claim, and does not keep the others from being recorded.
	a.store.write(tree{"overlays/kit/c.txt": "by hand\n", "kit/a.txt": "new\n"})
	a.Run("apply", userScope)
	same(t, a.store.recordsIn(installed), onlyKitIsMerged)
	same(t, a.store.recordsIn(local), onlyKitIsMerged)
	contains(t, a.store.at(installed).read(kitRecord), "c.txt")
	a.store.git("checkout", "--", "overlays/kit/c.txt")
	a.store.commit()

	b.pull(a)
	b.store.write(tree{"kit/a.txt": "newer\n"})
	b.Must(0, "apply", userScope)
	same(t, b.store.read("overlays/kit/a.txt"), "newer\n")
}

func TestPlainFilesOfAReleasedHomeAreInStep(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	m := firstMachine(t, twoBundles(".agents/", ""))
	m.Must(0, "apply", userScope)
	shared := testenv.SplitFilesRecords(t, m.store.at(".dotpack/local/ledger").tree("machine.claims"))
	m.store.remove(".dotpack")
	m.home().at(sharedLedger).write(shared)

	m.Must(0, "check", userScope)
	m.Must(0, "forget", userScope, "file/overlays/kit/a.txt")
	m.Must(0, "apply", userScope)
	m.Must(0, "destroy", userScope)
	same(t, m.store.at("overlays").tree(), tree{"kit/a.txt": "a\n"})
	same(t, m.sharedClaims(), shared)
}
