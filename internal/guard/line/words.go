// Package line writes and reads the command line by which a host calls `dotpack bridge`. It is a stored format:
// a change to it voids the approvals that users gave, so it carries a protocol number.
package line

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// Protocol is the number of the format that this dotpack writes and reads.
const Protocol = "1"

// ErrUnknown is for words that this dotpack cannot read. The bridge then counts as absent.
var ErrUnknown = errors.New("this dotpack does not know that bridge call")

// Spec is what one line asks of the bridge. With neither Run nor Rules, it only tests that the bridge is there.
type Spec struct {
	Host  string // the built-in host whose input and answers are spoken, such as "gemini-cli"
	Event string // canonical, such as "PreToolUse"

	Run        string // the hook's command, for sh
	Matcher    string // canonical; the host's own may be wider
	If         string // a permission rule
	Timeout    string // in seconds; empty for Claude Code's default
	PluginRoot string // the value of CLAUDE_PLUGIN_ROOT, as in a claim

	Rules string // the rule file to enforce in place of a hook, as in a claim

	Required bool   // the mode is "required"
	User     bool   // it belongs to the user scope, so the project is wherever the host started
	Subdir   string // the project's folder, from the root of its repository

	// These shape only the shell text around the call. They are words so that a line can be written again from them.

	Indirect bool   // it is for shell commands that do a matched tool's work, so it has no fallback
	Skip     string // the variables, between spaces, of other hosts that read the line and must not run it
}

type option struct {
	name string
	text *string
	flag *bool
}

func (s *Spec) options() []option {
	return []option{
		{name: "required", flag: &s.Required},
		{name: "user", flag: &s.User},
		{name: "indirect", flag: &s.Indirect},
		{name: "skip", text: &s.Skip},
		{name: "subdir", text: &s.Subdir},
		{name: "rules", text: &s.Rules},
		{name: "matcher", text: &s.Matcher},
		{name: "if", text: &s.If},
		{name: "timeout", text: &s.Timeout},
		{name: "plugin", text: &s.PluginRoot},
		{name: "run", text: &s.Run},
	}
}

// Words returns the arguments after `dotpack bridge`. None needs quotes in sh, cmd or PowerShell.
func (s Spec) Words() []string {
	words := []string{Protocol, s.Host, s.Event}
	for _, o := range s.options() {
		switch {
		case o.flag != nil && *o.flag:
			words = append(words, o.name)
		case o.text != nil && *o.text != "":
			words = append(words, o.name+"="+escape(*o.text))
		}
	}
	return words
}

// FromWords is the reverse of [Spec.Words].
func FromWords(words []string) (Spec, error) {
	if len(words) < 3 || words[0] != Protocol {
		return Spec{}, ErrUnknown
	}
	s := Spec{Host: words[1], Event: words[2]}
	for _, word := range words[3:] {
		if !s.set(word) {
			return Spec{}, fmt.Errorf("%w: %q", ErrUnknown, word)
		}
	}
	return s, nil
}

func (s *Spec) set(word string) bool {
	name, escaped, hasText := strings.Cut(word, "=")
	for _, o := range s.options() {
		switch {
		case o.name != name:
		case o.flag != nil:
			*o.flag = true
			return !hasText
		default:
			text, err := url.QueryUnescape(strings.ReplaceAll(escaped, "@", "%"))
			*o.text = text
			return err == nil
		}
	}
	return false
}

// escape is a URL's query encoding with @ for %, which cmd would expand. Slashes stay, and ~ does not.
func escape(text string) string {
	return strings.NewReplacer("%2F", "/", "%", "@", "~", "@7E").Replace(url.QueryEscape(text))
}
