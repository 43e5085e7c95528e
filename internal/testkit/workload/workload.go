// Package workload generates the benchmark's projects: the same resources, at several sizes,
// in the source layout of dotpack and of each peer. Equal arguments give equal bytes.
package workload

import (
	"fmt"
	"hash/fnv"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Size multiplies the smallest workload: 10 skills, 10 rules, 5 agents, 5 commands, 3 servers and 2 hooks.
type Size int

// Each size is ten times the last.
const (
	S  Size = 1
	M  Size = 10
	L  Size = 100
	XL Size = 1000
)

var sizeNames = map[Size]string{S: "S", M: "M", L: "L", XL: "XL"}

func (s Size) String() string { return sizeNames[s] }

// Skills returns how many skills there are at this size.
func (s Size) Skills() int { return perSize["skill"] * int(s) }

// ParseSize returns the size with this name.
func ParseSize(name string) (Size, error) {
	for size, known := range sizeNames {
		if strings.EqualFold(name, known) {
			return size, nil
		}
	}
	return 0, fmt.Errorf("unknown size %q: use S, M, L or XL", name)
}

// Layout is one tool's way of arranging its sources.
type Layout struct {
	// Skills is the folder that holds the skills' sources.
	Skills string

	write func(*project)
}

// Write creates the workload in dir.
func (l Layout) Write(dir string, size Size) error {
	p := &project{dir: dir, size: size}
	p.skills(l.Skills)
	l.write(p)
	return p.err
}

// project writes files until one fails.
type project struct {
	dir  string
	size Size
	err  error
}

var perSize = map[string]int{"skill": 10, "rule": 10, "agent": 5, "command": 5, "server": 3, "hook": 2}

func (p *project) names(kind string) []string {
	names := make([]string, perSize[kind]*int(p.size))
	for i := range names {
		names[i] = fmt.Sprintf("%s-%04d", kind, i)
	}
	return names
}

func (p *project) file(name, content string) {
	location, mode := filepath.Join(p.dir, filepath.FromSlash(name)), fs.FileMode(0o644)
	if path.Ext(name) == ".sh" {
		mode = 0o755
	}
	if p.err == nil {
		p.err = os.MkdirAll(filepath.Dir(location), 0o755)
	}
	if p.err == nil {
		p.err = os.WriteFile(location, []byte(content), mode)
	}
}

// each writes a file for each resource of a kind, with its name in place of the * in pattern.
func (p *project) each(kind, pattern string, content func(name string) string) {
	for _, name := range p.names(kind) {
		p.file(strings.Replace(pattern, "*", name, 1), content(name))
	}
}

func (p *project) skills(dir string) {
	script := "run.sh"
	if strings.HasPrefix(dir, "dot_") {
		script = "executable_run.sh" // chezmoi keeps the mode in the name
	}
	p.each("skill", dir+"/*/SKILL.md", named())
	p.each("skill", dir+"/*/references/guide.md", func(name string) string { return body(name + "-guide") })
	p.each("skill", dir+"/*/scripts/"+script, func(name string) string {
		comments := strings.ReplaceAll("\n"+strings.TrimSpace(prose(name+" script", 2048, 3700)), "\n", "\n# ")
		return "#!/bin/sh" + comments + "\necho " + name + "\n"
	})
}

const vocabulary = `add after argue audit batch bundle call clean comment compare copy cover draft each edit
every field flag folder guard handle index issue limit list measure merge message note option parse patch
path plan record remove rename result retry search server sort step style table target trace user version`

// prose returns lines of ten words, about shortest to longest bytes in all, that depend only on seed.
func prose(seed string, shortest, longest int) string {
	hash := fnv.New64a()
	hash.Write([]byte(seed))
	random, words := rand.NewPCG(hash.Sum64(), 0), strings.Fields(vocabulary)
	below := func(n int) int { return int(random.Uint64() % uint64(n)) }

	var text strings.Builder
	for length := shortest + below(longest-shortest+1); text.Len() < length; {
		first := words[below(len(words))]
		text.WriteString(strings.ToUpper(first[:1]) + first[1:])
		for range 9 {
			text.WriteString(" " + words[below(len(words))])
		}
		text.WriteString(".\n")
	}
	return text.String()
}

func body(name string) string {
	shortest, longest := 600, 1500
	if strings.HasPrefix(name, "skill") {
		shortest, longest = 2048, 3850
	}
	return "# " + name + "\n\n" + prose(name, shortest, longest)
}

func description(name string) string {
	return "Use " + name + " to " + strings.ToLower(strings.TrimSpace(prose(name+" description", 1, 1)))
}

// described renders Markdown whose frontmatter has a description and the given lines.
func described(lines ...string) func(name string) string {
	return func(name string) string {
		frontmatter := append([]string{"description: " + description(name)}, lines...)
		return "---\n" + strings.Join(frontmatter, "\n") + "\n---\n\n" + body(name)
	}
}

// named is described, with the name too.
func named(lines ...string) func(name string) string {
	return func(name string) string {
		return "---\nname: " + name + strings.TrimPrefix(described(lines...)(name), "---")
	}
}
