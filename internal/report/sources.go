package report

import (
	"fmt"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
)

type sourceItem struct {
	projectRef
	pipeline.Source
}

// sources names the real place of what is read from outside the project, and counts what git's rules leave out.
func (l *listing) sources(sources []pipeline.Source) {
	remark := func(format string, args ...any) {
		l.out.WriteString(l.paint(faint, "  "+oneLine(fmt.Sprintf(format, args...))) + "\n")
	}
	for _, source := range sources {
		if source.Outside != "" {
			remark("%s is read from outside the project: %s", source.Name, source.Outside)
		}
		shown := 3
		if l.Verbose {
			shown = len(source.Ignored)
		}
		if len(source.Ignored) > 0 {
			count, some := text.Count(len(source.Ignored), "path"), text.Some(source.Ignored, shown)
			remark("%s leaves out %s that git ignores: %s", source.Name, count, some)
		}
	}
}
