# Hooks for the pre-commit framework, which builds dotpack from this repository. See docs/reference/git-hooks.md.
# Without `verbose`, it hides what a hook that passes has to say.
- id: dotpack-pre-commit
  name: dotpack check
  description: Stop a commit whose agent configuration is out of step.
  entry: dotpack git-hooks run pre-commit
  language: golang
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: dotpack-post-checkout
  name: dotpack reconcile
  description: Bring ignored agent configuration in step after a checkout.
  entry: dotpack git-hooks run post-checkout
  language: golang
  stages: [post-checkout]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: dotpack-post-merge
  name: dotpack reconcile
  description: Bring ignored agent configuration in step after a merge.
  entry: dotpack git-hooks run post-merge
  language: golang
  stages: [post-merge]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: dotpack-post-rewrite
  name: dotpack reconcile
  description: Bring ignored agent configuration in step after a rewrite.
  entry: dotpack git-hooks run post-rewrite
  language: golang
  stages: [post-rewrite]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: dotpack-post-commit
  name: dotpack reconcile
  description: Bring ignored agent configuration in step after a commit.
  entry: dotpack git-hooks run post-commit
  language: golang
  stages: [post-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
