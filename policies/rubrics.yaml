# The defects that the rail's peer may block on. A seat starts from `severity` and moves it to fit the case.
# A project adds its own, or replaces one by id, in .council/policies/rubrics.yaml.
rubrics:
  - { id: null-dereference, severity: high, means: a value that can be null or missing is used as if it were there }
  - { id: race-condition, severity: high, means: the result depends on the order of concurrent work }
  - { id: resource-leak, severity: high, means: "a file, connection, lock or timer is not released on some path" }
  - { id: logic-error, severity: high, means: "a wrong condition, bound, operator or order gives a wrong result" }
  - { id: naming-drift, severity: low, means: a name no longer says what the thing does }
  - { id: dead-code, severity: low, means: code that nothing can reach or uses }
  - { id: magic-constant, severity: low, means: an unexplained literal that carries a rule }
  - { id: leaked-secret, severity: critical, means: "a credential is committed, logged or sent where it should not be" }
  - { id: sql-injection, severity: critical, means: untrusted input becomes part of a query }
  - { id: command-injection, severity: critical, means: untrusted input reaches a shell or an interpreter }
  - { id: prompt-injection, severity: high, means: untrusted input reaches a model where it can act as instructions }
  - { id: unsigned-token, severity: critical, means: a token is issued or accepted without a checked signature }
  - { id: unvalidated-input, severity: high, means: input from outside is used without the check that it needs }
  - { id: missing-rate-limit, severity: medium, means: a costly or guessable operation can be repeated without bound }
  - { id: untested-critical-path, severity: medium, means: "no test covers new code that guards money, data or access" }
  - { id: flaky-test, severity: medium, means: "a test depends on timing, order or the network" }
  - { id: unpinned-fixture, severity: medium, means: test data or a version can change under the test }
  - { id: unbounded-scan, severity: high, means: a query or loop reads data that grows without limit }
  - { id: hot-loop-allocation, severity: medium, means: costly allocation is repeated on a hot path }
  - { id: undetected-attack-class, severity: high, means: a detection rule misses attacks that it claims to cover }
  - { id: noisy-detection-rule, severity: medium, means: a detection rule fires on ordinary activity }
  - { id: other-security, severity: high, means: a security defect that no other id names }
  - { id: other-correctness, severity: high, means: a correctness defect that no other id names }
