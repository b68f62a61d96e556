import { maskSecrets } from '../../subject/secrets/scan.ts';

/** A seat may have read a secret in an unchanged file, so its answer is masked before anything keeps it. */
export async function maskAnswer<T>(answer: T, raw: string): Promise<{ answer: T; raw: string }> {
  const texts = new Set<string>();
  const json = JSON.stringify(answer, (_key, value: unknown) => {
    if (typeof value === 'string') texts.add(value);
    return value;
  });
  const all = [...texts].join('\n');
  if ((await maskSecrets(all)) === all) return { answer, raw: await maskSecrets(raw) };

  // JSON's escapes can hide a secret from the scanner, so the raw text is written anew from the masked values.
  const masked = new Map(await Promise.all([...texts].map(async (text) => [text, await maskSecrets(text)] as const)));
  const safe: T = JSON.parse(json, (_key, value: unknown) => (typeof value === 'string' ? masked.get(value) : value));
  return { answer: safe, raw: JSON.stringify(safe) };
}
