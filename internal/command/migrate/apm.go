package migrate

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/value"
)

// APM is Microsoft's package manager. Its packages are overlays as they are, so it needs commands and no conversion.
const APM = "apm"

// apm returns the commands that match apm's lock.
func (c *conversion) apm() (Use, bool) {
	dir := c.w.Root.Dir
	if c.w.Root.User {
		dir = filepath.Join(c.w.Home, ".apm")
	}
	manifest, manifestAt, manifestErr := c.settings(dir, "apm.yml")
	lock, lockAt, lockErr := c.settings(dir, "apm.lock.yaml")
	use := Use{Tool: APM, Path: c.w.Display(lockAt)}
	if !c.exists(lockAt) {
		if !c.exists(manifestAt) {
			return use, false
		}
		use.Path = c.w.Display(manifestAt)
		if manifest.Get("dependencies") != nil || manifest.Get("devDependencies") != nil {
			c.leave(manifestAt, "run `apm install`, then `"+ImportCommand(APM)+"`", "has no lock to take its packages from")
		}
	}
	c.leaveBroken(manifestAt, manifestErr)
	c.leaveBroken(lockAt, lockErr)
	targets := strings.Join(slices.Concat(texts(manifest.Get("targets")), texts(manifest.Get("target"))), ",")
	if hosts := c.apmHosts(strings.Split(targets, ",")); hosts != "" && !c.w.Declared {
		use.Commands = append(use.Commands, "dotpack init --hosts "+hosts)
	}
	packages, _ := lock.Get("dependencies").(value.List)
	for _, entry := range packages {
		if command, ok := c.apmPackage(lockAt, pick.Map(entry)); ok {
			use.Commands = append(use.Commands, command)
		}
	}
	if !c.w.Root.User && c.exists(filepath.Join(dir, ".apm")) {
		command, _ := AddCommand(FolderArgument(c.w, ".apm"))
		use.Commands = append(use.Commands, command)
	}
	if len(texts(lock.Get("mcp_servers"))) > 0 {
		c.leave(lockAt, "after the apply, `dotpack import --in-place` takes them from the hosts' files",
			"its MCP servers are in no package")
	}
	use.Commands, use.Left = sets.Unique(use.Commands), c.Left
	return use, true
}

// apmHosts returns the hosts among apm's targets, as the value of --hosts.
func (c *conversion) apmHosts(targets []string) string {
	var hosts []string
	for _, target := range targets {
		hosts = append(hosts, c.hostsCalled(target)...)
	}
	return strings.Join(sets.Union(hosts), ",")
}

// apmPackage returns the command for one entry of the lock, or says why there is none.
func (c *conversion) apmPackage(lock string, entry value.Map) (string, bool) {
	dir, targets := textAt(entry, "virtual_path"), texts(entry.Get("target_subset"))
	leave := func(why, fix string) {
		c.leave(lock, fix, "%s %s", strings.TrimSuffix(fetch.Redact(textAt(entry, "repo_url"))+"/"+dir, "/"), why)
	}
	source, ref := c.apmSource(entry)
	only, isNarrowed := c.apmSelection(entry)
	hosts := c.apmHosts(targets)
	command, isPlain := AddCommand(source, "ref", ref, "dir", dir, "only", strings.Join(only, ","), "hosts", hosts)
	switch {
	case textAt(entry, "source") == "registry":
		leave("comes from a registry", "give its repository to `dotpack add`")
	case path.Ext(dir) == ".md":
		leave("is a single file", "declare its repository as an overlay, with the file under paths")
	case hosts == "" && len(targets) > 0:
		leave("is for no host that dotpack has", "keep apm for it")
	case isNarrowed && len(only) == 0:
		leave("has nothing that apm was allowed to install", "review it, then give it to `dotpack add`")
	case !isPlain:
		leave("has an address or a name that cannot stand in a command", "check that entry of the lock")
	default:
		if isNarrowed {
			leave("is added without any hooks or servers", "add those with --only 'hook/*' or 'mcp-server/*'")
		}
		return command, true
	}
	return "", false
}

func (c *conversion) apmSource(entry value.Map) (source, ref string) {
	if textAt(entry, "source") == "local" {
		// A package's own local_path counts from that package.
		return FolderArgument(c.w, cmp.Or(textAt(entry, "anchored_local_path"), textAt(entry, "local_path"))), ""
	}
	source, host := textAt(entry, "repo_url"), cmp.Or(textAt(entry, "host"), "github.com")
	if port := entry.Get("port"); port != nil {
		host += fmt.Sprint(":", port)
	}
	switch {
	case source == "" || fetch.IsGit(source):
	case host == "github.com":
		source = "github:" + source
	default:
		source = "https://" + host + "/" + source
	}
	return source, cmp.Or(textAt(entry, "resolved_commit"), textAt(entry, "resolved_tag"), textAt(entry, "resolved_ref"))
}

// apmSelection returns the words of --only, if apm took some of a package's skills or may not run its programs.
// Each word must match something, so it names only the kinds that apm deployed.
func (c *conversion) apmSelection(entry value.Map) (only []string, isNarrowed bool) {
	skills := texts(entry.Get("skill_subset"))
	isSubset := len(skills) > 0 && !slices.Contains(skills, "*")
	if !isSubset && !slices.Contains([]string{"denied", "gated_pending_approval"}, textAt(entry, "exec_status")) {
		return nil, false
	}
	for _, info := range kind.All() {
		switch {
		case info.Shape == kind.Tree && isSubset:
			for _, skill := range skills { // a comma or a glob in a name would choose more
				name := regexp.MustCompile(`[^\pL\pN._-]+`).ReplaceAllString(path.Base(skill), "-")
				only = append(only, string(info.Kind)+"/"+name)
			}
		case !info.Runs && info.Shape != kind.Text && c.isDeployed(info, texts(entry.Get("deployed_files"))):
			only = append(only, string(info.Kind)+"/**")
		}
	}
	return only, true
}

// isDeployed reports whether one of the files lies in a host's folder for a kind.
func (c *conversion) isDeployed(info kind.Info, files []string) bool {
	for _, host := range c.w.Registry.Hosts() {
		if host.StoredAs(info.Kind) != info.Kind {
			continue
		}
		for _, place := range host.Writes(info.Kind, c.w.Scope, c.w.Root) {
			folder := strings.TrimPrefix(place.Path, "~/")
			if slices.ContainsFunc(files, func(file string) bool { return disk.PathWithin(folder, path.Dir(file)) }) {
				return true
			}
		}
	}
	return false
}
