package declaration_test

import (
	"testing"

	"github.com/dotpack/dotpack/internal/source/declaration"
)

func setRef(ref string) func([]byte) ([]byte, error) {
	return func(data []byte) ([]byte, error) { return declaration.SetOverlayField("d.cue", data, "x", "ref", ref) }
}

func TestSetOverlayField(t *testing.T) {
	const bare = "overlays: x: {source: \"github:o/r\"} // c\n"
	const pinned = "overlays: x: {source: \"github:o/r\", ref: \"v1\"} // c\n"
	eachEncoding(t, bare, pinned, setRef("v1"))
	eachEncoding(t, pinned, "overlays: x: {source: \"github:o/r\", ref: \"^2\"} // c\n", setRef("^2"))
	eachEncoding(t, pinned, bare, setRef(""))
	eachEncoding(t, bare, bare, setRef(""))
	for data, want := range map[string]string{
		`overlays: y: source: "s"`:                                       `no overlay is named "x"`,
		`_v: "v0", overlays: x: {source: "github:o/r", ref: _v}`:         "CUE computes overlays.x.ref",
		`_p: ref: "v0", overlays: x: _p & {source: "github:o/r"}`:        "CUE computes overlays.x.ref",
		`for n in ["x"] {overlays: (n): {source: "github:o/r", ref: n}}`: "CUE computes overlays.x.ref",
	} {
		_, err := setRef("v1")([]byte(data))
		wantError(t, err, want, "fix: ")
	}
}

func TestAddToOverlayList(t *testing.T) {
	exclude := func(data []byte) ([]byte, error) {
		return declaration.AddToOverlayList("d.cue", data, "x", "exclude", []string{"skill/a"})
	}
	eachEncoding(t, `overlays: x: {source: "s"}`, `overlays: x: {source: "s", exclude: ["skill/a"]}`, exclude)
	eachEncoding(t, `overlays: x: {source: "s", exclude: ["rule/b"]}`,
		`overlays: x: {source: "s", exclude: ["rule/b", "skill/a"]}`, exclude)
	_, err := exclude([]byte(`_l: ["rule/b"], overlays: x: {source: "s", exclude: _l}`))
	wantError(t, err, "CUE computes the overlays.x.exclude list")
}

func TestAnOverlayWithoutBracesGainsThem(t *testing.T) {
	eachEncoding(t, "overlays: x: source: \"github:o/r\" // c\nbase: \"b\"\n",
		"overlays: x: {\n\tsource: \"github:o/r\" // c\n\tref:    \"v1\"\n}\nbase: \"b\"\n", setRef("v1"))
	eachEncoding(t, `overlays: {x: source: "github:o/r"}`, `overlays: {x: {source: "github:o/r", ref: "v1"}}`,
		setRef("v1"))
}

func TestRemoveFromOverlayList(t *testing.T) {
	remove := func(data []byte) ([]byte, error) {
		return declaration.RemoveFromOverlayList("d.cue", data, "x", "include", "a")
	}
	for before, after := range map[string]string{
		`["a"]`:           `[]`,
		`["a", "b", "a"]`: `["b"]`,
		`["b"]`:           `["b"]`,
		"[\n  // kept\n  \"a\", // gone\n  \"b\", // kept\n]": "[\n  // kept\n  \"b\", // kept\n]",
	} {
		const start = `overlays: x: {source: "s", include: `
		eachEncoding(t, start+before+"}", start+after+"}", remove)
	}
	_, err := remove([]byte(`_a: "a", overlays: x: {source: "s", include: [_a]}`))
	wantError(t, err, "CUE computes overlays.x.include")
}
