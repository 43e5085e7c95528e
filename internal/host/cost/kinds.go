package cost

import (
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
)

type row struct {
	places   []schema.Kind // a host gets the resource if it has a place for one of these
	standing func(*adapters.Host, entry) int
}

// kinds has the kinds whose cost can be known. A server's tools and a hook's output exist only once they run.
var kinds = map[schema.Kind]row{
	schema.KindSkill:   {[]schema.Kind{schema.KindSkill}, skill},
	schema.KindAgent:   {[]schema.Kind{schema.KindAgent}, agent},
	schema.KindCommand: {[]schema.Kind{schema.KindCommand}, command},
	schema.KindRule:    {textPlaces, rule},
	schema.KindMemory:  {textPlaces, memory},
	schema.KindOverlay: {textPlaces, memory},
	schema.KindBlock:   {textPlaces, memory},
}

var textPlaces = []schema.Kind{schema.KindMemory, schema.KindRule}

const manualKey = "disable-model-invocation"

func (e entry) isManual() bool {
	isOn, _ := kind.Flag(e.Fields.Get(manualKey))
	return isOn
}

func hidesManualSkills(host *adapters.Host) bool {
	return host.Skills.Manual || host.Skills.ManualFile != ""
}

func skill(host *adapters.Host, e entry) int {
	const canonicalLongest = 1536
	switch {
	case e.isManual() && hidesManualSkills(host):
		return 0
	case !host.Canonical:
		return e.line(host.Skills.MaxDescription)
	case len(pick.Texts(e.Fields.Get("paths"))) > 0: // it is listed once the model touches such a file
		return 0
	}
	return e.line(canonicalLongest) + Tokens(pick.Text(e.Fields.Get("when_to_use")))
}

func agent(host *adapters.Host, e entry) int {
	for _, field := range host.Agents.Fields {
		if field.Name == manualKey && e.isManual() {
			return 0
		}
	}
	return e.line(0)
}

// command is listed where it is a skill that the model may call. Any other is for the user alone.
func command(host *adapters.Host, e entry) int {
	switch {
	case host.Canonical:
		return skill(host, e)
	case host.Commands.AsSkill && !hidesManualSkills(host):
		return e.line(kind.LongestSkillDescription)
	}
	return 0
}

// rule costs its text if it always applies. If the host cannot hold it back, it costs the line that leads to it.
func rule(host *adapters.Host, e entry) int {
	const sentence = 20 // that line, without what it says of the rule
	switch table := host.Rules; {
	case len(e.Globs) > 0 && table.GlobKey != "" && table.GlobEffect == adapters.GlobsScope:
		return 0
	case len(e.Globs) > 0:
		return sentence + e.nameTokens + Tokens(strings.Join(e.Globs, "`, `")) + Tokens(e.Description)
	case e.Activation == schema.ActivationRequest && table.OnRequest:
		return e.line(0)
	case e.Activation == schema.ActivationRequest:
		return sentence + e.nameTokens + e.summaryTokens
	case e.Activation == schema.ActivationManual && table.OnMention:
		return 0
	case e.Activation == schema.ActivationManual:
		return sentence + 2*e.nameTokens
	}
	return Tokens(e.Body)
}

func memory(_ *adapters.Host, e entry) int {
	if e.Dir != "" { // it loads when the model works in that folder
		return 0
	}
	return Tokens(e.Body) + Tokens(strings.Join(e.Routing, "\n- "))
}
