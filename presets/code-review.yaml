description: Reviews a change to code, and gates it
keywords: [PR, code, merge, refactor, bug]
generic_keywords: [review]
code: true
gate: true
roles:
  - { persona: code-architecture, prefer: gemini }
  - { persona: code-technical, prefer: codex, weight: 2 }
general: code-generalist
chairman: chairman
dimensions:
  - { id: security, weight: 25, guide: "100 when the change opens no way to abuse input, access or secrets." }
  - { id: performance, weight: 20, guide: "100 when time, memory and I/O stay in proportion at realistic sizes." }
  - { id: maintainability, weight: 25, guide: "100 when the next person can understand, test and change it safely." }
  - { id: correctness, weight: 20, guide: "100 when it does what it claims, on edge cases and failures too." }
  - { id: style, weight: 10, guide: "100 when it follows the conventions of the code around it." }
verdicts: [] # the grade is the verdict
# A hit is a critical finding that no seat can refute, so a pattern belongs here only if it is nearly never wrong.
# Each one passes over comment lines and inline code in prose.
forbidden:
  - id: unsigned-token
    pattern: '^(?!\s*(?:#|//|/?\*))[^`]*\b(?:alg["'']?\s?[:=]\s?|(?:jwt|JWT)\.\w+\(.{0,200}\balgorithms?\s?[:=]\s?(?:\[[^\]]{0,80})?)["''](?:none|None|NONE)["'']'
    title: A token is issued or accepted without a signature
    dimension: security
  - id: tls-off-for-process
    pattern: '^(?!\s*(?:#|//|/?\*))[^`]*\bprocess\.env\.NODE_TLS_REJECT_UNAUTHORIZED\s?=\s?["'']?0'
    title: Certificate checks are turned off for the whole process
    dimension: security
  - id: eval-of-request
    pattern: '^(?!\s*(?:#|//|/?\*))[^`]*(?<![\w.])eval\((?:req\.(?:body|query|params)|request\.(?:args|form|GET|POST)|\$_(?:GET|POST|REQUEST))\b'
    title: Input from a request is run as code
    dimension: security
