import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { marked } from 'marked';
import stringWidth from 'string-width';
import { describe, expect, test, vi } from 'vitest';
import { parseWaivers } from '../../src/findings/waivers/file.ts';
import { applyWaivers } from '../../src/findings/waivers/waivers.ts';
import { renderFixBrief } from '../../src/report/brief.ts';
import { renderFarewell } from '../../src/report/farewell.ts';
import { FORMATS } from '../../src/report/formats.ts';
import { escapeCell, escapeProse, escapeText } from '../../src/report/markdown/escape.ts';
import { renderMarkdown } from '../../src/report/markdown/render.ts';
import { lookOf } from '../../src/report/paint.ts';
import { printProgress } from '../../src/report/progress.ts';
import { renderReport } from '../../src/report/render.ts';
import { resultOf } from '../../src/report/result/result.ts';
import { failure } from '../../src/seats/failure.ts';
import { begun, changedRepo, EXPIRY, INJECTION, play } from '../support/reviewed.ts';

const HOSTILE = [
  '\u001b]0;title\u0007\u001b[2J\u009b31m\u202e',
  '\n::error::forged\n  ::stop-commands::x ##[error]forged',
  '</details> <img src=x onerror=y> <!-- ![i](https://example.com/i.png) [a](https://example.com) @octocat #12',
  '| a | b |\n|---|---|\n```\n',
].join(' ');
const HOSTILE_PATH = 'a|`<b>@octocat\n::error::\u001b[31m.js';
const QUOTA = failure('quota', 'the limit is reached');
const SYNTHESIS = {
  summary: 'Fix the **lookup** first.',
  recommendations: [{ action: 'Bind the id.', tradeoff: 'One more line.', question: 'Who else joins SQL?' }],
};

const change = await changedRepo();

async function played({ start, source = change, ...script } = {}) {
  const run = await begun(source, start);
  play(run, source, script);
  return run;
}

const json = (run) => JSON.parse(renderReport('json', run));
const flat = (run, format = 'text') => renderReport(format, run).replace(/\s+/g, ' ');

describe('JSON', () => {
  test('has the public shape', async () => {
    const result = json(await played({ synthesis: SYNTHESIS }));
    // (25 × 35 + 75 × 90) / 100, as the critical finding caps the seats' 40
    expect(result).toMatchObject({ format: 1, run: 'abc', preset: 'code-review', outcome: 'fail', score: 76.3 });
    expect(result).toMatchObject({ grade: 'C', verdict: 'C', independence: 'cross_vendor', usage: { output: 1500 } });
    expect(result.dimensions[0]).toMatchObject({ id: 'security', weight: 25, score: 35, by_seat: { codex: 40 } });
    expect(result.findings).toMatchObject([
      { id: 'F1', status: 'standing', path: 'src/users.js', line: 2, blocking: true, support: ['gemini', 'codex'] },
      { id: 'F2', blocking: false, sources: [{ seat: 'codex', index: 1 }] },
      { id: 'F3', status: 'unverified', counts: false },
    ]);
    expect(result.coverage).toMatchObject({ reviewed: ['src/users.js'], skipped: [{ path: 'package-lock.json' }] });
    expect(result.seats[1]).toMatchObject({ name: 'codex', model: 'codex-1', state: 'answered', payer: 'codex login' });
  });

  test("puts a workflow's facts at the top, where they cannot replace its outcome", async () => {
    const run = await begun(change, { kind: 'rail', rules: { preset: null, route: null } });
    const facts = { tier: 'L2', case: 'B', verdict: 'BLOCK', outcome: 'pass' };
    run.emit({ type: 'decided', decision: { outcome: 'fail', reasons: ['The peer blocks'], card: null, facts } });
    run.emit({ type: 'ended', how: 'finished' });
    expect(json(run)).toMatchObject({ preset: null, tier: 'L2', verdict: 'BLOCK', outcome: 'fail', dimensions: [] });
    expect(flat(run)).toMatch(/^BLOCK The peer blocks tier L2 · case B/);
    expect(flat(run, 'markdown')).not.toMatch(/synthesis|score card/i);
  });

  test('as NDJSON leaves out prompts, hunks and deltas', async () => {
    const run = await played();
    const text = renderReport('ndjson', run);
    const events = text
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(events).toMatchObject(run.events.map(({ type }) => ({ type, run: 'abc', format: 1 })));
    expect(text).not.toMatch(/THE PROMPT|A DELTA|"hunks"/);
  });
});

describe.each(['text', 'markdown'])('%s', (format) => {
  test('leads with the outcome and tells the debate', async () => {
    const dispute = { finding: 'F2', stance: 'dispute', reason: 'The gateway caps it.', path: EXPIRY.path, line: 6 };
    const replies = { gemini: [{ ...dispute, quote: 'export function issueToken(user) {' }] };
    const report = flat(await played({ replies, synthesis: SYNTHESIS }), format);
    const story = [
      'FAIL',
      'To pass, fix 1 critical',
      'lookup',
      'Bind the id.',
      'SQL injection',
      'raised by Gemini and Codex',
    ];
    story.push(
      'db.query(',
      'DISPUTED',
      'Gemini disputes (src/users.js:6, verified): The gateway caps it.',
      'unverified',
    );
    story.push('████░░░░░░', 'quorum of 2 met', 'package-lock.json', 'conflict markers', 'Run abc');
    expect(report).toContain('Who else joins SQL?');
    story.reduce((from, part) => {
      expect(report.slice(from)).toContain(part);
      return report.indexOf(part, from);
    }, 0);
  });

  test('never lets a run that could not review read as clean', async () => {
    const run = await played({ gemini: QUOTA, codex: [], start: { preset: 'investment' } });
    const report = flat(run, format);
    expect(report).toMatch(
      /^(## )?INCONCLUSIVE.*quota: the limit is reached.*Wait for the quota.*not met.*No synthesis/,
    );
    expect(report).not.toMatch(/Buy|grade A|Findings/);
    expect(json(await played({ gemini: QUOTA, codex: QUOTA })).coverage.reviewed).toEqual([]);
    const unfinished = await begun(change);
    expect(flat(unfinished, format)).toMatch(/INCONCLUSIVE.*still at work/);
    unfinished.emit({ type: 'ended', how: 'interrupted' });
    expect(flat(unfinished, format)).toMatch(/INCONCLUSIVE.*council resume abc/);
  });

  test('leads a web preset with its verdict, the date and who could search', async () => {
    const report = flat(
      await played({ gemini: [], codex: [], start: { preset: 'investment', scripted: true } }),
      format,
    );
    expect(report).toMatch(
      /^(## )?Strong Buy.*scripted.*\d{4}-\d\d-\d\d · Gemini could search.*Codex, Claude could not/,
    );
    expect(report).not.toContain('PASS');
  });

  test('shows an override beside the computed outcome, and what changed since the last review', async () => {
    const run = await played({ start: { lineage: { kind: 'incremental', run: 'old', carriedFiles: [], scores: [] } } });
    const override = { outcome: 'pass', reason: 'Hotfix', by: 'Test' };
    const findings = run.state.findings.map((finding, n) => ({ ...finding, history: ['open', 'new', 'fixed'][n] }));
    run.emit({ type: 'acted', action: { type: 'override', override, before: null }, findings });
    expect(flat(run, format)).toMatch(
      /PASS.*by Test: Hotfix Computed: FAIL.*1 new, 1 still open, 1 fixed.*Codex · still open/,
    );
  });

  test('in CI prints a waiver that dismisses the blocking finding when pasted', async () => {
    const run = await played({ start: { rules: { ci: true } } });
    const [pasted] = /^# F1\n- id:.*\n( {2}.*\n)+/m.exec(renderReport(format, run, { width: 40 }));
    const findings = applyWaivers(
      run.state.findings,
      parseWaivers(pasted.replace('SAY WHY', 'The id is a number')),
      change.subject,
    );
    expect(findings.map(({ status }) => status)).toEqual(['waived', 'standing', 'unverified']);
    expect(flat(await played(), format)).not.toContain('- id:');
  });
});

test('Markdown for 20 findings keeps to 40 lines outside its folds, and links each to its line', async () => {
  const code = Array.from({ length: 20 }, (_, n) => `export const step${n} = run${n}(input);`);
  const source = await changedRepo({ 'src/a (1).js': code.join('\n') });
  const claims = code.map((quote, n) => ({ ...INJECTION, path: 'src/a (1).js', line: n + 1, quote }));
  const synthesis = { ...SYNTHESIS, summary: `## Verdict\n\nFix the lookup\nfirst.\n${'\n- More.'.repeat(30)}` };
  const run = await played({ source, gemini: claims, codex: QUOTA, synthesis, start: { rules: { ci: true } } });
  const report = renderMarkdown(resultOf(run.state), { warnings: ['A part only.'] });
  const open = report.replace(/<details>.*?<\/details>\n/gs, '');
  expect(open.split('\n').length).toBeLessThanOrEqual(40);
  expect(open).toMatch(/^## FAIL.*A part only.*Codex: quota.*Fix the lookup first\. .*Bind the id.*\| F1 /s);
  const links = Array.from(marked.parse(open).matchAll(/<td><a href="(.*?)"/g), ([, href]) => href);
  expect(links).toEqual(code.map((_, n) => `./src/a%20%281%29.js#L${n + 1}`));
});

test("Markdown leads with the chairman's advice only while no finding is dismissed", async () => {
  const result = resultOf((await played({ synthesis: SYNTHESIS })).state);
  expect(renderMarkdown(result)).toContain('**Do first:** Bind the id.');
  Object.assign(result.findings[0], { status: 'waived', counts: false, blocking: false });
  expect(renderMarkdown(result)).not.toContain('Do first');
});

test('text says what to do before it gives any finding', async () => {
  expect(flat(await played()).split('Findings')[0]).toMatch(/Start with F1 at src\/users.js:2.*council fix abc/);
});

test('text fits any width, and colour adds nothing but colour', async () => {
  const run = await played({ codex: [{ ...EXPIRY, detail: '期限がありません。'.repeat(20) }], synthesis: SYNTHESIS });
  for (const width of [30, 48, 80]) {
    const widest = Math.max(
      ...renderReport('text', run, { width })
        .split('\n')
        .map((row) => stringWidth(row)),
    );
    expect(widest).toBeLessThanOrEqual(width);
  }
  const colored = renderReport('text', run, { color: true });
  expect(colored).toContain('\u001b[31m');
  expect(stripVTControlCharacters(colored).replace(/\s+/g, ' ').trim()).toBe(flat(run).trim());
  expect([lookOf({ isTTY: true }).color, lookOf({}).color]).toEqual([true, false]);
  vi.stubEnv('NO_COLOR', '1');
  expect(lookOf({ isTTY: true }).color).toBe(false);
  vi.unstubAllEnvs();
});

describe('hostile text', () => {
  const live = (markdown) => marked.parse(markdown).replace(/<code[^>]*>.*?<\/code>/gs, '');

  test('from seats and file names stays text in every output', async () => {
    const source = await changedRepo({ [HOSTILE_PATH]: `run(input); // ${HOSTILE}` });
    const claim = {
      ...INJECTION,
      path: HOSTILE_PATH,
      quote: 'run(input);',
      title: HOSTILE,
      detail: HOSTILE,
      fix: HOSTILE,
    };
    const run = await begun(source, { request: HOSTILE, rules: { ci: true } });
    let progress = '';
    const stop = printProgress(run, { write: (text) => (progress += text) });
    play(run, source, {
      gemini: failure('crashed', HOSTILE),
      codex: [claim, { ...claim, quote: HOSTILE, path: HOSTILE }],
      replies: { claude: [{ finding: 'F1', stance: 'agree', reason: HOSTILE }] },
      synthesis: { summary: HOSTILE, recommendations: [{ action: HOSTILE, tradeoff: HOSTILE, question: HOSTILE }] },
    });
    run.emit({ type: 'notice', text: '::error::forged' });
    stop();

    const outputs = [
      progress,
      renderFarewell(run.state),
      renderFixBrief(run.state),
      renderReport('text', run, { width: 31 }),
    ];
    for (const output of [...outputs, ...FORMATS.map((format) => renderReport(format, run))]) {
      expect(output).toContain('forged');
      expect(output).not.toMatch(/[\u0007\u001b\u009b\u202e]|^\s*::|##\[/m);
    }
    expect(json(run).findings[0]).toMatchObject({ status: 'standing', path: HOSTILE_PATH, detail: HOSTILE });
    const html = live(renderReport('markdown', run)).replace(/<a href="\.\/[\w%.]+#L1">/g, '');
    expect(html.match(/<\/details>/g)).toHaveLength(html.match(/<details>/g).length);
    expect(html).not.toMatch(/<img|<a |<b>|<!--|@octocat|#12\b/);
    expect(html.match(/<table>/g)).toHaveLength(3);
    expect(html).toMatch(/<\/details>\s*<p><sub>council · Run abc/);
  });

  test('never becomes markup, whatever is combined', () => {
    const marks = [
      '`',
      '```',
      '~~~',
      '\n',
      '\n\n',
      '    ',
      '\\',
      '**',
      '|',
      '-',
      '- ',
      '1. ',
      '# ',
      '> ',
      '=',
      '!',
      ':',
    ];
    const words = ['<b>', '[a](b)', '[a]: b', '@me', '&#64;me', 'https://a.b', 'www.a.b', 'a@b.cd', 'x', ' '];
    const texts = fc.array(fc.constantFrom(...marks, ...words), { maxLength: 14 }).map((parts) => parts.join(''));
    const property = fc.property(texts, (text) => {
      const html = live(
        `${escapeProse(text)}\n\n| h | h |\n|---|---|\n| ${escapeText(text)} | ${escapeCell(text)} end |`,
      );
      expect(html).not.toMatch(/<(a|b|img|h\d|hr|blockquote)\b|@me/);
      expect(html).toMatch(/end<\/td>\n<\/tr>\n<\/tbody><\/table>\n$/);
    });
    fc.assert(property, { numRuns: 400 });
  });
});

test('progress gives a line for a turn, and a bar for many shards', async () => {
  const lines = [];
  const run = await begun(change);
  const stop = printProgress(run, { write: (text) => lines.push(text) });
  play(run, change, { gemini: QUOTA });
  stop();
  expect(lines.join('')).toMatch(/^code-review.*\nOpinions\n.*✗ Gemini · quota.*\n.*✓ Codex.*2 findings\n$/);

  const sharded = await begun(change, { shards: Array(100).fill({ parts: [] }) });
  const bars = [];
  sharded.emit({ type: 'seated', participants: run.state.participants.slice(0, 1) });
  const stopBars = printProgress(sharded, { write: (text) => bars.push(text) });
  for (let shard = 0; shard < 100; shard++) {
    const turn = { participant: 'gemini', stage: 'opinion', round: 0, shard, attempt: 1 };
    sharded.emit({ type: 'turn-started', turn, prompt: '' });
    sharded.emit({ type: 'turn-answered', turn, answer: { findings: [] } });
  }
  stopBars();
  expect(bars).toHaveLength(11);
  expect(bars[5]).toBe('  ██████████░░░░░░░░░░ 50/100\n');
});

test('the brief holds the accepted findings, or else all that count; the farewell names the run', async () => {
  const run = await played();
  expect(renderFixBrief(run.state).match(/^## F\d/gm)).toEqual(['## F1', '## F2']);
  const [, second] = run.state.findings;
  run.emit({ type: 'findings', findings: [{ ...second, triage: { ...second.triage, accepted: true } }] });
  expect(renderFixBrief(run.state).match(/^## F\d/gm)).toEqual(['## F2']);
  expect(renderFarewell(run.state)).toMatch(/^FAIL.*F1 critical · src\/users.js:2.*council show abc/s);
});
