package overlay

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/plugin"
)

// This file decides which variables in a text mean the folder of its plugin, and finds those that nothing can supply.

var (
	// laterVariables also name a plugin's folder, but a text may test for them, or use them for something else.
	laterVariables = []string{"PLUGIN_ROOT", "CODEX_PLUGIN_ROOT", "COPILOT_PLUGIN_ROOT", "DROID_PLUGIN_ROOT"}
	rootVariables  = slices.Concat(allVariables, laterVariables)
	// unexportedVariables are those that a hook does not get in its environment.
	unexportedVariables = slices.DeleteFunc(slices.Clone(rootVariables), func(name string) bool {
		return name == plugin.RootVariable
	})
	// commonNames are those that an example of code may well have.
	commonNames   = []string{"PLUGIN_ROOT", "extensionPath"}
	dataVariables = []string{"CLAUDE_PLUGIN_DATA", "PLUGIN_DATA", "CODEX_PLUGIN_DATA", "COPILOT_PLUGIN_DATA"}
	// variableParts has a part of each variable's name, to pass quickly over a text that has none.
	variableParts = []string{"PLUGIN_", kind.OverlayVariable, "extensionPath", userConfig}
)

const userConfig = "${user_config."

// usage is the sort of text in which a variable stands.
type usage int

const (
	inCommand   usage = iota // of a hook or a server
	inPage                   // an agent, a command, a rule or memory
	inSkillFile              // a SKILL.md
	inDocument               // a skill's other Markdown
)

// rootsIn returns the variables by which a text means the folder of its plugin, or else of its overlay.
func (l *loader) rootsIn(text string, from *candidate, where usage) []string {
	if !mentions(text, variableParts) {
		return nil
	}
	var names []string
	for _, name := range rootVariables {
		if uses := usesOf(text, name); uses != nil && l.meansRoot(text, uses, from, where) {
			names = append(names, name)
		}
	}
	return names
}

// meansRoot judges the uses of one variable. Where its name leaves a doubt, the path that follows it decides.
func (l *loader) meansRoot(text string, uses []shell.Reference, from *candidate, where usage) bool {
	name, isInPlugin := uses[0].Name, from.plugin != nil
	isLater, isCommon := slices.Contains(laterVariables, name), slices.Contains(commonNames, name)
	fallsBack := func(use shell.Reference) bool { return mentions(use.Default, allVariables) }
	switch {
	case isLater && (assigns(text, name) || slices.ContainsFunc(uses, fallsBack)):
		return false
	case where == inCommand && (!isLater || isInPlugin),
		where == inPage && (slices.Contains(overlayVariables, name) || isInPlugin && !isLater),
		isInPlugin && !isCommon:
		return true
	}
	return l.countPaths(text, uses, from).found > 0
}

// pathCount tells how many of the paths that follow some variables are in the plugin.
type pathCount struct{ found, missing int }

// teaches reports whether the paths mostly lead nowhere, as those of a text on how to write a plugin do.
func (c pathCount) teaches() bool { return c.missing > c.found }

func (l *loader) countPaths(text string, uses []shell.Reference, from *candidate) (count pathCount) {
	for _, use := range uses {
		name := pathAfter(text[use.End:])
		if name == "" {
			continue
		}
		switch e, isBarred := l.tree.look(path.Join(from.pluginDir(), name)); {
		case e != nil:
			count.found++
		case !isBarred:
			count.missing++
		}
	}
	return count
}

func (k *keeper) pathsInSkill(skill *item) (sum pathCount) {
	for _, file := range skill.Files {
		if markdown.IsFile(file.Path) && hasVariable(file.Data) {
			text := string(file.Data)
			count := k.countPaths(text, usesOf(text, k.rootsIn(text, skill.from, inDocument)...), skill.from)
			sum.found, sum.missing = sum.found+count.found, sum.missing+count.missing
		}
	}
	return sum
}

// splitUses tells the uses that mean the plugin's folder from those that a text only teaches, both in their order.
// A text with no path of its own, such as a README, teaches if its skill does.
func (k *keeper) splitUses(d *document, text string, names []string) (meant, taught []shell.Reference) {
	from, uses := d.owner.from, usesOf(text, names...)
	if !cmp.Or(k.countPaths(text, uses, from), d.inSkill).teaches() {
		return uses, nil
	}
	slices.SortFunc(uses, func(a, b shell.Reference) int { return a.Start - b.Start })
	end := 0
	for i, use := range uses {
		switch {
		case use.Start < end: // in the default of another
			continue
		case d.usage == inPage && isAlwaysMeant(use, from), k.countPaths(text, uses[i:i+1], from).found > 0:
			meant = append(meant, use)
		default:
			taught = append(taught, use)
		}
		end = use.End
	}
	return meant, taught
}

// isAlwaysMeant reports whether a page's variable is replaced whatever follows it, which its output must keep to.
func isAlwaysMeant(use shell.Reference, from *candidate) bool {
	isShells := use.Text[0] == '$' && !strings.HasPrefix(strings.TrimLeft(use.Text, "${"), "env:")
	return isShells &&
		(slices.Contains(overlayVariables, use.Name) || from.plugin != nil && slices.Contains(allVariables, use.Name))
}

// assigns reports whether text sets the variable itself.
func assigns(text, name string) bool {
	parts := strings.Split(text, name+"=")
	return slices.ContainsFunc(parts[:len(parts)-1], func(before string) bool {
		return before == "" || !isNameByte(before[len(before)-1])
	})
}

// unescaped takes the backslash from before each of the variables. A hook's separate args get one when they are joined
// into a command, and no inner shell would know these variables either.
func unescaped(command string, names []string) string {
	for _, name := range names {
		if strings.Contains(command, name) && !assigns(command, name) {
			command = strings.NewReplacer(`\${`+name+"}", "${"+name+"}", `\$`+name+"/", "$"+name+"/").Replace(command)
		}
	}
	return command
}

// pathAfter returns the path that continues a variable, up to any wildcard or placeholder.
func pathAfter(rest string) string {
	rest, isPath := strings.CutPrefix(strings.TrimPrefix(rest, `"`), "/")
	if !isPath {
		return ""
	}
	end := 0
	for end < len(rest) && (isNameByte(rest[end]) || strings.IndexByte("./@+", rest[end]) >= 0) {
		end++
	}
	return strings.TrimRight(rest[:end], "./")
}

// unsupplied returns the first reference in text to something that only a host's own plugin system has, or "".
func unsupplied(text string, from *candidate) string {
	if _, key, found := strings.Cut(text, userConfig); found {
		return userConfig + key[:len(key)-len(strings.TrimLeftFunc(key, isNameRune))] + "}"
	}
	for _, use := range usesOf(unescaped(text, dataVariables), dataVariables...) {
		isPlugins := from.plugin != nil || use.Name == dataVariables[0]
		if isPlugins && use.Default == "" && !assigns(text, use.Name) {
			return use.Text
		}
	}
	return ""
}

// needsPluginData warns of a hook or server that cannot run outside a host's own plugin system.
func (l *loader) needsPluginData(it *item) bool {
	for _, text := range commandStrings(it.Resource) {
		if reference := unsupplied(text, it.from); reference != "" {
			fix := "declare it yourself with an environment variable in that place, and exclude this one"
			cause := "only a plugin system supplies " + reference
			if with := l.fixForOption(it.from, reference); with != "" {
				fix, cause = with, reference+" has no value that can stand there"
			}
			l.warnings = append(l.warnings, problemWith(it.Resource, fix, "%s is left out, since %s", it.ID(), cause))
			return true
		}
	}
	return false
}

// withRoots puts the installed folder in place of the variables for it, and notes those that stay unset.
func (k *keeper) withRoots(d *document, text string) string {
	if !mentions(text, variableParts) {
		return text
	}
	from := d.owner.from
	names := k.rootsIn(text, from, d.usage)
	installed := readable(k.root, path.Join(k.installDir(), from.pluginDir()))
	meant, taught := k.splitUses(d, text, names)
	for _, use := range meant {
		k.namesCopy[d.owner] = true
		k.record(d.location, Rewrite{Source: use.Text, Installed: installed})
		if rest, isInHome := strings.CutPrefix(installed, "~/"); isInHome {
			k.record(d.location, Rewrite{Source: use.Text, Installed: "$HOME/" + rest})
		}
	}
	var out strings.Builder
	done := 0
	for _, use := range taught {
		out.WriteString(substitute(text[done:use.Start], names, installed) + use.Text)
		done = use.End
	}
	text = out.String() + substitute(text[done:], names, installed)
	if d.usage == inDocument {
		return text
	}
	if reference := unsupplied(text, from); k.fixForOption(from, reference) != "" {
		k.warn(inFile(d.location), k.fixForOption(from, reference),
			"%s has no value that can stand there, so it is not filled in for %s", reference, d.owner.ID())
	} else if reference != "" && from.plugin != nil {
		k.unset.add(d, reference)
	} else if uses := usesOf(text, plugin.RootVariable); uses != nil && (taught == nil || from.plugin == nil) {
		k.unset.add(d, uses[0].Text)
	}
	return text
}
