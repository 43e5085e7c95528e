package workload

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	// HomeFile is where Claude Code keeps the user's servers, among its records of every project.
	HomeFile = ".claude.json"
	// HomeServer is the command of the one server that WriteHome declares.
	HomeServer = "wiki-mcp"
)

// WriteHome creates a home in dir whose declaration adds one server to a HomeFile of at least size bytes. That file
// has many projects with many small values, and is never whole in memory.
func WriteHome(dir string, size int) error {
	p := &project{dir: dir}
	p.file(".agents/dotpack.cue", fmt.Sprintf("hosts: [\"claude-code\"]\nmcp: wiki: command: %q\n", HomeServer))
	if p.err != nil {
		return p.err
	}
	file, err := os.Create(filepath.Join(dir, HomeFile))
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file) // it keeps its first error for Flush
	fmt.Fprint(out, "{\n  \"numStartups\": 4711,\n  \"projects\": {")
	for i, written, comma := 0, 0, ""; written < size; i, comma = i+1, "," {
		name := fmt.Sprintf("/home/user/src/project-%05d", i)
		record, _ := json.MarshalIndent(projectRecord(name, i), "    ", "  ") // plain values cannot fail
		fmt.Fprintf(out, "%s\n    %q: %s", comma, name, record)
		written += len(record)
	}
	own, _ := json.MarshalIndent(servers("own"), "  ", "  ")
	fmt.Fprintf(out, "\n  },\n  \"mcpServers\": %s,\n  \"hasCompletedOnboarding\": true\n}", own)
	return errors.Join(out.Flush(), file.Close())
}

func projectRecord(name string, number int) object {
	var history []object
	for i, prompt := range strings.Split(strings.TrimSpace(prose(name, 300, 1500)), "\n") {
		if i%4 == 3 {
			prompt += "\nSee \"notes.md\"."
		}
		history = append(history, object{"display": prompt, "pastedContents": object{}})
	}
	return object{
		"allowedTools": []string{"Bash(npm test *)", "Edit"}, "history": history,
		"mcpContextUris": []string{}, "mcpServers": servers("local"),
		"enabledMcpjsonServers": []string{}, "disabledMcpjsonServers": []string{},
		"hasTrustDialogAccepted": true, "projectOnboardingSeenCount": number % 5,
		"exampleFiles": []string{"main.go", "README.md", "go.mod", "Makefile", "server.go"},
		"lastCost":     float64(number) / 7, "lastDuration": number * 977, "lastAPIDuration": number * 311,
		"lastLinesAdded": number % 400, "lastLinesRemoved": number % 90,
		"lastTotalInputTokens": number * 13, "lastTotalOutputTokens": number * 3,
		"lastSessionId": fmt.Sprintf("%08x-0000-4000-8000-%012x", number, number),
	}
}
