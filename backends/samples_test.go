package backends_test

// samples holds files in the shapes that an editor must keep, by extension. They also seed the fuzz targets.
var samples = map[string][]string{
	".json": {
		"", "\n", "  ", "// only a comment\n", "/* a */ // b",
		"{}", "{ }\n", "{\n}\n", "{\n\n}\n", "{ // none yet\n}\n", "{ /* none */ }\n", "{\n  // none\n}\n",
		`{"a":1,"mcpServers":{},"hooks":{"PreToolUse":[]}}`,
		`{ "a": [1,2], "mcpServers": { "x": { } }, "b": [ ] }` + "\n",
		"{\n  \"mcpServers\": {},\n  \"hooks\": {\n    \"PreToolUse\": [\n    ]\n  }\n}\n",
		"{\n\t\"mcpServers\" : { },\n\t\"n\" : 12345678901234567891,\n\t\"f\" : 1.0E+2\n}\n",
		"// top\n{\n    // about a\n    \"a\": [\"x\", \"y\",], // after a\n\n    \"mcpServers\": {\n" +
			"        \"db\": {\"url\": \"//x\"}, /* db */\n    },\n    // the end\n}\n// bottom\n",
		"{\n  \"a\": 1 // no comma\n}\n",
		"{ \"a\": 1\n, \"b\": [ 1\n       , 2\n       ]\n}\n",
		"{\n  \"a\": [\n    1, 2,\n    3, 4],\n  \"b\": /* why */ null, \"c\": \"\\u00e9\\/\"}\n",
		"{\n  \"twice\": 1,\n  \"twice\": {\"a\": 2}\n}\n",
	},
	".toml": {
		"", "\n", "# only a comment\n", "# a\n\n\n", "model = 'o3' # why\n# effort = \"high\"\n",
		"[mcp_servers]\n", "\n[a]\n", "# about a\n[a]\nx = 0x1F\n\n\n# about b\n[b]\n  y = 1_000.0\n",
		"mcp_servers = {}\nhooks = { PreToolUse = [] }\n", "mcp_servers = { }\n",
		"mcp_servers = { db.command = \"db\", db.args = [ 'a' ], x = {} }\n",
		"mcp_servers.db.command = \"db\"\nother = 1979-05-27T07:32:00Z\nmcp_servers.db.args = []\n",
		"[mcp_servers]\ndb = { command = \"db\" } # inline\n\"a b\".command = 'x'\n",
		"[mcp_servers.db]\nargs = [\n  \"a\", # first\n  \"b\",\n]\n[tui]\nx = nan\n[mcp_servers.db.env]\nA = \"1\"\n",
		"[[hooks.PreToolUse]]\nmatcher = \"Edit\"\n\n[[hooks.PreToolUse.hooks]]\ncommand = '''\n" +
			"[not.a.header]\n# nor a comment'''\n\n[z]\n",
		"[a.b.c]\n[a]\n", "t = {\n  a = 1, # version 1.1\n}\n",
	},
	".yaml": {
		"", "\n", "# only a comment\n", "---\n", "--- # start\n...\n", "{}\n", "{ a: 1, b: [x,y] }\n", "{ a: 1, b: }\n",
		"mcp_servers:\n", "mcp_servers: # none\n  # db:\n  #   command: db\nhooks:\n", "mcp_servers: null\nhooks: ~ # off\n",
		"mcp_servers: {}\nhooks:\n  PreToolUse: []\n", "mcp_servers: { }  # none\nlist: [\n  a, # first\n  b,\n]\n",
		"%YAML 1.1\n---\n# top\nmodel:\n    name: 'x'   # why\n    # other: y\n\n# servers\nmcp_servers:\n" +
			"    db:\n        args:\n        - a\n        -   b\n...\n",
		"hooks:\n  PreToolUse:\n    - matcher: Edit # first\n      command: x\n    -\n      matcher: Read\n" +
			"    - - 1\n      - 2\n",
		"prompt: |\n  text\n  # not a comment\n", "keep: |+\n  text\n\n\n",
		"a:\n  b: >-\n    folded\n    text\n\n  # comment\n",
		"quoted: \"one\n  # two\"\nplain: one\n  two\nwhen: 2001-01-01\né😀: [é, 😀]\n",
		"ports:\n  80: http\n  true: yes\nn: 0o17\n", "  indented: 1\n  more: !!str 2\n",
	},
	".md": {
		"", "\n", "Run make test.\n", "# Title\n\ntext\n\n\n", "ends in CR\r", "caf\xe9\n",
		"```\n<!-- dotpack:begin -->\n```\n", "Use `<!-- dotpack:begin -->` and <!-- dotpack:end --> inline.\n",
		"text\n\n````sh\nnever closed\n```\n", "~~~\n", "text\n<!-- never closed\n```\n",
		"- ```sh\n  make\n  ```\n1. step\n   ```\n   left open\n", "<!-- other:begin -->\nx\n<!-- other:end -->\n",
		"before\n<!-- dotpack:begin -->\n```\nold\n<!-- dotpack:end -->  \nafter\n",
	},
	".gitignore": {
		"", "\n", "node_modules/\n", "# dotpack:begin here\n*.log\n\n", "a\n# dotpack:begin\n/x\n\n/y\n# dotpack:end\nb\n",
	},
}

var treeFormats = []string{".json", ".toml", ".yaml"}
