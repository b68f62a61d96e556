# Who codes and who reviews each kind of change, and when the rail's peer only advises.
# A project changes any key, or adds an archetype, in .council/policies/routing-matrix.yaml. Its lists add to these.
#
# paths             glob patterns from the top of the repository, in any letter case
# match             any: one changed file is enough. all: every changed file must match. The first match wins.
# reviewer_sandbox  read-only: the reviewer may read the project's files. diff-only: it sees the change alone.
# advisory_only     the peer's high findings are shown and do not block. A critical one always blocks
# disable           the predicates, below, that make the peer advisory in the same way
archetypes:
  security:
    match: any
    paths:
      - "**/{auth,authn,authz,oauth,security,crypto,secrets,permissions}"
      - "**/{,*[._-]}{auth,authn,authz,authentication,authorization,oauth,jwt,login,security,crypto}{.,_,-}*"
      - "**/{,*[._-]}{password,credential,secret,permission}{,s}{.,_,-}*"
      - "**/.env{,.*}"
      - "**/*.{pem,key}"
    coder: claude
    reviewer: codex
    reviewer_sandbox: read-only
    disable: { false_positives: true, outages: true, catch_rate: true }
  threat-detection:
    match: any
    paths: ["**/{detections,sigma,yara,siem}", "**/*.{yar,yara,sigma}"]
    coder: claude
    reviewer: codex
    reviewer_sandbox: read-only
    disable: { false_positives: true, outages: true, catch_rate: true }
  performance:
    match: all
    paths: ["**/{bench,benches,benchmarks,perf}", "**/*[._]{bench,perf}.*"]
    coder: claude
    reviewer: codex
    reviewer_sandbox: read-only
    disable: { false_positives: true, outages: true, catch_rate: true }
  qa:
    match: all
    paths: ["**/{qa,e2e,cypress,playwright,fixtures}", "**/*.feature"]
    coder: claude
    reviewer: codex
    reviewer_sandbox: read-only
    disable: { false_positives: true, outages: true, catch_rate: true }
  test-author:
    match: all
    paths: ["**/{test,tests,spec,__tests__}", "**/*[._]{test,spec}.*", "**/test_*.py"]
    coder: claude
    reviewer: codex
    reviewer_sandbox: read-only
    disable: { false_positives: true, outages: true, catch_rate: true }
  refactoring:
    match: all
    paths: ["**/{codemods,refactor,refactoring}"]
    coder: claude
    reviewer: codex
    reviewer_sandbox: read-only
    disable: { false_positives: true, outages: true, catch_rate: true }
  docs:
    match: all
    paths: ["**/*.{md,mdx,rst,adoc}", "{doc,docs}/**/*.{txt,png,jpg,gif,svg}"]
    coder: claude
    reviewer: codex
    reviewer_sandbox: read-only
    disable: { false_positives: true, outages: true, catch_rate: true }
  code-review: # takes whatever matches no other
    match: all
    paths: []
    coder: claude
    reviewer: codex
    reviewer_sandbox: read-only
    disable: { false_positives: true, outages: true, catch_rate: true }

predicates:
  # The lower bound of the peer's false-positive rate in this archetype
  false_positives: { over: 0.3, days: 30 }
  # Checks in which the peer gave no answer
  outages: { at_least: 3, minutes: 60 }
  # The share of planted defects that the peer caught in its last `council rail promote`
  catch_rate: { under: 0.8 }

# The roles for L2 work, once `council rail promote` has promoted this coder.
promoted: { coder: codex, reviewer: claude }
