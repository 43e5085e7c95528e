package expansion

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
)

var longTagPrefix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(fmt.Sprintf(`%%TAG[ \t]+![\w-]*!?[ \t]+\S{%d}`, limit.TagPrefixBytes+1))
})

// Directives reports whether YAML is safe to parse.
// The parser copies the prefix of a %TAG into each value that uses it.
func Directives(src string) (diag.Problem, bool) {
	at := longTagPrefix().FindStringIndex(src)
	if at == nil {
		return diag.Problem{}, true
	}
	return diag.Problem{
		Position: diag.Position{Line: strings.Count(src[:at[0]], "\n") + 1},
		Message:  fmt.Sprintf("the prefix of a %%TAG directive is longer than the limit of %d bytes", limit.TagPrefixBytes),
		Mend:     "remove the directive",
	}, false
}
