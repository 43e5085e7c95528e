package githooks

import (
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// file is a file in the folder of hooks, which may be absent.
type file struct {
	name, location string
	exists         bool
	content        string
	mode           fs.FileMode
	link           string // where it points, if it is a link
}

// hook is one of git's hooks, and the earlier hook that was renamed to make room for it, if any.
type hook struct {
	file
	block span
	kept  file
}

func readHook(fsys disk.FS, dir, name string) (hook, error) {
	own, ownErr := readFile(fsys, dir, name)
	kept, keptErr := readFile(fsys, dir, name+keptSuffix)
	h := hook{file: own, kept: kept}
	err := errors.Join(ownErr, keptErr)
	if err != nil || own.link != "" {
		return h, err
	}
	h.block, err = findBlock(own.content)
	return h, diag.InFile(own.location, err)
}

func readFile(fsys disk.FS, dir, name string) (file, error) {
	f := file{name: name, location: filepath.Join(dir, name)}
	info, err := fsys.Lstat(f.location)
	if disk.IsAbsent(err) {
		return f, nil
	} else if err != nil {
		return f, disk.Explain(f.location, err)
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		if f.link, err = fsys.Readlink(f.location); err != nil {
			return f, disk.Explain(f.location, err)
		}
	}
	data, err := disk.ReadFile(fsys, f.location)
	if disk.IsAbsent(err) { // a link to nothing
		err = nil
	}
	f.exists, f.content, f.mode = true, string(data), info.Mode()
	return f, err
}

func (f file) executable() bool { return f.mode&0o100 != 0 || runtime.GOOS == "windows" }

// isAlias reports whether the hook is a link to another of those that dotpack uses.
// If it were renamed and chained, it would run that one's call too.
func (h hook) isAlias() bool {
	target := h.link
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(h.location), target)
	}
	return filepath.Dir(target) == filepath.Dir(h.location) && slices.Contains(Names(), filepath.Base(target))
}

// otherCalls returns the lines of the block for the other scope. A dotfiles repository may be a project too.
func (h hook) otherCalls(user bool) string {
	lines := calls(h.content[h.block.start:h.block.end])
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return isUserCall(line) == user }), "")
}

func (h hook) install(p *plan.Plan, options Options) {
	call := callLine(h.name, options) + "\n"
	isForScope := func(line string) bool { return isUserCall(line) == options.User }
	switch {
	case h.block.found() && options.User:
		h.write(p, h.block.replace(h.content, block(h.otherCalls(true)+call, h.block.ownsFile)), true, "")
	case h.block.found():
		h.write(p, h.block.replace(h.content, block(call+h.otherCalls(false), h.block.ownsFile)), true, "")
	case !h.exists:
		h.write(p, shebang+block(call, true), true, "")
	case h.executable() && slices.ContainsFunc(calls(h.content), isForScope):
		p.Warnings = append(p.Warnings,
			h.problem("already calls dotpack, so it is left as it is", "remove that line to let dotpack manage it"))
	case h.link == "" && h.executable() && isShellScript(h.content):
		first, rest, _ := strings.Cut(h.content, "\n")
		h.write(p, first+"\n"+block(call, false)+rest, true, "what it did before still runs")
	case h.kept.exists && (h.kept.content != h.content || h.link != "" || h.kept.link != ""):
		p.Conflicts = append(p.Conflicts, plan.Conflict{Subject: h.kept.subject(), Cause: plan.NotOurs,
			Mend: "it holds an earlier " + h.name + " hook; move it away, and install again"})
	case h.link != "":
		h.rename(p, h.kept, plan.Create, "the link that was there")
		file{name: h.name}.write(p, shebang+block(call, true)+chain(h.name), true, "calls "+h.kept.name)
		p.Changes[len(p.Changes)-1].Action = plan.Update
	default:
		h.kept.copy(p, h.file, "the hook that was there")
		h.write(p, shebang+block(call, true)+chain(h.name), true, "calls "+h.kept.name)
	}
}

func (h hook) uninstall(p *plan.Plan) {
	rest := h.content
	if h.block.found() {
		rest = h.block.replace(h.content, "")
	}
	chained := findChain(rest)
	onlyOurs := h.block.ownsFile && chained.replace(rest, "") == shebang
	switch {
	case onlyOurs && chained.found() && h.kept.link != "":
		p.Writes = append(p.Writes, plan.Write{Path: h.subject().Path, Before: h.hash()})
		h.kept.rename(p, h.file, plan.Update, "restores the link that was there")
		p.Changes = append(p.Changes, plan.Change{Action: plan.Delete, Subject: h.kept.subject()})
		return
	case onlyOurs && chained.found() && h.kept.exists:
		h.copy(p, h.kept, "restores the hook that was there")
		h.kept.remove(p)
		return
	case onlyOurs:
		h.remove(p)
	case h.block.found():
		h.write(p, rest, h.executable(), "the rest of it stays")
	}
	if h.kept.exists {
		message := "holds the earlier hook, and stays, since " + h.name + " was changed by hand"
		p.Warnings = append(p.Warnings, h.kept.problem(message, "to go back to it, rename it to "+h.name))
	}
}

// write leaves the mode of an existing file alone where it can, so that uninstalling finds it as it was.
func (f file) write(p *plan.Plan, content string, executable bool, note string) {
	setMode := f.exists && executable != f.executable()
	if f.exists && content == f.content && !setMode {
		return
	}
	change, data := plan.Change{Action: plan.Create, Subject: f.subject(), Note: note}, []byte(content)
	if f.exists {
		change.Action = plan.Update
	}
	p.Changes = append(p.Changes, change)
	p.Writes = append(p.Writes, plan.Write{Path: change.Path, Before: f.hash(), SetMode: setMode,
		Content: &schema.File{Data: data, Hash: digest.Content(data), Executable: executable}})
}

func (f file) copy(p *plan.Plan, from file, note string) {
	f.write(p, from.content, from.executable(), note)
	if !f.exists {
		p.Writes[len(p.Writes)-1].Private = from.mode&0o044 == 0
	}
}

func (f file) rename(p *plan.Plan, to file, action plan.Action, note string) {
	p.Changes = append(p.Changes, plan.Change{Action: action, Subject: to.subject(), Note: note})
	p.Renames = append(p.Renames, plan.Rename{From: f.subject().Path, To: to.subject().Path})
}

func (f file) remove(p *plan.Plan) {
	p.Changes = append(p.Changes, plan.Change{Action: plan.Delete, Subject: f.subject()})
	p.Writes = append(p.Writes, plan.Write{Path: f.subject().Path, Before: f.hash()})
}

func (f file) hash() string {
	if !f.exists {
		return ""
	}
	return digest.Exact([]byte(f.content))
}

func (f file) subject() plan.Subject {
	return plan.Subject{Path: state.AnchorHooks + "/" + f.name, Hosts: []string{},
		Resource: schema.ID("git-hook/" + strings.TrimSuffix(f.name, keptSuffix))}
}

func (f file) problem(message, fix string) diag.Problem {
	return diag.Problem{Position: diag.Position{File: f.location}, Message: message, Mend: fix}
}
