package resolve

import (
	"fmt"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/claims/script"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// maxCommands bounds the commands that a plan shows for one script, since a large overlay has many of both.
const maxCommands = 5

// linkScripts makes the files that a layer's hooks and servers may run a part of those.
func (r *resolver) linkScripts(wants []state.Want, l *Layer) {
	groups := script.Find(r.w.FS, overlay.Runners(l.Resources), wants)
	if len(groups) == 0 {
		return
	}
	files, placed, managed := map[string][]*state.Want{}, map[schema.ID]bool{}, map[schema.ID]bool{}
	for i := range wants {
		want := &wants[i]
		files[want.Path] = append(files[want.Path], want)
		placed[want.Resource] = true
		managed[want.Resource] = managed[want.Resource] || !r.isUnmanagedIn(l, want.Claim)
	}
	for _, group := range groups {
		var runBy []schema.ID
		var commands []string
		for _, runner := range group.RunBy {
			if placed[runner.ID] || r.isUnmanagedIn(l, state.Claim{Resource: runner.ID}) {
				runBy = append(runBy, runner.ID)
			}
			if managed[runner.ID] && len(commands) < maxCommands {
				commands = append(commands, runner.Command)
			}
		}
		r.lockScripts(group, files, l.Personal)
		first := slices.IndexFunc(runBy, func(id schema.ID) bool { return managed[id] })
		for _, name := range group.Paths {
			for _, want := range files[name] {
				want.RunBy, want.Runs = runBy, slices.Concat(want.Runs, commands)
			}
			// A file becomes unmanaged along with the last hook or server that runs it.
			switch file := files[name][0].Claim; {
			case first < 0 && runBy != nil && file.Plain:
				r.forgottenScripts[layered{string(file.Resource), l.Personal}] = true
			case first >= 0 && group.Named && r.isUnmanagedIn(l, file):
				r.warnOfUnmanagedScript(l, runBy[first], name)
				r.Unverified = append(r.Unverified, runBy...)
			}
		}
	}
}

// lockScripts gives a group's files the lock of a hook or server that may run them.
func (r *resolver) lockScripts(group script.Group, files map[string][]*state.Want, personal bool) {
	for _, runner := range group.RunBy {
		k := r.LockOn(&state.Claim{Resource: runner.ID, Personal: personal})
		for i := 0; k != nil && i < len(group.Paths); i++ {
			if file := &files[group.Paths[i]][0].Claim; group.Named || r.LockOn(file) == nil {
				r.lockPart(file, k, personal)
			}
		}
	}
}

func (r *resolver) warnOfUnmanagedScript(l *Layer, runner schema.ID, path string) {
	r.Warnings = append(r.Warnings, diag.Problem{
		Position: l.Config.Locate("unmanaged"), Resource: string(runner),
		Message: fmt.Sprintf("%s runs %s, which is unmanaged, so dotpack cannot tell what it does", runner, path),
		Mend:    "take the file out of unmanaged, or run `dotpack forget " + shell.Word(string(runner)) + "`",
	})
}

func (r *resolver) isUnmanagedIn(l *Layer, claim state.Claim) bool {
	claim.Personal = l.Personal
	return r.IsUnmanaged(&claim)
}
