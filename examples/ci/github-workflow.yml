# Save as .github/workflows/dotpack.yml. It expects dotpack as a submodule at tools/dotpack,
# which also pins its version.
name: dotpack

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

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

      - id: dotpack
        uses: ./tools/dotpack
        with:
          recursive: "true"

      # A pull request from a fork has no right to comment. It still gets the annotations and the summary.
      - name: Explain the drift on the pull request
        if: >-
          failure() && steps.dotpack.outputs.comment-file != '' &&
          github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.html_url }}
          COMMENT: ${{ steps.dotpack.outputs.comment-file }}
        run: gh pr comment "$PULL_REQUEST" --body-file "$COMMENT" --edit-last --create-if-none
