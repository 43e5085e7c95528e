package migrate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

// everyHost is how the other tools select all of their targets.
const everyHost = "*"

// hostsCalled returns the hosts that another tool's name means. Tools spell a host's name, title or program,
// with or without punctuation.
func (c *conversion) hostsCalled(theirs string) []string {
	punctuation := strings.NewReplacer("-", "", "_", "", " ", "")
	squash := func(name string) string { return punctuation.Replace(strings.ToLower(name)) }
	theirs = squash(strings.TrimSuffix(strings.ToLower(theirs), "-legacy"))
	isTheirs := func(spelling string) bool { return spelling != "" && squash(spelling) == theirs }
	var hosts []string
	for _, host := range c.w.Registry.Hosts() {
		spellings := []string{host.Name, host.Title, host.Program, strings.TrimSuffix(host.Name, "-cli")}
		if hosts == nil && slices.ContainsFunc(spellings, isTheirs) || slices.ContainsFunc(host.Aliases, isTheirs) {
			hosts = append(hosts, host.Name)
		}
	}
	return hosts
}

// host returns the first of those, or "".
func (c *conversion) host(theirs string) string { return cmp.Or(c.hostsCalled(theirs)...) }

// setHosts takes the tool's targets as the hosts. Where it generates for all that it knows, those in use here count.
func (c *conversion) setHosts(location string, targets []string) error {
	var unknown []string
	for _, target := range targets {
		if hosts := c.hostsCalled(target); hosts != nil {
			c.Hosts = append(c.Hosts, hosts...)
		} else if target != everyHost {
			unknown = append(unknown, target)
		}
	}
	if len(targets) == 0 || slices.Contains(targets, everyHost) || len(c.Hosts)+len(unknown) == 0 {
		c.Hosts = append(c.Hosts, c.hostsInUse()...)
	}
	slices.Sort(c.Hosts)
	c.Hosts = slices.Compact(c.Hosts)
	if len(unknown) == 0 {
		return nil
	}
	found := problem(location, "keep "+c.tool+" for those; `dotpack hosts` lists the hosts",
		"dotpack has no host for "+text.Some(unknown, 8))
	if len(c.Hosts) == 0 {
		return found
	}
	c.Left = append(c.Left, found)
	return nil
}

func (c *conversion) hostsInUse() []string {
	if c.w.Declared {
		return c.w.Registry.Expand(c.config.Hosts)
	}
	hosts := c.w.DetectHosts()
	for _, host := range c.w.Registry.Hosts() {
		if len(hosts) == 0 && host.Canonical {
			hosts = []string{host.Name}
		}
	}
	return hosts
}

// allHosts returns the hosts that the declaration will have.
func (c *conversion) allHosts() []string {
	return c.w.Registry.Expand(slices.Concat(c.config.Hosts, c.Hosts))
}

func (c *conversion) isHost(host string) bool { return slices.Contains(c.allHosts(), host) }

func (c *conversion) undeclaredHosts() []string {
	return sets.Without(c.Hosts, c.w.Registry.Expand(c.config.Hosts))
}

// othersThan returns the hosts that a selection, nil for all, leaves out.
func (c *conversion) othersThan(hosts []string) []string {
	if hosts == nil {
		return nil
	}
	return sets.Without(c.allHosts(), hosts)
}

// targeted returns the hosts that a list of targets selects, nil for all.
func (c *conversion) targeted(targets value.Value) []string {
	if targets == nil || slices.Contains(texts(targets), everyHost) {
		return nil
	}
	hosts := []string{}
	for _, target := range texts(targets) {
		hosts = append(hosts, c.hostsCalled(target)...)
	}
	return hosts
}
