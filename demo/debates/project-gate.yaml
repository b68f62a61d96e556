request: "Go/No-Go on the milestone docs/beta.md"

faults:
  load:
    path: docs/beta.md
    quote: Load test on a laptop, cache warm
    more: A launch is the one time when the cache is sure to be cold. The test takes an afternoon on the real servers.
    mend:
      note: The beta's load test is marked as open, with a date.
      edits:
        - path: docs/beta.md
          find: Done  | Load test on a laptop, cache warm
          put: Open  | Due on the real servers by 9 May 
  one-deployer:
    path: docs/beta.md
    quote: The lead engineer alone can deploy, and is on leave from 17 May.
    more: Written steps are not enough. Someone else should deploy and roll back once while the lead watches.
    mend:
      note: A second person learns to deploy before the beta.
      edits:
        - path: docs/beta.md
          find: The lead engineer alone can deploy, and is on leave from 17 May.
          put: A second engineer deploys and rolls back on 12 May, before the lead goes on leave.

voices:
  gemini:
    looks: [reading docs/beta.md, comparing each criterion with its evidence]
    thinks: Four times "Done". Does each piece of evidence show what its row claims?
    summary: |-
      The scope has held, and three of the four criteria have real evidence: counted orders, checked refunds and a dry run.

      **The fourth is called done and is not shown.** A laptop with a warm cache says little about launch day.
    findings:
      - fault: load
        title: The load criterion was not tested on the real servers
        detail: 50 orders a minute on a laptop, with a warm cache and no network, does not show that the shop can take them.
        dimension: confidence
        severity: medium
        fix: Run it again on the real servers, from a cold start.
    scores:
      - { dimension: progress, reason: Three of four criteria are shown., score: 86 }
      - { dimension: resources, reason: Under budget., score: 86, mended: 90 }
      - { dimension: risk, reason: 500 customers limit the harm., score: 82 }
      - { dimension: alignment, reason: The criteria are clear and agreed., score: 94 }
      - { dimension: confidence, reason: One result is a hope., score: 72, mended: 84 }
    rebuttal: I read the table and passed over the dates. Two days between the leave and the launch is the larger risk.
    responses:
      - { fault: one-deployer, stance: agree, reason: The first week is when fixes are needed most. }
    more: The page says when the beta opens, and not what would close it. Agree on that before 19 May.
  codex:
    looks: [reading docs/beta.md, laying the dates side by side]
    thinks: Leave from the 17th, launch on the 19th. Who ships the first fix?
    summary: |-
      Money and time are in hand: 71% of the budget has bought 80% of the work, and 17 days remain.

      But **the only person who can deploy leaves two days before the launch**.
    findings:
      - fault: one-deployer
        title: Nobody can deploy in the first week of the beta
        detail: The lead engineer leaves on 17 May and the beta opens on 19 May, so no fix could reach customers.
        dimension: resources
        severity: medium
        fix: |-
          ```
          - A second engineer deploys and rolls back on 12 May, before the lead goes on leave.
          ```
    scores:
      - { dimension: progress, reason: On schedule., score: 88 }
      - { dimension: resources, reason: One person holds the release., score: 72, mended: 90 }
      - { dimension: risk, reason: There is time to close both gaps., score: 80 }
      - { dimension: alignment, reason: No scope has crept in., score: 92 }
      - { dimension: confidence, reason: Most claims are counted., score: 80, mended: 86 }
    rebuttal: Agreed on the load test. It fits in the time that is left, so it is a condition and no reason to move the date.
    responses:
      - { fault: load, stance: agree, reason: A laptop is not the system that customers will use. }
    more: At this rate the work ends at 89% of the budget, which leaves enough for both conditions.
  claude:
    looks: [reading docs/beta.md]
    thinks: Two gaps, and 17 days. Does either need more than that?
    summary: |-
      The work is where it should be, and the members agree on two gaps: **the load test** proves too little, and **only one person can deploy**.

      Each takes about a day, and 17 remain. Neither is a reason to move the date, unless it is still open on 16 May.
    recommendations:
      - { fault: one-deployer, action: Have a second person deploy and roll back before 17 May. }
      - action: Hold the date only if the load test passes on the real servers.
