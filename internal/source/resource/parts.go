package resource

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Parts is a resource as a source would spell it, for code that changes resources of any kind.
type Parts struct {
	// Entries has one map of fields, or for a file of hooks one for each hook.
	Entries []value.Map
	Text    string
}

// PartsOf returns the parts of a resource whose kind has a codec.
func PartsOf(r *schema.Resource) Parts { return codecs[r.Kind].parts(r) }

// Rebuild reads changed parts into r, as strictly as a source. r keeps its name and its origin, and is unchanged
// after an error. file is as for [Reader.Parse].
func (reader Reader) Rebuild(r *schema.Resource, file string, parts Parts) error {
	reader.HostNames = slices.AppendSeq(slices.Clip(reader.HostNames), maps.Keys(r.HostFields))
	reader.SkipsSockets = false
	return codecs[r.Kind].rebuild(reader, r, file, parts)
}

func pageParts(r *schema.Resource) Parts {
	fields := r.Fields
	// A spec, a command in a host's own form, and a memory file in place have no frontmatter.
	for _, field := range [][2]string{{"description", r.Description}, {"model", r.Model}, {"dir", r.Dir}} {
		if fields.Get(field[0]) == nil {
			fields = withText(fields, field[0], field[1])
		}
	}
	if fields.Get("tools") == nil && r.Tools != nil {
		fields = fields.With("tools", ToolList(r.Tools))
	}
	return Parts{Entries: []value.Map{withHostFields(fields, r)}, Text: r.Body}
}

var errTextAsFields = problem(0, "start the text with something else", "its text would be read as frontmatter")

// pageRebuilder returns the rebuild of the kind that parse reads.
func pageRebuilder(parse parser) rebuilder {
	return func(reader Reader, r *schema.Resource, file string, parts Parts) error {
		data, err := EncodePage(parts.Entries[0], parts.Text)
		if err != nil {
			return err
		}
		parsed, err := parse(reader, file, data)
		if err != nil {
			return err
		}
		now := parsed.Resources[0]
		if len(parts.Entries[0]) == 0 && len(now.Fields)+len(now.HostFields) > 0 {
			return errTextAsFields
		}
		r.Description, r.Body, r.Fields, r.HostFields = now.Description, now.Body, now.Fields, now.HostFields
		r.Tools, r.DisallowedTools, r.Model = now.Tools, now.DisallowedTools, now.Model
		r.Globs, r.Activation, r.Dir = now.Globs, now.Activation, now.Dir
		return nil
	}
}

// rebuildSkill keeps the bytes of what has not changed in SKILL.md.
func rebuildSkill(reader Reader, r *schema.Resource, _ string, parts Parts) error {
	data, err := splicedPage(r.Files[0].Data, parts)
	if err != nil { // its frontmatter is too loose to splice
		data, err = EncodePage(parts.Entries[0], parts.Text)
	}
	if err != nil {
		return err
	}
	now, err := reader.Skill(r.Name, data)
	if err != nil {
		return err
	} else if len(parts.Entries[0]) == 0 && len(now.Fields)+len(now.HostFields) > 0 {
		return errTextAsFields
	}
	r.Description, r.Body, r.Fields, r.HostFields = now.Description, now.Body, now.Fields, now.HostFields
	r.Files[0].Data, r.Files[0].Hash = data, "" // without a hash, it is never streamed from its source
	return nil
}

func splicedPage(source []byte, parts Parts) ([]byte, error) {
	source, err := frontmatter.Edit(source, func(value.Map) value.Map { return parts.Entries[0] })
	if err != nil {
		return nil, err
	}
	head, body, err := frontmatter.Split(source)
	if err != nil || text.LF(body) == parts.Text {
		return source, err
	}
	rest := parts.Text
	if strings.HasSuffix(strings.TrimRight(head, " \t"), "---") {
		rest = "\n" + rest
	}
	if strings.Contains(head+body, "\r\n") {
		rest = strings.ReplaceAll(rest, "\n", "\r\n")
	}
	return []byte(head + rest), nil
}

func serverParts(r *schema.Resource) Parts { return Parts{Entries: []value.Map{ServerEntry(r)}} }

func rebuildServer(reader Reader, r *schema.Resource, _ string, parts Parts) error {
	wrapped := value.Map{{Key: "mcpServers", Value: value.Map{{Key: r.Name, Value: parts.Entries[0]}}}}
	parsed, err := parseServers(reader, "", value.JSON(wrapped))
	if err == nil {
		r.Server, r.HostFields = parsed.Resources[0].Server, parsed.Resources[0].HostFields
	}
	return err
}

func hookParts(r *schema.Resource) Parts {
	var parts Parts
	for _, hook := range r.Hooks {
		fields := withText(handlerFields(hook).With("event", value.String(hook.Event)), "matcher", hook.Matcher)
		parts.Entries = append(parts.Entries, withHostFields(withText(fields, "description", r.Description), r))
	}
	return parts
}

func rebuildHooks(reader Reader, r *schema.Resource, _ string, parts Parts) error {
	var hooks []schema.Hook
	var last *schema.Resource
	for i, fields := range parts.Entries {
		if fields.Get("hooks") != nil {
			return problem(0, "set the hook's own fields, such as command or timeout", "a hook cannot hold further hooks")
		}
		// overlay.cue may name an event that is newer than this dotpack, which a file may not.
		event := pick.Text(fields.Get("event"))
		isKept := event == r.Hooks[i].Event
		if isKept {
			fields = fields.With("event", value.String(knownEvents()[0]))
		}
		parsed, err := parseHook(reader, "", value.JSON(value.List{fields}))
		if err != nil {
			return err
		}
		last = parsed.Resources[0]
		if isKept {
			last.Hooks[0].Event = event
		}
		hooks = append(hooks, last.Hooks[0])
	}
	r.Hooks, r.HostFields, r.Description = hooks, last.HostFields, pick.Text(parts.Entries[0].Get("description"))
	return nil
}

func ruleLists(p *schema.Permissions) map[permission.Decision]*[]string {
	return map[permission.Decision]*[]string{permission.Deny: &p.Deny, permission.Ask: &p.Ask, permission.Allow: &p.Allow}
}

func permissionParts(r *schema.Resource) Parts {
	var fields value.Map
	lists := ruleLists(r.Permissions)
	for _, list := range slices.Sorted(maps.Keys(lists)) {
		fields = withOptional(fields, string(list), value.Strings(*lists[list]...), len(*lists[list]) > 0)
	}
	return Parts{Entries: []value.Map{fields}}
}

var errNothingLeft = problem(0, "add it to exclude instead", "nothing would be left of it")

func rebuildPermissions(_ Reader, r *schema.Resource, _ string, parts Parts) error {
	var c checker
	now := &schema.Permissions{}
	for _, field := range parts.Entries[0] {
		decision, rules := permission.Decision(field.Key), pick.Texts(field.Value)
		items, isList := field.Value.(value.List)
		switch list := ruleLists(now)[decision]; {
		case list == nil:
			fix := text.Suggest(field.Key, []string{"deny", "ask", "allow"}, "write deny, ask or allow")
			c.fail(0, fix, "%q is no list of rules", field.Key)
		case !isList || len(items) != len(rules):
			c.fail(0, `write it as ["Bash(git push *)"]`, "%s is not a list of strings", field.Key)
		default:
			*list = sets.Unique(rules)
			c.errs = append(c.errs, checkRules(decision, *list))
		}
	}
	if err := errors.Join(c.errs...); err != nil {
		return err
	} else if len(now.Deny)+len(now.Ask)+len(now.Allow) == 0 {
		return errNothingLeft
	}
	r.Permissions = now
	return nil
}

func checkRules(list permission.Decision, texts []string) error {
	var earlier []permission.Rule
	for _, written := range texts {
		rule, err := permission.Parse(written)
		if err == nil {
			err = rule.Check(list)
		}
		if err != nil {
			return err
		}
		if rule.IsException() && !slices.ContainsFunc(earlier, rule.CanExcept) {
			return problem(0, "put it after the rule that it narrows", "%q is an exception to no rule", written)
		}
		earlier = append(earlier, rule)
	}
	return nil
}

func settingParts(r *schema.Resource) Parts { return Parts{Entries: []value.Map{r.Settings}} }

func rebuildSettings(_ Reader, r *schema.Resource, _ string, parts Parts) error {
	if len(parts.Entries[0]) == 0 {
		return errNothingLeft
	}
	r.Settings = parts.Entries[0]
	return nil
}
