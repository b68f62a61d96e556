// Seats know each other by a label, since models favour their own kind. Users read the real names.
import { digest } from '../common/hash.ts';
import type { Participant } from './events.ts';
import { blindOpinions } from './queries.ts';
import type { RunState } from './state.ts';

export type Rename = (text: string) => string;

const LABEL = /\b[Mm]ember ([A-Z])\b/g;
const LABELS = /\b[Mm]embers ([A-Z](?:(?:,| and|, and) [A-Z])+)\b/g;
const UNCHANGED: Rename = (text) => text;
const renames = new WeakMap<Participant[], Rename>();

/** Gives each member a letter. The order follows `seed`, so it reveals no seat and holds from review to review. */
export function withLetters(participants: readonly Participant[], seed: unknown): Participant[] {
  const members = participants.filter(({ role }) => role === 'member');
  const order = members.toSorted((a, b) => (digest([seed, a.id]) < digest([seed, b.id]) ? -1 : 1));
  return participants.map((one) => (one.role === 'member' ? { ...one, letter: letterAt(order.indexOf(one)) } : one));
}

/** The letter for a member who joins these. */
export function nextLetter(participants: readonly Participant[]): string {
  return letterAt(participants.filter(({ role }) => role === 'member').length);
}

/** What seats call a participant. */
export function anonymousName({ participants }: RunState, id: string): string {
  const members = participants.filter(({ role }) => role === 'member');
  const index = members.findIndex((member) => member.id === id);
  return index < 0 ? 'A member' : `Member ${members[index]?.letter ?? letterAt(index)}`;
}

/** Puts real names into what was said in debate. A label that a blind opinion used belongs to the subject, and stays. */
export function realNamesOf(state: RunState): Rename {
  const { participants, stages } = state;
  if (!stages.some(({ round }) => round > 0)) return UNCHANGED;
  const known = renames.get(participants);
  if (known) return known;
  const names = new Map(participants.flatMap(({ letter, label }) => (letter ? [[letter, label]] : [])));
  for (const { raw } of blindOpinions(state)) for (const [, letter = ''] of raw.matchAll(LABEL)) names.delete(letter);
  const nameAll = (words: string, letters: string): string =>
    letters.match(/[A-Z]/g)?.every((letter) => names.has(letter))
      ? letters.replace(/[A-Z]/g, (letter) => names.get(letter) ?? letter)
      : words;
  const rename: Rename = (text) => text.replace(LABELS, nameAll).replace(LABEL, nameAll);
  renames.set(participants, rename);
  return rename;
}

/** A copy with real names in its prose. Quotes, code and fixes stay as they are. */
export function withRealNames<T>(value: T, rename: Rename): T {
  if (rename === UNCHANGED) return value;
  const isProse = (key: string): boolean => /^(summary|reason|question|action|tradeoff|synthesis|answer)$/.test(key);
  const named = (key: string, item: unknown): unknown =>
    typeof item === 'string' && isProse(key) ? rename(item) : item;
  return JSON.parse(JSON.stringify(value, named));
}

function letterAt(index: number): string {
  return String.fromCharCode(65 + index);
}
