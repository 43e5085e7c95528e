package digest_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/base/digest"
)

func TestLineEndingsCountOnlyInBinaryData(t *testing.T) {
	if digest.Content([]byte("a\r\nb")) != digest.Content([]byte("a\nb")) {
		t.Error("text differs by line ending")
	}
	if digest.Content([]byte("\x00\r\n")) == digest.Content([]byte("\x00\n")) {
		t.Error("binary data compares loosely")
	}
}

func TestStreamAgreesAcrossChunkBoundaries(t *testing.T) {
	for _, lead := range []string{"", "x", "xx", "\x00"} {
		for _, count := range []int{0, 1, 128 << 10, 300 << 10} {
			data := []byte(lead + strings.Repeat("\r\n", count) + "\r")
			content, exact, err := digest.Stream(bytes.NewReader(data))
			if err != nil || content != digest.Content(data) || exact != digest.Exact(data) {
				t.Errorf("lead %q, %d lines: hashes differ (%v)", lead, count, err)
			}
		}
	}
}
