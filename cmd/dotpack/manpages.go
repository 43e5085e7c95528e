//go:build manpages

package main

import (
	"log"
	"os"

	"github.com/spf13/cobra/doc"
)

// With this build tag the program writes its man pages into a folder, which keeps their renderer out of the real one.
func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run -tags manpages ./cmd/dotpack DIR")
	}
	root := newRootCommand(newApp(os.Stdin, os.Stdout, os.Stderr, nil))
	root.DisableAutoGenTag = true
	if err := os.MkdirAll(os.Args[1], 0o755); err != nil {
		log.Fatal(err)
	}
	header := &doc.GenManHeader{Section: "1", Source: "dotpack", Manual: "dotpack manual"}
	if err := doc.GenManTree(root, header, os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
