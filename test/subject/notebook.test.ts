import { generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lineOnDisk } from '../../components/run/editor.ts';
import { findFolders } from '../../src/config/folders.ts';
import { replacementOf } from '../../src/engine/replacement.ts';
import { inRealFile, locationOf } from '../../src/findings/finding.ts';
import { placeInPatch } from '../../src/hosts/post/anchor.ts';
import { renderSarif } from '../../src/report/ci/sarif.ts';
import { resultOf } from '../../src/report/result/result.ts';
import { placeOf } from '../../src/report/words/findings.ts';
import { floorChecksOf } from '../../src/subject/floor/checks.ts';
import { readNotebook } from '../../src/subject/notebook.ts';
import { SKIPPED } from '../../src/subject/skip.ts';
import { openWorkspace } from '../../src/subject/workspace/open.ts';
import { holdCouncil, injection } from '../support/council.ts';
import { createRepo } from '../support/repo.ts';
import { opinion } from '../support/seats.ts';
import { noise } from '../support/secrets.ts';
import { diffOf, freeze, TOKEN } from '../support/subject.ts';

const QUERY = 'rows = db.query("SELECT * FROM users WHERE id = " + user)';
const plot = () => ({
  output_type: 'display_data',
  data: { 'image/png': Array.from({ length: 500 }, () => noise(80)).join('') },
});
const printed = (text) => ({ output_type: 'stream', text: text.split(/(?<=\n)/) });
const cell = (source, outputs = [plot()]) => ({
  cell_type: 'code',
  metadata: {},
  outputs,
  source: source.split(/(?<=\n)/),
});
const notebook = (cells, indent = 1) => `${JSON.stringify({ cells, metadata: {}, nbformat: 4 }, null, indent)}\n`;
const lineOf = (text, part) => text.split('\n').findIndex((line) => line.includes(part)) + 1;
const piped = (text) => ({ kind: 'piped', bytes: Buffer.from(text) });

test('a notebook is its source in a change, a patch, a document and the workspace', async () => {
  const repo = createRepo({
    'edited.ipynb': notebook([cell('a = 1\nb = 2')]),
    '.gitattributes': '*.ipynb linguist-vendored\n',
    'rerun.ipynb': notebook([cell('same()')]),
    'gone.ipynb': notebook([cell('gone()')]),
    'still.ipynb': notebook([cell('still()')]),
  });
  repo.write({
    'edited.ipynb': notebook([cell('a = 1\nb = 2\nc = "3"')]),
    'rerun.ipynb': notebook([cell('same()')]),
    'gone.ipynb': null,
    'new.ipynb': notebook([cell('new()')], 0).trim(),
    'broken.ipynb': '{"cells": [\n',
  });
  const limit = { max_bytes: 1000 };
  const change = await freeze(repo.root, 'branch', limit);
  repo.git('add', '-A');
  for (const subject of [change, await freeze(repo.root, piped(`${repo.git('diff', 'HEAD')}\n`), limit)]) {
    expect(diffOf(subject)).toEqual({
      'edited.ipynb': [' # %%', ' a = 1', ' b = 2', '+c = "3"'],
      'rerun.ipynb': SKIPPED.outputs,
      'gone.ipynb': ['-# %%', '-gone()'],
      'new.ipynb': ['+# %%', '+new()'],
      'broken.ipynb': ['+{"cells": ['],
    });
    expect(JSON.stringify(subject)).not.toContain('image/png');
  }
  for (const selection of [{ kind: 'files', paths: ['still.ipynb'] }, piped(repo.read('still.ipynb'))])
    expect(Object.values(diffOf(await freeze(repo.root, selection, limit)))).toEqual([['+# %%', '+still()']]);

  const workspace = await openWorkspace(change, await findFolders(repo.root));
  for (const [path, text] of Object.entries({ 'still.ipynb': '# %%\nstill()\n', 'new.ipynb': '# %%\nnew()\n' }))
    expect([workspace.read(path), readFileSync(join(workspace.folder, path), 'utf8')]).toEqual([text, text]);
  await workspace.release();
});

test.each([
  ['one string', '{"cells":[{"cell_type":"code","source":"a\\r\\nb\\rc"}]}', '# %%\na\nb␍c\n'],
  ['a line in pieces', '{"cells":[{"cell_type":"code","source":["ev","al()\\n","b"]}]}', '# %%\neval()\nb\n'],
  ['a key twice', '{"cells":[{"cell_type":"code","source":"shown","source":"run"}]}', '# %%\nrun\n'],
  ['format 3', '{"worksheets":[{"cells":[{"cell_type":"code","input":["a"]}]}]}', '# %%\na\n'],
  [
    'an image in Markdown',
    `{"cells":[{"cell_type":"markdown","metadata":{"tags":["x"]},"source":"![](data:image/png;base64,${'A'.repeat(300)})"}]}`,
    '# %% [markdown] tags=["x"]\n![](data:image/png;base64,[left out])\n',
  ],
  ['source of another type', '{"cells":[{"cell_type":"code","source":{"a":"run"}}]}', undefined],
  ['both formats', '{"cells":[],"worksheets":[{"cells":[{"cell_type":"code","input":"run"}]}]}', undefined],
  ['text after it', '{"cells":[]}\nrun()', undefined],
  ['no end of brackets', '['.repeat(100_000), undefined],
])('reading a notebook with %s', (_, json, text) => {
  expect(readNotebook(Buffer.from(json))?.text).toBe(text);
});

test('the floor reads source and outputs, and reports each hit once at its real line', async () => {
  const other = TOKEN.replace('wWPw', 'xK7q');
  const key = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
  const outputs = [printed(key), { output_type: 'stream', text: `token:\n${other}\n` }];
  const json = notebook([cell(`login("${TOKEN}")\neval(text)`), cell('show()', outputs)]);
  const subject = await freeze(createRepo().write({ 'a.ipynb': json }).root);
  const rule = { id: 'eval', pattern: 'eval\\(', title: 'eval', dimension: 'security' };
  const lines = floorChecksOf(subject, [rule]).flatMap(({ hits }) => hits.map(({ line }) => line));
  expect(lines).toEqual([TOKEN, key.split('\n')[1], other, 'eval('].map((part) => lineOf(json, part)));
  for (const secret of [TOKEN, other, key.split('\n')[1]]) expect(JSON.stringify(subject)).not.toContain(secret);
});

test('a quote of source holds, is reported at its real line, and its fix is no replacement', async () => {
  const json = notebook([cell('import db'), cell(`user = input()\n${QUERY}`)]);
  const caller = notebook([cell('setup()'), cell('report(rows, "all")')]);
  const repo = createRepo({ 'a.ipynb': notebook([cell('import db')]), 'b.ipynb': caller }).write({ 'a.ipynb': json });
  const fix = '```python\nrows = db.get(user)\n```';
  const findings = [
    injection({ path: 'a.ipynb', line: 5, quote: QUERY, fix }),
    injection({ path: 'b.ipynb', line: 4, quote: 'report(rows, "all")', title: 'Prints all', severity: 'low' }),
  ];
  const { state } = await holdCouncil(
    { gemini: { opinion: opinion(findings) }, codex: { opinion: opinion(findings) } },
    { repo },
  );
  const [found, outside] = state.findings;
  const line = lineOf(json, 'SELECT');
  expect([locationOf(found.evidence), inRealFile(found.evidence).line]).toEqual([`a.ipynb:${line}`, line]);
  expect(locationOf(outside.evidence)).toBe(`b.ipynb:${lineOf(caller, 'report(')}`);
  expect([found.fix, replacementOf(found, state)]).toEqual([fix, null]);
  const rerun = notebook([cell('import db', [plot(), plot()]), cell(`user = input()\n${QUERY}`)]);
  const file = join(createRepo(null).write({ 'a.ipynb': rerun }).root, 'a.ipynb');
  expect(lineOnDisk(file, found.evidence)).toBe(lineOf(rerun, 'SELECT'));

  const result = resultOf(state);
  expect(placeOf(result.findings[0])).toBe(`a.ipynb:${line} (cell 2)`);
  const [{ locations }] = JSON.parse(renderSarif(result)).runs[0].results;
  expect(locations[0].physicalLocation.region).toMatchObject({ startLine: line, endLine: line });
  expect(placeInPatch(result.findings[0].evidence, repo.git('diff'))?.anchor).toMatchObject({
    side: 'new',
    first: line,
    last: line,
  });
});
