
permission: quirks: enforcement: {
	spellings: ["chained"]
}
