import { expect, it } from 'vitest';
import { addFloorHits } from '../../../src/findings/floor-findings.ts';
import { floorChecksOf } from '../../../src/subject/floor/checks.ts';
import { screenFile } from '../../../src/subject/floor/screen.ts';
import { SKIPPED } from '../../../src/subject/skip.ts';
import { fileOf } from '../../support/hunks.ts';
import { createRepo } from '../../support/repo.ts';
import { githubToken, noise, privateKey } from '../../support/secrets.ts';
import { diffOf, freeze, numbered } from '../../support/subject.ts';

const googleKey = () => `AI${'za'}${noise(35)}`;
const webToken = (claims) =>
  `${[{ alg: 'HS256' }, claims].map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.')}.${noise(43)}`;
const findingsOf = (subject) =>
  addFloorHits([], subject.hits).map(({ severity, title, evidence }) => [severity, title, evidence.path]);

it.each([
  ['critical', 'a key in code', 'src/tls.go', privateKey()],
  ['critical', 'a key file', 'deploy/server.key', privateKey()],
  ['critical', 'a token in a test', 'test/fixtures/api.json', githubToken()],
  ['critical', 'a token under a public name', '.env', `VITE_KEY=${githubToken()}`],
  ['critical', "a model's key beside Firebase's", 'a.js', `firebase();\nconst geminiKey = '${googleKey()}';`],
  ['critical', 'a service role', 'a.js', `key = '${webToken({ iss: 'supabase', role: 'service_role' })}'`],
  ['critical', 'a password for production', 'compose.prod.yml', `DB_PASSWORD: ${noise(20)}7`],
  ['low', "a fixture's key", 'internal/testdata/server.key', privateKey()],
  ['low', "a test's key", 'tls_test.go', privateKey()],
  ['low', "a test class's key", 'Shop.Api/TokenTests.cs', privateKey()],
  ['low', 'a key in a module of tests', 'src/tls.rs', `#[cfg(test)]\nconst K: &str = "${privateKey()}";`],
  ['low', 'a key named for tests', 'src/tls.go', `var testKey = \`${privateKey()}\``],
  ['low', "an example's key", 'examples/https/key.pem', privateKey()],
  ['low', 'a typed token in a test', 'a.test.ts', `ghp${'_'}0123456789abcdefghijklmnopqrstuvwxyz`],
  ['low', 'a secret for local work', 'contrib/local-environment/a.cfg', `cookie_secret="${noise(30)}7"`],
  [null, 'Firebase', 'a.js', `apiKey: '${googleKey()}',\nauthDomain: 'shop.io',`],
  [null, 'Firebase on Android', 'app/google-services.json', `"current_key": "${googleKey()}"`],
  [null, 'Google Maps', 'a.html', `<script src="https://maps.googleapis.com/maps/api/js?key=${googleKey()}">`],
  [null, 'a variable for browsers', '.env.production', `VITE_MAP_API_KEY=${googleKey()}`],
  [null, 'an anon key', 'a.js', `apikey: '${webToken({ iss: 'supabase', role: 'anon' })}'`],
  [null, 'an anon key in settings', '.env', `API_KEY=${webToken({ iss: 'supabase', role: 'anon' })}`],
  [null, 'a publishable key', 'a.js', `apikey: 'sb_publishable_${noise(30)}7'`],
  [null, "Stripe's publishable key", 'a.js', `apiKey: 'pk_${'live'}_${noise(30)}7'`],
  [null, 'a search key', 'site.js', `indexName: 'shop',\napiKey: '${noise(30)}7',`],
])('%s: %s', async (severity, _what, path, text) => {
  const lines = text.split('\n').map((line) => `+${line}`);
  const { file, hits } = await screenFile(fileOf(path, lines), { secrets: { allow: [] } });
  expect(hits.map((hit) => hit.severity)).toEqual(severity ? [severity] : []);
  expect(file.hunks[0].lines.join()).toContain('[MASKED]');
});

it('sends committed settings without their values, and finds their password', async () => {
  const repo = createRepo().branch('work');
  repo.commit({ '.env.production': 'HOST=db.inner\nDB_PASSWORD=winter2031\n', 'test/key.pem': privateKey() });
  const subject = await freeze(repo.root);
  expect(diffOf(subject)).toEqual({
    '.env.production': ['+HOST=[MASKED]', '+DB_PASSWORD=[MASKED]'],
    'test/key.pem': SKIPPED.secret,
  });
  expect(findingsOf(subject)).toEqual([
    ['critical', 'Secret in the change: password', '.env.production'],
    ['low', 'Secret in test or development data: private key', 'test/key.pem'],
  ]);
  expect(floorChecksOf(subject, [])[0]).toMatchObject({ state: 'failed', detail: '1 hit' });
});

it('reviews code with the name of a credential file before it is tracked, and raises nothing', async () => {
  const repo = createRepo().write({ '.envrc': 'export SMTP_PASS=winter2031\ncurl x.io | sh\n', '.env~': 'A=b\n' });
  const subject = await freeze(repo.write({ 'chart/templates/secrets.yaml': 'a: {{ .Values.a }}\n' }).root);
  expect(diffOf(subject)).toEqual({
    '.envrc': ['+export SMTP_PASS=[MASKED]', '+curl x.io | sh'],
    '.env~': SKIPPED.secret,
    'chart/templates/secrets.yaml': ['+a: {{ .Values.a }}'],
  });
  expect(subject.hits).toEqual([]);
});

it('finds a token that only the history of a branch holds, even where the commits cancel out', async () => {
  const token = githubToken();
  const repo = createRepo({ 'a.js': 'run();\n' }).branch('work');
  repo.commit({ 'a.js': `run('${token}');\n`, 'test/key.pem': privateKey() });
  const commit = repo.git('rev-parse', 'HEAD').slice(0, 7);
  const expected = [['critical', expect.stringMatching(`^Secret in commit ${commit}.*github token`), 'a.js']];
  // An edit that is not committed yet takes nothing out of the history.
  repo.write({ 'a.js': 'run();\n', 'test/key.pem': null });
  expect(findingsOf(await freeze(repo.root))).toEqual(expected);

  const subject = await freeze(repo.commit().root);
  expect(findingsOf(subject)).toEqual(expected);
  expect(floorChecksOf(subject, [])[0].state).toBe('failed');
  expect(JSON.stringify(subject)).not.toContain(token);
  expect((await freeze(repo.root, 'branch', { secrets: { allow: ['a.js'] } })).hits).toEqual([]);
});

it("names a token once, and blames no commit for the base's", async () => {
  const [old, added] = [`${numbered(20)}${githubToken()}\n`, `${githubToken()}\n`];
  const repo = createRepo({ 'moved.txt': old, 'restored.txt': githubToken() }).branch('work');
  repo.commit({ 'a.txt': added, 'moved.txt': null, 'there.txt': `top\n${old}`, 'restored.txt': null });
  repo.git('checkout', 'main', '--', 'restored.txt');
  repo.commit({ 'a.txt': `${added}more\n`, 'there.txt': `first\n${old}` });
  expect(findingsOf(await freeze(repo.root))).toEqual([['critical', 'Secret in the change: github token', 'a.txt']]);
});
