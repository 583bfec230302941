# Both run on every commit: a change to code can make a memory stale, and a deletion can leave a link dangling.
- id: mdmem-check
  name: mdmem check
  description: Check the memories for broken frontmatter, secrets, bad reversals and stale ties.
  entry: mdmem check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: mdmem-fix
  name: mdmem check --fix
  description: Rewrite the paths of code that moved, then check the memories.
  entry: mdmem check --fix
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
