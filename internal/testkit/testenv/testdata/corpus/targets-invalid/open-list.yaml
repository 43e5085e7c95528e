model: small
toolsets: [web, file
terminal: local
