package text

import (
	"fmt"
	"strings"
)

// Count returns "1 file" or "2 files", and knows the plurals of "memory" and "breach".
func Count(n int, noun string) string {
	switch stem, endsInY := strings.CutSuffix(noun, "y"); {
	case n == 1:
		return "1 " + noun
	case endsInY && strings.TrimRight(stem, "aeiou") == stem:
		noun = stem + "ie"
	case strings.HasSuffix(noun, "ch"):
		noun += "e"
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Bytes returns a size such as "512 B" or "1.5 KiB".
func Bytes(n int) string {
	if n < 1024 {
		return fmt.Sprintf("%d B", n)
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(n)/1024), ".0") + " KiB"
}

// Some lists up to most of the words, and counts the rest.
func Some(words []string, most int) string {
	if len(words) <= most {
		return strings.Join(words, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(words[:most], ", "), len(words)-most)
}
