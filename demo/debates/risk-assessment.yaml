request: Assess the risk of docs/migration.md

faults:
  lost-orders:
    path: docs/migration.md
    quote: On Saturday at 02:00 we move 40 GB of orders to the new server. The shop stays open.
    more: Those customers have paid and hold a receipt, so you would hear of each lost order from them, days later.
    mend:
      note: The shop takes no orders while its database moves.
      edits:
        - { path: docs/migration.md, find: The shop stays open., put: The shop takes no orders until the move is checked. }
  no-way-back:
    path: docs/migration.md
    quote: Delete the old server, to save its rent.
    more: Two more weeks of rent buy a way back that takes a minute.
    mend:
      note: The old database server is kept for two weeks.
      edits:
        - { path: docs/migration.md, find: "Delete the old server, to save its rent.", put: "Keep the old server, read-only, for two weeks." }
  weak-check:
    path: docs/migration.md
    quote: Check that the home page loads.
    more: The home page would load from an empty orders table too.
    mend:
      note: The move is checked by counting orders on both servers.
      edits:
        - path: docs/migration.md
          find: Check that the home page loads.
          put: Compare the count and the sum of orders on both servers, and place a test order.

voices:
  gemini:
    looks: [reading docs/migration.md, following one customer through the night]
    thinks: Someone orders at 02:30. The dump began at 02:00. Where is that order on Sunday?
    summary: |-
      Seen from outside, nothing goes wrong on Saturday, and that is the danger. **Orders placed during the move are paid for and then vanish**, and the one check cannot notice.
    findings:
      - fault: lost-orders
        title: Orders placed during the move are lost
        detail: The dump holds the orders as of 02:00. Every order from then until the switch is written to the old server alone.
        dimension: probability
        severity: high
        fix: Stop taking orders for the move, or replicate until the switch.
      - fault: weak-check
        title: The only check reads no order
        detail: A home page that loads says nothing about whether the orders arrived.
        dimension: detection
        severity: medium
        fix: |-
          ```
          4. Compare the count and the sum of orders on both servers, and place a test order.
          ```
    scores:
      - { dimension: probability, reason: One night-time order is enough., score: 15, mended: 82 }
      - { dimension: impact, reason: Paid orders are never shipped., score: 40, mended: 72 }
      - { dimension: mitigation, reason: The backup is older than the loss., score: 30, mended: 78 }
      - { dimension: detection, reason: Customers would notice first., score: 20, mended: 85 }
      - { dimension: urgency, reason: It must change before Saturday., score: 40 }
    rebuttal: We found the same loss. Deleting the old server is what turns it from a bad morning into a permanent one.
    responses:
      - { fault: no-way-back, stance: agree, reason: It holds the only copy of those orders. }
    more: The payment provider's records would show who paid, but not for what.
  codex:
    looks: [reading docs/migration.md, searching for backup, reading src/db.mjs]
    thinks: Step 5 cannot be undone. What exists only on that server when it runs?
    summary: |-
      The dump alone takes 50 minutes, and the shop writes to the old database all that time. **Step 5 then deletes the only copy** of those writes. Last night's backup does not have them either.
    findings:
      - fault: lost-orders
        title: Orders written during the dump are lost in the move
        detail: Orders placed after the dump begins reach only the old server, and are missing from the new one after the switch.
        dimension: probability
        severity: high
      - fault: no-way-back
        title: The way back is deleted on the same night
        detail: Once the old server is gone, any fault found later costs all orders since the last backup.
        dimension: mitigation
        severity: high
        fix: Keep the old server, read-only, for two weeks.
    scores:
      - { dimension: probability, reason: It follows from the steps as written., score: 10, mended: 80 }
      - { dimension: impact, reason: An hour or two of orders., score: 45, mended: 74 }
      - { dimension: mitigation, reason: No restore has been tried., score: 20, mended: 76 }
      - { dimension: detection, reason: Nothing compares the two servers., score: 25, mended: 82 }
      - { dimension: urgency, reason: The date is set., score: 45 }
    rebuttal: Agreed on the check. Counting the orders on both sides is one query, and would show the loss at once.
    responses:
      - { fault: weak-check, stance: agree, reason: It passes even if the load failed halfway. }
    more: Rehearse on a copy first. That times the load, and is the first test of the backup too.
  claude:
    looks: [reading docs/migration.md]
    thinks: Three findings, and each makes the one before it worse.
    summary: |-
      The three findings form one chain: the move **loses orders**, the check **cannot see that**, and the last step **makes it final**. Both members found the loss by themselves.

      It needs no bad luck, only one customer who is awake. Each link is cheap to break.
    recommendations:
      - { fault: lost-orders, action: Take no orders during the move. }
      - { fault: no-way-back, action: Keep the old server for two weeks. }
      - { fault: weak-check, action: Compare the orders on both servers before you reopen. }
