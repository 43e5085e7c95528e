//go:build realhosts

package realhost_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// newProject returns a project with a space in its path and in its home's.
func newProject(t *testing.T, tree testenv.Tree) *testenv.Project {
	t.Helper()
	project := testenv.NewProject(t, tree)
	for _, dir := range []*string{&project.Dir, &project.Home} {
		if err := os.Rename(*dir, *dir+" one"); err != nil {
			t.Fatal(err)
		}
		*dir += " one"
	}
	return project
}

// hostsField declares the hosts.
func hostsField(names ...string) string {
	return `hosts: ["` + strings.Join(names, `", "`) + "\"]\n"
}

// outcome is what an apply told the user.
type outcome struct {
	Changes []struct {
		Path, Resource string
		Hosts          []string
	}
	Warnings []struct{ Message string }
	Losses   []loss
}

type loss struct {
	Resource, Host string
	Omitted        bool
}

func apply(t *testing.T, project *testenv.Project, args ...string) outcome {
	t.Helper()
	var applied outcome
	printed := project.Must(0, append([]string{"apply", "--format", "json"}, args...)...).Stdout
	if err := json.Unmarshal([]byte(printed), &applied); err != nil {
		t.Fatal(err)
	}
	return applied
}

func (o outcome) omits(host, resource string) bool {
	return slices.Contains(o.Losses, loss{resource, host, true})
}

func (o outcome) warnsOfTwice(host, resource string) bool {
	for _, warning := range o.Warnings {
		text := warning.Message
		if strings.HasPrefix(text, host+" sees ") && strings.Contains(text, resource) && strings.Contains(text, " twice") {
			return true
		}
	}
	return false
}
