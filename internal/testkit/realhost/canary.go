//go:build realhosts

package realhost

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// installCanary puts a `canary` command in scratch. The script carries the place for its
// records, because some hosts pass no environment on.
func installCanary(scratch string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	script := fmt.Sprintf("#!/bin/sh\nexec %s %s %s \"$@\"\n", quote(self), canaryRole, quote(scratch))
	return os.WriteFile(filepath.Join(scratch, "canary"), []byte(script), 0o755)
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

func runCanary(scratch string, args []string) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	env := map[string]string{}
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	switch {
	case len(args) >= 2 && args[0] == "mcp":
		return serveStdio(scratch, Server{Name: args[1], Transport: "stdio", Args: args[2:], Env: env, Dir: dir})
	case len(args) >= 2 && args[0] == "hook":
		return fireHook(scratch, Hook{Name: args[1], Stdin: hookStdin(), Env: env, Dir: dir}, args[2:])
	case len(args) >= 2 && args[0] == "mark":
		return record(filepath.Join(scratch, markLog), args[1])
	}
	return errors.New("usage: canary mcp NAME [ARG...], canary hook NAME [TEXT [CODE]], or canary mark NAME")
}

func serveStdio(scratch string, server Server) error {
	if err := record(filepath.Join(scratch, serverLog), server); err != nil {
		return err
	}
	for input := json.NewDecoder(os.Stdin); input.More(); {
		var message mcpMessage
		if err := input.Decode(&message); err != nil {
			return err
		}
		if reply := message.answer(scratch, server.Name); reply != "" {
			fmt.Println(reply)
		}
	}
	return nil
}

func fireHook(scratch string, hook Hook, args []string) error {
	if err := record(filepath.Join(scratch, hookLog), hook); err != nil || len(args) == 0 {
		return err
	}
	fmt.Println(args[0])
	if len(args) == 1 {
		return nil
	}
	code, err := strconv.Atoi(args[1])
	if err == nil {
		// Hosts take the reason for a block from stderr.
		fmt.Fprintln(os.Stderr, args[0])
		os.Exit(code)
	}
	return err
}

// hookStdin gives up after a while, since a plugin may leave stdin open and never write.
func hookStdin() string {
	read := make(chan []byte, 1)
	go func() {
		data, _ := io.ReadAll(os.Stdin)
		read <- data
	}()
	select {
	case data := <-read:
		return string(data)
	case <-time.After(5 * time.Second):
		return ""
	}
}

const (
	serverLog = "servers.jsonl"
	hookLog   = "hooks.jsonl"
	markLog   = "marks.jsonl"
)

// record appends in one write, so that canaries running at once do not interleave.
func record[T Server | Hook | string](log string, event T) error {
	file, err := os.OpenFile(log, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(toJSON(event) + "\n")
	return errors.Join(err, file.Close())
}

func recorded[T Server | Hook | string](log string) ([]T, error) {
	data, err := os.ReadFile(log)
	if os.IsNotExist(err) {
		return nil, nil
	}
	var events []T
	for line := range strings.Lines(string(data)) {
		var event T
		err = errors.Join(err, json.Unmarshal([]byte(line), &event))
		events = append(events, event)
	}
	return events, err
}
