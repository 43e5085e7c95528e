# Add these jobs to .gitlab-ci.yml. With the variable DOTPACK_VERSION, such as 0.2.0, they install that release, from
# the mirror DOTPACK_BASE_URL if that is set. Without it, or if the release cannot be had, they build dotpack from a
# submodule at tools/dotpack. Only that needs Go in the image.
.dotpack:
  stage: test
  image: golang:1.26
  variables:
    GIT_SUBMODULE_STRATEGY: normal
  before_script:
    - |
      bin=$(mktemp -d) code=3
      export PATH="$bin:$PATH"
      if [ -n "${DOTPACK_VERSION:-}" ]; then
        releases=${DOTPACK_BASE_URL:-https://github.com/dotpack/dotpack/releases} release=download/v${DOTPACK_VERSION#v}
        if [ "$DOTPACK_VERSION" = latest ]; then release=latest/download; fi
        if curl -fsSL --proto-redir =https --max-time 60 -o "$bin/install.sh" "${releases%/}/$release/install.sh"; then
          code=0
          env -u DOTPACK_GITLAB_TOKEN sh "$bin/install.sh" --dir "$bin" || code=$?
        fi
        if [ "$code" = 3 ]; then echo "That release of dotpack cannot be had, so tools/dotpack is built instead."; fi
      fi
      case $code in
        0) ;;
        3) GOBIN=$bin go -C tools/dotpack install -buildvcs=false ./cmd/dotpack ;;
        *) exit "$code" ;; # such as a wrong checksum, which a build must not hide
      esac

dotpack:
  extends: .dotpack
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - dotpack check --recursive --format markdown >dotpack.md || true
    - dotpack check --recursive
  artifacts:
    when: on_failure
    expose_as: dotpack report
    paths: [dotpack.md]

# Says on a merge request what agents gain and lose. To comment, it needs a masked variable DOTPACK_GITLAB_TOKEN:
# a project access token with the Reporter role and the api scope. Without one it only links the report.
dotpack-diff:
  extends: .dotpack
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  allow_failure: true
  resource_group: dotpack-diff-$CI_MERGE_REQUEST_IID # two runs at once could each start a comment
  script:
    - command -v jq >/dev/null || (apt-get update -qq && apt-get install -qq jq)
    - |
      set -o pipefail
      # A pipeline for merged results has the target branch in its checkout.
      base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
      git cat-file -e "$base" 2>/dev/null || git fetch --quiet --no-recurse-submodules --depth=1 origin "$base"
      code=0
      env -u DOTPACK_GITLAB_TOKEN dotpack diff --recursive --exit-code --format markdown "$base" >dotpack-diff.md ||
        code=$?
    - |
      notes=$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes
      api() { printf 'PRIVATE-TOKEN: %s\n' "$DOTPACK_GITLAB_TOKEN" | curl -fsS --max-time 60 -H @- "$@"; }
      # post updates our earlier comment. It starts one only if there is something to tell.
      post() {
        local me id='' page=0 found='' send=(--data-urlencode body@dotpack-diff.md -o /dev/null)
        me=$(api "$CI_API_V4_URL/user" | jq .id) || return
        while [ -z "$id" ] && [ "$found" != "[]" ] && ((++page <= 100)); do
          found=$(api "$notes?per_page=100&page=$page" | jq -c .) || return
          id=$(jq --argjson me "$me" 'first(.[] | select(.author.id == $me)
            | select(.body | startswith("<!-- dotpack:diff -->")).id)' <<<"$found") || return
        done
        if [ -n "$id" ]; then
          api -X PUT "${send[@]}" "$notes/$id"
        elif [ "$code" != 0 ]; then
          api "${send[@]}" "$notes"
        fi
      }
      { [ -n "${DOTPACK_GITLAB_TOKEN:-}" ] && post; } || echo "Could not comment; see dotpack-diff.md among the artifacts."
    - test "$code" != 1
  artifacts:
    when: always
    expose_as: dotpack diff
    paths: [dotpack-diff.md]
