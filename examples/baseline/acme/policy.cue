// Plain `dotpack check` holds each repository to this.

// Remote servers only on the company's own domain. A local one has an empty url.
resources: [=~"^mcp-server/"]: url: "" | =~"^https://[a-z.]+\\.acme\\.test/"

// No overlay runs a setup script.
overlays: [_]: setup: false
