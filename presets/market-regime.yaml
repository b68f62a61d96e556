description: Reads the state of a market
keywords: [market, stock, macro, equity, inflation, recession]
web: true
roles:
  - { persona: market-macro, prefer: gemini }
  - { persona: market-quant, prefer: codex }
general: generalist
chairman: chairman
dimensions:
  - { id: trend, weight: 25, guide: "100 for a strong, broad rise, 50 for no direction, 0 for a steep fall." }
  - { id: volatility, weight: 20, guide: "100 for calm, orderly prices; 0 for panic. More volatility scores lower." }
  - { id: liquidity, weight: 20, guide: "100 for easy funding and deep markets; 0 when credit has seized up." }
  - {
      id: sentiment,
      weight: 20,
      guide: "100 when mood and positioning support higher prices; 0 when they weigh on them.",
    }
  - { id: valuation, weight: 15, guide: "100 when prices are cheap against earnings and rates; 0 when extremely dear." }
verdicts:
  - { label: Strong Bull, min: 80 }
  - { label: Bull, min: 60 }
  - { label: Neutral, min: 40 }
  - { label: Bear, min: 20 }
  - { label: Strong Bear, min: 0 }
