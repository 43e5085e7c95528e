package api_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestTheGuideShowsThisCode(t *testing.T) {
	var code strings.Builder
	for _, name := range []string{"host_test.go", "format_test.go", "exported_test.go"} {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		code.Write(content)
	}
	guide, err := fs.ReadFile(os.DirFS(testenv.ModuleDir()), "docs/develop/extending.md")
	blocks := regexp.MustCompile("(?s)```go\r?\n(.*?)```").FindAllSubmatch(guide, -1)
	if err != nil || len(blocks) == 0 {
		t.Fatalf("docs/develop/extending.md has no Go code: %v", err)
	}
	for _, block := range blocks {
		if !strings.Contains(code.String(), string(block[1])) {
			t.Errorf("docs/develop/extending.md has code that is not in these tests:\n%s", block[1])
		}
	}
}
