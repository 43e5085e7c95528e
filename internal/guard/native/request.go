package native

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/guard/command"
	"github.com/dotpack/dotpack/internal/guard/permission"
)

// request is one thing that a host compares with its rules: a call, or a command or a file of a shell call.
type request struct {
	tool    string   // canonical
	subject string   // of a file, its location with slashes
	words   []string // of a command
	folders permission.Folders
	top     string // the root of the project's repository, or of the disk
	// isRelative is set if the model gives a file's path from the project.
	isRelative bool
}

func newRequest(call permission.Call, folders permission.Folders) request {
	r := request{tool: call.Tool, subject: call.Subject, folders: folders, top: folders.Project}
	switch {
	case r.tool == "Task":
		r.tool = "Agent"
	case r.tool == "Bash":
		r.words = strings.Fields(r.subject)
	case r.isEditing() && r.tool != "Write":
		r.tool = "Edit"
	}
	if r.isReading() || r.isEditing() {
		r.subject = locate(r.subject, folders)
	}
	return r
}

// locate returns the location of a path, with slashes.
func locate(path string, folders permission.Folders) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		path = folders.Home + path[1:]
	}
	return filepath.ToSlash(command.Locate(folders.Project, path))
}

func (r request) isReading() bool { return permission.Reads(r.tool) }

func (r request) isEditing() bool { return permission.Edits(r.tool) }

// from returns a file's path from a folder, which may start with "..".
func (r request) from(folder string) string {
	path, err := filepath.Rel(folder, filepath.FromSlash(r.subject))
	if err != nil {
		return r.subject
	}
	return filepath.ToSlash(path)
}

func (r request) server() (server, tool string, ok bool) {
	return permission.Rule{Tool: r.tool}.Server()
}

func (r request) domain() string {
	address, err := url.Parse(r.subject)
	if err != nil {
		return ""
	}
	return strings.ToLower(address.Hostname())
}

// nativeTool returns the name that the host's rules have for the tool, or "".
func (r request) nativeTool(host *adapters.Host) string {
	table := &host.Permissions
	if server, tool, ok := r.server(); ok {
		return fill(cmp.Or(table.ServerRule, host.ServerTool), server, tool)
	}
	name, isKnown := table.Tools.Native(r.tool)
	if !isKnown && r.isEditing() {
		name, _ = table.Tools.Native("Edit")
	}
	return name
}

// Sample returns a call that a canonical rule covers.
func Sample(text string) permission.Call {
	rule, _ := permission.Parse(text) // one that does not parse gives a call of no tool
	plain := strings.NewReplacer(`\*`, "*", "**", "x", "*", "x", "?", "x").Replace
	call := permission.Call{Tool: plain(rule.Tool), Subject: plain(rule.Specifier)}
	if server, tool, ok := rule.Server(); ok && tool == "" {
		call.Tool = plain(spellServer(server, "x"))
	} else if pattern, ok := rule.Command(); ok {
		call.Subject = plain(pattern.Glob)
	} else if domain, ok := rule.Domain(); ok {
		call.Subject = "https://" + plain(domain) + "/"
	} else if path, ok := rule.Path(); ok {
		call.Subject = map[permission.Anchor]string{permission.Home: "~/", permission.Root: "/"}[path.Anchor] +
			plain(path.Glob)
		if path.Folder {
			call.Subject += "/x"
		}
	} else if rule.IsWhole() {
		call.Subject = "x"
	}
	return call
}

// markExceptions takes the canonical form from each rule to which a weaker one makes an exception, since on
// Claude Code the stricter would win.
func markExceptions(rules []*Rule) {
	folders := permission.Folders{Project: "/project", Home: "/home"}
	for _, weaker := range rules {
		if len(weaker.Canonical) == 0 || weaker.Decision == permission.Deny {
			continue
		}
		sample := newRequest(Sample(weaker.Canonical[0]), folders)
		for _, r := range rules {
			isOutranked := r.priority < weaker.priority && strictness(r.Decision) > strictness(weaker.Decision)
			if isOutranked && r.Canonical != nil && r.covers != nil && r.covers(sample) {
				name := strings.TrimPrefix(string(weaker.Decision)+" "+weaker.Text, string(permission.Default)+" ")
				r.lacksForm("it gives way to " + name + ", which a declared rule would not")
			}
		}
	}
}
