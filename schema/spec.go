package schema

import (
	"fmt"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/text"
)

// LoadSpec reads an agent's spec.yaml, and returns its warnings even if there is an error.
func LoadSpec(file string, data []byte) (*Spec, []diag.Problem, error) {
	d, err := cueval.NewDocument(file, data)
	if err != nil {
		return nil, nil, err
	}
	root := readYAML(d)
	if root == nil {
		return nil, nil, d.Err()
	}
	specSchema.CheckTree(d, root, specDefinition, cueval.Options{Unlisted: func(field *cueval.Node, listed []string) {
		d.Warn(field, fmt.Sprintf("unknown key %q is ignored", field.Key),
			text.Suggest(field.Key, listed, "remove it, unless another tool reads it"))
	}})
	if err := d.Err(); err != nil {
		return nil, d.Warnings(), err
	}
	spec := specOf(root)
	if len(spec.Tools) > limit.Fields {
		message := fmt.Sprintf("tools has more than the limit of %d items", limit.Fields)
		d.ReportField(root.Get("tools"), message, "shorten the list")
		return nil, d.Warnings(), d.Err()
	}
	if strings.TrimSpace(spec.Description) == "" {
		d.Warn(root, "the agent has no description", "add description: a host chooses an agent by it")
	}
	return spec, d.Warnings(), nil
}

func specOf(root *cueval.Node) *Spec {
	spec := &Spec{
		Description: root.Get("description").Text(),
		System:      root.Get("system").Text(),
		Model:       root.Get("model").Text(),
		Tools:       root.Get("tools").Texts(),
		Mode:        root.Get("mode").Text(),
		Lane:        root.Get("lane").Text(),
	}
	if tools := root.Get("tools"); tools.Is(cueval.String) {
		spec.Tools = splitTools(tools.Scalar)
	}
	for _, fragment := range root.Get("context_profile").Get("prompt_fragments").Items() {
		if fragment.Is(cueval.Struct) {
			fragment = fragment.Get("body")
		}
		spec.Fragments = append(spec.Fragments, fragment.Text())
	}
	return spec
}

// splitTools splits at the commas outside parentheses, which hold a tool's arguments.
// It never returns nil, which would allow every tool.
func splitTools(list string) []string {
	tools, depth, start, end := []string{}, 0, 0, -1
	for part := range strings.SplitSeq(list, ",") {
		end += len(",") + len(part)
		depth = max(0, depth+strings.Count(part, "(")-strings.Count(part, ")"))
		if depth > 0 && end < len(list) {
			continue
		}
		if tool := strings.TrimSpace(list[start:end]); tool != "" {
			tools = append(tools, tool)
		}
		start = end + len(",")
	}
	return tools
}
