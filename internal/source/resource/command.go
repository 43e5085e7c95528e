package resource

import "github.com/dotpack/dotpack/schema"

// parseCommand reads a slash command.
func parseCommand(reader Reader, file string, data []byte) (Parsed, error) {
	name, _ := NameOf(schema.KindCommand, file)
	return reader.readPage(schema.KindCommand, name, data, func(p *page) { p.Model = p.model() })
}

func encodeCommand(r *schema.Resource) ([]byte, error) {
	fields := withText(r.Fields, "description", r.Description)
	return encodePageOf(r, withText(fields, "model", r.Model))
}
