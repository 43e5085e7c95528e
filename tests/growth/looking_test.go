package growth

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/dotpack/dotpack/internal/command/doctor"
	"github.com/dotpack/dotpack/internal/command/importer"
	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

var lookedAt = []string{"servers in one file", "files of hooks", "commands"}

func TestListWhyAndDoctorGrowLinearly(t *testing.T) {
	for _, name := range lookedAt {
		t.Run(name, func(t *testing.T) {
			wantLinear(t, func(n int) func() {
				w := installed(t, layouts[name](n))
				w.Env = append(w.Env, "PATH=") // doctor would ask a host for its version
				return func() {
					survey, err := inventory.Take(t.Context(), w)
					if err != nil {
						t.Fatal(err)
					}
					found, err := survey.Why(".")
					if listed := len(survey.Inventory(true).Resources); err != nil || len(found) < n || listed < n {
						t.Fatalf("%d listed and %d explained, of %d: %v", listed, len(found), n, err)
					}
					if r, err := doctor.Examine(t.Context(), w, nil); err != nil || len(r.Hosts[0].Loads) < n {
						t.Fatalf("doctor: %v", err)
					}
				}
			})
		})
	}
}

func TestImportGrowsLinearly(t *testing.T) {
	for _, name := range lookedAt {
		t.Run(name, func(t *testing.T) {
			wantLinear(t, func(n int) func() {
				options := installed(t, layouts[name](n)).Options
				for _, ours := range []string{"dotpack.cue", ".dotpack", ".agents", "o"} {
					if err := os.RemoveAll(filepath.Join(options.Dir, ours)); err != nil {
						t.Fatal(err)
					}
				}
				w, err := workspace.Locate(options)
				if err != nil {
					t.Fatal(err)
				}
				return func() {
					if r, err := importer.Run(t.Context(), w, importer.Options{DryRun: true}); err != nil || len(r.Resources) != n {
						t.Fatalf("%v, %+v", err, r)
					}
				}
			})
		})
	}
}
