import { chmodSync, readFileSync, renameSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { locate } from '../../src/engine/suggestion/locate.ts';
import { previewSuggestion } from '../../src/engine/suggestion/suggestion.ts';
import { toBuild } from '../../src/findings/finding.ts';
import { holdCouncil, injection } from '../support/council.ts';
import { createRepo, tempFolder } from '../support/repo.ts';
import { opinion } from '../support/seats.ts';

const TOKEN = `ghp_${'c8Xq2Lm9Vt4R'.repeat(3)}`;
const fixOf = (path, line, quote, code, more) =>
  injection({
    path,
    line,
    quote,
    title: `${path} ${quote}`,
    detail: quote,
    fix: `\`\`\`\n${code && `${code}\n`}\`\`\``,
    ...more,
  });

/** A finished council on new files. Each claim's finding is found again by its fix. */
async function reviewed(files, claims) {
  const repo = createRepo().branch('feature');
  for (const [path, bytes] of Object.entries(files)) writeFileSync(join(repo.root, path), bytes);
  const member = { opinion: opinion(claims) };
  const held = await holdCouncil({ gemini: member, codex: member, claude: {} }, { repo });
  const { session } = held;
  const findingOf = ({ title }) => session.run.state.findings.find((finding) => finding.title === title);
  const send = (type, claim) => session.send({ type, finding: findingOf(claim).id });
  return { ...held, findingOf, send, bytesOf: (path) => readFileSync(join(repo.root, path)) };
}

test('a fix keeps the line endings, byte order mark, final newline and mode, and undoing it gives back every byte', async () => {
  const cases = [
    [
      'crlf.js',
      2,
      'alpha(one);\nbeta(é);',
      'top();\r\nalpha(1);\r\nend();\r\n',
      'top();\r\nalpha(one);\r\nbeta(é);\r\nend();\r\n',
    ],
    ['bom.js', 1, 'gamma(one);', '\uFEFFgamma(1);\nend();\n', '\uFEFFgamma(one);\nend();\n'],
    ['open.js', 2, 'delta(one);\nmore();', 'top();\ndelta(1);', 'top();\ndelta(one);\nmore();'],
    ['gone.js', 2, '', 'top();\ndebugging(1);', 'top();'],
  ].map(([path, line, code, before, after]) => {
    const [quote] = /\w+\(1\);/.exec(before);
    return { path, before: Buffer.from(before), after: Buffer.from(after), claim: fixOf(path, line, quote, code) };
  });
  const legacy = Buffer.from('// café\ntheta(1);\n', 'latin1');
  const accented = fixOf('page.js', 2, 'theta(1);', 'theta("é");');
  const files = {
    'page.js': legacy,
    ...Object.fromEntries(cases.map(({ path, before }) => [path, before])),
  };
  const { repo, session, send, bytesOf } = await reviewed(files, [...cases.map(({ claim }) => claim), accented]);
  for (const { path, before, after, claim } of cases) {
    chmodSync(join(repo.root, path), 0o751);
    await send('apply', claim);
    expect([path, bytesOf(path), statSync(join(repo.root, path)).mode & 0o777]).toEqual([path, after, 0o751]);
    await session.send({ type: 'undo' });
    expect([path, bytesOf(path)]).toEqual([path, before]);
  }
  await expect(send('apply', accented)).rejects.toThrow('not in UTF-8');
  expect(bytesOf('page.js')).toEqual(legacy);
});

test('a fix follows moved lines, and refuses edited ones, a secret and a link', async () => {
  const source = `opening(file);\nconst key = '${TOKEN}';\nreading(file);\na();\nb();\nc();\nd();\nclosing(file);\n`;
  const guard = fixOf('a.js', 1, 'opening(file);', 'checking(file);\nopening(file);');
  const close = fixOf('a.js', 8, 'closing(file);', 'await closing(file);');
  const secret = fixOf('b.js', 1, "const other = '[MASKED]';", "let other = '[MASKED]';");
  const files = { 'a.js': source, 'b.js': `const other = '${TOKEN}';\n` };
  const { repo, councils, session, findingOf, send } = await reviewed(files, [guard, close, secret]);
  const { run, context } = session;
  const edit = (from, to) => repo.write({ 'a.js': repo.read('a.js').replace(from, to) });
  await expect(send('apply', secret)).rejects.toThrow('no exact replacement');
  const { file } = await previewSuggestion(findingOf(guard), run.state, context.folders);
  expect(file.hunks[0].lines.slice(0, 3)).toEqual(['+checking(file);', ' opening(file);', " const key = '[MASKED]';"]);
  await expect(session.send({ type: 'apply', finding: findingOf(guard).id, shown: 'another' })).rejects.toThrow(
    'meanwhile',
  );

  edit('opening', 'checking(file);\nopening');
  await expect(send('apply', guard)).rejects.toThrow('already');
  repo.write({ 'a.js': source });
  await send('apply', guard);
  edit('closing(file)', 'closing(other)');
  await expect(send('apply', close)).rejects.toThrow('have changed since the review');
  edit('closing(other)', 'closing(file)');
  await send('apply', close);
  expect(repo.read('a.js')).toBe(`checking(file);\n${source.replace('closing', 'await closing')}`);
  expect([findingOf(close).status, toBuild(run.state.findings)]).toEqual(['standing', [findingOf(secret).id]]);

  edit('await closing', 'await  closing');
  await expect(session.send({ type: 'undo' })).rejects.toThrow('have been edited since');
  await send('reopen', guard);
  expect(repo.read('a.js')).toBe(source.replace('closing', 'await  closing'));
  await session.send({ type: 'undo' });
  expect(repo.read('a.js')).toContain('checking');
  // Lines that the user put back by hand leave only the record to mend.
  repo.write({ 'a.js': source });
  await send('reopen', close);
  expect([repo.read('a.js'), findingOf(close).triage.applied]).toEqual([source, undefined]);

  const outside = join(tempFolder(), 'a.js');
  renameSync(join(repo.root, 'a.js'), outside);
  symlinkSync(outside, join(repo.root, 'a.js'));
  await expect(send('apply', close)).rejects.toThrow('through a link');
  renameSync(outside, join(repo.root, 'a.js'));
  const { state } = (await councils.convene('Review this change.', null)).run;
  expect([state.lineage.kind, state.findings.some(({ triage }) => triage.applied)]).toEqual(['reused', false]);
});

test.each([
  ['moved far', 'abXcd', 2, 'cdabqXq', 5],
  ['moved, with a copy', 'aXbcXd', 4, 'qqaXbcXd', 6],
  ['edited, with a copy left', 'aXbcXd', 1, 'aYbcXd', undefined],
  ['edited, with the copy next to it', 'XX', 0, 'YX', undefined],
  ['copied since', 'aXb', 1, 'cXdaXb', 4],
  ['among copies, with nothing around them left', 'aXbXc', 1, 'pXqXr', undefined],
])('a line that was %s', (_name, text, start, now, found) => {
  expect(locate({ text: text.split(''), start, length: 1, isWhole: true }, now.split(''))?.start).toBe(found);
});
