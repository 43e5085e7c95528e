package text_test

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/base/text"
)

func TestDecodeGivesTheSameTextForOrdinaryVariants(t *testing.T) {
	for _, data := range []string{"é\n", "é\r", text.BOM + text.BOM + "é\n", text.BOM + "é\r\n", "\xff\xfe\xe9\x00\r\x00\n\x00", "\xfe\xff\x00\xe9\x00\n"} {
		if got, err := text.Decode([]byte(data)); got != "é\n" || err != nil {
			t.Errorf("%q: got %q, %v", data, got, err)
		}
	}
}

func TestDecodeNamesTheLineOfALegacyByte(t *testing.T) {
	if _, err := text.Decode([]byte("ok\ncaf\xe9\n")); err == nil || !strings.Contains(err.Error(), "line 2: byte 0xe9") {
		t.Errorf("got %v", err)
	}
}

func TestPrintable(t *testing.T) {
	if got := text.Printable("a\x1b[2J\r\u202eb\t\x9b\n"); got != "a<U+001B>[2J<U+000D><U+202E>b\t\ufffd\n" {
		t.Errorf("got %q", got)
	}
}
