description: Decides whether a project passes its milestone
keywords: [gate, milestone, Go/No-Go]
gate: true
roles:
  - { persona: project-scope, prefer: gemini }
  - { persona: project-schedule, prefer: codex, weight: 2 }
general: generalist
chairman: chairman
dimensions:
  - { id: progress, weight: 25, guide: "100 when all that this milestone promised is shown to be done." }
  - { id: resources, weight: 20, guide: "100 when people, money and time cover the remaining work with slack." }
  - { id: risk, weight: 20, guide: "100 when no open risk threatens the next stage. More risk scores lower." }
  - { id: alignment, weight: 20, guide: "100 when the scope serves the goal and those who decide agree on it." }
  - { id: confidence, weight: 15, guide: "100 when the forecast rests on measured results and not on hope." }
verdicts:
  - { label: Go, min: 90 }
  - { label: Go with Conditions, min: 80 }
  - { label: Replan, min: 70 }
  - { label: Escalate, min: 60 }
  - { label: No-Go, min: 0 }
