# Add this job to .gitlab-ci.yml. It expects dotpack as a submodule at tools/dotpack,
# which also pins its version.
dotpack:
  stage: test
  image: golang:1.26
  variables:
    GIT_SUBMODULE_STRATEGY: normal
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  before_script:
    - go -C tools/dotpack install -buildvcs=false ./cmd/dotpack
  script:
    - dotpack check --recursive --format markdown >dotpack.md || true
    - dotpack check --recursive
  artifacts:
    when: on_failure
    expose_as: dotpack report
    paths: [dotpack.md]
