package schema_test

import (
	"fmt"
	"testing"

	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
)

func TestTheSchemaAgreesWithTheKindTable(t *testing.T) {
	load := func(format string, name any) (*schema.Config, error) {
		return schema.Load("d.cue", fmt.Appendf(nil, format, name), schema.ScopeLocal, nil)
	}
	for _, info := range kind.All() {
		if _, err := load(`overlays: a: {source: "s", paths: %q: []}`, info.Kind); (err == nil) != (info.Folder != "") {
			t.Errorf("%s has the folder %q, and as a key of paths it gives %v", info.Kind, info.Folder, err)
		}
	}
}
