name: dotpack check
description: Fail when the configuration of AI coding agents is not in step with dotpack.cue, and annotate each drift.
branding:
  icon: check-circle
  color: green

inputs:
  working-directory:
    description: The folder to run in.
    default: .
  recursive:
    description: Set to true to cover every dotpack.cue at or below that folder.
    default: "false"
  policy:
    description: A CUE policy to hold the resolved state to, relative to that folder.
    default: ""
  offline:
    description: Set to true to compare git sources with the ledger instead of fetching them.
    default: "false"
  sarif-file:
    description: Where to write a SARIF log too, relative to that folder.
    default: ""
  setup-go:
    description: Set to false to build with the Go that the job already has.
    default: "true"

outputs:
  exit-code:
    description: 0 if in step, 2 on drift or a breach, 1 on an error.
    value: ${{ steps.check.outputs.exit-code }}
  comment-file:
    description: A Markdown file that is ready to post on the pull request.
    value: ${{ steps.check.outputs.comment-file }}

runs:
  using: composite
  steps:
    - if: inputs.setup-go == 'true'
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - id: build
      name: Build dotpack
      shell: bash
      run: |
        mkdir -p "$RUNNER_TEMP/dotpack"
        GOWORK=off CGO_ENABLED=0 go -C "$GITHUB_ACTION_PATH" build -buildvcs=false -o "$RUNNER_TEMP/dotpack/" ./cmd/dotpack
        echo "$RUNNER_TEMP/dotpack" >>"$GITHUB_PATH"

    # Inputs reach the shell only as variables, so that none can be read as code.
    - id: check
      name: Check
      shell: bash
      env:
        DIRECTORY: ${{ inputs.working-directory }}
        RECURSIVE: ${{ inputs.recursive }}
        POLICY: ${{ inputs.policy }}
        OFFLINE: ${{ inputs.offline }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        cd -- "$DIRECTORY"
        check=(dotpack check "--recursive=$RECURSIVE" "--offline=$OFFLINE")
        if [ -n "$POLICY" ]; then check+=("--policy=$POLICY"); fi

        code=0
        "${check[@]}" --format github || code=$?

        comment=$(mktemp "$RUNNER_TEMP/dotpack-comment.XXXXXX")
        "${check[@]}" --format markdown >"$comment" 2>/dev/null || true
        cat "$comment" >>"$GITHUB_STEP_SUMMARY"
        if [ -n "$SARIF_FILE" ]; then "${check[@]}" --format sarif >"$SARIF_FILE" 2>/dev/null || true; fi

        printf 'exit-code=%s\ncomment-file=%s\n' "$code" "$comment" >>"$GITHUB_OUTPUT"
        exit "$code"
