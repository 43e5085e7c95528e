package agent

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

const (
	profileKey   = "context_profile"
	fragmentsKey = "prompt_fragments"
)

// Append returns a JSON object with fragment at the end of its context_profile.prompt_fragments,
// and every other byte as it was. A null counts as empty. A nil fragment adds nothing.
// The error is a problem without a file.
func Append(options []byte, fragment *Fragment) ([]byte, error) {
	if _, content := text.CutBOM(string(options)); strings.TrimSpace(content) == "null" {
		options = bytes.Replace(options, []byte("null"), []byte("{}"), 1)
	}
	format, _ := backends.For(".json")
	document, err := format.Decode(options)
	if err != nil {
		return nil, err
	}
	if document == nil {
		return nil, diag.Problem{Message: "the options are empty", Mend: "pass a JSON object, such as {}"}
	}
	profile, err := field[value.Map](document, "an object", profileKey)
	if err != nil {
		return nil, err
	}
	fragments, err := field[value.List](document, "a list", profileKey, fragmentsKey)
	if err != nil {
		return nil, err
	}
	if fragment == nil {
		return options, nil
	}
	fragments = append(slices.Clip(fragments), value.Map{
		{Key: "body", Value: value.String(fragment.Body)},
		{Key: "id", Value: value.String(fragment.ID)},
		{Key: "source", Value: value.String(fragment.Source)},
	})
	return format.Patch(options, document.With(profileKey, profile.With(fragmentsKey, fragments)))
}

// field returns the container at path, which is empty if it is absent or null.
func field[T value.Value](document value.Map, wanted string, path ...string) (T, error) {
	found := document.At(path)
	container, ok := found.(T)
	if _, null := found.(value.Null); ok || null || found == nil {
		return container, nil
	}
	return container, diag.Problem{
		Message: fmt.Sprintf("%s is %s, where %s belongs", value.Path(path), value.Describe(found), wanted),
		Mend:    fmt.Sprintf("make it %s, or remove it", wanted),
	}
}
