package kind

import (
	"strings"

	"github.com/dotpack/dotpack/value"
)

// Flag reads a switch as Claude Code does, for which yes, on, 1 and "true" are true too. It fails for any other value.
func Flag(v value.Value) (isOn, ok bool) {
	var word string
	switch v := v.(type) {
	case value.Bool:
		return bool(v), true
	case value.String:
		word = string(v)
	case value.Number:
		word = string(v)
	}
	switch strings.ToLower(strings.TrimSpace(word)) {
	case "true", "yes", "on", "1":
		return true, true
	case "false", "no", "off", "0":
		return false, true
	}
	return false, false
}
