package declaration

import "github.com/dotpack/dotpack/schema"

// StartBare gives the main file the fields of a [Starter], without its examples.
func (e *Editor) StartBare(hosts []string) {
	const comment = "// `dotpack apply` gives each of these hosts what is declared below.\n"
	text := comment + "hosts: " + list(hosts) + "\nbridge: \"auto\"\n"
	e.whole.Files = withText(e.whole.Files, schema.Text{File: e.whole.Files[0].File, Data: []byte(text)})
}
