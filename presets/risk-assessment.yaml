description: Assesses what could go wrong, and how badly
keywords: [risk, security, danger, threat, vulnerability]
roles:
  - { persona: risk-outside, prefer: gemini }
  - { persona: risk-inside, prefer: codex }
general: generalist
chairman: chairman
dimensions:
  - {
      id: probability,
      weight: 25,
      guide: "100 when harm is very unlikely; 0 when it is nearly certain. Likelier scores lower.",
    }
  - { id: impact, weight: 30, guide: "100 when the harm would be trivial; 0 when catastrophic. Worse scores lower." }
  - { id: mitigation, weight: 20, guide: "100 when tested controls already contain it; 0 when there are none." }
  - { id: detection, weight: 15, guide: "100 when it would be noticed at once; 0 when it would go unseen." }
  - {
      id: urgency,
      weight: 10,
      guide: "100 when action can safely wait; 0 when it is needed today. More urgent scores lower.",
    }
verdicts:
  - { label: Negligible, min: 80 }
  - { label: Low, min: 60 }
  - { label: Medium, min: 40 }
  - { label: High, min: 20 }
  - { label: Critical, min: 0 }
