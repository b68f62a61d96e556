import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CouncilError } from '../../../src/common/errors.ts';
import { parsePlan } from '../../../src/workflows/phase/plan/parse.ts';

const parse = (text) => parsePlan(text, 'PLAN.md');
const titles = (text) => parse(text).phases.map(({ title }) => title);
const only = (body) => parse(`## Phase 1: A\n${body}\n## Phase 2: B`).phases[0];

test.each([
  ['phase headings', '# Plan\n## Phase 1: Store\n## Phase 2: Serve'],
  ['dashes, emoji and ticks', '## 🚀 Phase 1 — Store\n## [x] **Phase 2** - Serve'],
  ['steps', '### Step 1. Store\n### Step 2) Serve'],
  ['slices in letters', '## Slice A: Store\n## Slice B: Serve'],
  ['P numbers', '## P0 Store\n## P1: Serve'],
  ['Roman numbers and words', '## Phase I: Store\n## Phase Two: Serve'],
  ['no numbers', '## Phase: Store\n## Phase: Serve'],
  ['numbered headings', '# Plan\n## 1. Store\n### 1.1 Table\n## 2. Serve\n## Notes'],
  ['numbered headings over steps', '## 1. Store\n### Step 1: a\n## 2. Serve\n### Step 1: b'],
  ['numbered chapters around them', '## 1. Overview\n## 2. Implementation\n### 2.1 Store\n### 2.2 Serve\n## 3. Risks'],
  ['bold lines', '# Plan\n**Phase 1: Store**\n**Goal:** x\n\n**Phase 2:** Serve'],
  ['bold numbers', '**1. Store**\ntext\n\n**2. Serve**'],
  ['checkboxes', '- [x] Phase 1: Store\n  - [ ] Step 1: a\n- [ ] **Phase 2**: Serve'],
  ['underlined headings', 'Phase 1: Store\n-----\ntext\n\nPhase 2: Serve\n-----'],
  [
    'nested steps',
    '## Phase 1: Store\n### Step 1: a\n### Phase 1.1: b\n### Phase 1 tests\n## Phase 2: Serve\n### Step 1: c',
  ],
  ['steps at the same level', '## Phase 1: Store\n## Step 1: a\n## Phase 2: Serve\n## Step 1: b'],
  ['an overview first', '## Overview\n- Phase 1: Store\n- Phase 2: Serve\n## Phase 1: Store\n## Phase 2: Serve'],
  ['a title that says phase', '# Phase 2 of the move\n## Step 1: Store\n## Step 2: Serve'],
  ['a heading that slipped a level', '## Phase 1: Store\n### Phase 2: Serve'],
  ['fences', '## Phase 1: Store\n````md\n```\n## Phase 7: No\n```\n````\n~~~\n# Phase 8\n~~~\n## Phase 2: Serve'],
  ['comments and front matter', '---\ntitle: x\n---\n## Phase 1: Store\n<!--\n## Phase 9: No\n-->\n## Phase 2: Serve'],
  ['numbered items that have their own files', '1. **Store**\n   - Files: a.js\n2. **Serve**\n   - Files: b.js'],
  ['plain headings that have their own files', '## Why\n## Store\nFiles: a.js\n## Serve\nFiles: b.js\n## Risks'],
  ['a remark after the number', '## Phase 1 (2 days): Store\n## Phase 2: Serve'],
  ['a BOM and CRLF', '\uFEFF## Phase 1: Store\r\n\r\n## Phase 2: Serve\r\n'],
  ['words that only begin alike', '## Phase 1: Store\n## Phase 2: Serve\n## Phased rollout\n## Steps not taken'],
])('finds the phases of a plan with %s', (_, text) => {
  expect(titles(text)).toEqual(['Store', 'Serve']);
});

test('a plan with no phases is one phase', () => {
  const { phases } = parse('# Fix login\nPhase 2 comes later.\n## Steps\n1. a\n2. b\n## Verification\n- `npm test`');
  expect(phases).toMatchObject([{ id: 'phase-1', title: 'Fix login', verification: ['npm test'] }]);
});

test.each([
  ['## Phase 1: A\n## Phase 1: B', /numbers two phases alike.*line 1.*line 2/],
  ['## Phase 1: A\n```\n## Phase 2: B', /PLAN.md:2 opens a code fence/],
  ['## 1. Overview\n## 2. Storage\n## 3. API', /phases or chapters/],
  [' \n', /is empty/],
])('says what is unclear in %j', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

const FIELDS = {
  goal: 'Keep notes.',
  allowed_paths: ['src/a.js', 'test/'],
  verification: ['npm test', 'npm run lint'],
  acceptance_criteria: ['It saves'],
  non_goals: ['Search'],
};

test.each([
  '### Goal\nKeep notes.\n### Files\n- `src/a.js` (new)\n- test/\n### Verification\n```bash\n# all\nnpm test\nnpm run \\\n  lint\n```\n### Acceptance criteria\n- [ ] It saves\n### Non-goals\n- Search',
  '**Goal:** Keep notes.\n**Files**: src/a.js, test/\n**Verify:** `npm test` and `npm run lint`\n**Done when:** It saves\n**Out of scope:** Search\n\nLater, `npm publish`.',
  '- Goal: Keep notes.\n- Allowed paths:\n  - Create: `./src/a.js:10-20`\n  - Test: `test/`\n- Verification:\n  - npm test\n  - npm run lint\n  - It saves\n- Non-goals: Search\n- Then tidy up',
  'Keep notes.\n\n**Files:**\n- Modify: `src/a.js`\n- Test: `test/`\n\n#### Automated Verification:\n- [ ] Tests pass: `npm test`\n```console\n$ npm run lint\nok\n```\n#### Manual Verification:\n- [ ] It saves\n#### Non-goals\nSearch',
])('reads the fields of %j', (body) => {
  expect(only(body)).toMatchObject(FIELDS);
});

test('names in prose, code samples and commands that should fail are not run', () => {
  const body =
    '### Verification\n- `parse()` in `src/a.js` gives `null`\n- make sure it works\n- `npm run dev` shows it\n- `npm run watch`\n- `npm test` fails at first\n```js\nrun()\n```';
  expect(only(body).verification).toEqual([]);
});

test.each([
  'Verification: `go test ./...`, `mylint run`',
  'Verification: run `go test ./...` and then `mylint run`.',
  '**Checks:** `go test ./...`; `mylint run` must pass',
  'Verification:\n1. `go test ./...`\n2. `mylint run`',
  'Verification:\n```sh title="checks"\ngo test ./...\n```\n```\nmylint run\n```',
  'Done when: `go test ./...` and `mylint run` both pass',
])('every command of %j is run', (body) => {
  expect(only(body).verification).toEqual(['go test ./...', 'mylint run']);
});

test.each([
  'Verification: `go test ./...`, and see that `mylint run` has nothing to say',
  'Verification: go test ./..., mylint run',
  'Verification:\n- `go test ./...`\n- `mylint run` fails on the sample',
  'Verification: `go test ./...`\n```fish2\nmylint run\n```',
  'Verification: `go test ./...`\nLint: `npx mylint run`',
])('the command that %j leaves in doubt is named', (body) => {
  const { phases, notes } = parse(`## Phase 1: A\n${body}\n## Phase 2: B`);
  expect(phases[0].verification).toEqual(['go test ./...']);
  expect(notes).toEqual([expect.stringMatching(/^Line \d: `.*mylint run` is not run, as /)]);
});

test('a command keeps the lines that set it up', () => {
  expect(only('Verification:\n```sh\ncd web\nnpm test\n```').verification).toEqual(['cd web && npm test']);
  expect(only('Verification: `cd web`, then `npm test`').verification).toEqual(['cd web && npm test']);
});

test('a closing section is no part of the last phase', () => {
  const { phases, context, notes } = parse(
    '## Phase 1: A\n## Phase 2: B\nVerify: `make b`\n## Verification\n`make all`\n## Risks\nFiles: x.js',
  );
  expect(phases[1]).toMatchObject({
    verification: ['make b'],
    allowed_paths: [],
    text: '## Phase 2: B\nVerify: `make b`',
  });
  expect(context).toContain('Risks');
  expect(notes).toEqual([expect.stringContaining('make all')]);
});

test('nor is a bold one after bold phases', () => {
  const { phases } = parse('**Phase 1: A**\n\n**Phase 2: B**\nVerify: `make b`\n\n**Rollout**\nRun: `make deploy`');
  expect(phases[1].verification).toEqual(['make b']);
});

test('any mix of lines gives distinct phases or an explanation, whatever the line ends', () => {
  const line = fc.constantFrom(
    '## Phase 1: A',
    '## Phase 2',
    '### Step 1',
    '**Phase 3**',
    '## 1. X',
    '## 2. Y',
    '```',
    'Files: a.js',
    '- `npm test`',
    '### Verification',
    '---',
    '',
    'text',
  );
  const read = (text) => {
    try {
      return parse(text).phases;
    } catch (error) {
      expect(error).toBeInstanceOf(CouncilError);
      return null;
    }
  };
  const property = fc.property(fc.array(line, { maxLength: 14 }), (lines) => {
    const phases = read(lines.join('\n'));
    expect(read(lines.join('\r\n'))).toEqual(phases);
    if (phases) expect(new Set(phases.map(({ id }) => id)).size).toBe(Math.max(1, phases.length));
  });
  fc.assert(property, { seed: 8, numRuns: 200 });
});

test('only checks that must succeed are run, wherever the phase asks for them', () => {
  const steps = [
    '### Task 1: Retry',
    '**Goal**: Retry calls',
    '- [ ] T001 Write it',
    'Run: `pytest -k red`\nExpected: FAIL with "not defined"',
    'Run: `grep -r old_name src`\nExpected: no matches',
    'Run: `./check all`\nExpected: PASS, no failures',
    'Run: `git commit -am "Add retry"`',
    'Verification:\n- No test fails: `make test`',
    'Done when:\n- `npm run lint` passes\n- `npm run export` prints CSV',
  ];
  expect(parsePlan(steps.join('\n\n'), 'plan.md').phases).toMatchObject([
    { goal: 'Retry calls', verification: ['./check all', 'make test', 'npm run lint'] },
  ]);
});
