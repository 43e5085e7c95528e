package inventory

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/host/cost"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// allTools is listed as the only tool of an agent that may use them all.
const allTools = "*"

// Resource is everything with one id. Where hosts get different things under it, the others are its Variants.
type Resource struct {
	Variant
	Variants []Variant `json:"variants"`
}

// All returns the resource's first form, and the others.
func (r Resource) All() []Variant { return append([]Variant{r.Variant}, r.Variants...) }

// Variant is one form of a resource, for some hosts.
type Variant struct {
	Kind        schema.Kind      `json:"kind"`
	Name        string           `json:"name"`
	Overlay     string           `json:"overlay"` // empty for an entry of the declaration
	Source      string           `json:"source"`  // its file, inside its overlay
	Description string           `json:"description"`
	Personal    bool             `json:"personal"`
	Hosts       []string         `json:"hosts"` // those that get it
	State       State            `json:"state"`
	States      map[string]State `json:"states"` // by host, those that cannot hold it too
	Paths       []string         `json:"paths"`
	Losses      []Loss           `json:"losses"`
	Tokens      map[string]int   `json:"tokens"` // its standing cost, by host that gets it

	Globs      []string          `json:"globs"`
	Activation schema.Activation `json:"activation"` // of a rule without globs; empty if it always applies

	Model string   `json:"model"`
	Tools []string `json:"tools"` // "*" for an agent that may use all
	Launch
	Transport schema.Transport `json:"transport"`
	Env       []string         `json:"env"`     // only the names
	Headers   []string         `json:"headers"` // only the names
	Hooks     []Hook           `json:"hooks"`
}

// Launch is what a host runs or calls for a server, with secrets masked.
type Launch struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
	URL     string   `json:"url"`
}

// Hook is one command of a hook, with secrets masked.
type Hook struct {
	Event   string `json:"event"`
	Matcher string `json:"matcher"`
	Command string `json:"command"`
}

// Loss is something of a resource that a host cannot hold.
type Loss struct {
	Host    string `json:"host"`
	What    string `json:"what"`
	Omitted bool   `json:"omitted"`
}

func (s *Index) newVariant(id schema.ID, hosts []string) Variant {
	v := Variant{
		Kind: id.Kind(), Name: id.Name(),
		Hosts: []string{}, States: map[string]State{}, Paths: []string{}, Losses: []Loss{},
		Tokens: map[string]int{},
		Globs:  []string{}, Tools: []string{}, Launch: Launch{Args: []string{}},
		Env: []string{}, Headers: []string{}, Hooks: []Hook{},
	}
	for _, host := range hosts {
		v.States[host] = s.stateOn(id, host)
		v.State = worse(v.State, v.States[host])
		if v.States[host].isOnHost() {
			v.Hosts = append(v.Hosts, host)
		}
	}
	hasState := func(host string) bool { return v.States[host] != "" }
	for _, place := range s.places[id] {
		if len(place.Hosts) == 0 || slices.ContainsFunc(place.Hosts, hasState) {
			v.Paths = append(v.Paths, place.Path)
		}
	}
	for _, loss := range s.losses[id] {
		if hasState(loss.Host) {
			v.Losses = append(v.Losses, loss)
		}
	}
	v.Paths = sets.Union(v.Paths)
	return v
}

// unavailableVariant describes a resource from the ledger alone.
func (s *Index) unavailableVariant(id schema.ID) Variant {
	var hosts []string
	var from string
	for _, place := range s.places[id] {
		hosts, from = sets.Union(hosts, place.Hosts), cmp.Or(from, place.overlay)
	}
	v := s.newVariant(id, hosts)
	v.Overlay, v.State = from, worse(v.State, Held)
	return v
}

func (s *Index) describe(r declared, hosts []string) Variant {
	v := s.newVariant(r.ID(), hosts)
	v.Overlay, v.Personal, v.Source = s.overlayKey(r.Overlay, r.layer.Personal), r.layer.Personal, s.sourceOf(r)
	v.Description, v.Model = audit.MaskText(r.Description), r.Model
	v.Globs, v.Activation, v.Tools = orEmpty(r.Globs), r.Activation, orEmpty(r.Tools)
	if r.Kind == schema.KindAgent && r.Tools == nil {
		v.Tools = []string{allTools}
	}
	for _, name := range v.Hosts {
		v.Tokens[name] = s.tokensOn(r, name)
	}
	if server := r.Server; server != nil {
		v.Launch, v.Transport = maskedLaunch(server.Command, server.Args, server.URL), server.Transport
		v.Env = orEmpty(slices.Sorted(maps.Keys(server.Env)))
		v.Headers = orEmpty(slices.Sorted(maps.Keys(server.Headers)))
	}
	for _, hook := range r.Hooks {
		v.Hooks = append(v.Hooks, Hook{hook.Event, hook.Matcher, audit.MaskText(hook.Command)})
	}
	return v
}

// tokensOn returns a resource's part of a host's standing cost. What lies in a memory file is not in the tally.
func (s *Index) tokensOn(r declared, name string) int {
	if tokens, isCounted := s.Outcome.Resolved.Tokens[r.ID()][name]; isCounted {
		return tokens
	}
	if host, known := s.w.Registry.Host(name); known {
		return cost.Of(host, s.w.Scope, r.Resource)
	}
	return 0
}

func (s *Index) sourceOf(r declared) string {
	from, isOverlay := s.overlays[s.overlayKey(r.Overlay, r.layer.Personal)]
	if isOverlay && (from.Remote || disk.Within(from.Dir, r.Source.File)) {
		if relative, err := filepath.Rel(from.Dir, r.Source.File); err == nil {
			return filepath.ToSlash(relative)
		}
	}
	return s.portable(r.Source.File)
}

// launchIn reads a server's entry in a host's own form.
func launchIn(host *adapters.Host, entry value.Map) Launch {
	var command, args, url []string
	for _, shape := range host.Servers.Shapes() {
		command = append(command, pick.Texts(entry.Get(shape.Command))...)
		args = append(args, pick.Texts(entry.Get(shape.Args))...)
		url = append(url, pick.Texts(entry.Get(shape.URL))...)
	}
	return maskedLaunch(cmp.Or(command...), slices.Concat(command[min(1, len(command)):], args), cmp.Or(url...))
}

// maskedLaunch masks each argument beside the one before it, since a flag may be all that marks a secret.
func maskedLaunch(command string, args []string, url string) Launch {
	launch := Launch{Command: audit.MaskText(command), Args: make([]string, len(args)), URL: audit.MaskText(url)}
	for i, arg := range args {
		launch.Args[i] = audit.MaskText(arg)
		if i > 0 && strings.HasPrefix(args[i-1], "-") {
			flag := args[i-1] + " "
			if masked, ok := strings.CutPrefix(audit.MaskText(flag+launch.Args[i]), flag); ok {
				launch.Args[i] = masked
			}
		}
	}
	return launch
}
