package splice

import (
	"fmt"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
)

// CheckSize refuses an edited text of a size that dotpack could not read again.
func CheckSize(size int) error {
	if size <= limit.ParsedBytes {
		return nil
	}
	return diag.Problem{
		Message: fmt.Sprintf("would grow past the limit of %d MiB, and dotpack could not read it again",
			limit.ParsedBytes>>20),
		Mend: "make the file smaller, or declare less for it",
	}
}
