package report

import (
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/githooks"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
)

// GitHooksEdit is the JSON form of an install or an uninstall of the hooks.
type GitHooksEdit struct {
	Result
	Advice string `json:"advice"`
}

// GitHooksEdit prints what an install or an uninstall did, and what it leaves to the user.
func (p *Printer) GitHooksEdit(verb string, o *pipeline.Outcome, advice string) {
	p.Advise(o)
	if len(o.Conflicts) > 0 || !p.Quiet && (advice == "" || !o.InStep()) {
		p.Changes(o, false)
		p.DoneTotal(verb, o)
	}
	if advice != "" {
		// What follows the first empty line may be lines to copy into a file.
		prose, rest, hasMore := strings.Cut(strings.TrimSuffix(advice, "\n"), "\n\n")
		if p.line("%s", prose); hasMore {
			p.Verbatim("\n" + rest)
		}
	}
}

// GitHook prints what a hook did and left in one project. Its lines stand among git's, so each total names dotpack.
func (p *Printer) GitHook(r githooks.Result, beforeCommit bool) {
	here := *p
	here.Display, here.UserScope = r.Display, r.User
	name, apply := "dotpack", "`dotpack apply`"
	if r.Dir != "" {
		name, apply = "dotpack, in "+r.Dir, "`dotpack -C "+shell.Word(r.Dir)+" apply`"
	}
	if r.User {
		name, apply = "dotpack, user scope", "`dotpack apply --scope user`"
	}
	here.Warn(r.Unchecked...)
	switch {
	case r.NotStaged:
		here.Changes(r.Done, true)
		here.coloredLine(red, name+": applied, and not staged: "+done.tally(r.Done)+". Stage the changes, and commit again. "+
			"If pre-commit rolls them back, run "+apply+" first.")
	case r.Done == nil || p.Quiet:
	case r.User:
		here.coloredLine(green, name+": applied: "+done.tally(r.Done)+".")
	case beforeCommit:
		here.coloredLine(green, name+": applied and staged: "+done.tally(r.Done)+".")
	default:
		here.coloredLine(green, name+": ignored files updated: "+done.tally(r.Done)+".")
	}
	if r.Left != nil {
		here.Changes(r.Left, true)
	}
	switch {
	case r.Err != nil && beforeCommit:
		here.Error(r.Err)
		here.coloredLine(red, name+": the commit cannot be checked. Run "+apply+", and stage what it changes.")
	case r.Err != nil:
		here.Warn(diag.All(r.Err)...)
		here.coloredLine(yellow, name+": not reconciled. Run "+apply+".")
	case r.StashedBy != "" && beforeCommit:
		here.coloredLine(red, name+": the commit is not in step, and is not fixed while "+r.StashedBy+
			" has unstaged work set aside. Run "+apply+", and stage what it changes.")
	case r.StashedBy != "":
		here.coloredLine(yellow, name+": not reconciled, since "+r.StashedBy+
			" has unstaged work set aside. Run "+apply+" if anything new came in.")
	case len(r.Unstaged) > 0:
		here.coloredLine(red, name+": the commit is not in step, and fixing it would stage unstaged work in "+
			someOf(r.Unstaged)+". Stage or stash that work, in those files or their sources.")
	case r.Left != nil && r.Left.InStep() && r.Left.IsBreached():
	case r.Left != nil && beforeCommit:
		here.coloredLine(red, name+": the commit is not in step: "+leftOver(r.Left)+
			". Run "+apply+", and stage what it changes.")
	case r.Left != nil:
		here.coloredLine(yellow, name+": left to do: "+leftOver(r.Left)+". Run "+apply+".")
	}
	if r.Left != nil && r.Left.IsBreached() {
		style, total := yellow, strings.Join(here.breachTotals(r.Left), " ")
		if beforeCommit {
			style, total = red, "the commit was stopped. "+total
		}
		here.coloredLine(style, name+": "+total)
	}
	if len(r.Unread) > 0 {
		here.coloredLine(yellow, name+": overlays that are not fetched, or cannot be read, stay as they are: "+
			oneLine(strings.Join(r.Unread, ", "))+". Run "+apply+".")
	}
}

func leftOver(o *pipeline.Outcome) string {
	switch {
	case o.InStep():
		return text.Count(len(o.Setup), "setup script") + " to run"
	case len(o.Changes) == 0:
		return text.Count(len(o.Conflicts), "conflict")
	}
	return pending.tally(o)
}

func someOf(paths []string) string {
	const shown = 3
	if len(paths) > shown {
		return oneLine(strings.Join(paths[:shown], ", ")) + " and " + text.Count(len(paths)-shown, "other file")
	}
	return oneLine(strings.Join(paths, ", "))
}

// GitHookResult is the JSON form of what a hook has to say.
type GitHookResult struct {
	Version  int              `json:"version"`
	Projects []GitHookProject `json:"projects"`
}

// GitHookProject is one declaration's part of a [GitHookResult].
type GitHookProject struct {
	Dir       string         `json:"dir"`
	Done      *Result        `json:"done"`
	Left      *Result        `json:"left"`
	Unstaged  []string       `json:"unstaged"`
	Errors    []diag.Problem `json:"errors"`
	User      bool           `json:"user,omitempty"`
	NotStaged bool           `json:"notStaged,omitempty"`
	SetAside  string         `json:"setAside,omitempty"`
	Unread    []string       `json:"unread,omitempty"`
	Unchecked []diag.Problem `json:"unchecked,omitempty"`
}

// GitHookResult returns a hook's results in their JSON form.
func (p *Printer) GitHookResult(results []githooks.Result) GitHookResult {
	all := GitHookResult{Version: Version, Projects: []GitHookProject{}}
	for _, r := range results {
		here := *p
		here.Display, here.UserScope = r.Display, r.User
		orNull := func(o *pipeline.Outcome) *Result {
			if o == nil {
				return nil
			}
			return new(here.Result(o))
		}
		all.Projects = append(all.Projects, GitHookProject{
			r.Dir, orNull(r.Done), orNull(r.Left), append([]string{}, r.Unstaged...), here.displayed(diag.All(r.Err)),
			r.User, r.NotStaged, r.StashedBy, r.Unread, here.displayed(r.Unchecked),
		})
	}
	return all
}
