package permission

import (
	"path"
	"strings"
)

// MayLift reports whether the rule is an exception that may take a path out of an earlier rule. It goes by the last
// part of each pattern, and takes one without an extension for a folder, which may hold anything.
func (r Rule) MayLift(earlier Rule) bool {
	if !r.CanExcept(earlier) {
		return false
	}
	covered, _ := earlier.Path()
	exception := parsePath(r.Specifier[1:])
	a, b := strings.ToLower(path.Base(exception.Glob)), strings.ToLower(path.Base(covered.Glob))
	if exception.Folder || !strings.Contains(a, ".") {
		return true
	}
	const wildcards = `*?[]\`
	for _, pair := range [][2]string{{a, b}, {b, a}} {
		if !strings.ContainsAny(pair[0], wildcards) {
			isMatch, err := path.Match(strings.ReplaceAll(pair[1], "[!", "[^"), pair[0])
			return isMatch || err != nil
		}
	}
	start := func(glob string) string { return glob[:strings.IndexAny(glob, wildcards)] }
	end := func(glob string) string { return glob[strings.LastIndexAny(glob, wildcards)+1:] }
	return (strings.HasPrefix(start(a), start(b)) || strings.HasPrefix(start(b), start(a))) &&
		(strings.HasSuffix(end(a), end(b)) || strings.HasSuffix(end(b), end(a)))
}

// Lifted returns the first of the rules that the written one may lift, or "".
func Lifted(written string, rules []string) string {
	exception, _ := Parse(written)
	if !exception.IsException() {
		return ""
	}
	for _, text := range rules {
		if earlier, err := Parse(text); err == nil && exception.MayLift(earlier) {
			return text
		}
	}
	return ""
}
