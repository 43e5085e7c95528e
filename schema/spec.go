package schema

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

// LoadSpec reads an agent's spec.yaml, and returns its warnings even if there is an error.
func LoadSpec(file string, data []byte) (*Spec, []diag.Problem, error) {
	d, err := newDocument(file, data)
	if err != nil {
		return nil, nil, err
	}
	root := d.parseYAML()
	if root == nil {
		return nil, nil, d.err()
	}
	warnings, unlisted := &document{file: file, text: d.text, secretSign: secretSign}, map[*node]bool{}
	c := &checker{document: d, unlisted: func(field *node, parent *shape) {
		unlisted[field] = true
		warnings.reportField(field, fmt.Sprintf("unknown key %q is ignored", field.Key),
			text.Suggest(field.Key, parent.names(), "remove it, unless another tool reads it"))
	}}
	c.conform(root.link(), shapes()[specDefinition])
	if len(d.problems) == 0 {
		d.accept(specRejection(root.without(unlisted)))
	}
	if err := d.err(); err != nil {
		return nil, warnings.sorted(), err
	}
	spec := specOf(root)
	if len(spec.Tools) > limit.Fields {
		d.reportField(root.get("tools"), fmt.Sprintf("tools has more than the limit of %d items", limit.Fields), "shorten the list")
		return nil, warnings.sorted(), d.err()
	}
	if strings.TrimSpace(spec.Description) == "" {
		warnings.reportField(root, "the agent has no description", "add description: a host chooses an agent by it")
	}
	return spec, warnings.sorted(), nil
}

// without removes the given nodes from the tree.
func (n *node) without(unwanted map[*node]bool) *node {
	n.Children = slices.DeleteFunc(n.Children, func(child *node) bool { return unwanted[child] })
	for _, child := range n.Children {
		child.without(unwanted)
	}
	return n
}

func specRejection(root *node) string {
	var data any
	if err := json.Unmarshal(value.JSON(root.value()), &data); err != nil {
		return err.Error()
	}
	return rejection(newContext().Encode(data), specSchema, specDefinition)
}

func specOf(root *node) *Spec {
	spec := &Spec{
		Description: root.get("description").text(),
		System:      root.get("system").text(),
		Model:       root.get("model").text(),
		Tools:       root.get("tools").texts(),
		Mode:        root.get("mode").text(),
		Lane:        root.get("lane").text(),
	}
	if tools := root.get("tools"); tools.is(formString) {
		spec.Tools = splitTools(tools.Text)
	}
	for _, fragment := range root.get("context_profile").get("prompt_fragments").items() {
		if fragment.is(formStruct) {
			fragment = fragment.get("body")
		}
		spec.Fragments = append(spec.Fragments, fragment.text())
	}
	return spec
}

// splitTools splits at the commas outside parentheses, which hold a tool's arguments.
// It never returns nil, which would allow every tool.
func splitTools(list string) []string {
	tools, depth, start, end := []string{}, 0, 0, -1
	for part := range strings.SplitSeq(list, ",") {
		end += len(",") + len(part)
		if depth = max(0, depth+strings.Count(part, "(")-strings.Count(part, ")")); depth > 0 && end < len(list) {
			continue
		}
		if tool := strings.TrimSpace(list[start:end]); tool != "" {
			tools = append(tools, tool)
		}
		start = end + len(",")
	}
	return tools
}
