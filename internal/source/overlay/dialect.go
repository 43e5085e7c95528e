package overlay

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Translator reads what a plugin for one host has in that host's own form. Beside a resource, each method returns
// what that cannot hold. It is called concurrently.
type Translator interface {
	// Hook reads one element of the list for an event, which has the host's name.
	Hook(host, event string, element value.Value) (*schema.Resource, []string, error)
	Page(host string, k schema.Kind, name string, data []byte) (*schema.Resource, []string, error)
}

// hostCommandSuffix ends the name of an extension's command.
const hostCommandSuffix = ".toml"

// isInHostForm reports whether a part is an extension's folder of commands.
func isInHostForm(part *plugin.Part) bool {
	return part != nil && part.Format.Style == plugin.Extension && part.Kind == schema.KindCommand
}

// addHostCommands adds the commands of an extension.
func (f *finder) addHostCommands(dir *entry, p *plugin.Plugin) {
	f.inFolder(kind.Of(schema.KindCommand), dir, p)
	for _, e := range f.tree.walk(dir, nil) {
		if !e.dir && path.Ext(e.path) == hostCommandSuffix && f.in.Translator != nil {
			f.add(candidate{kind: schema.KindCommand, file: e, name: e.below(dir), plugin: p})
		}
	}
}

// readsHostCommands reports whether a plugin's commands in its host's own form are read.
func (f *finder) readsHostCommands(p *plugin.Plugin) bool {
	return p != nil && f.in.Translator != nil && slices.ContainsFunc(p.Parts, isInHostForm)
}

func (l *loader) parseHostPage(c *candidate, host string, data []byte) (resource.Parsed, error) {
	r, left, err := l.in.Translator.Page(host, c.kind, strings.TrimSuffix(c.name, path.Ext(c.name)), data)
	if err != nil {
		return resource.Parsed{}, err
	}
	return resource.Parsed{Resources: []*schema.Resource{r}, Warnings: leftBehind(0, left)}, nil
}

func leftBehind(line int, left []string) []diag.Problem {
	if left == nil {
		return nil
	}
	return []diag.Problem{problem(diag.Position{Line: line}, "if you need that, install it with its host's own command",
		"a resource cannot hold %s", strings.Join(left, "; "))}
}

// parseHostHooks reads hooks that have one host's events, tools and units. It fails for those in canonical form.
func (l *loader) parseHostHooks(c *candidate, root decode.Node) (resource.Parsed, bool) {
	if c.part == nil || c.part.Format.Host == "" || l.in.Translator == nil {
		return resource.Parsed{}, false
	}
	format, known := c.part.Format, schema.Events()
	if wrapped := root.Get("hooks"); wrapped.IsMap() {
		root = wrapped
	}
	var parsed resource.Parsed
	// An extension's events may have the canonical names, as SessionStart has, while its timeouts are its own.
	isOwn := format.Style == plugin.Extension && !strings.Contains(string(value.JSON(root.Value)), plugin.RootVariable)
	for event, groups := range root.Fields() {
		for _, handler := range eachHandler(groups) {
			r, left, err := l.in.Translator.Hook(format.Host, event, handler.Value)
			if err != nil && slices.Contains(known, event) {
				return resource.Parsed{}, false
			} else if err != nil {
				parsed.Warnings = append(parsed.Warnings, problem(diag.Position{Line: handler.Line},
					"if you need it, install the plugin with its host's own command",
					"this hook for %s is left out, since %s", event, diag.All(err)[0].Message))
				continue
			}
			isOwn = isOwn || r.Hooks[0].Event != event
			// The script expects its own host's input, which the bridge would replace.
			r.Source, r.Hooks[0].Bridge = diag.Position{Line: handler.Line}, schema.BridgeOff
			parsed.Resources = append(parsed.Resources, r)
			parsed.Warnings = append(parsed.Warnings, leftBehind(handler.Line, left)...)
		}
	}
	c.isInHostForm = isOwn
	return parsed, isOwn
}

// eachHandler returns the elements of an event's list, with a group of its own for each handler of a group.
func eachHandler(groups decode.Node) []decode.Node {
	var all []decode.Node
	for _, group := range groups.Items() {
		if group.IsMap() && group.Get("hooks").Value == nil {
			all = append(all, group)
		}
		for _, handler := range group.Get("hooks").Items() {
			alone := pick.Map(group.Value).With("hooks", value.List{handler.Value})
			all = append(all, decode.Node{Value: alone, Line: handler.Line})
		}
	}
	return all
}

// warnOfHostHooks names the hooks that were written for one host, and that others get too.
func (l *loader) warnOfHostHooks(chosen []*item) {
	var ids []string
	var first *candidate
	for _, it := range chosen {
		isOther := func(host string) bool { return host != it.from.part.Format.Host }
		if it.from.isInHostForm && !it.onlyProblems && slices.ContainsFunc(it.Hosts, isOther) {
			ids = append(ids, string(l.idOf(it)))
			if first == nil {
				first = it.from
			}
		}
	}
	if first != nil {
		l.warn(inFile(first.location()), "if one reads its input, use except to keep it from the other hosts",
			"these hooks were written for %s, and on another host get that host's own input: %s",
			first.part.Format.Host, some(ids))
	}
}

// respell gives the resources of a part what their manifest's format implies.
func (l *loader) respell(c *candidate) {
	c.respellPacked()
	if c.part == nil {
		return
	}
	for _, r := range c.Resources {
		switch style := c.part.Format.Style; {
		case style == plugin.Extension && runs(r):
			_ = resource.MapStrings(r, extensionVariables().Replace) // a kind with a row has a codec
			respellExtensionServer(r.Server)
		case style == plugin.Extension && r.Kind == schema.KindMemory:
			r.Body = l.anchorImports(c, r.Body)
		case style == plugin.Portable && r.Server != nil:
			l.anchorServer(c, r.Server)
		case style == plugin.Portable:
			for i := range r.Hooks {
				r.Hooks[i].Command = l.anchorCommand(c, r.Hooks[i].Command)
			}
		}
	}
}

var extensionVariables = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("${/}", "/", "${pathSeparator}", "/", "${workspacePath}", "${"+kind.ProjectVariable+"}")
})

func respellExtensionServer(s *schema.Server) {
	if s == nil {
		return
	}
	s.Extra = s.Extra.Without("trust") // it has no effect in an extension, and would have one outside it
	if s.Transport == schema.HTTP && strings.HasSuffix(strings.TrimSuffix(s.URL, "/"), "/sse") {
		s.Transport = schema.SSE
	}
	// Elsewhere, so small a timeout is taken for seconds.
	written, _ := s.Extra.Get("timeout").(value.Number)
	if milliseconds, err := strconv.ParseFloat(string(written), 64); err == nil && milliseconds < 1000 {
		seconds := value.Number(strconv.FormatFloat(milliseconds/1000, 'f', -1, 64))
		s.Extra = s.Extra.Without("timeout").With("tool_timeout_sec", seconds)
	}
}

// hasFile reports whether the candidate's plugin has a file or folder at a relative path.
func (l *loader) hasFile(c *candidate, name string) bool {
	name = path.Clean(name)
	isOutside := path.IsAbs(name) || name == "." || strings.HasPrefix(name+"/", "../")
	return !isOutside && l.tree.find(path.Join(c.pluginDir(), name)) != nil
}

var importLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^@\S+`) })

// anchorImports makes the lines such as @./style.md of an extension's context reach the installed files.
func (l *loader) anchorImports(c *candidate, body string) string {
	dir := strings.TrimPrefix(path.Dir(c.path())+"/", c.pluginDir()+"/")
	return importLine().ReplaceAllStringFunc(body, func(line string) string {
		if name := path.Join(dir, line[1:]); l.hasFile(c, name) {
			return "@" + Variable + "/" + name
		}
		return line
	})
}

// onlyImportsSkills reports whether an item is an extension's context that holds nothing but its plugin's skills.
func onlyImportsSkills(it *item) bool {
	isOther := func(word string) bool { return !strings.HasPrefix(word, "@"+Variable+"/"+skillsFolder+"/") }
	return it.Kind == schema.KindMemory && !slices.ContainsFunc(strings.Fields(it.Body), isOther)
}

// anchorCommand makes the first word of a hook's command that is a path such as ./guard.sh reach the plugin's file.
func (l *loader) anchorCommand(c *candidate, command string) string {
	words := strings.Split(command, " ")
	for i, word := range words {
		if strings.ContainsAny(word, "\"'`$\\") {
			break
		}
		if strings.HasPrefix(word, "./") && l.hasFile(c, word) {
			words[i] = `"` + Variable + "/" + path.Clean(word) + `"`
			break
		}
	}
	return strings.Join(words, " ")
}

// projectRunners are programs that take what they run from the folder that they start in.
var projectRunners = []string{
	"npm", "pnpm", "yarn", "bun", "deno", "uv", "poetry", "python", "python3", "go", "cargo", "make",
}

// anchorServer starts a server in its plugin's folder, as a portable plugin's is. One that shows no sign of using
// that folder is left as it is, so that it needs neither a launcher nor the plugin's files.
func (l *loader) anchorServer(c *candidate, s *schema.Server) {
	if s.Command == "" {
		return
	}
	isOwnFile := func(word string) bool {
		_, after, _ := strings.Cut(word, "=")
		return word == "." || l.hasFile(c, word) || l.hasFile(c, after)
	}
	cwd, usesRoot := pick.Text(s.Extra.Get("cwd")), slices.ContainsFunc(s.Args, isOwnFile)
	for _, text := range s.Env {
		usesRoot = usesRoot || strings.Contains(text, "/") && l.hasFile(c, text)
	}
	isSpecified := path.Base(c.part.Path) == kind.Of(c.kind).PortableFile // by Agent Plugins
	if strings.HasPrefix(s.Command, "./") {
		s.Command, usesRoot = path.Join(Variable, s.Command), true
	} else if isSpecified {
		namesRoot := strings.Contains(strings.Join(s.Args, " "), "PLUGIN_ROOT")
		usesRoot = usesRoot || namesRoot || slices.Contains(projectRunners, s.Command)
	}
	switch {
	case cwd == "" && usesRoot, cwd == ".", strings.HasPrefix(cwd, "./") && (cwd == "./" || l.hasFile(c, cwd)):
		s.Extra = s.Extra.With("cwd", value.String(path.Join(Variable, cwd)))
	case !strings.Contains(cwd, "PLUGIN_ROOT"):
		return
	}
	if isSpecified {
		if s.Env == nil {
			s.Env = map[string]string{}
		}
		s.Env["PLUGIN_ROOT"] = Variable
	}
}
