import { CouncilError } from '../../common/errors.ts';
import { oneLine, plain } from '../../common/text.ts';
import { appendAudit } from '../../record/audit/audit.ts';
import type { RecordSite } from '../../record/journal.ts';
import { workerOf } from '../../record/runs.ts';
import { maskSecrets } from '../../subject/secrets/scan.ts';
import { hasEnded } from './agenda.ts';
import type { AckStatus, Draft, SeatName } from './events.ts';
import { type MessageResult, messageResult } from './result.ts';
import type { Message, PairState } from './state.ts';
import { changePair, readPair } from './store.ts';

export interface Receipt {
  run: string;
  message: MessageResult;
  /** Whether a process is giving the seats their turns. If not, the message waits for `pair resume`. */
  driven: boolean;
}

const LONGEST_TEXT = 20_000;

/** Evidence or a request. The seat reads it in its next turn, if it has one. */
export function sendMessage(
  site: RecordSite,
  run: string | null,
  { to, text, from = 'user' }: { to: SeatName; text: string; from?: string },
): Promise<Receipt> {
  return post(site, run, { kind: 'note', from: oneLine(from, 40) || 'user', to, text, commit: null });
}

/** The user's order. A seat that is waiting gets a turn for it. */
export async function whisper(site: RecordSite, run: string | null, to: SeatName, text: string): Promise<Receipt> {
  const receipt = await post(site, run, { kind: 'whisper', from: 'user', to, text, commit: null });
  const entry = { action: 'pair-whisper', run: receipt.run, seat: to, text: receipt.message.text };
  await appendAudit(site.folders, entry, site.world);
  return receipt;
}

export function readInbox(
  { folders }: RecordSite,
  run: string | null,
  seat: SeatName,
): { run: string; messages: MessageResult[] } {
  const state = readPair(folders, run);
  return { run: state.id, messages: state.messages.filter((one) => one.to === seat && isOpen(one)).map(messageResult) };
}

export async function ackMessage(
  site: RecordSite,
  run: string | null,
  {
    message: name,
    status,
    reason = '',
    by = 'user',
  }: { message: string; status: AckStatus; reason?: string; by?: 'user' | 'agent' },
): Promise<Receipt> {
  const ack = { status, reason: reason.trim() && (await readWords(reason, 'reason')), by };
  const wanted = name.trim().toUpperCase();
  const state = await changePair(site, readPair(site.folders, run).id, (now) => {
    const message = requireMessage(now, wanted);
    if (message.kind === 'whisper' && status === 'rejected') {
      throw new CouncilError(`${wanted} is a whisper, which cannot be rejected.`, 'Ack it as considered or deferred.');
    }
    if (isOpen(message)) return [{ type: 'acked', message: wanted, ack }];
    if (message.ack?.status === status) return [];
    throw new CouncilError(`${wanted} is already acked as ${message.ack?.status}.`, 'Send a new message instead.');
  });
  return receiptOf(site, state, wanted);
}

/** What a seat's next prompt holds. An ack by someone else keeps nothing from it. */
export function dueTo({ messages }: PairState, seat: SeatName): Message[] {
  return messages.filter((message) => message.to === seat && (!message.answered || isOpen(message)));
}

export function whyUnreachable(state: PairState, seat: SeatName): string | null {
  if (state.collapse) return `Pair ${state.id} is collapsed.`;
  return hasEnded(state.seats[seat]) ? `The seat ${seat} has ended.` : null;
}

/** What a person typed, fit to store and to show to a seat. */
export async function readWords(text: string, what: string, limit = LONGEST_TEXT): Promise<string> {
  if (text.length > limit) {
    throw new CouncilError(
      `The ${what} is longer than ${limit.toLocaleString('en')} characters.`,
      'Put the details in a file of the project, and name that.',
    );
  }
  if (plain(text).trim() === '') throw new CouncilError(`The ${what} is empty.`, 'Give it in words, within quotes.');
  return maskSecrets(text.trim());
}

async function post(site: RecordSite, run: string | null, draft: Draft): Promise<Receipt> {
  const message = { ...draft, text: await readWords(draft.text, 'message') };
  const state = await changePair(site, readPair(site.folders, run).id, (now) => {
    const why = whyUnreachable(now, draft.to);
    if (why) throw new CouncilError(why, `Start a new pair from it: council pair continue ${now.id} "what to do"`);
    return [{ type: 'sent', message }];
  });
  return receiptOf(site, state, `M${state.messages.length}`);
}

function isOpen({ ack }: Message): boolean {
  return ack === null || ack.status === 'deferred';
}

function requireMessage({ id, messages }: PairState, name: string): Message {
  const message = messages.find((one) => one.id === name);
  if (!message)
    throw new CouncilError(`Pair ${id} has no message ${oneLine(name, 20)}.`, '`council pair list` shows them.');
  return message;
}

function receiptOf({ folders }: RecordSite, state: PairState, name: string): Receipt {
  const driven = workerOf(folders, state.id) !== null;
  return { run: state.id, message: messageResult(requireMessage(state, name)), driven };
}
