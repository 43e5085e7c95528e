
permission: quirks: enforcement: {
	spellings: ["line", "chained", "nested", "redirected", "shell"]
	asksForRedirects: true
	lists: [
		{key: ["tools", "exclude"], decision: "deny", priority: 400},
		{key: ["tools", "confirmationRequired"], decision: "ask", priority: 350},
		{key: ["tools", "allowed"], decision: "allow", priority: 300},
	]
	ignores: [
		{file: ".gitignore", key: ["context", "fileFiltering", "respectGitIgnore"]},
		{file: ".geminiignore", key: ["context", "fileFiltering", "respectGeminiIgnore"]},
	]
	refuses: ["Read(.env)", "Read(.git)", "Read(node_modules)"]
}
