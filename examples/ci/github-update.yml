# Save as .github/workflows/dotpack-update.yml. Each week it moves the pins as far as their refs allow, and opens a
# pull request that says what agents gain and lose. It expects dotpack as a submodule at tools/dotpack.
name: dotpack update

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency: dotpack-update

jobs:
  update:
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
          persist-credentials: false

      - uses: actions/setup-go@v6
        with:
          go-version-file: tools/dotpack/go.mod
          cache: false

      - run: go -C tools/dotpack install -buildvcs=false ./cmd/dotpack

      - id: update
        name: Update, and open the pull request
        shell: bash
        env:
          # GitHub starts no checks for a pull request that the job's own token opens, and that token cannot read a
          # private baseline. Set the secret to a token that can.
          GH_TOKEN: ${{ secrets.DOTPACK_UPDATE_TOKEN || github.token }}
          BRANCH: dotpack/update
          TITLE: Update the agents' overlays
        run: |
          gh auth setup-git

          # 2 is a conflict or a breach. The pull request is opened all the same, and its check says what to settle.
          dotpack update --no-setup || [ $? -eq 2 ]
          git add --all
          if git diff --cached --quiet; then exit 0; fi

          body="$RUNNER_TEMP/dotpack-diff.md"
          dotpack diff HEAD --format markdown >"$body"
          git -c user.name=dotpack -c user.email=dotpack@example.invalid commit --quiet --message "$TITLE"

          # The branch is this job's own, and is made anew each time.
          git push --quiet --force origin "HEAD:refs/heads/$BRANCH"
          open=$(gh pr list --head "$BRANCH" --state open --json number,isCrossRepository \
            --jq 'map(select(.isCrossRepository | not))[0].number // empty')
          if [ -n "$open" ]; then
            gh pr edit "$open" --body-file "$body"
          else
            gh pr create --head "$BRANCH" --title "$TITLE" --body-file "$body"
          fi
