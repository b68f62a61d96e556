/** The topic of every request that asks for a review and no more. Stored keys hold it, so it cannot change. */
const PLAIN_REVIEW = 'Review this change.';
const PLAIN_WORDS = new Set(
  `review re-review check look at over a do the this these my our current it change changes branch diff code work pr
  pull request please can could you again now`.split(/\s+/),
);

/** What a request asks, without the spelling that does not matter. Requests with one topic share a history. */
export function topicOf(request: string): string {
  const text = request.normalize('NFC').toLowerCase();
  const words = text.split(/[\s.,:;!?。]+/).filter(Boolean);
  if (words.every((word) => PLAIN_WORDS.has(word))) return PLAIN_REVIEW;
  return text
    .split(/\s+/)
    .join(' ')
    .replace(/^ |(?<![ .!?。])[ .!?。]+$/g, '');
}
