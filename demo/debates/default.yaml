request: Our shop loses queued mail at each restart. We are three engineers and run Postgres. Should we move the queue to Postgres or Redis?

faults:
  second-store:
    more: Count what comes with it, which is backups, upgrades, alerts and a second thing to learn at three in the morning.
  home-made:
    more: Retries, back-off and a view of failed jobs are each an afternoon. Together they are a small product that nobody owns.
  twice:
    more: A worker can die after the mail has left and before it says so. No store can close that gap, so the receiver must not mind.

voices:
  gemini:
    looks: [reading the question, comparing the two options]
    thinks: Mail is the first background job. It will not be the last.
    summary: |-
      **Redis**, with a ready-made job library.

      Mail is only your first background job: invoices, exports and webhooks will follow. A library gives you retries, schedules and a dashboard on the first day, and keeps that churn out of the database that takes your orders.
    choice: Redis
    findings:
      - fault: home-made
        title: A queue in a table grows into a home-made job system
        detail: Retries, delays and a view of failures must all be written and kept working by the same three people.
        dimension: cost
        severity: medium
    scores:
      - { dimension: feasibility, reason: Either takes under a week., score: 85 }
      - { dimension: effectiveness, reason: It ends the loss and serves later jobs., score: 84 }
      - { dimension: risk, reason: Easy to undo while the queue is small., score: 72 }
      - { dimension: cost, reason: A small hosted instance., score: 70 }
      - { dimension: alignment, reason: It fits a shop that means to grow., score: 74 }
    rebuttal: The shared transaction is a real gain, and I had passed over it. I still choose Redis, because I expect many more kinds of job within a year.
    responses:
      - { fault: second-store, stance: agree, reason: "True, though a hosted Redis takes most of that work away." }
      - { fault: twice, stance: agree, reason: It holds for both options. }
    more: If you can name no second kind of job today, my case is weak, and Postgres is the better choice.
  codex:
    looks: [reading the question, tracing a crash between order and mail]
    thinks: The complaint is lost mail. Which option leaves no moment in which it can be lost?
    summary: |-
      **Postgres.**

      Write the mail in the same transaction as the order, and either both exist or neither does. With Redis there is a moment between the two writes in which a crash still loses the mail, which is the very fault that you want to end.
    choice: Postgres
    findings:
      - fault: second-store
        title: Redis is a second store for three people to run
        detail: It needs its own persistence, backups and alerts, and cannot share a transaction with the order.
        dimension: risk
        severity: medium
      - fault: twice
        title: Either way, a mail can be sent twice
        detail: A worker that dies just after sending leaves the job to be taken again.
        dimension: effectiveness
        severity: low
        fix: Give each mail a stable id that the provider can use to drop repeats.
    scores:
      - { dimension: feasibility, reason: One table and one worker., score: 92 }
      - { dimension: effectiveness, reason: No gap between order and mail., score: 88 }
      - { dimension: risk, reason: Nothing new to operate., score: 82 }
      - { dimension: cost, reason: No new bill., score: 86 }
      - { dimension: alignment, reason: It fits a team of three., score: 88 }
    rebuttal: Nobody needs to write a job system, since Postgres has job libraries too. The later jobs are a guess, and the lost mail is a fact.
    responses:
      - { fault: home-made, stance: dispute, reason: Libraries such as pg-boss give retries and schedules on Postgres. }
    more: Hide the queue behind `enqueue` and `flush`, as it is today. A later move to Redis then touches one file.
  claude:
    looks: [reading both opinions]
    thinks: They want different things. Which one did the question ask for?
    summary: |-
      The members split, and neither moved. The case for Redis rests on jobs that you may have later. The case for Postgres rests on the fault that you have now.

      I side with **Postgres**: only it can store the order and its mail in one transaction. The fear of a home-made job system falls away, since ready-made ones exist there too.
    choice: Postgres
    responses:
      - { fault: home-made, stance: dispute, reason: It holds only if you write the queue yourselves. }
    recommendations:
      - action: Queue each mail in the transaction that writes its order, with a job library for Postgres.
      - action: Give each mail a stable id, so that a repeat does no harm.
      - action: Look at Redis again if jobs begin to slow the orders down.
