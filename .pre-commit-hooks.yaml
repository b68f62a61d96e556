# Council reads the staged change itself. `verbose` shows the warning of a commit that went through unreviewed.
- id: council
  name: council
  description: Review each commit with council's rail. pre-commit builds council for you.
  entry: council hook run git
  language: node
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

- id: council-system
  name: council
  description: The same, with the council that is on your PATH.
  entry: council hook run git
  language: system
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
