package overlay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// applyPatches merges the declaration's patches into the selected resources.
func (l *loader) applyPatches(named []*item) {
	if l.in.isSurvey {
		return
	}
	for _, patch := range l.declared.Patches {
		it := l.patchTarget(patch.ID, l.items)
		if it == nil {
			l.reportLostPatch(patch.ID, named)
		} else if !l.refuseIfLocked(it, "patch", l.at("patch", string(patch.ID))) {
			l.applyPatch(it, patch)
		}
	}
	slices.Sort(l.Patched)
	l.Patched = slices.Compact(l.Patched)
}

// patchTarget returns the item with an id, which may lack the overlay's prefix, as a pattern may.
func (l *loader) patchTarget(id schema.ID, items []*item) *item {
	var found *item
	for _, it := range items {
		if l.idOf(it) == id {
			return it
		} else if found == nil && it.unprefixedID() == id {
			found = it
		}
	}
	return found
}

// reportLostPatch says why a patch has nothing to change. A resource that is only for other hosts is no mistake.
func (l *loader) reportLostPatch(id schema.ID, named []*item) {
	it := l.patchTarget(id, named)
	cause, fix := "has no such resource", "remove the patch, or correct its id"
	switch {
	case l.isBrowsing():
		return
	case it == nil:
		var ids []string
		for _, other := range l.items {
			ids = append(ids, string(l.idOf(other)))
			if other.given == id.Name() || other.given == string(id) {
				fix = fmt.Sprintf("did you mean %q?", l.idOf(other))
			}
		}
		fix = text.Suggest(string(id), ids, fix)
	case it.broken != nil || it.onlyProblems:
		cause, fix = "has a broken source for it", "remove the patch until that is repaired"
	case matching(l.selection.exclude, id, l.idOf(it), it.unprefixedID()) != nil:
		cause, fix = "is declared with an exclude for it", "remove the patch, or the pattern in exclude"
	case it.isExcluded:
		return
	default:
		cause, fix = "is declared without it in include", "remove the patch, or add the id to include"
	}
	found := problem(l.at("patch", string(id)), fix, "the patch of %s has no target: the overlay %q %s", id, l.Name, cause)
	found.Resource = string(id)
	if l.InPlace != nil { // its sources come and go without a change to the declaration
		l.warnings = append(l.warnings, found)
		return
	}
	l.fail(found)
}

func (l *loader) applyPatch(it *item, patch schema.Patch) {
	fail := func(fix, cause string, field ...string) {
		at := l.at(slices.Concat([]string{"patch", string(patch.ID)}, field)...)
		found := problem(at, fix, "the patch of %s %s", patch.ID, cause)
		found.Resource = string(it.ID())
		l.fail(found)
	}
	parts, failures := resource.PartsOf(it.Resource), len(l.errs)
	for _, field := range patch.Fields {
		if cause, fix := patchFault(it.Resource, parts, patch.Fields, field); cause != "" {
			fail(fix, cause, field.Key)
		} else if meant := l.misspeltHost(it.Resource, parts.Entries[0], field); meant != "" {
			cause = fmt.Sprintf("has fields for %q, which is no host", field.Key)
			fail(fmt.Sprintf("did you mean %q?", meant), cause, field.Key)
		}
	}
	if patch.Append != "" && !hasText(it.Resource) {
		fail("remove append, and set the fields that should change", "appends to a resource that has no text", "append")
	} else if markdown.Unclosed(patch.Append) != 0 {
		fail("close it", "appends a code fence that is never closed", "append")
	}
	if len(l.errs) > failures {
		return
	}
	l.warnOfIdleRemovals(patch.ID, nil, patch.Fields, parts.Entries)
	for i, fields := range parts.Entries {
		parts.Entries[i] = mergedFields(withoutReplaced(it.Resource, fields, patch.Fields), patch.Fields)
	}
	parts.Text = withAppended(parts.Text, patch.Append)
	for _, found := range diag.All(l.rebuild(it, parts)) {
		fail(found.Mend, "makes it invalid: "+found.Message)
	}
	l.Patched = append(l.Patched, it.ID())
	l.locatePatch(it.Resource, patch)
}

// warnOfIdleRemovals reports each null for a field that none of the maps has. It may be misspelt, or the source may
// have renamed the field, which is then installed again.
func (l *loader) warnOfIdleRemovals(id schema.ID, above []string, patch value.Map, maps []value.Map) {
	for _, field := range patch {
		spellings, path := []string{field.Key}, append(slices.Clip(above), field.Key)
		if above == nil {
			spellings = append(spellings, kind.Spellings(field.Key)...)
		}
		var keys []string
		var inner []value.Map
		for _, fields := range maps {
			inner = append(inner, pick.Map(fields.Get(field.Key)))
			for _, own := range fields {
				keys = append(keys, own.Key)
			}
		}
		if below, isMap := field.Value.(value.Map); isMap {
			l.warnOfIdleRemovals(id, path, below, inner)
		} else if field.Value == (value.Null{}) && len(sets.Among(spellings, keys)) == 0 {
			fix := text.Suggest(field.Key, keys, "take it out of the patch")
			l.warn(l.at(slices.Concat([]string{"patch", string(id)}, path)...), fix,
				"the patch of %s removes %s, which it does not have", id, strings.Join(path, "."))
		}
	}
}

func hasText(r *schema.Resource) bool {
	shape := kind.Of(r.Kind).Shape
	return shape != kind.Entries && shape != kind.Elements
}

// The fields that a declaration's own entries have. A source may have others, which a patch may then set too.
var (
	serverFields = []string{"command", "args", "env", "url", "headers", "transport", "cwd", "enabled", "tools"}
	hookFields   = []string{"event", "matcher", "if", "command", "timeout", "bridge"}
)

// patchFault says why one field of a patch would not do what it seems to.
func patchFault(r *schema.Resource, parts resource.Parts, patch value.Map, field value.Field) (cause, fix string) {
	key, own := field.Key, parts.Entries[0]
	_, isRemoved := field.Value.(value.Null)
	switch {
	case r.Settings != nil:
		return "", ""
	case key == "name":
		return "cannot rename it", "remove name; the overlay's prefix changes names"
	case key == "hosts":
		return "cannot choose its hosts", "use the overlay's except"
	case key == "body" && hasText(r):
		return "cannot replace its text", "use append, or exclude it and write your own"
	case len(r.Hooks) > 1 && (key == "command" || key == "event"):
		return fmt.Sprintf("would give all of its %d hooks the same %s", len(r.Hooks), key),
			"exclude it, and declare the hooks that you want"
	case r.Hooks != nil && key == "args" && patch.Get("command") == nil:
		return "sets args without command", "write the whole command"
	case r.Server != nil && !isRemoved:
		isRemote := mergedFields(withoutReplaced(r, own, patch), patch).Get("command") == nil
		if isRemote && slices.Contains([]string{"args", "env", "cwd"}, key) {
			return "sets " + key + ", which a server with url does not take", "pass values to a remote server in headers"
		} else if !isRemote && key == "headers" {
			return "sets headers, which a server with command does not take", "pass values to a local server in env or args"
		}
	}
	if meant := misspeltField(r, own, key); meant != "" {
		return fmt.Sprintf("sets %q, which it does not have", key), fmt.Sprintf("did you mean %q?", meant)
	}
	return "", ""
}

// misspeltField returns the field that a new key is a slip for. Any other new key is passed on, as a source's is.
func misspeltField(r *schema.Resource, own value.Map, key string) string {
	known := []string{"append", "description"}
	if r.Server != nil {
		known = serverFields
	} else if r.Hooks != nil {
		known = hookFields
	}
	const shortest = 6 // shorter words, such as mode and model, are near by chance
	isPlural := slices.Contains(known, strings.TrimSuffix(key, "s")) || slices.Contains(known, key+"s")
	if own.Get(key) != nil || slices.Contains(known, key) || len(key) < shortest && !isPlural {
		return ""
	}
	meant := text.Closest(key, known)
	if len(key) > len(meant)+1 { // a longer word, such as commandWindows or headersHelper, is a field of its own
		return ""
	}
	return meant
}

// misspeltHost returns the host that the key of a new map is a slip for.
func (l *loader) misspeltHost(r *schema.Resource, own value.Map, field value.Field) string {
	_, isMap := field.Value.(value.Map)
	if !isMap || r.Settings != nil || own.Get(field.Key) != nil || slices.Contains(l.in.HostNames, field.Key) {
		return ""
	}
	// Short keys, such as mcp and amp, are near by chance, so a slip must also start as the name does.
	if meant := text.Closest(field.Key, l.in.HostNames); meant != "" && strings.EqualFold(meant[:1], field.Key[:1]) {
		return meant
	}
	return ""
}

// withoutReplaced removes the fields that would speak against those of a patch under another key.
func withoutReplaced(r *schema.Resource, fields, patch value.Map) value.Map {
	if r.Settings != nil {
		return fields
	}
	groups := [][]string{kind.Spellings("disallowedTools")}
	switch {
	case r.Server != nil:
		groups = [][]string{kind.Spellings("url"), kind.Spellings("type")}
		if pick.Text(patch.Get("command")) != "" {
			fields = fields.Without("type")
		}
	case r.Kind == schema.KindRule:
		groups = [][]string{kind.ScopeKeys}
	}
	for _, group := range groups {
		for _, key := range group {
			switch patch.Get(key).(type) {
			case nil:
			case value.Null:
				fields = fields.Without(kind.Spellings(key)...)
			default:
				fields = fields.Without(sets.Without(group, []string{key})...)
			}
		}
	}
	return fields
}

// mergedFields is a JSON merge patch: maps merge, null removes, and anything else replaces.
func mergedFields(fields, patch value.Map) value.Map {
	for _, field := range patch {
		switch given := field.Value.(type) {
		case value.Null:
			fields = fields.Without(field.Key)
		case value.Map:
			// A map that the patch empties goes too, so that removing a leaf of a setting claims nothing.
			if merged := mergedFields(pick.Map(fields.Get(field.Key)), given); len(merged) > 0 || len(given) == 0 {
				fields = fields.With(field.Key, append(value.Map{}, merged...))
			} else {
				fields = fields.Without(field.Key)
			}
		default:
			fields = fields.With(field.Key, given)
		}
	}
	return fields
}

// withAppended adds a paragraph.
func withAppended(body, addition string) string {
	if addition = strings.Trim(text.LF(addition), "\n"); addition == "" {
		return body
	}
	if body = strings.TrimRight(body, "\n"); body != "" {
		body += "\n\n"
	}
	return body + addition + "\n"
}

// locatePatch makes later problems with a patched field point at the patch.
func (l *loader) locatePatch(r *schema.Resource, patch schema.Patch) {
	if hasText(r) {
		return
	}
	before, source := r.Locate, r.Source
	r.Locate = func(key ...string) diag.Position {
		var v value.Value = patch.Fields
		for _, step := range key {
			if fields, isMap := v.(value.Map); isMap {
				v = fields.Get(step)
			}
		}
		switch {
		case v != nil && len(key) > 0:
			return l.at(slices.Concat([]string{"patch", string(patch.ID)}, key)...)
		case before != nil:
			return before(key...)
		}
		return source
	}
}
