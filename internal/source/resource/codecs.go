package resource

import (
	"fmt"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/schema"
)

// codec reads and writes the sources of one kind. Its functions are in the file named after that kind.
type codec struct {
	parse      func(reader Reader, file string, data []byte) (Parsed, error)
	encode     func(r *schema.Resource) ([]byte, error)
	mapStrings func(r *schema.Resource, rewrite func(string) string)
}

//exhaustive:enforce
var codecs = map[schema.Kind]codec{
	schema.KindSkill:   {parseSkill, encodeSkill, mapSkillStrings},
	schema.KindAgent:   {parseAgent, encodeAgent, mapPageStrings},
	schema.KindRule:    {parseRule, encodeRule, mapPageStrings},
	schema.KindCommand: {parseCommand, encodeCommand, mapPageStrings},
	schema.KindMemory:  {parseMemory, encodeMemory, mapPageStrings},
	schema.KindServer:  {parseServers, encodeServer, mapServerStrings},
	schema.KindHook:    {parseHook, encodeHook, mapHookStrings},
}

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
