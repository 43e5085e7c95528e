package migrate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

const secretFix = "put the value in an environment variable, write ${NAME} in its place, and run this again"

// servers are a tool's MCP servers: those for all hosts, and those that a host has in their place or besides.
type servers struct {
	location string
	shared   value.Map
	byHost   map[string]value.Map // null takes a shared server away
}

func (c *conversion) addServers(all servers) {
	for _, field := range all.shared {
		entry, ok := field.Value.(value.Map)
		if !ok {
			continue // $schema
		}
		hosts := c.targeted(entry.Get("targets"))
		for host, own := range all.byHost {
			if own.Get(field.Key) != nil {
				hosts = sets.Without(sets.Without(c.allHosts(), c.othersThan(hosts)), []string{host})
			}
		}
		c.addServer(source{from: all.location, hosts: hosts}, field.Key, entry)
	}
	for _, host := range c.allHosts() {
		for _, field := range all.byHost[host] {
			if entry, ok := field.Value.(value.Map); ok {
				c.addServer(source{from: all.location, hosts: []string{host}, variant: true}, field.Key, entry)
			}
		}
	}
}

func (c *conversion) addServer(s source, name string, entry value.Map) {
	s.id = schema.NewID(schema.KindServer, name)
	if isOff(entry.Get("enabled")) {
		c.leave(s.from, "declare it under mcp when you want it", "%s is switched off", s.id)
		return
	}
	for _, variable := range texts(entry.Get("envVars")) {
		if env := mapAt(entry, "env"); env.Get(variable) == nil {
			entry = entry.With("env", env.With(variable, value.String("${"+variable+"}")))
		}
	}
	entry = entry.Without("targets", "enabled", "envVars", "description", "exposed")
	document := value.Map{{Key: "mcpServers", Value: value.Map{{Key: name, Value: entry}}}}
	c.addDocument(s, cmp.Or(resource.SafeName(name), "server"), document)
}

// addHooks makes one resource of the hooks of an event that share a matcher, as hosts group them.
func (c *conversion) addHooks(s source, prefix, event string, entries []value.Map) {
	var matchers []string
	groups := map[string]value.List{}
	for _, entry := range entries {
		matcher := textAt(entry, "matcher")
		if groups[matcher] == nil {
			matchers = append(matchers, matcher)
		}
		groups[matcher] = append(groups[matcher], c.keptUnbridged(s, entry))
	}
	for _, matcher := range matchers {
		stem := strings.ToLower(resource.SafeName(prefix + event + " " + matcher))
		for n := 1; n == 1 || c.ids[s.id]; n++ {
			s.id = schema.NewID(schema.KindHook, numbered(stem, n))
		}
		document := value.Map{{Key: "hooks", Value: value.Map{{Key: event, Value: groups[matcher]}}}}
		c.addDocument(s, s.id.Name(), document)
	}
}

// keptUnbridged keeps a command on each host's own input, which the tool gave it, and on which it may rely.
func (c *conversion) keptUnbridged(s source, entry value.Map) value.Map {
	getsOtherInput := func(name string) bool {
		host, _ := c.w.Registry.Host(name)
		return !host.Canonical && (s.hosts == nil || slices.Contains(s.hosts, name))
	}
	if entry.Get("command") == nil || !slices.ContainsFunc(sets.Without(c.allHosts(), c.featureOff), getsOtherInput) {
		return entry
	}
	return entry.With("bridge", value.String(schema.BridgeOff))
}

// addDocument adds a JSON source, once it is known to read back and to hold no secret.
func (c *conversion) addDocument(s source, stem string, document value.Map) {
	info := kind.Of(s.id.Kind())
	stem = info.Folder + "/" + stem
	var data bytes.Buffer
	err := json.Indent(&data, append(value.JSON(document), '\n'), "", "  ")
	var root decode.Node
	if err == nil {
		root, err = decode.JSONC(data.Bytes())
	}
	var parsed resource.Parsed
	if err == nil {
		parsed, err = c.reader.ParseEach(info.Kind, stem, root)
	}
	first := len(c.Left)
	c.leaveBroken(s.from, err)
	for _, r := range parsed.Resources {
		r.Name = s.id.Name()
		for _, secret := range audit.Secrets(r) {
			c.leave(s.from, secretFix, "%s, so %s is not converted", secret.Message, s.id)
		}
	}
	for i := first; i < len(c.Left); i++ {
		c.Left[i].Line, c.Left[i].Column = 0, 0 // they are those of a file that is never written
		c.Left[i].Resource = string(s.id)
	}
	if len(c.Left) > first {
		return
	}
	name := stem
	for n := 2; !s.variant && c.stems[strings.ToLower(name)]; n++ {
		name = numbered(stem, n)
	}
	c.stems[strings.ToLower(name)] = true
	s.files = []schema.File{{Path: name + info.Suffix(), Data: data.Bytes()}}
	c.add(s)
}
