request: Weigh the acquisition docs/parcelbee.md

faults:
  own-revenue:
    path: docs/parcelbee.md
    quote: Our own shop accounts for 0.9 million of this year's revenue, up from 0.2 million.
    more: Three times the outside revenue is 3.3 million. The other 2.7 million would buy our own orders back.
    mend:
      note: The Parcelbee memo prices only the revenue from other customers.
      edits:
        - path: docs/parcelbee.md
          find: Our own shop accounts for 0.9 million of this year's revenue, up from 0.2 million.
          put: Other customers bring 1.1 million, up from 1.0 million. We offer three times that, or 3.3 million.
  founders:
    path: docs/parcelbee.md
    quote: The founders are paid in full at signing, and are free to leave.
    more: They have built and sold one courier firm already, and nothing here stops them from starting a third.
    mend:
      note: Parcelbee's founders get half of the price over three years.
      edits:
        - path: docs/parcelbee.md
          find: in full at signing, and are free to leave.
          put: half at signing, and half over three years if they stay.

voices:
  gemini:
    looks: [reading docs/parcelbee.md, weighing the ban on vans]
    thinks: If vans are shut out, whoever has bikes and depots is a year ahead.
    summary: |-
      **The timing is the case for this deal.** Two of its three cities shut vans out next year, and Parcelbee already has the bikes and the riders. Revenue grew by two thirds, and the founders have done this before.

      But nothing keeps them after the signing.
    findings:
      - fault: founders
        title: The founders can leave on the day of the sale
        detail: Much of the price is for their experience, and the terms give them no reason to stay.
        dimension: team
        severity: medium
        fix: |-
          ```
          - The founders are paid half at signing, and half over three years if they stay.
          ```
    scores:
      - { dimension: market, reason: The rules are moving its way., score: 74 }
      - { dimension: financials, reason: Fast growth and a rising margin., score: 70 }
      - { dimension: team, reason: "Proven, but not tied in.", score: 58, mended: 84 }
      - { dimension: risk, reason: The bikes and depots keep some value., score: 52 }
      - { dimension: timing, reason: A year before the ban., score: 84 }
    rebuttal: I took the growth at face value, and was wrong to. The ban still makes the firm worth having, at a lower price.
    responses:
      - { fault: own-revenue, stance: agree, reason: "Of 0.8 million in growth, 0.7 million is ours." }
    more: A long contract and a small stake would secure the deliveries too, for far less money.
  codex:
    looks: [reading docs/parcelbee.md, taking our own orders out of the revenue]
    thinks: 2.0 less 0.9 is 1.1. Last year, 1.2 less 0.2 was 1.0.
    summary: |-
      **Nearly all of the growth is us.** Without our own orders, revenue went from 1.0 to 1.1 million: 10%, and not 67%. The price is then 5.5 times revenue, and not three.
    findings:
      - fault: own-revenue
        title: We would pay for our own orders
        detail: Our shop is 45% of the revenue and seven eighths of the growth. That is no income once we own the firm.
        dimension: financials
        severity: high
        fix: Price the outside revenue alone.
    scores:
      - { dimension: market, reason: Outside demand grew by a tenth., score: 60 }
      - { dimension: financials, reason: 5.5 times outside revenue., score: 32, mended: 68 }
      - { dimension: team, reason: Able and free to go., score: 54, mended: 80 }
      - { dimension: risk, reason: One customer dominates., score: 44 }
      - { dimension: timing, reason: The ban is a real opening., score: 76 }
    rebuttal: The ban may bring new customers, but they are not in the figures yet. Pay for them when they come.
    responses:
      - { fault: founders, stance: agree, reason: Deferring half of the price also shares the risk. }
    more: The memo gives a gross margin and no profit. Ask for the cash flow before you name a price.
  claude:
    looks: [reading docs/parcelbee.md, checking the members' arithmetic]
    thinks: One judged the business and the other the price. Both can be right.
    summary: |-
      **A good business at the wrong price.** The ban on vans is a real opening. But the growth that sets the price is our own spending: other customers added only 10%.

      On the financials I side with the lower score, whose arithmetic holds.
    scores:
      - { dimension: financials, reason: The multiple counts our own orders., score: 32 }
    recommendations:
      - { fault: own-revenue, action: Offer about 3.3 million for the outside revenue. }
      - { fault: founders, action: Pay half of it over three years. }
