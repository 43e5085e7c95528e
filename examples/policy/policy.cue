// This file is unified with what `dotpack list --format json` prints.

// Require a rule, on every declared host.
let everyHost = hosts
resources: "rule/security"!: hosts: everyHost

// Allow only some sources: the project's own folders, and one organisation.
overlays: [_]: source: =~"^(\\./|github:example-org/)" & !~"\\.\\."

// Allow only some servers. A local one has an empty url, and a remote one an empty command.
resources: [=~"^mcp-server/"]: {
	command: "" | "wiki-mcp"
	url:     "" | =~"^https://docs\\.example\\.test/"
}

// Forbid setup scripts.
overlays: [_]: setup: false

// Cap the text that each host loads on every start.
alwaysOnBytes: [_]: <=8192
