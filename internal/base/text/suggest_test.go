package text_test

import (
	"testing"

	"github.com/dotpack/dotpack/internal/base/text"
)

func TestClosest(t *testing.T) {
	for word, want := range map[string]string{
		"overlay": "overlays", "HOSTS": "hosts", "hots": "hosts", "over": "overlays", "zzz": "",
	} {
		if got := text.Closest(word, []string{"hooks", "hosts", "overlays"}); got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}
