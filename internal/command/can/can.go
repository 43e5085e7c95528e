// Package can says what each declared host would do with a tool call. It goes by the files as they stand, and runs
// no program.
package can

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/host/define"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Enforcer is what makes a decision hold.
type Enforcer string

// The enforcers. An answer that nothing decides has none.
const (
	ByHost   Enforcer = "host"
	ByBridge Enforcer = "bridge"
)

// Answer is what one host would do. Its lists are never nil.
type Answer struct {
	Decision   permission.Decision `json:"decision"`
	Rule       string              `json:"rule"` // in Claude Code's syntax, if that can say it
	EnforcedBy Enforcer            `json:"enforcedBy"`
	File       string              `json:"file,omitempty"` // of the rule, as the user would name it
	Line       int                 `json:"line,omitempty"`
	Steps      []string            `json:"steps"` // what the user must still do before the decision holds
	Notes      []string            `json:"notes"`
}

// Report has the answers, by the host's name.
type Report struct {
	Hosts map[string]Answer
}

// Differing returns the hosts whose decision is another, in order.
func (r *Report) Differing(from permission.Decision) []string {
	var names []string
	for name, answer := range r.Hosts {
		if answer.Decision != from {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Parse reads a call. Unlike a rule, a call of the shell or about a file must say which.
func Parse(text string) (permission.Call, error) {
	call, err := permission.ParseCall(text)
	examples := map[string]string{"Bash": "git push origin main", "Read": ".env", "Edit": "go.mod", "Write": "go.mod"}
	if example := examples[call.Tool]; example != "" && call.Subject == "" {
		return call, diag.Problem{
			Message: fmt.Sprintf("%q is not one call", text),
			Mend:    fmt.Sprintf("write it in full, such as '%s(%s)'", call.Tool, example),
		}
	}
	return call, err
}

// Ask judges a call on each declared host, as if that were started in the project's folder.
func Ask(w *workspace.Workspace, call permission.Call) (*Report, error) {
	declared, err := w.Load()
	if err != nil {
		return nil, err
	}
	hosts, err := define.Select(w.Registry, cmp.Or(declared.Personal, declared.Config).Hosts)
	if err != nil {
		return nil, err
	}
	q := question{w: w, call: call, folders: permission.Folders{Project: w.Root.Dir, Home: w.Home}}
	var home []state.Root
	if w.Root.User {
		q.folders.Project = w.Dir
	} else if w.Home != "" {
		options := w.Options
		options.Scope = schema.ScopeUser
		user, err := workspace.Locate(options)
		if err != nil {
			return nil, err
		}
		home = append(home, user.Root)
	}
	q.folders.Working, q.files = q.folders.Project, scan.Open(w.FS, w.Registry, w.Root, home...)
	if w.Repo != nil {
		q.top = w.Repo.Root()
	} else if w.Root.User {
		q.top = q.folders.Project
	}
	for _, config := range []*schema.Config{declared.Config, declared.Personal} {
		for i := 0; config != nil && i < len(config.Inline); i++ {
			if r := &config.Inline[i]; r.Permissions != nil {
				q.declared = append(q.declared, r)
			}
		}
	}
	report := &Report{Hosts: map[string]Answer{}}
	for _, host := range hosts {
		report.Hosts[host.Name] = q.answer(host)
	}
	return report, nil
}
