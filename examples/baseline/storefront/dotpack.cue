// A repository that takes the baseline with other hosts and another tracker.
dotpack: ">=0.2"
hosts: ["claude-code", "gemini-cli"]

overlays: acme: {
	// Once the baseline is published: source: "github:acme/baseline", ref: "^1"
	source: "../acme"
	with: {team: "storefront", tracker: "linear"}
}
