
permission: quirks: enforcement: {
	spellings: ["line"]
}
