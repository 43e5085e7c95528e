name: dotpack check
description: >-
  Fail when the configuration of AI coding agents is not in step with dotpack.cue, annotate each drift,
  and say on a pull request what agents gain and lose.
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
  version:
    description: >-
      A release to install, such as 0.2.0, or latest. Without one, or if it cannot be had, dotpack is built from the
      action's own source.
    default: ""
  base-url:
    description: A mirror of the releases to download from.
    default: ""
  setup-go:
    description: Set to false to build with the Go that the job already has.
    default: "true"
  base:
    description: The commit to compare with. On a pull request, that is by default its base.
    default: ""
  comment:
    description: What to post on a pull request, which is diff, all (the check's report too) or none.
    default: diff
  github-token:
    description: The token to comment with.
    default: ${{ github.token }}

outputs:
  exit-code:
    description: 0 if in step, 2 on drift or a breach, 1 on an error.
    value: ${{ steps.check.outputs.exit-code }}
  comment-file:
    description: A Markdown file that is ready to post on the pull request.
    value: ${{ steps.check.outputs.comment-file }}
  diff-exit-code:
    description: 0 if agents gain and lose nothing, 2 if they do, 1 on an error. It is empty if nothing was compared.
    value: ${{ steps.diff.outputs.exit-code }}
  diff-file:
    description: A Markdown file that says what agents gain and lose.
    value: ${{ steps.diff.outputs.file }}

runs:
  using: composite
  steps:
    # Inputs reach the shell only as variables, so that none can be read as code.
    - id: release
      name: Install a release of dotpack
      shell: bash
      env:
        VERSION: ${{ inputs.version }}
        BASE_URL: ${{ inputs.base-url }}
      run: |
        if [ -z "$VERSION" ]; then exit 0; fi
        code=0
        sh "$GITHUB_ACTION_PATH/packaging/install.sh" --version "$VERSION" --dir "$RUNNER_TEMP/dotpack" \
          ${BASE_URL:+--base-url "$BASE_URL"} >/dev/null || code=$?
        case $code in
          0) echo "$RUNNER_TEMP/dotpack" >>"$GITHUB_PATH" && echo installed=true >>"$GITHUB_OUTPUT" ;;
          3) echo "::warning::That release of dotpack cannot be had, so the action's own source is built instead." ;;
          *) exit "$code" ;; # such as a wrong checksum, which a build must not hide
        esac

    - if: steps.release.outputs.installed != 'true' && inputs.setup-go == 'true'
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - id: build
      name: Build dotpack
      if: steps.release.outputs.installed != 'true'
      shell: bash
      run: |
        mkdir -p "$RUNNER_TEMP/dotpack"
        GOWORK=off CGO_ENABLED=0 go -C "$GITHUB_ACTION_PATH" build -buildvcs=false -o "$RUNNER_TEMP/dotpack/" ./cmd/dotpack
        echo "$RUNNER_TEMP/dotpack" >>"$GITHUB_PATH"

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

    - id: diff
      name: Compare
      if: >-
        !cancelled() && steps.check.outputs.exit-code != '' &&
        (github.event_name == 'pull_request' || inputs.base != '')
      shell: bash
      env:
        DIRECTORY: ${{ inputs.working-directory }}
        RECURSIVE: ${{ inputs.recursive }}
        OFFLINE: ${{ inputs.offline }}
        BASE: ${{ inputs.base }}
        BASE_SHA: ${{ github.event.pull_request.base.sha }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha }}
      run: |
        cd -- "$DIRECTORY"
        if [ -z "$BASE" ]; then
          # The usual checkout merges the pull request into its base, which may have moved on since the event.
          read -r first second <<<"$(git cat-file commit HEAD | sed -n '1,/^$/s/^parent //p' | tr '\n' ' ')"
          if [ "$second" = "$HEAD_SHA" ]; then
            BASE=$first
            git cat-file -e "$BASE" 2>/dev/null ||
              GIT_TERMINAL_PROMPT=0 git fetch --quiet --no-recurse-submodules --depth=1 origin "$BASE" 2>/dev/null ||
              echo "::warning::dotpack cannot fetch the base. Give actions/checkout fetch-depth: 2."
          else
            BASE=$BASE_SHA...
          fi
        fi

        code=0
        file=$(mktemp "$RUNNER_TEMP/dotpack-diff.XXXXXX")
        dotpack diff "--recursive=$RECURSIVE" "--offline=$OFFLINE" --exit-code --format markdown -- "$BASE" >"$file" ||
          code=$?
        if [ "$code" = 1 ]; then echo "::warning::dotpack could not compare everything with the base."; fi
        cat "$file" >>"$GITHUB_STEP_SUMMARY"
        printf 'exit-code=%s\nfile=%s\n' "$code" "$file" >>"$GITHUB_OUTPUT"

    # Only this step has the token. It runs nothing of the checkout.
    - id: comment
      name: Comment
      if: >-
        !cancelled() && steps.check.outputs.exit-code != '' &&
        github.event_name == 'pull_request' && inputs.comment != 'none'
      shell: bash
      env:
        COMMENT: ${{ inputs.comment }}
        DIRECTORY: ${{ inputs.working-directory }}
        TOKEN: ${{ inputs.github-token }}
        NUMBER: ${{ github.event.pull_request.number }}
        CHECK_CODE: ${{ steps.check.outputs.exit-code }}
        CHECK_FILE: ${{ steps.check.outputs.comment-file }}
        DIFF_CODE: ${{ steps.diff.outputs.exit-code }}
        DIFF_FILE: ${{ steps.diff.outputs.file }}
      run: |
        if [ "$COMMENT" != diff ] && [ "$COMMENT" != all ]; then
          echo "::error::The input comment must be diff, all or none."
          exit 1
        fi
        issues=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues
        api() { printf 'Authorization: Bearer %s\n' "$TOKEN" | curl -fsS --max-time 60 -H @- "$@"; }

        # post FILE CODE updates our earlier comment. It starts one only if CODE says that there is something to tell.
        post() {
          local marks id='' page=0 comments='' send
          [ -s "$1" ] || return 0
          # Runs for several folders each keep their own comment.
          marks="$(head -n 1 "$1")"$'\n'"<!-- folder $(cksum <<<"$DIRECTORY" | cut -d ' ' -f 1) -->"
          while [ -z "$id" ] && [ "$comments" != "[]" ] && ((++page <= 100)); do
            comments=$(api "$issues/$NUMBER/comments?per_page=100&page=$page" | jq -c .) || return
            id=$(jq -r --arg marks "$marks" --arg login "$login" 'first(.[]
              | select(.user.login == $login or $login == "" and .user.type == "Bot")
              | select(.body | startswith($marks)).id)' <<<"$comments") || return
          done
          { echo "$marks" && tail -n +2 "$1"; } | jq -Rs '{body: .}' >"$1.json" || return
          send=(-H 'Content-Type: application/json' --data-binary "@$1.json" -o /dev/null)
          if [ -n "$id" ]; then
            api -X PATCH "${send[@]}" "$issues/comments/$id"
          elif [ "$2" != 0 ]; then
            api "${send[@]}" "$issues/$NUMBER/comments"
          fi
        }

        # A job's own token belongs to no user, and comments as a bot.
        login=$(api "$GITHUB_API_URL/user" 2>/dev/null | jq -r .login) || login=
        { post "$DIFF_FILE" "$DIFF_CODE" && { [ "$COMMENT" = diff ] || post "$CHECK_FILE" "$CHECK_CODE"; }; } ||
          echo "::notice::dotpack could not comment, so see the job's summary." \
            "Commenting needs pull-requests: write, which a pull request from a fork does not get."
