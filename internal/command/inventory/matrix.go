package inventory

import (
	"errors"
	"slices"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/host/define"
	"github.com/dotpack/dotpack/schema"
)

// Form is how a host holds a kind.
type Form string

// The forms.
const (
	Native   Form = "native"
	AsSkill  Form = "skill"  // a command that is a skill
	InMemory Form = "memory" // a rule in the managed block
	AsPlugin Form = "plugin" // a hook in generated code
)

// Support is one kind on one host. A scope without a path has no place for it.
type Support struct {
	Kind    schema.Kind `json:"kind"`
	Form    Form        `json:"form,omitempty"`
	Project string      `json:"project,omitempty"`
	Local   string      `json:"local,omitempty"` // a private place of its own
	User    string      `json:"user,omitempty"`
	Key     string      `json:"key,omitempty"`
	// Reads are the further places from which the host loads the kind.
	Reads      []string `json:"reads"`
	CanDisable bool     `json:"canDisable"`
	Step       string   `json:"step,omitempty"`
	UserStep   string   `json:"userStep,omitempty"`
}

// Host is one row of the matrix.
type Host struct {
	Name          string    `json:"name"`
	Title         string    `json:"title"`
	Program       string    `json:"program"`
	Proven        string    `json:"proven,omitempty"` // the version that it was run at
	HomeVariables []string  `json:"homeVariables"`
	MemoryLimit   int       `json:"memoryLimit,omitempty"`
	Kinds         []Support `json:"kinds"`
}

// Umbrella is one name for several hosts.
type Umbrella struct {
	Name    string   `json:"name"`
	Members []string `json:"members"`
}

// Matrix is the support for some hosts. Its lists are never nil.
type Matrix struct {
	Hosts     []Host     `json:"hosts"`
	Umbrellas []Umbrella `json:"umbrellas"`
}

// MatrixOf returns the matrix of the named hosts and umbrellas; without names, of all.
func MatrixOf(registry *adapters.Registry, names []string) (Matrix, error) {
	if len(names) == 0 {
		names = registry.Names()
	}
	hosts, err := define.Select(registry, names)
	m := Matrix{Hosts: []Host{}, Umbrellas: []Umbrella{}}
	for _, host := range hosts {
		row := Host{Name: host.Name, Title: host.Title, Program: host.Program, Proven: host.Proven, HomeVariables: []string{}, MemoryLimit: host.MemoryLimit}
		for _, home := range host.Homes {
			row.HomeVariables = append(row.HomeVariables, home.Variable)
		}
		for _, kind := range schema.Kinds() {
			row.Kinds = append(row.Kinds, supportOf(host, kind))
		}
		m.Hosts = append(m.Hosts, row)
	}
	for _, umbrella := range registry.Umbrellas() {
		if slices.Contains(names, umbrella.Name) {
			m.Umbrellas = append(m.Umbrellas, Umbrella{umbrella.Name, registry.Expand(umbrella.Members)})
		}
	}
	return m, errors.Join(registry.Validate(), err)
}

func supportOf(host *adapters.Host, kind schema.Kind) Support {
	location, isNative := host.Locations[kind]
	s := Support{Kind: kind, Form: Native, Reads: []string{}}
	switch {
	case kind == schema.KindRule && !isNative:
		memory := host.Locations[schema.KindMemory]
		s.Form, location = InMemory, adapters.Location{Project: memory.Project, Local: memory.Local, User: memory.User}
	case kind == schema.KindCommand && host.Commands.AsSkill:
		s.Form = AsSkill
	case kind == schema.KindHook && host.Hooks.Plugin != "":
		s.Form = AsPlugin
	}
	s.Project, s.Local, s.User = first(location.Project), first(location.Local), first(location.User)
	if s.Project == "" && s.User == "" {
		s.Form = ""
	}
	s.Key, s.CanDisable, s.Step, s.UserStep = location.Key.String(), location.Off != nil, location.Step, location.UserStep
	for _, path := range slices.Concat(location.Project, location.Local, location.User, location.Reads, location.Borrows) {
		if path != s.Project && path != s.Local && path != s.User && !slices.Contains(s.Reads, path) {
			s.Reads = append(s.Reads, path)
		}
	}
	return s
}

func first(paths []string) string {
	if len(paths) == 0 {
		return ""
	}
	return paths[0]
}
