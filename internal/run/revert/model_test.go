package revert

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// TestAnyOrderOfRunsEditsAndRevertsKeepsForeignEntries checks each step against a model:
// our entries are as they were before the run reverted to, and theirs as they last wrote them.
func TestAnyOrderOfRunsEditsAndRevertsKeepsForeignEntries(t *testing.T) {
	for seed := range uint64(8) {
		m := &model{project: newProject(t, nil), ours: map[string]int{}, theirs: map[string]int{}}
		random := rand.New(rand.NewPCG(seed, 7))
		for step := 1; step <= 20; step++ {
			switch name := fmt.Sprint(random.IntN(3)); random.IntN(4) {
			case 0:
				m.theirs["theirs"+name] = step
				m.edit(testenv.Tree{"a.json": m.document()})
			case 1:
				m.revertTo(random)
			default:
				m.declare("ours"+name, step*random.IntN(2))
			}
			m.check(fmt.Sprintf("seed %d, step %d", seed, step))
		}
	}
}

type model struct {
	project
	ours, theirs map[string]int
	before       []map[string]int // our entries before each run
}

func (m *model) entries() map[string]int {
	all := maps.Clone(m.ours)
	maps.Copy(all, m.theirs)
	return all
}

func (m *model) document() string {
	data, err := json.MarshalIndent(map[string]map[string]int{"s": m.entries()}, "", "  ")
	m.must(err)
	return string(data)
}

// declare removes the entry if version is zero.
func (m *model) declare(name string, version int) {
	if m.ours[name] == version {
		return
	}
	m.before = append(m.before, maps.Clone(m.ours))
	action := "update"
	if m.ours[name] == 0 {
		action = "create"
	}
	if m.ours[name] = version; version == 0 {
		action = "delete"
		delete(m.ours, name)
	}
	m.run(testenv.Tree{"a.json": m.document()}, fmt.Sprintf("%s mcp-server/%s a.json s.%[2]s", action, name))
}

func (m *model) revertTo(random *rand.Rand) {
	if len(m.before) == 0 {
		return
	}
	target := random.IntN(len(m.before))
	planned := m.revert(fmt.Sprint(target + 1))
	m.same("conflicts", 0, len(planned.Conflicts))
	if len(planned.Writes) > 0 {
		m.before = append(m.before, m.ours)
	}
	m.ours = maps.Clone(m.before[target])
}

func (m *model) check(when string) {
	got := map[string]map[string]int{}
	if data, err := os.ReadFile(m.root.Abs("a.json")); err == nil {
		m.must(json.Unmarshal(data, &got))
	}
	m.same(when, fmt.Sprint(m.entries()), fmt.Sprint(got["s"]))
}
