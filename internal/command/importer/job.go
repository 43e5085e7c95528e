package importer

import (
	"context"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/command/migrate"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/host/readback"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/schema"
)

// job is one import from hosts.
type job struct {
	w           *workspace.Workspace
	options     Options
	guard       *disk.Guard
	files       *scan.Files
	areas       []*area
	translators map[string]*readback.Translator
	before      *baseline
	base        string // the name of the overlay that gets new resources
	inPlace     string // the name of the one whose sources are the hosts' own files

	chosen []string // the hosts whose files are imported
	hosts  []string // the declared ones, afterwards
	copies []*found
	// rejected are the copies that cannot be taken, and sourceCopies those that are sources in place already.
	rejected     []*found
	sourceCopies map[schema.ID]*found
	excluded     map[string]bool // the patterns that the overlay in place gains under exclude
	// rules are found only if takesRules is set.
	rules      []foundRule
	takesRules bool
	reach      reach
	// memorySources are the memory files that become sources. coveredMemory also has those that repeat a source.
	memorySources, coveredMemory []string
	// unrecorded holds the resources of our own overlays that the ledger does not have, as after a destroy.
	unrecorded map[schema.ID]bool
	// withheld holds the new hosts for which a resource that was there before would need a write.
	withheld map[hostPart]bool

	left []diag.Problem
}

// hostPart is one host's part in a resource.
type hostPart struct {
	id   schema.ID
	host string
}

// fromHosts plans an import of what hosts have.
func fromHosts(ctx context.Context, w *workspace.Workspace, options Options) (*Result, error) {
	from := options.From
	j := &job{
		w:            w,
		options:      options,
		guard:        disk.NewGuard(w.FS, w.Root),
		files:        scan.Open(w.FS, w.Registry, w.Root),
		translators:  map[string]*readback.Translator{},
		takesRules:   options.Permissions || options.InPlace,
		withheld:     map[hostPart]bool{},
		sourceCopies: map[schema.ID]*found{},
		excluded:     map[string]bool{},
	}
	j.files.StopAtLinks = true // what a link leads to is not the project's to take over
	j.areas = j.findAreas()
	for _, host := range w.Registry.Hosts() {
		j.translators[host.Name] = readback.For(w.Registry, host)
		if options.InPlace {
			j.translators[host.Name] = j.translators[host.Name].ForEntries()
		}
	}
	var err error
	if j.before, err = readBaseline(ctx, w); err != nil {
		return nil, err
	}
	j.base, j.inPlace = j.baseOverlay(), j.inPlaceOverlay()
	j.unrecorded = j.findUnrecorded()
	if err := j.choose(from); err != nil {
		return nil, err
	}
	if options.InPlace || !options.Memory {
		j.find(from == "")
	}
	if j.takesRules {
		j.findRules()
	}
	j.settleHosts(from != "")
	j.settleReach()
	if options.Memory {
		j.findMemory()
	}
	// Each round that fails drops a copy or a host's part in one, or names or excludes a source once, so the loop ends.
	for {
		d := j.group()
		result, err := j.try(ctx, d)
		if result != nil || err != nil {
			return result, err
		}
	}
}

// choose picks the hosts to read: the one named, else those that are declared or have left files of their own.
func (j *job) choose(from string) error {
	registry := j.w.Registry
	if from != "" {
		j.chosen = registry.Expand([]string{from})
		return nil
	}
	j.chosen = registry.Expand(slices.Concat(j.w.DetectHosts(), j.before.hosts))
	// A shared folder of skills shows no host in particular, so that alone it counts for the one whose place it is.
	for _, umbrella := range registry.Umbrellas() {
		if writer, known := registry.Host(umbrella.Writers[schema.KindSkill]); known && len(j.chosen) == 0 {
			places := writer.Writes(schema.KindSkill, j.w.Scope, j.w.Root)
			if slices.ContainsFunc(places, func(p adapters.Place) bool { return j.isPresent(p.Path) }) {
				j.chosen = []string{writer.Name}
			}
		}
	}
	if len(j.chosen) == 0 && j.options.Memory {
		j.chosen = j.memoryHosts()
	}
	if len(j.chosen) == 0 {
		return nothingFound(j.w)
	}
	return nil
}

// settleHosts lets a declaration that exists gain only the hosts that are asked for, or that bring something.
func (j *job) settleHosts(named bool) {
	added := j.chosen
	if j.w.Declared && !named {
		added = slices.DeleteFunc(slices.Clone(added), func(host string) bool {
			return !slices.ContainsFunc(j.copies, func(f *found) bool { return slices.Contains(f.owners, host) }) &&
				!slices.ContainsFunc(j.rules, func(r foundRule) bool { return r.host == host })
		})
	}
	j.hosts = sets.Union(j.before.hosts, added)
}

func (j *job) isPresent(path string) bool { return j.w.Exists(j.w.Root.Abs(path)) }

// leave lists something as unmanaged.
func (j *job) leave(path, message, fix string) {
	j.left = append(j.left, diag.Problem{Position: diag.Position{File: path}, Message: message, Mend: fix})
}

// nothingFound explains an import that has no host to read.
func nothingFound(w *workspace.Workspace) error {
	problem := diag.Problem{
		Message: "found no host's files here, so there is nothing to import",
		Mend:    "start with `dotpack init`, or name a host or tool with --from",
	}
	var tools, commands []string
	for _, use := range migrate.Detect(w) {
		tools, commands = append(tools, use.Tool), append(commands, "`"+migrate.ImportCommand(use.Tool)+"`")
	}
	if tools != nil {
		problem.Message = "found no host's files here, only those of " + strings.Join(tools, " and ")
		problem.Mend = "run " + strings.Join(commands, " and ")
	}
	return problem
}
