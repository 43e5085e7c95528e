package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/plan"
)

// The lines of an update's review that are listed without -v.
const (
	maxCommits = 20
	maxScripts = 40
)

// Review prints what comes before an update's changes: the pins that move, with their commits, the scripts that
// change, and the commands that hosts would newly run.
func (p *Printer) Review(r *edit.Review) {
	for i, move := range r.Moves {
		p.line("%s (%s): %s -> %s",
			move.Overlay, move.Source, cmp.Or(shortCommit(move.From), "unpinned"), shortCommit(move.To))
		if move.From != "" {
			p.pinHistory(r.Histories[i])
		}
	}
	p.changedScripts(r.Scripts)
	commands := newCommands(r.Outcome)
	if len(commands) > 0 {
		p.write("\n" + p.paint(bold, "New commands that will run:") + "\n")
		for _, command := range commands {
			p.line("%s", wrapExactly("  "+oneLine(command), p.WidthOut, 4))
		}
	}
	if len(r.Moves)+len(r.Scripts)+len(commands) > 0 {
		p.write("\n")
	}
}

// ReviewDiff prints the diff of an update. subdir is the project's folder in its repository.
func (p *Printer) ReviewDiff(r *edit.Review, subdir string) error { return p.diff(r.Edits, subdir) }

func (p *Printer) pinHistory(h edit.PinHistory) {
	var facts []string
	if h.From.Tag != "" || h.To.Tag != "" {
		facts = append(facts, cmp.Or(h.From.Tag, "no tag")+" -> "+cmp.Or(h.To.Tag, "no tag"))
	}
	atLeast := ""
	if h.IsPartial {
		atLeast = "at least "
	}
	if len(h.Added) > 0 {
		facts = append(facts, atLeast+text.Count(len(h.Added), "new commit"))
	}
	if len(h.Dropped) > 0 {
		facts = append(facts, atLeast+text.Count(len(h.Dropped), "commit")+" taken away")
	}
	if h.IsUnrelated {
		facts = append(facts, "the old pin is not in this history, which may have been rewritten")
	}
	if h.Failure != "" {
		facts = append(facts, "the commits could not be listed: "+h.Failure)
	}
	if len(facts) > 0 {
		p.line("  %s", oneLine(strings.Join(facts, ", ")))
	}
	p.commits(plan.Create, h.Added)
	p.commits(plan.Delete, h.Dropped)
}

func (p *Printer) commits(action plan.Action, commits []fetch.Commit) {
	p.firstLines(len(commits), maxCommits, func(i int) string {
		c := commits[i]
		return p.paint(colors[action], symbols[action]+" "+c.ID[:7]) + " " + c.Time.Format(time.DateOnly) + " " +
			oneLine(c.Subject) + " " + p.paint(faint, oneLine("("+c.Author+")"))
	})
}

func (p *Printer) changedScripts(scripts []edit.ChangedScript) {
	if len(scripts) == 0 {
		return
	}
	p.write("\n" + p.paint(bold, "Scripts that change:") + "\n")
	p.firstLines(len(scripts), maxScripts, func(i int) string {
		s := scripts[i]
		line := p.paint(colors[s.Action], symbols[s.Action]) + " " + oneLine(s.Paths[0])
		switch others := s.Paths[1:]; {
		case len(others) == 0:
			return line
		case p.Verbose:
			return line + p.paint(faint, oneLine(" (and "+strings.Join(others, ", ")+")"))
		default:
			return line + p.paint(faint, " (and in "+text.Count(len(others), "other place")+")")
		}
	})
}

// firstLines prints up to most indented lines, and counts the rest.
func (p *Printer) firstLines(count, most int, line func(i int) string) {
	for i := range count {
		if i == most && !p.Verbose {
			p.write(p.paint(faint, fmt.Sprintf("  and %d more (-v lists them)", count-i)) + "\n")
			return
		}
		p.write("  " + line(i) + "\n")
	}
}

func newCommands(o *pipeline.Outcome) []string {
	var commands []string
	for _, g := range groupChanges(o.Changes) {
		for _, command := range g.commands() {
			commands = append(commands, g.title+": "+command)
		}
	}
	for _, script := range o.Setup {
		commands = append(commands, "setup of "+script.Overlay+": "+script.Installed+"/"+script.File)
	}
	return commands
}

// UpdateResult is the JSON form of an update.
type UpdateResult struct {
	Result
	Histories []edit.PinHistory    `json:"histories"`
	Scripts   []edit.ChangedScript `json:"scripts"`
	Diff      string               `json:"diff,omitempty"`
}

// UpdateResult returns a review in its JSON form, with its diff if that is asked for.
func (p *Printer) UpdateResult(r *edit.Review, diff bool, subdir string) (UpdateResult, error) {
	result := UpdateResult{Result: p.Result(r.Outcome), Histories: r.Histories, Scripts: r.Scripts}
	if !diff {
		return result, nil
	}
	var err error
	result.Diff, err = diffText(r.Edits, subdir)
	return result, err
}
