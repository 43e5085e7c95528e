package resource

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// parseAgent reads a subagent, which is named by its frontmatter, else by its file.
func parseAgent(reader Reader, file string, data []byte) (Parsed, error) {
	name, _ := NameOf(schema.KindAgent, file)
	return reader.readPage(schema.KindAgent, name, data, func(p *page) {
		p.Name = cmp.Or(SafeName(p.text("name")), SafeName(name))
		if p.Name == "" {
			p.fail(1, "add a name to its frontmatter", "the agent has no name with a letter or digit in it")
		}
		p.Model = p.model()
		p.readTools()
	})
}

// readTools fills in what an agent may and may not use.
func (p *page) readTools() {
	var allowed, denied []string
	limited := false
	switch tools := p.Fields.Get("tools").(type) {
	case value.Map:
		allowed, denied, limited = p.toolSwitches(tools)
	case value.List:
		allowed, limited = fromEditor(p.list("tools")), true
	default:
		allowed = fromEditor(p.list("tools"))
		limited = allowed != nil
	}
	allowed = toolNames(allowed)
	if limited && !slices.Contains(allowed, "*") {
		p.Tools = append([]string{}, allowed...)
	}
	p.DisallowedTools = toolNames(slices.Concat(denied, fromEditor(p.listAny("disallowedTools"))))
}

// toolSwitches reads a map of tools to booleans. One that switches some tools off leaves the
// unlisted ones on; one that only switches tools on, or has "*": false, allows just those.
func (p *page) toolSwitches(tools value.Map) (allowed, denied []string, limited bool) {
	for _, tool := range tools {
		isOn, isFlag := kind.Flag(tool.Value)
		switch setting := strings.ToLower(pick.Text(tool.Value)); {
		case isOn || setting == "allow":
			allowed = append(allowed, tool.Key)
		case isFlag || setting == "deny":
			if tool.Key == "*" {
				limited = true
			} else {
				denied = append(denied, tool.Key)
			}
		default:
			p.fail(p.line("tools"), "write true or false", "the tool %q is neither on nor off", tool.Key)
		}
	}
	return allowed, denied, limited || allowed != nil && denied == nil
}

// fromEditor translates the tools of a list that was written for VS Code. Those with no canonical name stay.
func fromEditor(names []string) []string {
	isEditors := func(name string) bool { _, ok := kind.EditorTool(name); return ok }
	if !slices.ContainsFunc(names, isEditors) {
		return names
	}
	var tools []string
	for _, name := range names {
		switch canonical, _ := kind.EditorTool(name); {
		case name == "edit": // there, a set that also creates files
			tools = append(tools, "Edit", "Write")
		case len(canonical) > 0:
			tools = append(tools, canonical...)
		default:
			tools = append(tools, name)
		}
	}
	return tools
}

// toolNames splits "Read Grep" in two, and gives known tools their canonical spelling.
func toolNames(items []string) []string {
	var names []string
	for _, item := range items {
		if strings.EqualFold(item, "all") || strings.EqualFold(item, "all tools") {
			item = "*"
		}
		depth := 0
		for name := range strings.FieldsFuncSeq(item, func(r rune) bool {
			depth += strings.Count(string(r), "(") - strings.Count(string(r), ")")
			return r == ' ' && depth <= 0
		}) {
			names = append(names, text.SpelledAs(name, knownTools))
		}
	}
	return sets.Unique(names)
}

var knownTools = []string{
	"Agent", "AskUserQuestion", "Bash", "Edit", "Glob", "Grep", "MultiEdit", "NotebookEdit",
	"Read", "Skill", "Task", "TodoRead", "TodoWrite", "WebFetch", "WebSearch", "Write",
}

func encodeAgent(r *schema.Resource) ([]byte, error) {
	fields := r.Fields
	if SafeName(pick.Text(fields.Get("name"))) != r.Name {
		fields = slices.Concat(value.Map{pick.TextField("name", r.Name)}, fields.Without("name"))
	}
	fields = withText(fields, "description", r.Description)
	fields = withOptional(fields, "tools", ToolList(r.Tools), r.Tools != nil)
	fields = withOptional(fields, "disallowedTools", ToolList(r.DisallowedTools), len(r.DisallowedTools) > 0)
	fields = fields.Without(kind.Spellings("disallowedTools")[1:]...)
	return encodePageOf(r, withText(fields, "model", r.Model))
}

// ToolList returns tool names as a source has them: "Read, Grep", or [] for none.
func ToolList(names []string) value.Value {
	if len(names) == 0 {
		return value.List{}
	}
	return value.String(strings.Join(names, ", "))
}
