package resource

import "github.com/dotpack/dotpack/schema"

// RenameTools passes through rename each text of r that may name a tool, but for a hook's matcher, which is a pattern.
func RenameTools(r *schema.Resource, rename func(string) string) error {
	for _, tools := range [][]string{r.Tools, r.DisallowedTools} {
		for i := range tools {
			tools[i] = rename(tools[i])
		}
	}
	if len(r.Files) == 0 {
		return MapStrings(r, rename)
	}
	file := &r.Files[0]
	if renamed := rename(string(file.Data)); renamed != string(file.Data) {
		replaceData(file, []byte(renamed))
		mapPageStrings(r, rename)
	}
	return nil
}
