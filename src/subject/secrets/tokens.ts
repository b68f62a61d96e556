import { isPlaceholder, type Sighting, spanOfValue } from './sighting.ts';

type Rule = typeof import('@secretlint/secretlint-rule-preset-recommend')['rules'][number];
type Context = Parameters<Rule['create']>[0];
type Source = Parameters<NonNullable<ReturnType<Rule['create']>['file']>>[0];

// These rules obey comments in the scanned text, read the disk, or cover more than the value. Ours stand in for them.
const UNUSED_RULE = /-(filter-comments|gcp|aws|privatekey|basicauth|database-connection-string)$/;
const LONG_WORD = /[\w-]{20}/;
// Firebase's keys look like Google's secret ones, and are meant to be published.
const FIREBASE = /firebase|authDomain|mobilesdk_app_id|GOOGLE_APP_ID/i;

const FORMATS = [
  { kind: 'AWS access key', sure: true, pattern: /\b(?<value>(?:AKIA|ASIA)[A-Z0-9]{16})\b/dg },
  { kind: 'Google API key', sure: true, pattern: /\b(?<value>AIza[\w-]{35})(?![\w-])/dg },
  { kind: 'Stripe key', sure: true, pattern: /\b(?<value>[sr]k_live_[A-Za-z0-9]{20,200})/dg },
  { kind: 'model API key', sure: true, pattern: /\b(?<value>sk-(?:ant|proj|svcacct|or-v1)-[\w-]{40,300})/dg },
  { kind: 'API key', sure: false, pattern: /\b(?<value>(?:sk-|sk_test_|whsec_|xai-)[A-Za-z0-9]{24,200})/dg },
  {
    kind: 'web token',
    sure: false,
    pattern: /(?<![\w-])eyJ[\w-]{8,500}\.eyJ[\w-]{8,8000}\.(?<value>[\w-]{20,2000})/dg,
  },
  {
    kind: 'bearer token',
    sure: false,
    pattern: /\b(?:Bearer|Basic) (?=[\w.+/-]{0,40}\d)(?<value>[\w.+/=-]{20,4000})/dg,
  },
];

/** Credentials that their issuer's format gives away. */
export async function findTokens(text: string): Promise<Sighting[]> {
  // Most small changes end here, and never load the scanner.
  if (!LONG_WORD.test(text)) return [];
  const sightings = await runSecretlint(text);
  for (const { kind, sure, pattern } of FORMATS) {
    const isPublic = kind === 'Google API key' && FIREBASE.test(text);
    for (const match of text.matchAll(pattern)) {
      sightings.push({ kind, spans: [spanOfValue(match)], sure: sure && !isPublic });
    }
  }
  return sightings.filter(({ spans }) => spans.every(({ start, end }) => isToken(text.slice(start, end))));
}

// The rules are called directly: secretlint's own runner keeps timings of every call, and compares all messages in pairs.
async function runSecretlint(text: string): Promise<Sighting[]> {
  const { rules } = await import('@secretlint/secretlint-rule-preset-recommend');
  const sightings: Sighting[] = [];
  for (const rule of rules.filter(({ meta }) => !UNUSED_RULE.test(meta.id))) {
    const kind = `${rule.meta.id.replace('@secretlint/secretlint-rule-', '')} token`;
    const context: Context = {
      sharedOptions: {},
      createTranslator: () => (id) => ({ message: '', messageId: String(id), data: undefined }),
      ignore: () => {},
      report: ({ range: [start, end] }) => {
        const rest = /^[\w-]*/.exec(text.slice(end, end + 100))?.[0] ?? '';
        sightings.push({ kind, spans: [{ start, end: end + rest.length }], sure: true });
      },
    };
    await rule.create(context, {}).file?.({ content: text, filePath: '', ext: '', contentType: 'text' } as Source);
  }
  return sightings;
}

/** Some formats also fit names, such as `SG.config.value` or `xoxb-some-bot-token`. */
function isToken(value: string): boolean {
  const isName = value.startsWith('SG.') ? value.length < 40 : /^[a-z]+(-[a-z]{1,15})+$/.test(value);
  return value.length >= 20 && !isName && !isPlaceholder(value);
}
