package plan_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

// replacedEntries each hold the entry servers.w, and the word "other" outside it.
var replacedEntries = map[string]string{
	"lines.json": "{\n  \"other\": 1,\n  \"servers\": {\n    \"w\": {\"args\":[ 1.0,\n" +
		" 2 ],   \"command\" : \"\\u006fld\"}\n  }\n}\n",
	"one.json": `{"servers":{"w":{"z":1,  "command":"old"}},"other":1}` + "\n",
	"notes.jsonc": "// other\n{\"servers\": {\n  // above\n  \"w\": { // head\n" +
		"    \"args\": [ /* in */ \"//x\",\n    ], // beside\n    \"command\": \"old\",\n  }, // after\n}}\n",
	"scalar.json": "{\"other\": 1, \"servers\": {\"w\": [ 1, /* one */ ]}}\n",
	"table.toml": "[servers.w] # head\ncommand = 'old'\n# about args\nargs = [\n  \"--ro\", # keep\n" +
		"] # beside\nday = 2001-01-01\n\n# about env\n[servers.w.env]\nA = 0x1 # hex\n# below\n[other]\n",
	"apart.toml": "[servers.w]\ncommand = 'old'\n\n[other]\nk = 1\n\n[servers.w.env]\nA = '1' # one\n\n" +
		"[z]\n\n[servers.w.more]\nB = 2\n",
	"dotted.toml": "other = 1\n[servers]\nw.args = [ 1 ] # one\nw.command = 'old'\nv.command = 'v'\n" +
		"w.cwd = '''\n# text\n'''\n",
	"inline.toml": "other = 1\nservers = { v = 1, w = {args=[ 'a' ],command='old'} }\n",
	"below.toml":  "# other\n\n[servers.w.env]\nA = '1' # one\n",
	"block.yaml": "other: 1\nservers:\n  w:   # head\n    command: 'old'\n    # about args\n" +
		"    args: [ a,  b ] # beside\n    env:\n        A: >-\n          folded\n          # text\n" +
		"        # deep\n        B: 2001-01-01\n",
	"flow.yaml": "servers: {w: {args: [ a ],   command: 'old'}}\nother: 1\n",
	"null.yaml": "servers:\n  w: ~ # none yet\nother: 1\n",
}

func force(p project, name string) {
	p.t.Helper()
	p.expectWith("update w", plan.Input{
		Wants: []state.Want{entry("w", name, `{"command":"new","url":"http://h/#x"}`)}, Force: true,
	})
}

func TestWhatForceReplacedComesBackByteForByte(t *testing.T) {
	for name, content := range replacedEntries {
		for variant, content := range map[string]string{
			"as it is": content, "no final newline": strings.TrimSuffix(content, "\n"),
			"mixed endings":  strings.Replace(strings.ReplaceAll(content, "\n", "\r\n"), "\r\n", "\n", 2),
			"CRLF and a BOM": "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n"),
		} {
			t.Run(name+", "+variant, func(t *testing.T) {
				p := newProject(t, testenv.Tree{name: content})
				force(p, name)
				p.expect("update w", entry("w", name, `{"args":["x"],"env":{"Z":"z"}}`))
				p.replace(name, "other", "edited")
				p.expect("delete w")
				p.holds(testenv.Tree{name: strings.Replace(content, "other", "edited", 1)})
				if left, _ := filepath.Glob(filepath.Join(p.dir, ".dotpack/local/originals/*")); left != nil {
					t.Errorf("left %v", left)
				}
			})
		}
	}
}

func TestRestoredTextFollowsConvertedLineEndings(t *testing.T) {
	original := replacedEntries["table.toml"]
	p := newProject(t, testenv.Tree{"c.toml": original})
	force(p, "c.toml")
	p.write(testenv.Tree{"c.toml": strings.ReplaceAll(p.tree()["c.toml"], "\n", "\r\n")})
	p.expect("delete w")
	p.holds(testenv.Tree{"c.toml": strings.ReplaceAll(original, "\n", "\r\n")})
}

func TestRestoringKeepsWhatWasAddedToTheEntry(t *testing.T) {
	p := newProject(t, testenv.Tree{"c.toml": "[servers.w]\ncommand = 'old' # theirs\n"})
	force(p, "c.toml")
	p.write(testenv.Tree{"c.toml": p.tree()["c.toml"] + "# later\nmine = 1\n"})
	p.expect("delete w")
	p.holds(testenv.Tree{"c.toml": "# later\n[servers.w]\nmine = 1\ncommand = 'old' # theirs\n"})
}

func TestAnOriginalComesBackByValueWhereItsTextCannot(t *testing.T) {
	const original = "servers:\n  v: 1\n  w:\n    command: 'old'\n"
	p := newProject(t, testenv.Tree{"c.yaml": original})
	force(p, "c.yaml")
	p.write(testenv.Tree{"c.yaml": strings.ReplaceAll(p.tree()["c.yaml"], "  ", " ")})
	p.expect("delete w")
	p.holds(testenv.Tree{"c.yaml": "servers:\n v: 1\n w:\n  command: old\n"})

	// An earlier release kept only the value.
	p = newProject(t, testenv.Tree{"c.yaml": original})
	force(p, "c.yaml")
	texts, _ := filepath.Glob(filepath.Join(p.dir, ".dotpack/local/originals/*.text"))
	if len(texts) != 1 || os.Remove(texts[0]) != nil {
		t.Fatalf("the texts are %v", texts)
	}
	p.expect("delete w")
	p.holds(testenv.Tree{"c.yaml": strings.ReplaceAll(original, "'", "")})
}
