import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { assetPath } from '../../../src/assets.ts';
import { routeRequest } from '../../../src/config/presets/routing.ts';
import { projectOf, refusal } from '../support.ts';

const builtIn = await projectOf({});
const index = await builtIn.presets();
const presets = index.all();
const route = (request, more) => routeRequest({ request, presets: index, chosen: null, change: null, ...more });

test.each([
  ['Security review of this change', 'code-review'],
  ['Review this investment', 'investment'],
  ['How does the market look today?', 'market-regime'],
  ['Convene a council on this direction', 'planning'],
  ['Review the PRD for the merge feature', 'planning'],
  ['review', 'code-review'],
  ['Any RISKS in these PRs?', 'code-review'],
  ['What are the dangers and risks of this deal?', 'risk-assessment'],
  ['go/no-go for Friday', 'project-gate'],
  ['Are equities cheap?', 'market-regime'],
  ['Review src/market.ts', 'code-review'],
  ['Review docs/plan.md', 'planning'],
  ['このPRを見て', 'code-review'],
  ['Is the supermarket an ideal gateway for our product?', 'default'],
  ['', 'default'],
])('%j goes to %s', (request, preset) => {
  expect(route(request).preset).toBe(preset);
});

test('a choice decides first, then a code subject, and the reason is given', async () => {
  expect(route('market', { chosen: 'Planning', change: '--staged' })).toEqual({
    preset: 'planning',
    because: '--preset',
  });
  expect(route('market', { change: '--mode ci' })).toEqual({ preset: 'code-review', because: '--mode ci' });
  expect(route('The macro market').because).toBe('the words "macro", "market"');
  expect(await refusal(() => route('', { chosen: 'planing' }))).toContain('Did you mean "planning"?');
});

test('the seven presets have their weights, bands and behaviour', () => {
  const rows = presets.map((preset) =>
    [
      preset.name,
      preset.dimensions.map(({ weight }) => weight).join(' '),
      preset.verdicts.map(({ min }) => min).join(' '),
      preset.roles.map(({ prefer, weight }) => `${prefer}×${weight}`).join(' '),
      ['code', 'gate', 'web', 'skeptic'].filter((key) => preset[key]).join(' '),
    ].join('|'),
  );
  expect(rows).toEqual([
    'code-review|25 20 25 20 10||gemini×1 codex×2|code gate',
    'market-regime|25 20 20 20 15|80 60 40 20 0|gemini×1 codex×1|web',
    'investment|25 25 20 15 15|80 60 40 20 0|gemini×1 codex×1|web',
    'risk-assessment|25 30 20 15 10|80 60 40 20 0|gemini×1 codex×1|',
    'project-gate|25 20 20 20 15|90 80 70 60 0|gemini×1 codex×2|gate',
    'planning|25 25 20 20 10|90 80 70 60 0|gemini×1 codex×1|skeptic',
    'default|25 25 20 15 15|80 60 40 20 0|gemini×1 codex×1|',
  ]);
  expect(presets[5].fallback_roles.map(({ persona }) => persona.title)).toEqual(['CTO', 'UX', 'Security']);
});

test('every persona is a short brief in the second person', async () => {
  for (const file of readdirSync(assetPath('personas'))) {
    const { brief } = await builtIn.persona(file.replace('.md', ''));
    expect(brief, file).toMatch(/^You( \S+){49,109}$/);
  }
});

test.each([
  ["jwt.sign(claims, '', { algorithm: 'none' })", 'unsigned-token'],
  ['header = {"alg": "none"}', 'unsigned-token'],
  ["jwt.verify(token, key, { algorithms: ['HS256', 'none'] })", 'unsigned-token'],
  ["process.env.NODE_TLS_REJECT_UNAUTHORIZED = '0';", 'tls-off-for-process'],
  ['return eval(req.query.sum);', 'eval-of-request'],
  ["if (header.alg === 'none') throw new Error();", undefined],
  ["// never accept alg: 'none'", undefined],
  ["compress(data, { algorithm: 'none' })", undefined],
  ["if (process.env.NODE_TLS_REJECT_UNAUTHORIZED === '0') warn();", undefined],
  ['ast.literal_eval(request.args["a"])', undefined],
])('the forbidden pattern in %j is %s', (line, id) => {
  expect(presets[0].forbidden.find(({ pattern }) => new RegExp(pattern).test(line))?.id).toBe(id);
});

test('a project adds and extends presets', async () => {
  const project = await projectOf({
    '.council/presets/code-review.yaml':
      'allow: eval-of-request, tls-off-for-process\nforbidden:\n  - { id: only, pattern: x, title: T, dimension: Style }',
    '.council/presets/Legal.yml':
      '\uFEFFextends: Planning\r\nkeywords: contract, 契約\r\nroles:\r\n  - persona: Lawyer\r\n',
    '.council/presets/planning.yaml': '',
    '.council/personas/lawyer.md': '\uFEFF# Counsel\r\n\r\nYou read the small print.\r\n',
  });
  expect((await project.preset('code-review')).forbidden.map(({ id }) => id)).toEqual(['only', 'unsigned-token']);
  expect(await project.preset('planning')).toEqual(presets[5]);
  expect(await project.preset('legal')).toMatchObject({
    roles: [{ persona: { title: 'Counsel', brief: 'You read the small print.' }, prefer: null, weight: 1 }],
    fallback_roles: null,
    skeptic: true,
  });
  const all = { presets: await project.presets() };
  const routes = ['risky contracts', 'この契約は', 'the plan'].map((request) => route(request, all).preset);
  expect(routes).toEqual(['legal', 'legal', 'planning']);
});

test.each([
  ['roles:\n  - persona: secruity', /a.yaml:2.*\nDid you mean "security"/],
  ['\ndimensions: [{ id: a, weight: 60 }]', /a.yaml:2.*\n.*add up to 60/],
  ['verdicts: [{ label: Yes, min: 50 }]', /min: 0/],
  ['forbidden:\n  - { id: a, pattern: "(", title: T, dimension: cost }', /a.yaml:2.*\nInvalid regular expression/],
  ['forbidden:\n  - { id: a, pattern: x, dimension: cost }', /a.yaml:2: forbidden\[0\].title is missing/],
  ['extends: b', /extends itself/],
])('the preset %j is refused', async (text, expected) => {
  const project = await projectOf({ '.council/presets/a.yaml': text, '.council/presets/b.yaml': 'extends: a' });
  expect(await refusal(() => project.preset('a'))).toMatch(expected);
});
