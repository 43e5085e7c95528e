package resource

import "github.com/dotpack/dotpack/schema"

// Command reads a slash command.
func (reader Reader) Command(file string, data []byte) (*schema.Resource, error) {
	name, _ := NameOf(schema.KindCommand, file)
	return reader.readPage(schema.KindCommand, name, data, func(p *page) { p.Model = p.model() })
}

func parseCommand(reader Reader, file string, data []byte) (Parsed, error) {
	return single(reader.Command(file, data))
}

func encodeCommand(r *schema.Resource) ([]byte, error) {
	fields := withText(r.Fields, "description", r.Description)
	return encodePageOf(r, withText(fields, "model", r.Model))
}
