
permission: quirks: enforcement: {
	spellings: ["chained", "assigned", "quoted"]
	filePrograms: [
		"cat", "tac", "nl", "zcat", "head", "tail", "less", "more", "wc", "diff", "cmp", "md5sum", "sha1sum",
		"sha256sum", "sha512sum", "cksum", "strings", "hexdump", "xxd", "od", "sort", "uniq", "cut", "paste", "join",
		"column", "fold", "expand", "base64", "base32", "grep", "egrep", "fgrep", "zgrep", "rg", "ag", "ack", "touch",
		"mkdir", "tee", "cp", "mv", "install", "dd", "rsync", "ln", "rm", "rmdir", "unlink", "shred", "truncate",
		"chmod", "chown", "chgrp", "sed", "awk", "gawk",
	]
	aliases: [_tools, {Bash: "Shell", Read: "ReadFile", Write: "WriteFile", LS: "ListFiles"}, {Bash: "ShellTool"}]
	lists: [{key: ["tools", "exclude"], decision: "deny"}, {key: ["tools", "allowed"], decision: "allow"}]
	ignores: [{file: ".qwenignore", key: ["context", "fileFiltering", "respectQwenIgnore"]}]
}
