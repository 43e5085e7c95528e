package report

import (
	"path/filepath"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/command/projects"
	"github.com/dotpack/dotpack/internal/disk"
)

// This file places a finding at a file of the repository, since a forge shows it only beside one.

// inExistingFile moves a finding about a missing file to the declaration, since a forge shows it only beside a file.
func (f finding) inExistingFile() finding {
	if f.project == nil || f.File == "" {
		return f
	}
	_, info, err := disk.Resolve(f.project.Workspace.FS, filepath.Join(topOf(f.project), f.File))
	if err == nil && info != nil && !info.IsDir() {
		return f
	}
	if f.drift == nil { // a drift names its file already
		f.Message = f.String() + ": " + f.Message
	}
	f.Position = diag.Position{File: declarationOf(f.project)}
	return f
}

// problemsOf places each problem at its file, or at the declaration if the repository has no such file.
func problemsOf(project *projects.Project, rule string, problems []diag.Problem) []finding {
	var all []finding
	for _, problem := range problems {
		if rule == rulePolicy && project.Dir != "" {
			problem.Message = "in " + project.Dir + ", " + problem.Message
		}
		if name := inRepository(project, problem.File); name != "" {
			problem.File = name
		} else {
			problem.File = project.Display(problem.File)
			if problem.File != "" {
				problem.Message = problem.String() + ": " + problem.Message
			}
			problem.Position = diag.Position{File: declarationOf(project)}
		}
		all = append(all, finding{Problem: problem, rule: rule, project: project})
	}
	return all
}

func declarationOf(project *projects.Project) string {
	if project == nil || project.Workspace == nil {
		return ""
	}
	return inRepository(project, project.Workspace.Declaration)
}

// inRepository returns the path, from the top of the repository, of a location or a project's path; else nothing.
func inRepository(project *projects.Project, file string) string {
	w := project.Workspace
	if w == nil || w.Root.User || file == "" {
		return ""
	}
	if !filepath.IsAbs(file) {
		if projects.Under("project", file) == file {
			return ""
		}
		file = w.Root.Abs(file)
	}
	top := topOf(project)
	name, err := filepath.Rel(top, file)
	if err != nil || !disk.Within(top, file) {
		return ""
	}
	return filepath.ToSlash(name)
}

// topOf returns the top of a project's repository, or the folder in which the command ran if that is in none.
func topOf(project *projects.Project) string {
	w := project.Workspace
	start := strings.TrimSuffix(w.Root.Dir, string(filepath.Separator)+filepath.FromSlash(project.Dir))
	if w.Repo != nil && (project.Dir == "" || disk.Within(w.Repo.Root(), start)) {
		return w.Repo.Root()
	}
	return start
}
