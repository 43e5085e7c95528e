package text_test

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
)

func TestDecodeGivesTheSameTextForOrdinaryVariants(t *testing.T) {
	for _, data := range []string{
		"é\n", "é\r", text.BOM + text.BOM + "é\n", text.BOM + "é\r\n", "\xff\xfe\xe9\x00\r\x00\n\x00",
		"\xfe\xff\x00\xe9\x00\n",
	} {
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

func TestDecodeRefusesWhatIsNotTextAtItsPlaceInTheFile(t *testing.T) {
	for data, want := range map[string]string{
		text.BOM + "caf\xe9":            "f:1:7: byte 0xe9",
		"a\n\x00":                       "f:2:1: byte 0x00",
		"\xff\xfe\x00\x00a\x00\x00\x00": "f:1: is encoded as UTF-16",
	} {
		_, err := text.Decode([]byte(data))
		if err == nil || !strings.HasPrefix(diag.InFile("f", err).Error(), want) {
			t.Errorf("%q: got %v, want %s", data, err, want)
		}
	}
}

func TestDecodeReadsTextsOfAnyLength(t *testing.T) {
	for _, length := range []int{0, 1, 2, 3, 4093, 4096, 100_000} {
		want := strings.Repeat("a", length)
		for _, data := range []string{want, text.BOM + want, "\xff\xfe" + strings.Repeat("a\x00", length)} {
			if got, err := text.Decode([]byte(data)); got != want || err != nil {
				t.Errorf("%d of %d bytes: got %d, %v", length, len(data), len(got), err)
			}
		}
	}
}

func TestEditableKeepsTheBytesOfUTF8(t *testing.T) {
	for data, want := range map[string][2]string{
		text.BOM + "a\r\n":    {text.BOM, "a\r\n"},
		"\xff\xfea\x00\n\x00": {"", "a\n"},
	} {
		if mark, rest, err := text.Editable([]byte(data)); [2]string{mark, rest} != want || err != nil {
			t.Errorf("%q: got %q, %q, %v", data, mark, rest, err)
		}
	}
}
