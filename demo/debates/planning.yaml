request: Challenge the plan docs/checkout.md

faults:
  cards:
    path: docs/checkout.md
    quote: We keep each customer's card number in the `users` table, encrypted with the service's signing key.
    more: The service that answers logins holds both the table and the key, so the encryption stops nobody who gets into it.
    mend:
      note: The checkout plan leaves cards with the payment provider.
      edits:
        - path: docs/checkout.md
          find: We keep each customer's card number in the `users` table, encrypted with the service's signing key.
          put: The payment provider keeps each card. We keep only its token and the last four digits.
  double-charge:
    path: docs/checkout.md
    quote: If `/buy` does not answer in five seconds, the browser sends the request again.
    more: Payments are slowest on the busiest day, so the retries come just when each one costs most.
    mend:
      note: The checkout plan charges each cart once, however often it is sent.
      edits:
        - path: docs/checkout.md
          find: the browser sends the request again.
          put: the browser asks again with the same key, and a key is charged only once.
  big-bang:
    path: docs/checkout.md
    quote: We switch it on for all customers on the Monday before Black Friday.
    more: With everyone switched at once there is no group to compare with, so you will not learn whether it sold more.
    mend:
      note: The checkout plan begins with a twentieth of the customers.
      edits:
        - path: docs/checkout.md
          find: all customers on the Monday before Black Friday.
          put: 5% of customers in October, behind a flag, and compare their sales with the rest.

voices:
  gemini:
    looks: [reading docs/checkout.md, searching for /buy, reading src/routes.mjs]
    thinks: Charge first, write the order second, retry after five seconds. What if the charge takes six?
    summary: |-
      The problem is real and measured, and the design is small enough for two people.

      It fails under load: **a slow payment is sent again and charged again**. And it meets its first real load in the busiest week of the year.
    findings:
      - fault: double-charge
        title: A slow payment is charged twice
        detail: The browser retries after five seconds, and nothing tells the server that the second request is the same purchase.
        dimension: architecture
        severity: high
        fix: |-
          ```
          - If `/buy` does not answer in five seconds, the browser asks again with the same key, and a key is charged only once.
          ```
      - fault: big-bang
        title: Everyone gets it at once, in the busiest week
        detail: There is no trial group and no way back, four days before the year's peak.
        dimension: feasibility
        severity: medium
        fix: Begin with a few customers, behind a flag.
    scores:
      - { dimension: feasibility, reason: "Six weeks is enough, but the date is rash.", score: 70, mended: 88 }
      - { dimension: architecture, reason: Retries are not safe., score: 55, mended: 88 }
      - { dimension: security, reason: Stored cards raise the stakes., score: 50, mended: 88 }
      - { dimension: user_value, reason: 62 of 100 leave at this form., score: 90 }
      - { dimension: cost, reason: Twelve weeks of work., score: 80 }
    rebuttal: The stored cards are the worse fault. A token from the provider removes it, and is less work too.
    responses:
      - { fault: cards, stance: agree, reason: One break-in would give away every card. }
    more: The plan never says how many of the 62 are returning customers. Only those can use one click.
  codex:
    looks: [reading docs/checkout.md, searching for signingKey, reading src/keys.mjs]
    thinks: The signing key comes from the web service's own environment. It would guard the cards too.
    summary: |-
      **Do not store card numbers.** The plan puts them beside the accounts, under a key that the web service already holds for another purpose. The 30 minutes to cancel are a good guard against a stray click.
    findings:
      - fault: cards
        title: Card numbers are stored under the signing key
        detail: One leaked key would forge logins and unlock every card, and the whole service would fall under the card industry's audit.
        dimension: security
        severity: high
        fix: Let the payment provider keep the card, and store its token.
    scores:
      - { dimension: feasibility, reason: An audit is not in the six weeks., score: 66, mended: 86 }
      - { dimension: architecture, reason: Simple but trusting., score: 64, mended: 86 }
      - { dimension: security, reason: Cards and their key in one place., score: 38, mended: 90 }
      - { dimension: user_value, reason: It removes the step where most leave., score: 86 }
      - { dimension: cost, reason: Cheap to build., score: 74 }
    rebuttal: I missed the retry. It charges honest customers twice, with no attacker needed.
    responses:
      - { fault: double-charge, stance: agree, reason: The plan has no key that marks a repeat. }
      - { fault: big-bang, stance: agree, reason: A flag costs a day. }
    more: With one click, a stolen login can spend money. Ask for the password again when the address is new.
  claude:
    looks: [reading docs/checkout.md]
    thinks: Nobody doubts the goal. Is any of these faults in the idea itself?
    summary: |-
      The goal is right and the design is not ready. It **stores cards** that it need not hold, and **charges twice** when a payment is slow. Each member found one of these and accepted the other's.

      Neither fault is in the idea, and mending both makes the plan smaller.
    recommendations:
      - fault: cards
        action: Leave the cards with the payment provider.
        tradeoff: Changing provider later gets harder.
        question: Will your provider hand its tokens on to another?
      - fault: double-charge
        action: Give each purchase a key, and charge a key once.
        tradeoff: The order must be written before the charge.
        question: What does the customer see while a payment is undecided?
      - action: Measure sales in a trial group against everyone else.
        tradeoff: Most customers get it a few weeks later.
        question: Do they leave because of the form, or because it first shows the shipping cost?
