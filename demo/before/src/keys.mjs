export function signingKey() {
  const key = process.env.SIGNING_KEY;
  if (!key) throw new Error('SIGNING_KEY is not set');
  return key;
}
