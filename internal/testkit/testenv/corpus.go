package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Shared returns a location in the reference data beside the checkout, or skips the test.
func Shared(t testing.TB, relative string) string {
	t.Helper()
	location := filepath.Join(ModuleDir(), "..", "shared", filepath.FromSlash(relative))
	if _, err := os.Stat(location); err != nil {
		Missing(t, "needs the reference data ../shared/"+relative)
	}
	return location
}

// Corpus returns a folder of the small corpus in this repository, such as "targets-invalid".
func Corpus(folder string) string {
	return filepath.Join(ModuleDir(), "internal", "testkit", "testenv", "testdata", "corpus", filepath.FromSlash(folder))
}

// EachCorpus runs test on a folder such as "sources" twice: in the small corpus, which every clone has,
// and in the real files of the reference data.
func EachCorpus(t *testing.T, folder string, test func(t *testing.T, dir string)) {
	t.Helper()
	t.Run("small", func(t *testing.T) { test(t, Corpus(folder)) })
	t.Run("real", func(t *testing.T) { test(t, Shared(t, "corpus/"+folder)) })
}
