# Save as .github/workflows/dotpack.yml. It expects dotpack as a submodule at tools/dotpack,
# which also pins its version.
name: dotpack

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

# Two runs at once could each start a comment.
concurrency: dotpack-${{ github.ref }}

jobs:
  check:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
          persist-credentials: false
          fetch-depth: 2 # the pull request's base too

      # A pull request from a fork has no right to comment. It still gets the annotations and the summary.
      - uses: ./tools/dotpack
        with:
          recursive: "true"
          comment: all
