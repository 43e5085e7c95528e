# My settings
model:
  default: small  # cheap

mcp_servers:
  tides:
    command: tides-mcp
    args: ["--port", north]

prompt: |
  Be brief.
  hooks: is no key here
