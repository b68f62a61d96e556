import { isSamplePath } from '../path-kinds.ts';
import { isPublicKey } from './public-keys.ts';
import { type SecretGrade, type SecretSighting, spanOfValue, textOf } from './sighting.ts';
import { isPlaceholder, looksTyped } from './values.ts';

type Rule = typeof import('@secretlint/secretlint-rule-preset-recommend')['rules'][number];
type Context = Parameters<Rule['create']>[0];
type ScannedSource = Parameters<NonNullable<ReturnType<Rule['create']>['file']>>[0];

// These rules obey comments in the scanned text, read the disk, or cover more than the value. Ours stand in for them.
const UNUSED_RULE = /-(filter-comments|gcp|aws|privatekey|basicauth|database-connection-string)$/;
const LONG_WORD = /[\w-]{20}/;

const FORMATS: { kind: string; grade: SecretGrade; pattern: RegExp }[] = [
  { kind: 'AWS access key', grade: 'live', pattern: /\b(?<value>(?:AKIA|ASIA)[A-Z0-9]{16})\b/dg },
  { kind: 'Google API key', grade: 'live', pattern: /\b(?<value>AIza[\w-]{35})(?![\w-])/dg },
  { kind: 'Stripe key', grade: 'live', pattern: /\b(?<value>[sr]k_live_[A-Za-z0-9]{20,200})/dg },
  { kind: 'Supabase secret key', grade: 'live', pattern: /\b(?<value>sb_secret_[\w-]{30,100})/dg },
  { kind: 'model API key', grade: 'live', pattern: /\b(?<value>sk-(?:ant|proj|svcacct|or-v1)-[\w-]{40,300})/dg },
  { kind: 'API key', grade: 'doubtful', pattern: /\b(?<value>(?:sk-|sk_test_|whsec_|xai-)[A-Za-z0-9]{24,200})/dg },
  {
    kind: 'web token',
    grade: 'doubtful',
    pattern: /(?<![\w-])eyJ[\w-]{8,500}\.(?<claims>eyJ[\w-]{8,8000})\.(?<value>[\w-]{20,2000})/dg,
  },
  {
    kind: 'bearer token',
    grade: 'doubtful',
    pattern: /\b(?:Bearer|Basic) (?=[\w.+/-]{0,40}\d)(?<value>[\w.+/=-]{20,4000})/dg,
  },
];

/** Credentials that their issuer's format gives away. */
export async function findTokens(text: string, path: string): Promise<SecretSighting[]> {
  // Most small changes end here, and never load the scanner.
  if (!LONG_WORD.test(text)) return [];
  const sightings = await runSecretlint(text);
  for (const { kind, grade, pattern } of FORMATS) {
    for (const match of text.matchAll(pattern)) {
      const span = spanOfValue(match);
      // Firebase's and Maps' keys look like Google's secret ones.
      const isPublic = kind === 'Google API key' && isPublicKey(text, span, path);
      sightings.push({
        kind,
        spans: [span],
        grade: isPublic ? 'public' : (gradeClaims(match.groups?.claims) ?? grade),
      });
    }
  }
  return sightings.flatMap((sighting): SecretSighting[] => {
    const value = textOf(text, sighting.spans);
    if (!isToken(value)) return [];
    // An issued token is as live in a test as anywhere.
    const isSample = sighting.grade === 'live' && looksTyped(value) && isSamplePath(path);
    return [isSample ? { ...sighting, grade: 'sample' } : sighting];
  });
}

/** Supabase's keys are web tokens that name their role. Those of its local stack are the same for everyone. */
function gradeClaims(encoded = ''): SecretGrade | null {
  const claims = Buffer.from(encoded, 'base64url').toString();
  if (/"role": ?"anon"|"iss": ?"supabase-demo"/.test(claims)) return 'public';
  return /"role": ?"service_role"/.test(claims) && /"iss": ?"supabase"/.test(claims) ? 'live' : null;
}

// The rules are called directly: secretlint's own runner keeps timings of every call, and compares all messages in pairs.
async function runSecretlint(text: string): Promise<SecretSighting[]> {
  const { rules } = await import('@secretlint/secretlint-rule-preset-recommend');
  const sightings: SecretSighting[] = [];
  for (const rule of rules.filter(({ meta }) => !UNUSED_RULE.test(meta.id))) {
    const kind = `${rule.meta.id.replace('@secretlint/secretlint-rule-', '')} token`;
    const context: Context = {
      sharedOptions: {},
      createTranslator: () => (id) => ({ message: '', messageId: String(id), data: undefined }),
      ignore: () => {},
      report: ({ range: [start, end] }) => {
        const rest = /^[\w-]*/.exec(text.slice(end, end + 100))?.[0] ?? '';
        sightings.push({ kind, spans: [{ start, end: end + rest.length }], grade: 'live' });
      },
    };
    await rule
      .create(context, {})
      .file?.({ content: text, filePath: '', ext: '', contentType: 'text' } as ScannedSource);
  }
  return sightings;
}

/** Some formats also fit names, such as `SG.config.value` or `xoxb-some-bot-token`. */
function isToken(value: string): boolean {
  const isName = value.startsWith('SG.') ? value.length < 40 : /^[a-z]+(-[a-z]{1,15})+$/.test(value);
  return value.length >= 20 && !isName && !isPlaceholder(value);
}
