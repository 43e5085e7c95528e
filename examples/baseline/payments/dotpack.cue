// A repository that takes the baseline, and adds a step of its own to one skill.
dotpack: ">=0.2"
hosts: ["claude-code", "codex"]

overlays: acme: {
	// Once the baseline is published: source: "github:acme/baseline", ref: "^1"
	source: "../acme"
	with: team: "payments"
	patch: "skill/release": append: "Ask the on-call engineer before you start."
}
