package workspace

import (
	"maps"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/state"
)

func withTagsFile(t *testing.T, content string) *Workspace {
	dir := testenv.DirWith(t, testenv.Tree{".dotpack/local/tags": content})
	return &Workspace{FS: disk.OS{}, Root: state.Root{Dir: dir}}
}

func TestTagsOfVersion1(t *testing.T) {
	fixture, want := testenv.ReadFile(t, "testdata", "tags-v1.json"), map[string]string{"profile": "work", "laptop": ""}
	for _, content := range []string{fixture, "\xef\xbb\xbf" + strings.ReplaceAll(fixture, "\n", "\r\n")} {
		if got, err := withTagsFile(t, content).RememberedTags(); err != nil || !maps.Equal(got, want) {
			t.Errorf("got %v, %v", got, err)
		}
	}
	write, err := withTagsFile(t, "").WriteTags(want)
	if err != nil || string(write.Content.Data) != fixture || !write.Private {
		t.Errorf("got %+v, %v", write, err)
	}
}

func TestTagsThatCannotBeRead(t *testing.T) {
	for content, want := range map[string]string{
		`{"version":2,"tags":[]}`:      "format version 2",
		`{"version":1,"tags":{"a":1}}`: "damaged",
		`{"tags":{}}`:                  "damaged",
		`{"version":1`:                 "damaged",
	} {
		if _, err := withTagsFile(t, content).RememberedTags(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
	}
}

func TestGivenTagsAddToTheRememberedUnlessOneIsBare(t *testing.T) {
	type tags = map[string]string
	for _, c := range []struct {
		remembered  string
		given, want tags
	}{
		{`{"a":"1","b":"2"}`, tags{"a": "3"}, tags{"a": "3", "b": "2"}},
		{`{"a":"1"}`, tags{"work": ""}, tags{"work": ""}},
		{`{"work":""}`, tags{"a": "1"}, tags{"a": "1"}},
		{`{"work":""}`, nil, tags{"work": ""}},
	} {
		w := withTagsFile(t, `{"version":1,"tags":`+c.remembered+`}`)
		w.Tags = c.given
		if got, err := w.TagsInForce(); err != nil || !maps.Equal(got, c.want) {
			t.Errorf("%v over %s: got %v, %v", c.given, c.remembered, got, err)
		}
	}
}
