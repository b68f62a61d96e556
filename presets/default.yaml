description: Weighs any other question or decision
keywords: []
roles:
  - { persona: strategy, prefer: gemini }
  - { persona: execution, prefer: codex }
general: generalist
chairman: chairman
dimensions:
  - { id: feasibility, weight: 25, guide: "100 when it can be done with the means at hand." }
  - { id: effectiveness, weight: 25, guide: "100 when it would fully reach its aim, and better than the alternatives." }
  - { id: risk, weight: 20, guide: "100 when little can go wrong and it is easy to undo. More risk scores lower." }
  - { id: cost, weight: 15, guide: "100 when it is cheap for what it gives. Dearer scores lower." }
  - { id: alignment, weight: 15, guide: "100 when it fits the stated goals and constraints." }
verdicts:
  - { label: Strong Agree, min: 80 }
  - { label: Agree, min: 60 }
  - { label: Neutral, min: 40 }
  - { label: Disagree, min: 20 }
  - { label: Strong Disagree, min: 0 }
