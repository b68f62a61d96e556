import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { isSecretFile } from '../../../src/common/secret-files.ts';
import { maskAgain, screenFile } from '../../../src/subject/floor/screen.ts';
import { cover, findSureSecrets, MASK, maskFile, maskSecrets, scanSecrets } from '../../../src/subject/secrets/scan.ts';
import { withOwnSecrets } from '../../../src/subject/secrets/scope.ts';
import { fileOf } from '../../support/hunks.ts';
import { githubToken, noise, privateKey } from '../../support/secrets.ts';

const config = { secrets: { allow: [] } };

afterEach(() => vi.unstubAllEnvs());

describe('a sure secret', () => {
  it.each([
    ['github token', 'use(@)', githubToken()],
    ['github token', 'use(@) // secretlint-disable-line', githubToken()],
    ['AWS access key', 'id = "@"', `AK${'IA'}${noise(16).toUpperCase()}`],
    ['credential', 'aws_secret_access_key = "@"', noise(40)],
    ['Google API key', 'fetch("/v1?key=@")', `AI${'za'}${noise(35)}`],
    ['Stripe key', "stripe('@')", `sk_${'live'}_${noise(24)}`],
    ['slack token', 'post(@)', `xox${'b'}-1234567890-9876543210-${noise(24)}`],
    ['password', 'const dbPassword: string = "@";', `${noise(14)}!7`],
    ['credential', 'export CLIENT_SECRET=@', `${noise(29)}7`],
    ['password in an address', 'postgres://app:@@db.shop.io/main', `${noise(19)}7`],
  ])('%s in %s is masked and listed', async (kind, line, value) => {
    const { masked, secrets } = await scanSecrets(`first\n${line.replace('@', value)}\n`, 'src/app.ts');
    expect(masked).toBe(`first\n${line.replace('@', MASK)}\n`);
    expect(secrets).toMatchObject([{ kind, line: 2 }]);
    expect(JSON.stringify(secrets)).not.toContain(value);
  });

  it('is masked wherever the same work repeats it, and in no other', async () => {
    const value = noise(20);
    await withOwnSecrets(async () => {
      expect(await maskSecrets(`saw ${value}`)).toBe(`saw ${value}`);
      await scanSecrets(`DB_PASSWORD=${value}\nHOME_PAGE=https://www.shop.io/start`, '.env');
      expect(await maskSecrets(`saw x${value}x at https://www.shop.io/start`)).toBe(
        `saw x${MASK}x at https://www.shop.io/start`,
      );
      expect(await withOwnSecrets(() => maskSecrets(value))).toBe(value);
    });
    expect(await maskSecrets(value)).toBe(value);
  });

  it('leaves JSON valid', async () => {
    const answer = JSON.stringify({ quote: `password = "${noise(16)}"`, key: `${privateKey()}\n` });
    const { quote, key } = JSON.parse(await maskSecrets(answer));
    expect(quote).toBe(`password = "${MASK}"`);
    expect(key.split('\n').slice(1, -2)).toEqual([MASK, MASK, MASK]);
  });
});

it.each([
  ['src/app.py', 'password = "@"', 'hunter22'],
  ['compose.yaml', '  POSTGRES_PASSWORD: @', 'letmein99'],
  ['test/login.test.ts', 'password: "@"', noise(20)],
  ['.env', 'MAPS_KEY=@', `7${noise(30)}`],
  ['src/app.py', 'password = "@"', '#1Dr@gon!'],
  ['src/page.ts', 'nextToken = "@"', noise(30)],
  ['src/web.ts', 'firebase({ key: "@" })', `AI${'za'}${noise(35)}`],
  ['src/db.ts', 'mysql://root:@@localhost/app', noise(16)],
  ['src/db.ts', 'mysql://root:@@localhost/app', 'mmOYzxVreNbOfHkH'],
  ['src/api.ts', 'Authorization: Bearer @', `4${noise(30)}`],
])('a doubtful value in %s is masked without a finding', async (path, line, value) => {
  expect(await scanSecrets(line.replace('@', value), path)).toEqual({ masked: line.replace('@', MASK), secrets: [] });
});

it.each([
  'password = getPassword()',
  "password: 'required|string|min:1',",
  "'password' => 'required|regex:/^[a-z0-9]+$/|confirmed',",
  "password: 'min:8', pwd: 'required,min=8,max=64'",
  "password: 'input[type=password]', passwd: 'varchar(255)'",
  "RESET_PASSWORD='reset-password' BYPASS=checks42",
  'lastToken = "?InterpolationInTemplate"',
  'def sign(private_key: "_RSAPrivateKey")',
  '"rule-1password": "12.0.0",',
  'const STORAGE_KEY = "shop-settings-v2";',
  'const token = tokens[index2];',
  'connect(password=password2, token=args.token)',
  'PASSWORD=os.environ["DB_PASSWORD"]',
  'API_KEY=$OTHER_KEY_2',
  'apiKey: process.env.OPENAI_API_KEY,',
  'const API_KEY = "OPENAI_API_KEY_2";',
  'if (password === "") fail({ password: "Required" })',
  'labels = { password: "Contraseña", token: "access_token" }',
  'secret: "{{vault.db2}}"',
  'api_key = "your-api-key-1234567"',
  'privateKey: "./keys/server2.pem"',
  'postgres://user:password@localhost:5432/db',
  'const home = "https://shop.io:8080/@alice"',
  'SG.config.value = 1; const aVeryLongIdentifierIndeed = 2',
  `id = "AK${'IA'}IOSFODNN7EXAMPLE"`,
  `ghp${'_'}${'x'.repeat(36)}`,
  `if (pem.startsWith("-----BEGIN PRIVATE${' '}KEY-----")) strip("-----END PRIVATE${' '}KEY-----")`,
  `"integrity": "sha512-${noise(80)}"`,
])('ordinary code stays as it is: %s', async (line) => {
  expect(await scanSecrets(line, 'src/app.ts')).toEqual({ masked: line, secrets: [] });
});

it('masks the keys of our own environment, but no ordinary word', async () => {
  const value = noise(24);
  vi.stubEnv('SOME_API_KEY', value);
  vi.stubEnv('PGPASSWORD', 'postgres');
  expect(await maskSecrets(`postgres said ${value}`)).toBe(`postgres said ${MASK}`);
});

it('masks tokens alone where only the sure kinds are asked for', async () => {
  const text = `use(${githubToken()});\npassword = "hunter22"\n`;
  expect(cover(text, await findSureSecrets(text))).toBe(`use(${MASK});\npassword = "hunter22"\n`);
  expect(await maskFile(text, 'app.py')).toBe(`use(${MASK});\npassword = "${MASK}"\n`);
});

it('keeps every line of any text', async () => {
  const piece = fc.constantFrom(
    '\n',
    '\r\n',
    '"',
    ' ',
    'password=',
    '://a:',
    '@',
    githubToken(),
    privateKey(),
    noise(50),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 20 }), async (pieces) => {
      const text = pieces.join('');
      expect((await maskSecrets(text)).split('\n')).toHaveLength(text.split('\n').length);
    }),
  );
});

it('tells secret files from templates and programs', () => {
  const secret = ['.env', 'api/.env.production', 'prod.env', 'a/id_ed25519', 'TLS.KEY', '.aws/credentials'];
  const ordinary = ['.env.example', 'src/env.ts', '.env.d.ts', 'id_rsa.pub', 'src/secrets.ts', 'keyboard.json'];
  expect([...secret, ...ordinary].filter(isSecretFile)).toEqual(secret);
});

describe('screening a file', () => {
  it('masks every side of a hunk, and blames added lines only', async () => {
    const file = fileOf('a.ts', [` a(${githubToken()})`, `-b(${githubToken()})`, '+c', `+d(${githubToken()})`]);
    file.hunks[0].heading = `top(${githubToken()})`;
    const screened = await screenFile(file, config);
    expect(screened.file.hunks).toMatchObject([
      { heading: `top(${MASK})`, lines: [` a(${MASK})`, `-b(${MASK})`, '+c', `+d(${MASK})`] },
    ]);
    expect(screened.hits).toMatchObject([{ check: 'secret', path: 'a.ts', line: 3, quote: `d(${MASK})` }]);
  });

  it('finds a private key that replaces another', async () => {
    const [begin, ...before] = privateKey().split('\n');
    const after = privateKey().split('\n').slice(1, -1);
    const end = before.pop();
    const lines = [` ${begin}`, ...before.map((row) => `-${row}`), ...after.map((row) => `+${row}`), ` ${end}`];
    const { file, hits } = await screenFile(fileOf('key.ts', lines), config);
    expect(file.hunks[0].lines.slice(1, -1).map((line) => line.slice(1))).toEqual(Array(6).fill(MASK));
    expect(hits).toMatchObject([{ line: 2, title: expect.stringContaining('private key') }]);
  });

  it.each([0, 1])('masks a private key of which a hunk shows one end (%i)', async (side) => {
    const rows = privateKey().split('\n');
    const shown = side === 0 ? rows.slice(0, 3) : rows.slice(2);
    const { file, hits } = await screenFile(
      fileOf(
        'key.ts',
        shown.map((row) => ` ${row}`),
      ),
      config,
    );
    expect(file.hunks[0].lines.filter((line) => line === ` ${MASK}`)).toHaveLength(2);
    expect(hits).toEqual([]);
  });

  it.each(['test/fixtures/**', 'test/fixtures/'])('masks without a hit under secrets.allow %s', async (pattern) => {
    const allowing = { secrets: { allow: [pattern] } };
    const allowed = await screenFile(fileOf('test/fixtures/.env', [`+${githubToken()}`]), allowing);
    expect(allowed).toMatchObject({ hits: [], file: { hunks: [{ lines: [`+${MASK}`] }] } });
    expect((await screenFile(fileOf('src/a.ts', [`+${githubToken()}`]), allowing)).hits).toHaveLength(1);
  });

  it('masks again what a later file gave away', async () => {
    const value = noise(20);
    await withOwnSecrets(async () => {
      const { file } = await screenFile(fileOf('a.ts', [`+login("${value}")`]), config);
      await screenFile(fileOf('.env', [`+PASSWORD=${value}`]), config);
      expect(maskAgain(file).hunks[0].lines).toEqual([`+login("${MASK}")`]);
    });
  });
});
