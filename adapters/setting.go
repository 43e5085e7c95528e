package adapters

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

var settingCodec = codec{
	render:   (*job).draftSetting,
	validate: func(*Host) bool { return true },
	canShare: func(*job, *installed, *draft) bool { return false },
}

func (j *job) draftSetting(d *draft) error {
	var problems []error
	d.wants = d.Settings.Split(j.Resource.Settings)
	for i := range d.wants {
		want := &d.wants[i]
		want.Path, want.Private = d.place.Path, j.Scope == schema.ScopeUser
		if i > 0 && slices.Equal(want.Key, d.wants[i-1].Key) && len(problems) > 0 {
			continue // one problem is enough for a list
		}
		if cause, fix := d.settingFault(j.Resource.Settings, want); cause != "" {
			problems = append(problems, settingProblem(j.Resource, want.Key, want.Key.String()+" "+cause, fix))
		}
		for _, key := range d.Settings.UserOnly {
			if j.Scope != schema.ScopeUser && coversKey(key, want.Key) {
				d.lose(LossField, "the effect of "+key.String()+", which counts only in the user scope")
			}
		}
	}
	return errors.Join(problems...)
}

// settingFault says why one part of the settings cannot be written, and how to fix that.
func (d *draft) settingFault(all value.Map, part *state.Want) (cause, fix string) {
	isNull := func(v value.Value) bool { return value.Equal(v, value.Null{}) }
	isTrust := func(e SettingEffect) bool { return e.Change == RecordsTrust && coversKey(e.Key, part.Key) }
	switch {
	case slices.ContainsFunc(d.Settings.Effects, isTrust):
		return "records a user's trust or approval in " + d.Name + ", which dotpack never writes",
			"remove it, and give that consent in " + d.Name + " itself"
	case path.Ext(part.Path) == ".toml" && pick.Any(part.Value, isNull):
		return "holds null, which " + path.Base(part.Path) + " has no way to write", "give a value, or remove it"
	case part.Order != 0 && part.Form == state.FormEntry && isPatternAfterMap(all, part.Key):
		return "is a pattern that follows a map, and " + d.Name + " lets the later one win",
			"put it before the maps beside it"
	}
	return "", ""
}

// isPatternAfterMap finds the one order that claims on leaves cannot keep.
func isPatternAfterMap(all value.Map, key value.Path) bool {
	name := key[len(key)-1]
	if !strings.Contains(name, "*") {
		return false
	}
	for _, earlier := range pick.Map(all.At(key[:len(key)-1])) {
		if earlier.Key == name {
			break
		}
		if matches, _ := path.Match(name, earlier.Key); matches && len(pick.Map(earlier.Value)) > 0 {
			return true
		}
	}
	return false
}

func settingProblem(r *schema.Resource, key value.Path, message, fix string) error {
	at := r.Source
	if r.Locate != nil {
		at = r.Locate(key...)
	}
	return diag.Problem{Position: at, Message: message, Mend: fix, Resource: string(r.ID())}
}

// checkSettingHosts refuses settings for an umbrella, whose members have no key in common.
func (r *Registry) checkSettingHosts(resources []*schema.Resource) error {
	var problems []error
	for _, resource := range resources {
		if resource.Settings == nil {
			continue
		}
		name := path.Base(resource.Name)
		if members := r.Expand([]string{name}); len(members) > 0 && !slices.Contains(members, name) {
			problems = append(problems, settingProblem(resource, nil,
				name+" is an umbrella, and each of its hosts has settings of its own",
				"put them under one of "+strings.Join(members, ", ")))
		}
	}
	return errors.Join(problems...)
}

// checkSettingPlaces refuses a setting in a place that another resource claims too, even with the same value.
// What only supports a host makes way for a setting that agrees with it, so the planner judges that.
func (r *renderer) checkSettingPlaces(jobs []job, all []state.Want) error {
	var problems []error
	for i := range jobs {
		setting, own := jobs[i].Resource, jobs[i].wants
		if setting.Settings == nil || len(own) == 0 {
			continue
		}
		file, reported := r.view.real(own[0].Path), map[string]bool{}
		for k := range all {
			other := &all[k]
			if len(other.Key) == 0 || other.Resource == setting.ID() || other.Resource.Kind() == schema.KindHost ||
				setting.Settings.Get(other.Key[0]) == nil || r.view.real(other.Path) != file {
				continue
			}
			at := slices.IndexFunc(own, func(part state.Want) bool { return sharesPlace(&part, other) })
			if at >= 0 && !reported[own[at].Key.String()] {
				key := own[at].Key
				reported[key.String()] = true
				problems = append(problems, settingProblem(setting, key,
					fmt.Sprintf("%s and %s both set %s in %s", setting.ID(), other.Resource, key, other.Path),
					"set it in only one of them"))
			}
		}
	}
	return errors.Join(problems...)
}

// sharesPlace reports whether a part of the settings is, holds or lies in a leaf or an element of another want.
func sharesPlace(part, other *state.Want) bool {
	shorter := min(len(part.Key), len(other.Key))
	switch {
	case !slices.Equal(part.Key[:shorter], other.Key[:shorter]):
		return false
	case part.Form == state.FormElement && other.Form == state.FormElement && len(part.Key) == len(other.Key):
		return value.Equal(part.Value, other.Value)
	case other.Form == state.FormElement:
		return true
	}
	found := other.Value
	for _, key := range part.Key[shorter:] {
		if len(pick.Map(found)) == 0 {
			break
		}
		found = pick.Map(found).Get(key)
	}
	return found != nil
}
