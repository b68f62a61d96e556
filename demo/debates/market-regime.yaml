request: "Read this made-up stock market: the index is up 18% in a year, five firms made two thirds of that, it costs 24 times earnings against a usual 17, and rates have begun to fall."

faults:
  narrow:
    more: Without those five firms the index rose about 6%. Watch whether the rest begin to follow.
  dear:
    more: A return to the usual multiple, with earnings flat, is a fall of 29%. That says how far, and nothing about when.
  cuts:
    more: Job figures would tell the two kinds of cut apart, and the question gives none.

voices:
  gemini:
    looks: [reading the four figures, weighing rates against growth]
    thinks: Rates fall when inflation is beaten, and also when growth gives way. Which is this?
    summary: |-
      I used your four figures and searched for nothing.

      This looks like **a late bull market with the wind still behind it**. Falling rates make money cheaper and support high prices. The open question is why they fall.
    findings:
      - fault: cuts
        title: Falling rates may be a warning
        detail: Cuts that follow lower inflation help shares. Cuts that answer a slowdown often come just before earnings fall.
        dimension: sentiment
        severity: medium
    scores:
      - { dimension: trend, reason: Up 18% in a year., score: 78 }
      - { dimension: volatility, reason: No figure was given., score: 55 }
      - { dimension: liquidity, reason: Money is getting cheaper., score: 76 }
      - { dimension: sentiment, reason: Buyers expect more cuts., score: 62 }
      - { dimension: valuation, reason: "Dear, though less so as rates fall.", score: 35 }
    rebuttal: I scored the index and should have looked inside it. Narrow markets can run for years, but they have less to fall back on.
    responses:
      - { fault: narrow, stance: agree, reason: The typical share has done far worse than the index. }
      - { fault: dear, stance: agree, reason: Lower rates explain only part of the premium. }
    more: I would turn bearish if unemployment began to rise while the cuts went on.
  codex:
    looks: [reading the four figures, working out the rise without the five firms]
    thinks: Two thirds of 18 is 12. That leaves 6 points for everyone else.
    summary: |-
      The index says bull market, and **most of its shares do not**. Five firms gave 12 of the 18 points. At 24 times earnings, buyers pay 41% more than usual for that.
    findings:
      - fault: narrow
        title: Five firms carry the rise
        detail: All other firms together added 6 points, so one bad report from a leader moves the whole index.
        dimension: trend
        severity: medium
      - fault: dear
        title: Prices leave no room for bad news
        detail: Earnings must grow by 41% to bring the multiple back to 17 at today's price.
        dimension: valuation
        severity: medium
    scores:
      - { dimension: trend, reason: A strong rise on a narrow base., score: 52 }
      - { dimension: volatility, reason: No figure was given., score: 50 }
      - { dimension: liquidity, reason: Rates are falling., score: 70 }
      - { dimension: sentiment, reason: Everyone holds the same five., score: 50 }
      - { dimension: valuation, reason: 24 against a usual 17., score: 24 }
    rebuttal: Agreed that the reason for the cuts matters most, and the figures do not give it.
    responses:
      - { fault: cuts, stance: agree, reason: Both readings fit the four figures. }
    more: Compare the index with its equal-weighted twin. If that gap closes from below, the rise is healthy.
  claude:
    looks: [reading both opinions, checking their arithmetic]
    thinks: They differ on the trend only because one looked at the index and one inside it.
    summary: |-
      **A rising market on a narrow base, at a high price.** Cheaper money supports it, and little else in these figures does. On the trend I side with the lower score, since two thirds of the rise rests on five firms.

      The market is made up, and so this is no advice about a real one.
    scores:
      - { dimension: trend, reason: The rise is real but narrow., score: 52 }
    recommendations:
      - action: Find out why rates are falling before you read it as good news.
      - action: Check how much of what you hold is those five firms.
