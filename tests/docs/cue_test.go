package docs

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestTheRecipeForCUEsTools(t *testing.T) {
	t.Parallel()
	program := testenv.Program(t, "cue")
	const path = "docs/reference/cue.md"
	r := newReader(t, path, "", "file:///none/")
	for _, e := range parsePage(path, read(t, path)).examples {
		if r.line = e.line; e.language == "bash" {
			r.run(e.text)
		} else if e.file() != "" {
			testenv.Write(t, r.shell.Dir, testenv.Tree{e.file(): e.text})
		}
	}
	r.run("dotpack plan")

	if hover := askLanguageServer(t, program, r, "hosts:"); !strings.Contains(hover, "hosts and umbrellas to configure") {
		t.Errorf("the language server says %s", hover)
	}
	for mistake, want := range map[string]string{
		`losy: "warn"`:                           "losy: unknown field",
		`lossy: "warm"`:                          "lossy: ",
		`overlays: a: {source: "s", sourc: "s"}`: "overlays.a.sourc: field not allowed",
		`hooks: a: event: "Stop"`:                "hooks.a.command: field is required",
	} {
		testenv.Write(t, r.shell.Dir, testenv.Tree{"dotpack.wrong.cue": "package dotpack\n" + mistake})
		if printed := r.run("cue vet -c # exits with 1"); !strings.Contains(printed, want) {
			t.Errorf("%s: want %q, got %s", mistake, want, printed)
		}
	}
}

// askLanguageServer returns what an editor would show over the line of dotpack.cue that starts with a word.
func askLanguageServer(t *testing.T, program string, r *reader, word string) string {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	server := exec.CommandContext(t.Context(), program, "lsp")
	server.Dir, server.Env = r.shell.Dir, []string{"HOME=" + r.project.Home}
	in, err := server.StdinPipe()
	must(err)
	out, err := server.StdoutPipe()
	must(err)
	must(server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the end of the test's context kills it

	type object = map[string]any
	send := func(message object) {
		message["jsonrpc"] = "2.0"
		body, err := json.Marshal(message)
		must(err)
		_, err = fmt.Fprintf(in, "Content-Length: %d\r\n\r\n%s", len(body), body)
		must(err)
	}
	replies := textproto.NewReader(bufio.NewReader(out))
	call := func(method string, params object) string {
		for send(object{"id": method, "method": method, "params": params}); ; {
			header, err := replies.ReadMIMEHeader()
			must(err)
			size, err := strconv.Atoi(header.Get("Content-Length"))
			must(err)
			body := make([]byte, size)
			_, err = io.ReadFull(replies.R, body)
			must(err)
			var reply struct{ ID any }
			if must(json.Unmarshal(body, &reply)); reply.ID == method {
				return string(body)
			}
		}
	}
	folder := (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(r.shell.Dir), "/")}).String()
	file, content := folder+"/dotpack.cue", testenv.ReadFile(t, filepath.Join(r.shell.Dir, "dotpack.cue"))
	before, _, _ := strings.Cut(content, word)
	call("initialize", object{"capabilities": object{}, "workspaceFolders": []object{{"uri": folder, "name": "project"}}})
	send(object{"method": "initialized", "params": object{}})
	send(object{"method": "textDocument/didOpen", "params": object{
		"textDocument": object{"uri": file, "languageId": "cue", "version": 1, "text": content},
	}})
	return call("textDocument/hover", object{
		"textDocument": object{"uri": file}, "position": object{"line": strings.Count(before, "\n"), "character": 1},
	})
}
