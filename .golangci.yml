version: "2"
run:
  build-tags: [realhosts]
linters:
  default: standard
  enable: [copyloopvar, exhaustive, gocritic, lll, nilerr, revive, unconvert, unparam, usestdlibvars]
  settings:
    # A table marked //exhaustive:enforce has a row for each kind, and a switch a case for each value or a default.
    exhaustive:
      check: [switch, map]
      explicit-exhaustive-map: true
      default-signifies-exhaustive: true
      # These own claims, but are no resources.
      ignore-enum-members: 'schema\.Kind(File|Overlay|Block|Host)$'
    lll:
      line-length: 120
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
