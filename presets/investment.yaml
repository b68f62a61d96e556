description: Weighs an investment or a deal
keywords: [investment, invest, valuation, deal, acquisition, term sheet, due diligence]
web: true
roles:
  - { persona: investment-strategy, prefer: gemini }
  - { persona: investment-finance, prefer: codex }
general: generalist
chairman: chairman
dimensions:
  - { id: market, weight: 25, guide: "100 for large, growing, proven demand and a position that can be defended." }
  - { id: financials, weight: 25, guide: "100 for sound unit economics, enough cash and a price that leaves a return." }
  - {
      id: team,
      weight: 20,
      guide: "100 when the people have done this before and their incentives match the investor's.",
    }
  - { id: risk, weight: 15, guide: "100 when little can be lost; 0 when total loss is likely. More risk scores lower." }
  - { id: timing, weight: 15, guide: "100 when now is clearly better than earlier or later." }
verdicts:
  - { label: Strong Buy, min: 80 }
  - { label: Buy, min: 60 }
  - { label: Hold, min: 40 }
  - { label: Pass, min: 20 }
  - { label: Strong Pass, min: 0 }
