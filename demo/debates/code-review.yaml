request: Review this change.
also: [Review the login branch, Review the login change, Look at this commit]

faults:
  injection:
    path: src/db.mjs
    quote: "const { rows } = await pool.query(`SELECT * FROM users WHERE lower(email) = lower('${email}')`);"
    more: It needs no account. `/login` hands `request.body.email` straight to the query, before any password is checked.
    proof: |
      import { fake, report } from './support/proof.mjs';

      // In place of the driver, a pool that gives back the SQL that it is sent.
      fake({ pg: { Pool: class { query = async (sql) => ({ rows: [sql] }) } } });
      const { findUserByEmail } = await import('./src/db.mjs');

      const sql = await findUserByEmail("') OR ('1'='1");
      report('a parameter', sql.includes("OR ('1'='1") ? 'part of the SQL' : 'a parameter');
    mend:
      note: The login email goes to the database as a parameter.
      edits:
        - path: src/db.mjs
          find: "`SELECT * FROM users WHERE lower(email) = lower('${email}')`"
          put: "'SELECT * FROM users WHERE lower(email) = lower($1)', [email]"
  expiry:
    path: src/auth.mjs
    quote: "return jwt.sign({ sub: user.id }, signingKey());"
    more: There is no list of revoked tokens either. The only way to end one session is to replace the key, which ends them all.
    proof: |
      import { fake, report } from './support/proof.mjs';

      process.env.SIGNING_KEY = 'test';
      fake({ bcrypt: {}, jsonwebtoken: { sign: (claims, _key, options) => ({ ...claims, ...options }) } });
      const { issueToken } = await import('./src/auth.mjs');

      const token = issueToken({ id: 1 });
      report('expires', token.exp || token.expiresIn ? 'expires' : 'lasts for ever');
    mend:
      note: Tokens expire after an hour.
      edits:
        - { path: src/auth.mjs, find: signingKey());, put: "signingKey(), { expiresIn: '1h' });" }
  race:
    path: src/queue.mjs
    quote: "await transport.sendMail({ to: mail.to, subject: mail.template });"
    more: It would take a second caller of `sendNext` outside the lock. Today there is none.
    proof: |
      import { fake, Mutex, report } from './support/proof.mjs';

      const sent = [];
      const sendMail = ({ to }) => new Promise((done) => setTimeout(done, 10, sent.push(to)));
      fake({ 'async-mutex': { Mutex }, nodemailer: { createTransport: () => ({ sendMail }) } });
      const { enqueue, flush } = await import('./src/queue.mjs');

      for (const to of ['ada', 'bob']) enqueue({ to, template: 'hello', attempts: 0 });
      await Promise.all([flush(), flush()]);
      report('ada, bob', sent.join(', '));
    mend:
      note: Mail cannot be sent outside the queue's lock.
      edits:
        - path: src/queue.mjs
          find: // Mail leaves in the order
          put: |-
            function sendUnderLock(message) {
              if (!lock.isLocked()) throw new Error('Mail is sent only under the lock');
              return transport.sendMail(message);
            }

            // Mail leaves in the order
        - { path: src/queue.mjs, find: await transport.sendMail(, put: "await sendUnderLock(" }
  # The line is not in the file, to show what becomes of an invented citation.
  logged:
    path: src/auth.mjs
    line: 7
    quote: "logger.info('login attempt', { email, given });"
    more: I read the file again, and it has no logger. The citation check was right.
  lost-mail:
    path: src/queue.mjs
    quote: "if (mail.attempts >= 5) pending.shift();"
    more: On main a failure reaches the caller of `flush`. Now five quick flushes during an outage lose the mail, and nobody hears of it.
    proof: |
      import { fake, Mutex, report } from './support/proof.mjs';

      let told = false;
      console.error = () => (told = true);
      const sendMail = () => Promise.reject(new Error('The mail server is down'));
      fake({ 'async-mutex': { Mutex }, nodemailer: { createTransport: () => ({ sendMail }) } });
      const { enqueue, flush } = await import('./src/queue.mjs');

      enqueue({ to: 'ada', template: 'hello', attempts: 0 });
      for (let tries = 0; tries < 5; tries += 1) await flush().catch(console.error);
      report('an error', told ? 'an error' : 'silence');
    mend:
      note: Mail that fails five times is logged and kept.
      edits:
        - path: src/queue.mjs
          find: "const pending = [];"
          put: |-
            const pending = [];
            export const undelivered = [];
        - path: src/queue.mjs
          find: "} catch {"
          put: |-
            } catch (error) {
                console.error('A mail could not be sent', error);
        - { path: src/queue.mjs, find: ">= 5) pending.shift();", put: ">= 5) undelivered.push(pending.shift());" }
  probing:
    path: src/routes.mjs
    quote: "if (!user) return response.status(404).send('No account has this address');"
    more: The time of the reply tells too, since only a known address waits for bcrypt. That is harder to use, so I keep it low.
    proof: |
      import { fake, Mutex, report } from './support/proof.mjs';

      const routes = {};
      const app = { use: () => app, get() {}, post: (path, handler) => (routes[path] = handler) };
      const query = async (...sent) => ({ rows: String(sent).includes('ada@') ? [{ id: 1 }] : [] });
      fake({
        express: Object.assign(() => app, { json() {} }),
        pg: { Pool: class { query = query } },
        bcrypt: { compare: async () => false },
        jsonwebtoken: {},
        nodemailer: { createTransport() {} },
        'async-mutex': { Mutex },
      });
      await import('./src/routes.mjs');

      const response = { status: (code) => ({ send: () => code }), sendStatus: (code) => code };
      const login = (email) => routes['/login']({ body: { email, password: 'wrong' } }, response);
      report('401 and 401', `${await login('ada@example.com')} and ${await login('nobody@example.com')}`);
    mend:
      note: An unknown address gets the same reply as a wrong password.
      edits:
        - path: src/routes.mjs
          find: if (!user) return response.status(404).send('No account has this address');
          put: if (!user) return response.sendStatus(401);

voices:
  gemini:
    looks: [reading src/routes.mjs, searching for findUserByEmail, reading src/db.mjs, reading src/queue.mjs]
    thinks: The route takes the email from the request body. Where does that string end up?
    summary: |-
      I followed a login from the route to the database and on to the mail queue.

      The layering is sound: `auth.mjs` owns credentials and the route stays thin. But **the address from the request body is pasted into SQL**, and the new retry in the queue reads and shifts a shared array across an `await`.
    findings:
      - fault: injection
        title: SQL injection through the login email
        detail: The email from the request body is interpolated into the SQL query in findUserByEmail, so anyone can run SQL without logging in.
        dimension: security
        severity: critical
        fix: |-
          ```js
            const { rows } = await pool.query('SELECT * FROM users WHERE lower(email) = lower($1)', [email]);
          ```
      - fault: race
        title: Two flushes can send one mail twice
        detail: sendNext reads pending[0], awaits the transport and only then shifts. A second flush in that time sends the same mail and drops the next.
        dimension: correctness
        severity: medium
        fix: Take the mail off the queue before sending it.
      - fault: logged
        title: The password is written to the log
        detail: Each attempt logs the plain password beside the address.
        dimension: security
        severity: medium
      - fault: probing
        title: The reply reveals which addresses have accounts
        detail: An unknown address gets 404 and a wrong password 401, so the customer list can be probed.
        dimension: security
        severity: low
        fix: |-
          ```js
            if (!user) return response.sendStatus(401);
          ```
    scores:
      - { dimension: security, reason: One injection in an otherwise careful flow., score: 55, mended: 92 }
      - { dimension: performance, reason: One query for each login., score: 88 }
      - { dimension: maintainability, reason: Small modules with clear jobs., score: 86 }
      - { dimension: correctness, reason: The retry looks open to a race., score: 72, mended: 90 }
      - { dimension: style, reason: Consistent with the rest., score: 90 }
    rebuttal: The other member is right about the token and the lost mail. I looked for the log line that I cited and cannot point to it.
    responses:
      - { fault: expiry, stance: agree, reason: Nothing else limits the token's life. }
      - { fault: lost-mail, stance: agree, reason: The error is swallowed and the mail is gone. }
      - { fault: logged, stance: unsure, reason: I have no better citation. }
    more: The design needs no change. Every fault that we found can be mended where it stands.
  codex:
    looks: [reading src/db.mjs, reading src/auth.mjs, searching for expiresIn, reading src/queue.mjs]
    thinks: A template literal has replaced a bound parameter. And nothing here gives the token an end.
    summary: |-
      I read the four changed files and their callers.

      Two problems block the merge:
      - `findUserByEmail` builds its query from raw input.
      - `issueToken` signs tokens that **never expire**.

      The retry in `sendNext` also drops mail without a trace.
    findings:
      - fault: injection
        title: SQL injection in findUserByEmail
        detail: The email is interpolated into the SQL query. A UNION in the login request returns a row with a password hash of the attacker's choice, and with it any account.
        dimension: security
        severity: critical
        fix: Bind the email as a parameter, as findUserById does with its id.
      - fault: expiry
        title: Tokens never expire
        detail: jwt.sign gets no expiresIn, so a stolen token works until the signing key is replaced.
        dimension: security
        severity: high
        fix: |-
          ```js
            return jwt.sign({ sub: user.id }, signingKey(), { expiresIn: '1h' });
          ```
      - fault: lost-mail
        title: Failed mail is dropped in silence
        detail: After five failures the message is discarded and the error is never logged, so an outage goes unnoticed.
        dimension: correctness
        severity: medium
        fix: Log the error and keep the message in a dead-letter list.
    scores:
      - { dimension: security, reason: Account takeover without a password., score: 25, mended: 88 }
      - { dimension: performance, reason: bcrypt on every login may hold up other requests., score: 65 }
      - { dimension: maintainability, reason: Easy to follow., score: 82 }
      - { dimension: correctness, reason: Errors in the queue are swallowed., score: 75, mended: 88 }
      - { dimension: style, reason: Idiomatic., score: 88 }
    rebuttal: The race cannot happen, since the only caller holds a mutex. I agree about the 404.
    responses:
      - fault: race
        quote: await lock.runExclusive(sendNext);
        stance: dispute
        reason: sendNext is private, and its one caller runs it under the lock.
      - { fault: probing, stance: agree, reason: The two replies differ in status and body. }
    more: The change has no test. One login with a quote mark in the address would have been a good first one.
  claude:
    looks: [searching for sendNext, reading src/queue.mjs, reading src/auth.mjs]
    thinks: The members differ on the queue. That turns on who calls sendNext.
    summary: |-
      Both members found the **SQL injection** without seeing each other, and it allows account takeover. The tokens that never expire make a break-in last.

      The race in the queue is not real: `flush` holds a mutex around `sendNext`. The logged password rests on a line that is not in the file. On performance, `bcrypt.compare` is asynchronous, so I side with the higher score.
    responses:
      - fault: race
        quote: const lock = new Mutex();
        stance: dispute
        reason: Every call to sendNext goes through this one mutex.
    scores:
      - { dimension: performance, reason: bcrypt.compare runs off the event loop., score: 85 }
    recommendations:
      - { fault: injection, action: Pass the email as a query parameter before anything else. }
      - { fault: expiry, action: Give tokens an expiry. }
      - { fault: lost-mail, action: Log failed mail and keep it for another try. }
      - { fault: probing, action: Answer 401 for unknown addresses too. }
