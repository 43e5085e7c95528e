version: "2"
run:
  build-tags: [realhosts]
linters:
  default: standard
  enable: [copyloopvar, gocritic, nilerr, revive, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
