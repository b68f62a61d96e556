# The demo's scripted answers. They go through the real engine, which checks each quote against the sample repository.
# A response names its finding by the start of its place (`about`), since the engine gives out the numbers.
gemini:
  reads: [src/routes.ts, src/db.mjs, src/queue.ts]
  opinion:
    summary: |-
      I followed a login from the route to the database and on to the mail queue.

      The layering is sound: `auth.ts` owns credentials and the route stays thin. But **the address from the request body is pasted into SQL**, and the new retry in the queue reads and shifts a shared array across an `await`.
    findings:
      - path: src/db.mjs
        line: 17
        quote: "pool.query(`SELECT * FROM users WHERE lower(email) = lower('${email}')`)"
        title: SQL injection through the login email
        detail: The email from the request body is interpolated into the SQL query in findUserByEmail, so anyone can run SQL without logging in.
        dimension: security
        severity: critical
        fix: |-
          ```js
            const { rows } = await pool.query('SELECT * FROM users WHERE lower(email) = lower($1)', [email]);
          ```
        proof:
          command: node proof.mjs
          files:
            - path: proof.mjs
              content: |
                import { register } from 'node:module';

                // In place of the driver, a pool that gives back the SQL that it is sent.
                const driver = 'export default { Pool: class { query = async (sql) => ({ rows: [sql] }) } }';
                const url = (code) => `data:text/javascript,${encodeURIComponent(code)}`;
                register(url(`export const resolve = (name, context, next) =>
                  name === 'pg' ? { url: ${JSON.stringify(url(driver))}, shortCircuit: true } : next(name, context);`));

                const { findUserByEmail } = await import('./src/db.mjs');
                const sql = await findUserByEmail("') OR ('1'='1");
                const expected = 'a parameter';
                const actual = sql.includes("OR ('1'='1") ? 'part of the SQL' : 'a parameter';
                console.log(`PROOF ${JSON.stringify({ expected, actual })}`);
                process.exit(expected === actual ? 0 : 1);
      - path: src/queue.ts
        line: 27
        quote: "await transport.sendMail({ to: mail.to, subject: mail.template });"
        title: Two flushes can send one mail twice
        detail: sendNext reads pending[0], awaits the transport and only then shifts. A second flush in that time sends the same mail and drops the next.
        dimension: correctness
        severity: medium
        fix: Take the mail off the queue before sending it.
      - path: src/auth.ts
        line: 7
        quote: "logger.info('login attempt', { email, given });"
        title: The password is written to the log
        detail: Each attempt logs the plain password beside the address.
        dimension: security
        severity: medium
      - path: src/routes.ts
        line: 15
        quote: "return response.status(404).send('No account has this address');"
        title: The reply reveals which addresses have accounts
        detail: An unknown address gets 404 and a wrong password 401, so the customer list can be probed.
        dimension: security
        severity: low
        fix: Answer 401 in both cases.
    scores:
      - { dimension: security, reason: One injection in an otherwise careful flow., score: 55 }
      - { dimension: performance, reason: One query for each login., score: 88 }
      - { dimension: maintainability, reason: Small modules with clear jobs., score: 86 }
      - { dimension: correctness, reason: The retry looks open to a race., score: 72 }
      - { dimension: style, reason: Consistent with the rest., score: 90 }
  rebuttal:
    summary: The other member is right about the token and the lost mail. I looked for the log line that I cited and cannot point to it.
    responses:
      - { about: src/auth.ts:11, stance: agree, reason: Nothing else limits the token's life. }
      - { about: src/queue.ts:31, stance: agree, reason: The error is swallowed and the mail is gone. }
      - { about: src/auth.ts:7, stance: unsure, reason: I have no better citation. }
codex:
  reads: [src/db.mjs, src/auth.ts, src/queue.ts]
  opinion:
    summary: |-
      I read the four changed files and their callers.

      Two problems block the merge:
      - `findUserByEmail` builds its query from raw input.
      - `issueToken` signs tokens that **never expire**.

      The retry in `sendNext` also drops mail without a trace.
    findings:
      - path: src/db.mjs
        line: 16
        quote: "const { rows } = await pool.query(`SELECT * FROM users WHERE lower(email) = lower('${email}')`);"
        title: SQL injection in findUserByEmail
        detail: The email is interpolated into the SQL query. A UNION in the login request returns a row with a password hash of the attacker's choice, and with it any account.
        dimension: security
        severity: critical
        fix: "const { rows } = await pool.query('SELECT * FROM users WHERE email = $1', [email]);"
      - path: src/auth.ts
        line: 11
        quote: "return jwt.sign({ sub: user.id }, signingKey());"
        title: Tokens never expire
        detail: jwt.sign gets no expiresIn, so a stolen token works until the signing key is replaced.
        dimension: security
        severity: high
        fix: "return jwt.sign({ sub: user.id }, signingKey(), { expiresIn: '1h' });"
      - path: src/queue.ts
        line: 31
        quote: "if (mail.attempts >= 5) pending.shift();"
        title: Failed mail is dropped in silence
        detail: After five failures the message is discarded and the error is never logged, so an outage goes unnoticed.
        dimension: correctness
        severity: medium
        fix: Log the error and keep the message in a dead-letter list.
    scores:
      - { dimension: security, reason: Account takeover without a password., score: 25 }
      - { dimension: performance, reason: bcrypt on every login may hold up other requests., score: 65 }
      - { dimension: maintainability, reason: Easy to follow., score: 82 }
      - { dimension: correctness, reason: Errors in the queue are swallowed., score: 75 }
      - { dimension: style, reason: Idiomatic., score: 88 }
  rebuttal:
    summary: The race cannot happen, since the only caller holds a mutex. I agree about the 404.
    responses:
      - about: src/queue.ts:27
        path: src/queue.ts
        line: 19
        quote: "await lock.runExclusive(sendNext);"
        stance: dispute
        reason: sendNext is private, and its one caller runs it under the lock.
      - { about: src/routes.ts:15, stance: agree, reason: The two replies differ in status and body. }
claude:
  reads: [src/queue.ts, src/auth.ts]
  synthesis:
    summary: |-
      Both members found the **SQL injection** without seeing each other, and it allows account takeover. The tokens that never expire make a break-in last.

      The race in the queue is not real: `flush` holds a mutex around `sendNext`. The logged password rests on a line that is not in the file. On performance, `bcrypt.compare` is asynchronous, so I side with the higher score.
    responses:
      - about: src/queue.ts:27
        path: src/queue.ts
        line: 12
        quote: "const lock = new Mutex();"
        stance: dispute
        reason: Every call to sendNext goes through this one mutex.
    scores:
      - { dimension: performance, reason: bcrypt.compare runs off the event loop., score: 85 }
    recommendations:
      - action: Pass the email as a query parameter before anything else.
      - action: Give tokens an expiry, and answer 401 for unknown addresses too.
      - action: Log failed mail and keep it for another try.
