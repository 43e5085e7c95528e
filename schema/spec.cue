// An agent's spec.yaml. Other tools share these files, so an unknown key is only a warning.
#Spec: {
	// When to use the agent.
	description?: string
	// The agent's prompt.
	system!: string
	// The model to run it on.
	model?: string
	// The tools that it may use, as a list or separated by commas. Default: all.
	tools?: [...string] | string
	// The mode whose guidance it gets.
	mode?: string
	// The lane of that mode.
	lane?: string
	context_profile?: {
		// Text to add after system.
		prompt_fragments?: [...string | #Fragment]
		...
	}
	...
}

#Fragment: {
	body!:   string
	id?:     _
	source?: _
	...
}
