//go:build !windows

package packaging

import (
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// job runs a CI job's install steps, which must exit with code. If they pass, it then runs the dotpack on PATH.
// It returns the log.
type job func(m machine, version string, code int) string

var jobs = map[string]job{"action": runAction, "GitLab": runGitLab}

// withGo gives the machine a go that "builds" a stand-in.
func (m machine) withGo() machine {
	testenv.Write(m, m.home, testenv.Tree{
		"built*":    standIn("built"),
		"stubs/go*": "#!/bin/sh\necho compiling\ncp \"$HOME/built\" \"${GOBIN:-$RUNNER_TEMP/dotpack}/dotpack\"\n",
	})
	return m
}

func (m machine) decode(name string, into any) {
	if err := yaml.Unmarshal([]byte(testenv.ReadFile(m, testenv.ModuleDir(), name)), into); err != nil {
		m.Fatal(err)
	}
}

func runAction(m machine, version string, code int) (log string) {
	m.Helper()
	var action struct {
		Runs struct {
			Steps []struct {
				ID, If, Run, Uses string
				Env               map[string]string
			}
		}
	}
	m.decode("action.yml", &action)
	temp := testenv.DirWith(m, testenv.Tree{"output": "", "path": ""})
	m = m.with("RUNNER_TEMP="+temp, "GITHUB_OUTPUT="+temp+"/output", "GITHUB_PATH="+temp+"/path",
		"GITHUB_ACTION_PATH="+testenv.ModuleDir())
	inputs := map[string]string{
		"${{ inputs.version }}": version, "${{ inputs.base-url }}": m.run(0, "sh", "-c", `printf %s "$DOTPACK_BASE_URL"`),
	}
	// The variable is made wrong, so that only the input can lead to the release.
	m = m.with("DOTPACK_BASE_URL=" + inputs["${{ inputs.base-url }}"] + "/elsewhere")
	for _, step := range action.Runs.Steps {
		if step.ID == "check" {
			break
		}
		if strings.HasPrefix(step.If, "steps.release.outputs.installed != 'true'") &&
			testenv.ReadFile(m, temp, "output") == "installed=true\n" {
			continue
		}
		for name, expression := range step.Env {
			m = m.with(name + "=" + inputs[expression])
		}
		log += step.Uses + m.run(code, "bash", "-eo", "pipefail", "-c", step.Run)
		if code != 0 {
			return log
		}
	}
	return log + m.run(0, strings.TrimSpace(testenv.ReadFile(m, temp, "path"))+"/dotpack")
}

func runGitLab(m machine, version string, code int) string {
	m.Helper()
	var config map[string]struct {
		Extends string
		Before  []string `yaml:"before_script"`
	}
	m.decode("examples/ci/gitlab-ci.yml", &config)
	for _, name := range []string{"dotpack", "dotpack-diff"} {
		if config[name].Extends != ".dotpack" || config[name].Before != nil {
			m.Errorf("the job %s does not install dotpack as .dotpack does", name)
		}
	}
	script := strings.Join(config[".dotpack"].Before, "\n") + "\ndotpack"
	return m.with("DOTPACK_VERSION="+version).run(code, "bash", "-eo", "pipefail", "-c", script)
}

func TestJobsBuildOnlyAsAFallback(t *testing.T) {
	for name, run := range jobs {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, newReleases(t)).withGo()
			for _, version := range []string{"1.2.3", "v1.2.3", "latest"} {
				log := run(m, version, 0)
				if !strings.HasSuffix(log, "linux_amd64\n") || strings.Contains(log, "compiling") ||
					strings.Contains(log, "setup-go") {
					t.Errorf("%s: the job did not use just the release:\n%s", version, log)
				}
			}
			for _, log := range []string{run(m, "9.9.9", 0), run(m.with("CPU=riscv64"), "1.2.3", 0)} {
				contains(t, log, "cannot be had")
				contains(t, log, "compiling\nbuilt\n")
			}
			log := run(m, "", 0)
			contains(t, log, "compiling\nbuilt\n")
			same(t, strings.Contains(log, "cannot"), false)
		})
	}
}

func TestJobsFailOnADamagedRelease(t *testing.T) {
	for name, damage := range damages {
		t.Run(name, func(t *testing.T) {
			r := newReleases(t)
			damage.do(r)
			m := newMachine(t, r).withGo()
			for _, run := range jobs {
				log := run(m, "1.2.3", 1)
				contains(t, log, damage.want)
				same(t, strings.Contains(log, "compiling"), false)
			}
		})
	}
}
