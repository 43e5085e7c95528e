package importer

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// translate reads each copy as a resource, and leaves those that cannot be one.
func (j *job) translate() {
	errs := parallel.Map(j.copies, j.read)
	var kept []*found
	for i, f := range j.copies {
		claim := f.claim(schema.NewID(f.Kind, f.Name))
		if errs[i] == nil {
			claim.Resource = f.id()
		}
		switch {
		case j.before.isUnmanaged(&claim):
		case errs[i] != nil:
			j.reject(f, errs[i])
		default:
			kept = append(kept, f)
		}
	}
	j.copies = kept
	j.keepPrivateFiles()
}

// reject lists a copy as unmanaged.
func (j *job) reject(f *found, why error) {
	j.rejected = append(j.rejected, f)
	for _, problem := range diag.All(diag.InFile(f.Path, why)) {
		if len(f.Key) > 0 {
			problem.Position, problem.Message = diag.Position{File: f.Path}, f.Key.String()+": "+problem.Message
		}
		problem.Excerpt = ""
		j.left = append(j.left, problem)
	}
}

func (j *job) read(f *found) (err error) {
	var files []schema.File
	shape := kind.Of(f.Kind).Shape
	if shape == kind.Tree {
		if files, err = j.skillFiles(f, ""); err != nil {
			return err
		}
	}
	if f.Form == state.FormFile {
		if f.Data, err = disk.ReadFile(j.w.FS, f.location); err != nil {
			return err
		}
	}
	if f.Reading, err = j.translators[f.owners[0]].Read(f.Copy); err != nil {
		return err
	}
	r := f.Resource
	switch {
	case f.Left != nil:
		return f.Err()
	case f.Kind == schema.KindAgent && r.Description == "" && !strings.Contains(string(f.Data), "name"):
		return diag.Problem{
			Message: "has neither a name nor a description, so it is not taken for an agent",
			Mend:    "add them if it is one, then import again",
		}
	case shape == kind.Tree:
		at := slices.IndexFunc(files, func(file schema.File) bool { return file.Path == resource.SkillFile })
		r.Files[0].Hash, r.Files[0].Executable = files[at].Hash, files[at].Executable
		r.Files = append(r.Files, slices.Delete(files, at, at+1)...)
	case shape == kind.Elements:
		r.Name = hookName(f)
	}
	return secretsIn(r)
}

// secretsIn looks at servers and hooks, also at those in an agent's or a command's frontmatter.
func secretsIn(r *schema.Resource) error {
	var errs []error
	for _, problem := range slices.Concat(audit.Secrets(r), audit.SecretsInFields(r)) {
		problem.Mend += ", then import again"
		errs = append(errs, problem)
	}
	return errors.Join(errs...)
}

// keepPrivateFiles keeps out of a skill's source the files of variables, and those that git ignores inside it.
func (j *job) keepPrivateFiles() {
	locationOf := func(f *found, file schema.File) string { return filepath.Join(filepath.Dir(f.location), file.Path) }
	var locations []string
	for _, f := range j.copies {
		locations = append(locations, f.location)
		for _, file := range f.Resource.Files {
			locations = append(locations, locationOf(f, file))
		}
	}
	ignored := ignoredAmong(j.w, sets.Union(locations))
	for _, f := range j.copies {
		f.isIgnored = ignored[f.location]
		f.Resource.Files = slices.DeleteFunc(f.Resource.Files, func(file schema.File) bool {
			isPrivate := path.Base(file.Path) == ".env" || ignored[locationOf(f, file)] && !f.isIgnored
			if isPrivate {
				j.leave(path.Join(path.Dir(f.Path), file.Path), "looks private, so it is not copied with its skill", "")
			}
			return isPrivate
		})
	}
}

// hookName calls a hook that has no name after its event and what it runs.
func hookName(f *found) string {
	if name := resource.SafeName(f.Name); f.Form != state.FormElement && name != "" {
		return name
	}
	hook := f.Resource.Hooks[0]
	var event strings.Builder
	for i, r := range hook.Event {
		if i > 0 && r >= 'A' && r <= 'Z' && hook.Event[i-1] >= 'a' {
			event.WriteByte('-')
		}
		event.WriteRune(r)
	}
	return strings.ToLower(resource.SafeName(event.String() + " " + program(hook.Command)))
}

// program returns the name of the script that a command runs, else of its first word.
func program(command string) string {
	const longest = 40
	words := strings.Fields(strings.NewReplacer(`"`, "", "'", "", ";", " ").Replace(command))
	if len(words) == 0 {
		return ""
	}
	scripts := []string{".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".ps1"}
	script := slices.IndexFunc(words, func(word string) bool { return slices.Contains(scripts, path.Ext(word)) })
	word := path.Base(words[max(0, script)])
	word, _, _ = strings.Cut(strings.TrimSuffix(word, path.Ext(word)), "=")
	return word[:min(len(word), longest)]
}
