package main

import (
	"strings"
	"testing"
)

func TestEachSynonymNamesACommandAndHidesNone(t *testing.T) {
	root, seen := newTestRoot(), map[string]bool{}
	for _, s := range synonyms() {
		for _, word := range strings.Fields(s.words) {
			path := strings.Fields(s.parent + " " + word)
			if cmd, _, err := root.Find(path); err != nil || !cmd.Hidden || seen[s.parent+word] {
				t.Errorf("%s is a command already: %v", path, err)
			}
			seen[s.parent+word] = true
		}
		for _, command := range []string{s.bare, s.withArguments} {
			cmd, flags, err := root.Find(strings.Fields(command))
			if command != "" && (err != nil || cmd.Hidden || cmd.ParseFlags(flags) != nil || cmd.Flags().NArg() > 0) {
				t.Errorf("%q, for %s, is no command: %v", command, s.words, err)
			}
		}
	}
}
