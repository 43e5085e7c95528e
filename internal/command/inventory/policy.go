package inventory

import (
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Policy is the text of a policy, and the location of its file.
type Policy struct {
	File string
	Text []byte
}

// ReadPolicy reads the file that the command line names.
func ReadPolicy(options workspace.Options, name string) (*Policy, error) {
	if name == "" {
		return nil, diag.Problem{Message: "--policy names no file", Mend: "give one, or drop the flag"}
	}
	w, err := workspace.Here(options)
	if err != nil {
		return nil, err
	}
	policy := &Policy{File: w.Argument(name)}
	policy.Text, err = w.ReadArgument(name)
	return policy, errors.Join(err, w.Close())
}

// Judge returns the breaches of a policy. An overlay that cannot be read is one, since nothing vouches for it.
func (s *Index) Judge(policy Policy) ([]diag.Problem, error) {
	var breaches []diag.Problem
	for _, name := range s.unavailableOverlays() {
		o, fix := s.overlays[name], "run without --offline, or fix its overlay.toml"
		if o.BrokenFile != "" {
			fix = "run without --offline, or fix its " + filepath.Base(o.BrokenFile)
		}
		breaches = append(breaches, diag.Problem{
			Position: o.declaredAt(),
			Resource: string(schema.NewID(schema.KindOverlay, name)),
			Message:  "the policy cannot be checked against overlay " + name + ", whose source cannot be read here",
			Mend:     fix,
		})
	}
	found, err := s.breachesOf(policy, nil)
	if err != nil {
		return nil, err
	}
	return append(breaches, found...), nil
}

// unavailableOverlays names those that cannot be read, in order.
func (s *Index) unavailableOverlays() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(s.overlays)) {
		if s.overlays[name].Unavailable {
			names = append(names, name)
		}
	}
	return names
}

// breachesOf evaluates a policy. Only an overlay's has inputs.
func (s *Index) breachesOf(policy Policy, inputs value.Map) (breaches []diag.Problem, _ error) {
	all := *s.whole()
	all.Inputs = inputs
	seen := map[diag.Problem]bool{}
	// Each variant takes a turn in the resource's place, so that a policy need not know of variants.
	for resources, turn, more := all.Resources, 0, true; more; turn++ {
		all.Resources, more = promoted(resources, turn)
		encoded, err := json.Marshal(all)
		if err != nil {
			return nil, err
		}
		found, err := schema.CheckPolicy(policy.File, policy.Text, encoded)
		if err != nil {
			return nil, err
		}
		for _, breach := range found {
			if !seen[breach] {
				seen[breach], breaches = true, append(breaches, breach)
			}
		}
	}
	return breaches, nil
}

// promoted returns the resources with the given variant of each first, and whether any has a later one.
func promoted(resources map[schema.ID]Resource, turn int) (_ map[schema.ID]Resource, more bool) {
	result := maps.Clone(resources)
	for id, r := range resources {
		more = more || turn < len(r.Variants)
		if 0 < turn && turn <= len(r.Variants) {
			result[id] = Resource{r.Variants[turn-1], slices.Delete(r.All(), turn, turn+1)}
		}
	}
	return result, more
}
