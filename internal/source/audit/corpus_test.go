package audit

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestRealFilesRaiseNoFalseAlarm(t *testing.T) {
	const samplePassword = "hunter2" // one file has it, in a comment
	for _, folder := range []string{"targets", "sources"} {
		testenv.EachCorpus(t, folder, func(t *testing.T, dir string) {
			fsys := os.DirFS(dir)
			err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				data, err := fs.ReadFile(fsys, name)
				if found := hiddenInData(name, data); found != nil {
					t.Errorf("%s: %v", name, found)
				}
				if MaskText(string(data)) != strings.ReplaceAll(string(data), samplePassword, masked) {
					t.Errorf("%s: ordinary text was masked", name)
				}
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}
