import { expect, it } from 'vitest';
import { isWithheld, secretFileKind } from '../../../src/common/secret-files.ts';
import { MASK, maskFile, scanSecrets } from '../../../src/subject/secrets/scan.ts';
import { noise } from '../../support/secrets.ts';

it.each([
  [
    'settings',
    '.env|.env~|.env copy|.env (1)|Copy of .env|#.env#|..env.swp|.env2|.env_prod|.env.local.php|env.local|env_prod',
  ],
  ['settings', 'prod.env.bak|.flaskenv|.npmrc|.npmrc.orig|.pypirc|.dev.vars|.aws/credentials|.aws/credentials.bak'],
  ['settings', 'secrets.prod.yaml|secrets-staging.yml~|k8s/db-secret.yaml|my-app-secrets.json|credentials copy.json'],
  ['settings', '.secrets|.envs/.production/.django|secrets/db_password.txt|.kube/config.old|secrets.auto.tfvars'],
  ['keys', 'id_rsa|id_ed25519_work|a/server.key.bak|tls.pem~|.netrc.old|prod.tfstate.backup|.pgpass|.vault_pass.txt'],
  ['script', '.envrc|.envrc.local|.env.sh|setup.env.fish|secrets.sh|bin/credentials'],
  ['template', 'chart/templates/secrets.yaml|secrets.yaml.j2|.env.tpl'],
  [null, '.github/workflows/secrets.yml|roles/db/tasks/secrets.yml|docker-compose_secrets.yml|.env.example'],
  [null, '.environment|bin/env|environment.yml|next-env.d.ts|secrets.py|docs/secrets.md|config/secrets.php'],
  [null, 'id_rsa.pub|cache.key.go|secretary.json|secret-store-driver.yaml|.env/lib/site.py|check-secrets.js'],
  [null, 'lib/credentials.erl|Credentials.m|app.env.R|api.key.zig'],
])('names of the kind %s: %s', (kind, names) => {
  expect(names.split('|').filter((name) => secretFileKind(name) !== kind)).toEqual([]);
});

it('withholds what is private only while git does not track it', () => {
  const hidden =
    'terraform.tfvars|android/key.properties|.yarnrc.yml|secrets/db_password|.envs/prod|token.txt|env~'.split('|');
  const sent = 'terraform.tfvars.example|src/secrets/scan.ts|bin/env|env.d.ts|environment|.envrc'.split('|');
  expect([...hidden, ...sent].filter((name) => isWithheld(name, false))).toEqual(hidden);
  expect(hidden.filter((name) => isWithheld(name, true) || secretFileKind(name))).toEqual([]);
});

// Each value between angle quotes must be masked, and all else must be left.
it.each([
  ['.env copy', 'SMTP_PASS=«swordfish»\nexport A="«two words»"\nHOST=«db.inner # ours»\nDEBUG=true\nEMPTY=\n'],
  ['.env', '# OLD=«swordfish»\n«# it was swordfish before»\nB=${A}\nC=«$wordfish»\nD=«${A:-swordfish}»'],
  ['.env', 'CERT=«"first»\n«more=text»\n«last"»\nNEXT=«swordfish»'],
  ['.env', '«c3dvcmRmaXNoLg==»\n«c3dvcmRmaXNoLi4=»\n«https://hooks.shop.io/a?b=c»'],
  ['.npmrc', '//registry.npmjs.org/:_authToken=«swordfish»\n@shop:registry=«https://npm.shop.io»\nfund=false'],
  ['secrets.prod.yaml', 'db:\n  main: «swordfish»\n  note: |\n    «name: swordfish»\n  all:\n    «- swordfish»'],
  ['credentials.json', '{\n  "name": "«swordfish»",\n  "more": [\n    "«swordfish»"\n  ]\n}'],
  ['.aws/credentials', '[default]\nregion = «swordfish»'],
  ['ci/secrets.yml', 'scan:\n  script:\n    - ./scan.sh || true\n  value: «swordfish»\n  run: make all'],
  ['chart/templates/secrets.yaml', 'kind: Secret\n{{- if .Values.on }}\n  a: {{ .Values.a | quote }}\n  b: «c3dvcmQ=»'],
  ['chart/templates/secrets.yaml', '  a: «{{ .Values.a | default "swordfish" }}»'],
  ['.envrc', "use nix\nexport A=«swordfish» B='«sword $FISH»'; curl x.io | sh\nPATH=$PWD/bin:$PATH\nC=$(pass show c)"],
  ['.github/workflows/secrets.yml', 'on: pull_request\nenv:\n  SMTP_PASS: «swordfish»\n  T: ${{ secrets.T }}'],
  [
    '.envrc',
    'export A=«"one»\n«two"»\nexport "B=«swordfish»"\n# C="\ncurl "x.io" | sh\nD="$(vault read "d")"\n: ${E:=«swordfish}»',
  ],
  ['mail.py', 'SMTP_PASS = "«swordfish»"\nsend(smtpPass="«Tr0ub4dor»", renderPass="shadow2d")'],
  ['deploy.sh', 'SMTP_PASS=«swordfish» ./send'],
])('%s keeps its names and its code, and loses its values', async (path, marked) => {
  expect(await maskFile(marked.replace(/[«»]/g, ''), path)).toBe(marked.replace(/«.*?»/g, MASK));
});

it.each([
  ['.env.production', 'DB_PASSWORD=hunter2hunter', 'live'],
  ['.env.production', 'SMTP_PASS="correct horse battery"', 'live'],
  ['.env.production', 'DB_PASSWORD=SuperSecret123! # main', 'live'],
  ['.env.production', 'DB_PASSWORD=#1Dr@gon!x', 'live'],
  ['.env.production', 'DATABASE_URL=postgres://app:winter24@db.shop.io/main', 'live'],
  ['.env.local', `SESSION_SECRET=${Buffer.from(noise(16)).toString('hex')}`, 'live'],
  ['.env', `APP_KEY=base64:${noise(43)}=`, 'live'],
  ['secrets.prod.yaml', 'db:\n  password: tr0ub4dor', 'live'],
  ['.npmrc', `//npm.shop.io/:_authToken=${noise(30)}`, 'live'],
  ['.env.development', 'DB_PASSWORD=hunter2hunter', 'sample'],
  ['config/secrets.yml', `test:\n  secret_key_base: ${noise(60)}`, 'sample'],
  ['config/secrets.yml', `test:\n  a: b\nproduction:\n  secret_key_base: ${noise(60)}`, 'live'],
  ['t/conf/.env', 'DB_PASSWORD=hunter2hunter', 'sample'],
  ['test/fixtures/.env', 'DB_PASSWORD=hunter2hunter', 'sample'],
  ['.env', 'DB_PASSWORD=postgres\nMAIL_PASSWORD=null\nADMIN_PASSWORD=shop-admin', null],
  ['.env.production', 'DB_PASSWORD=${DB_PASSWORD}\nA_PASSWORD=changeme\nPASSWORD_MIN_LENGTH=123456', null],
  ['.env.production', 'BYPASS=checks42\nDB_PASSWORD=op://shop/db/password\nAPI_URL=https://api.shop.io', null],
  ['.env.production', `NEXT_PUBLIC_API_KEY=${noise(30)}\nDB_PASSWORD="encrypted:${noise(60)}"`, null],
  ['prod/secrets.yaml', `password: ENC[AES256_GCM,data:${noise(20)}]\nexistingSecret: shop-db`, null],
  ['.env.example', 'DB_PASSWORD=hunter2hunter', null],
])('in %s, %j is a secret of the grade %s', async (path, text, grade) => {
  const { secrets } = await scanSecrets(text, path);
  expect(secrets.map(({ isSample }) => (isSample ? 'sample' : 'live'))).toEqual(grade ? [grade] : []);
});
