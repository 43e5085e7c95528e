package yaml

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	goyaml "gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/backends/internal/tree"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/value"
)

// decoded is a value, and its measure with aliases expanded.
type decoded struct {
	value        value.Value
	count, depth int
}

type decoder struct {
	finished map[*goyaml.Node]decoded // the collections, and the scalars that have an anchor
	aliased  map[*goyaml.Node]bool
	expanded int // values reached through aliases
}

// known returns the value of a node that has been decoded.
func (d *decoder) known(node *goyaml.Node) value.Value {
	switch {
	case node.Kind == goyaml.AliasNode:
		return d.known(node.Alias)
	case node.Kind == goyaml.ScalarNode && node.Anchor == "":
		return scalar(node)
	}
	return d.finished[node].value
}

func (d *decoder) decode(node *goyaml.Node, depth int) (decoded, error) {
	switch {
	case depth > limit.Depth:
		return decoded{}, tree.TooDeep(decode.YAMLPosition(node))
	case node.Kind == goyaml.AliasNode:
		return d.alias(node, depth)
	case node.Kind == goyaml.ScalarNode:
		result := decoded{value: scalar(node), count: 1 + len(node.Value)/bytesPerValue}
		if node.Anchor != "" {
			d.finished[node] = result
		}
		return result, nil
	}
	result, parts := decoded{count: 1}, make(value.List, len(node.Content))
	for i, child := range node.Content {
		part, err := d.decode(child, depth+1)
		if err != nil {
			return decoded{}, err
		}
		parts[i], result.count, result.depth = part.value, result.count+part.count, max(result.depth, part.depth+1)
	}
	result.value = parts
	if node.Kind == goyaml.MappingNode {
		result.value = mapping(node, parts)
	}
	d.finished[node] = result
	return result, nil
}

// bytesPerValue weighs long strings, so that aliases cannot multiply one past the size of a parsed file.
const bytesPerValue = limit.ParsedBytes / limit.Values

func (d *decoder) alias(node *goyaml.Node, depth int) (decoded, error) {
	d.aliased[node.Alias] = true
	target, finished := d.finished[node.Alias]
	if d.expanded += target.count; !finished || d.expanded > limit.Values {
		return decoded{}, diag.Problem{
			Position: decode.YAMLPosition(node),
			Message:  fmt.Sprintf("aliases expand to more than %d values", limit.Values),
			Mend:     "remove the aliases that repeat other aliases, or themselves",
		}
	}
	if depth+target.depth > limit.Depth {
		return decoded{}, tree.TooDeep(decode.YAMLPosition(node))
	}
	return target, nil
}

// mapping builds a map from alternating keys and values. Merged fields follow the map's own.
func mapping(node *goyaml.Node, parts value.List) value.Value {
	fields := make(value.Map, 0, len(parts)/2)
	var merged value.List
	for i := 0; i < len(parts); i += 2 {
		key, isString := parts[i].(value.String)
		list, isList := parts[i+1].(value.List)
		switch {
		case !isString:
			return tree.Opaque("a map with non-string keys", parts)
		case !isMergeKey(node.Content[i]):
			fields = append(fields, value.Field{Key: string(key), Value: parts[i+1]})
		case isList:
			merged = append(merged, list...)
		default:
			merged = append(merged, parts[i+1])
		}
	}
	fields = tree.MergeRepeats(fields)
	if merged == nil {
		return fields
	}
	taken := map[string]bool{}
	all := value.Map{}
	for _, source := range append(value.List{fields}, merged...) {
		inherited, isMap := source.(value.Map)
		if !isMap {
			return tree.Opaque("a map that merges in "+value.Describe(source), parts)
		}
		for _, field := range inherited {
			if !taken[field.Key] {
				all, taken[field.Key] = append(all, field), true
			}
		}
	}
	return all
}

func scalar(node *goyaml.Node) value.Value {
	switch tag := node.ShortTag(); tag {
	case "!!str", "!!merge":
		return value.String(node.Value)
	case "!!null":
		return value.Null{}
	case "!!bool":
		return value.Bool(strings.EqualFold(node.Value, "true"))
	case "!!int", "!!float":
		return number(node.Value, tag == "!!int")
	case "!!timestamp":
		return value.Opaque{What: "a date or time", Text: node.Value}
	default:
		return tree.Opaque("a tagged value", value.Strings(tag, node.Value))
	}
}

// number gives a literal JSON's spelling.
func number(literal string, whole bool) value.Value {
	plain := strings.TrimPrefix(strings.ReplaceAll(literal, "_", ""), "+")
	if plain != "" && strings.Trim(plain, "0123456789-+.eE") == "" && json.Valid([]byte(plain)) {
		return value.Number(plain)
	}
	if whole && len(plain) < 100 {
		if n, ok := new(big.Int).SetString(plain, 0); ok {
			return value.Number(n.String())
		}
	}
	if f, err := strconv.ParseFloat(plain, 64); err == nil && !math.IsInf(f, 0) && !math.IsNaN(f) {
		return value.Number(strconv.FormatFloat(f, 'g', -1, 64))
	}
	return value.Opaque{What: "a number that is not finite", Text: strings.ToLower(plain)}
}
