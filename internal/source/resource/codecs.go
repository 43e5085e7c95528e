package resource

import (
	"fmt"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
)

// codec reads and writes the sources of one kind. Its functions are in the file named after that kind.
// A kind that only dotpack.cue can declare has no sources, and needs only mapStrings, parts and rebuild.
type codec struct {
	parse      parser
	parts      func(r *schema.Resource) Parts
	rebuild    rebuilder
	encode     func(r *schema.Resource) ([]byte, error)
	mapStrings func(r *schema.Resource, rewrite func(string) string)
	// parseEach is only for a kind whose sources are JSON.
	parseEach func(reader Reader, file string, root decode.Node) (Parsed, error)
}

type (
	parser    func(reader Reader, file string, data []byte) (Parsed, error)
	rebuilder func(reader Reader, r *schema.Resource, file string, parts Parts) error
)

//exhaustive:enforce
var codecs = map[schema.Kind]codec{
	schema.KindSkill: {
		parse: parseSkill, encode: encodeSkill, mapStrings: mapSkillStrings, parts: pageParts, rebuild: rebuildSkill,
	},
	schema.KindAgent:   pageCodec(parseAgent, encodeAgent),
	schema.KindRule:    pageCodec(parseRule, encodeRule),
	schema.KindCommand: pageCodec(parseCommand, encodeCommand),
	schema.KindMemory:  pageCodec(parseMemory, encodeMemory),
	schema.KindServer: {
		parse: parseServers, encode: encodeServer, mapStrings: mapServerStrings, parseEach: parseEachServer,
		parts: serverParts, rebuild: rebuildServer,
	},
	schema.KindHook: {
		parse: parseHook, encode: encodeHook, mapStrings: mapHookStrings, parseEach: parseEachHook,
		parts: hookParts, rebuild: rebuildHooks,
	},

	// Rules and settings reach a host as they are written.
	schema.KindPermission: {mapStrings: keepStrings, parts: permissionParts, rebuild: rebuildPermissions},
	schema.KindSetting:    {mapStrings: keepStrings, parts: settingParts, rebuild: rebuildSettings},
}

// vocabularies are apart from codecs, whose functions read them. A kind without one has no slips.
var vocabularies = map[schema.Kind]vocabulary{
	schema.KindSkill: {
		keys:   append([]string{"metadata", "context", "agent", "effort", "when_to_use"}, kind.SkillKeys...),
		others: []string{"mode", "agents", "content"},
	},
	schema.KindAgent: {
		keys: append([]string{
			"name", "description", "model", "permissionMode", "maxTurns", "skills", "mcpServers", "hooks", "color",
		}, kind.ToolKeys...),
		others:   []string{"mode", "mcp-servers", "mcp_servers", "max_turns"},
		mistaken: map[string]string{"allowedtools": "tools", "deniedtools": "disallowedTools"},
	},
	schema.KindRule: {
		keys:     append([]string{"description"}, kind.ScopeKeys...),
		others:   []string{"triggers"},
		mistaken: map[string]string{"files": "paths", "appliesto": "paths", "pattern": "paths", "patterns": "paths"},
	},
	schema.KindCommand: {
		keys: []string{
			"description", "model", "allowed-tools", "disallowed-tools", "argument-hint", "disable-model-invocation",
		},
		others: []string{"mode"},
	},
	schema.KindMemory: {
		keys: []string{"description", "dir"}, mistaken: map[string]string{"directory": "dir", "folder": "dir"},
	},
	schema.KindServer: {
		keys: slices.Concat([]string{"command", "args", "env", "headers", "cwd"},
			kind.Spellings("url"), kind.Spellings("type"), kind.LimitKeys),
		mistaken: map[string]string{"arguments": "args", "environment": "env"},
	},
	schema.KindHook: {
		keys:     []string{"event", "matcher", "hooks", "type", "command", "args", "timeout", "bridge", "async"},
		mistaken: map[string]string{"match": "matcher", "tool": "matcher", "tools": "matcher"},
	},
}

func pageCodec(parse parser, encode func(*schema.Resource) ([]byte, error)) codec {
	return codec{parse: parse, encode: encode, mapStrings: mapPageStrings, parts: pageParts, rebuild: pageRebuilder(parse)}
}

func keepStrings(*schema.Resource, func(string) string) {}

func codecOf(k schema.Kind) (codec, error) {
	c, found := codecs[k]
	if !found {
		return c, fmt.Errorf("internal error: the kind %q has no codec for its sources", k)
	}
	return c, nil
}

// Parsed is what one source file holds. Only a file of servers can hold several resources.
type Parsed struct {
	Resources []*schema.Resource
	Warnings  []diag.Problem
	// Slips are the fields that look mistyped. They are read as they are written.
	Slips []diag.Problem
}

// Parse reads one source. file is its slash path below the folder of its kind, such as "git/commit.md"; for a skill,
// whose SKILL.md is data, the name of its folder. Beside an error, Parse returns the resources that are sound.
func (reader Reader) Parse(k schema.Kind, file string, data []byte) (Parsed, error) {
	c, err := codecOf(k)
	if err != nil {
		return Parsed{}, err
	}
	return c.parse(reader, file, data)
}

// ParseEach reads JSON in which each server or hook is a resource of its own, as in a plugin's manifest.
// The hooks have no names.
func (reader Reader) ParseEach(k schema.Kind, file string, root decode.Node) (Parsed, error) {
	if parseEach := codecs[k].parseEach; parseEach != nil {
		return parseEach(reader, file, root)
	}
	return Parsed{}, fmt.Errorf("internal error: the kind %q has no codec for JSON", k)
}

// Encode returns the bytes of the file at [SourcePath] that reads as r. Where the resource's model
// and its Fields disagree, the model counts. A skill's other files are copied as they are.
func Encode(r *schema.Resource) ([]byte, error) {
	c, err := codecOf(r.Kind)
	if err != nil {
		return nil, err
	}
	return c.encode(r)
}

// MapStrings replaces each string of r that may hold a reference, such as ${AGENTS_OVERLAY_DIR}, by what rewrite
// returns for it. It visits them in a fixed order.
func MapStrings(r *schema.Resource, rewrite func(string) string) error {
	c, err := codecOf(r.Kind)
	if err != nil {
		return err
	}
	c.mapStrings(r, rewrite)
	return nil
}
