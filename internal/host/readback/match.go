package readback

import (
	"bytes"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Matches reports whether a copy in the host's own form means what a rendering of r does, so that an import of
// the copy could have led to r. load must do to a resource what reading it from r's overlay would.
// For a hook, doubts has the reasons why it may not fire where the rendering would.
func (t *Translator) Matches(
	c Copy, r *schema.Resource, rendered Copy, load func(*schema.Resource),
) (ok bool, doubts []string) {
	t = t.at(c)
	c.Data, rendered.Data = WithoutHeader(c.Data), WithoutHeader(rendered.Data)
	found, err := t.Read(c)
	if err != nil || found.Left != nil || !t.findsSameProject(found, rendered) {
		return false, nil
	}
	codec := codecs[c.Kind]
	if codec.matchesVerbatim != nil {
		return codec.matchesVerbatim(t, found.Resource, r, rendered), nil
	}
	if t.agrees(codec, c, rendered) {
		return true, found.doubts
	}
	// A rendering may add what the copy leaves unsaid, such as a description, or where the overlay's files are.
	load(found.Resource)
	out, err := t.render(found.Resource, c)
	return err == nil && len(out.Wants) == 1 && t.agrees(codec, CopyOf(out.Wants[0]), rendered), found.doubts
}

// agrees reports whether two copies differ in nothing but their spelling.
func (t *Translator) agrees(codec *codec, c, rendered Copy) bool {
	isFile := c.Form == state.FormFile
	if isFile && bytes.Equal(c.Data, rendered.Data) || !isFile && value.Equal(c.Value, rendered.Value) {
		return true
	}
	found, err := codec.read(t, c)
	back, backErr := codec.read(t, rendered)
	if err != nil || backErr != nil || !codec.equal(found.Resource, back.Resource) {
		return false
	}
	if codec.otherFields == nil {
		name := t.host.Name
		return back.Left == nil && value.Equal(found.Resource.HostFields[name], back.Resource.HostFields[name])
	}
	own, added := t.ForEntries().differences(codec, c, rendered)
	return own == nil && t.areDefaults(added)
}
