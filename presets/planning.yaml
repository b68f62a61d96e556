description: Challenges a plan, a PRD or a design
keywords: [design, architecture, planning, roadmap]
documents: [plan, PRD, RFC, ADR]
generic_keywords: [council]
skeptic: true
roles:
  - { persona: cto, prefer: gemini }
  - { persona: security, prefer: codex }
fallback_roles:
  - { persona: cto }
  - { persona: ux }
  - { persona: security }
general: generalist
chairman: skeptic
dimensions:
  - { id: feasibility, weight: 25, guide: "100 when this team can build it as described, in the time stated." }
  - {
      id: architecture,
      weight: 25,
      guide: "100 for the simplest structure that meets the need and survives failure and change.",
    }
  - { id: security, weight: 20, guide: "100 when data, access and abuse are dealt with in the design itself." }
  - { id: user_value, weight: 20, guide: "100 when it solves a demonstrated problem in a way that people will use." }
  - { id: cost, weight: 10, guide: "100 when it is cheap to build and run for what it gives. Dearer scores lower." }
verdicts:
  - { label: Strongly Recommend, min: 90 }
  - { label: Recommend, min: 80 }
  - { label: Revise, min: 70 }
  - { label: Major Revise, min: 60 }
  - { label: Reject, min: 0 }
