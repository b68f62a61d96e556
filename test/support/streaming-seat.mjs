// A `command` seat that writes Markdown without pause: node streaming-seat.mjs AT_ONCE TOTAL.
// After the first AT_ONCE bytes, it sends 20 bytes 200 times a second.
const [atOnce, total] = process.argv.slice(2).map(Number);
const [DELTA, PERIOD_MS] = [20, 5];
const PARAGRAPH =
  'The **handler** passes `request.id` to the query, which then reads every row that matches and sends it on. '.repeat(
    3,
  ) + '\\n\\n- the lock is taken by the *caller*, so a retry cannot race\\n- nothing bounds the result\\n\\n';

process.stdin.resume();
process.stdout.write('{"summary":"');
const began = performance.now();
let waiting = '';
let sent = 0;
const timer = setInterval(() => {
  for (; sent < atOnce + ((performance.now() - began) / PERIOD_MS) * DELTA; sent += DELTA) {
    // Each paragraph opens with the time at which it was sent.
    if (waiting.length < DELTA) waiting += `@${Date.now()}@ ${PARAGRAPH}`;
    process.stdout.write(waiting.slice(0, DELTA));
    waiting = waiting.slice(DELTA);
  }
  if (sent >= total) clearInterval(timer);
}, PERIOD_MS);
// It never finishes its answer, so that the panes stay as they are.
setTimeout(() => {}, 600_000);
