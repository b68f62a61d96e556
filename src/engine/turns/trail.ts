import { oneLine, plain } from '../../common/text.ts';
import type { TurnProgress } from '../../seats/seat.ts';
import { maskSecrets } from '../../subject/secrets/scan.ts';
import { withSecretsOf } from '../../subject/secrets/scope.ts';
import type { Subject } from '../../subject/subject.ts';
import type { ShownProgress, Trail, TrailEntry } from '../events.ts';

const MOST_ENTRIES = 100;
const SHOWN = { step: 200, thought: 2000 };
// Far more is scanned than shown, so that a private key is still known by its first line.
const SCANNED = 8000;
const THOUGHT_EVERY_MS = 250;

/** Turns a seat's steps and thinking into a trail that is fit to show: masked, and of a bounded size. */
export class TrailKeeper {
  readonly #subject: Subject;
  readonly #show: (progress: ShownProgress) => void;
  /** The entries that can no longer grow. */
  #trail: Trail = { entries: [], dropped: 0 };
  #thought = '';
  #timer: NodeJS.Timeout | undefined;
  #masking: Promise<void> = Promise.resolve();
  #isClosed = false;

  constructor(subject: Subject, show: (progress: ShownProgress) => void) {
    this.#subject = subject;
    this.#show = show;
  }

  take(progress: TurnProgress): void {
    if (progress.type === 'thought') {
      this.#thought = (this.#thought + progress.text).slice(-SCANNED);
      this.#timer ??= setTimeout(() => this.#showThought(), THOUGHT_EVERY_MS).unref();
      return this.#show({ type: 'activity', activity: 'thinking' });
    }
    if (progress.type !== 'activity') this.#endThought();
    if (progress.type === 'step') this.#add('step', progress.text.slice(0, SCANNED));
    else this.#show(progress);
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
  }

  #showThought(): void {
    this.#timer = undefined;
    // Half of a secret is not known for one, so the last word of ASCII waits for its end.
    const end = this.#thought.split('').findLastIndex((letter) => !/[!-~]/.test(letter));
    this.#add('thought', this.#thought.slice(0, end + 1), { isOpen: true });
  }

  #endThought(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#add('thought', this.#thought);
    this.#thought = '';
  }

  #add(kind: TrailEntry['kind'], raw: string, { isOpen = false } = {}): void {
    if (raw.trim() === '') return;
    const add = async (): Promise<void> => {
      const masked = this.#isClosed ? '' : await withSecretsOf(this.#subject, () => maskSecrets(plain(raw)));
      if (this.#isClosed) return;
      const trail = extended(this.#trail, { kind, text: shortened(kind, masked.trim()) });
      if (!isOpen) this.#trail = trail;
      this.#show({ type: 'trail', trail });
    };
    // What cannot be masked is not shown, and costs the turn nothing.
    this.#masking = this.#masking.then(add).catch(() => {});
  }
}

function shortened(kind: TrailEntry['kind'], text: string): string {
  if (kind === 'step') return oneLine(text, SHOWN.step);
  return text.length > SHOWN.thought ? `…${text.slice(-SHOWN.thought).replace(/^[\udc00-\udfff]/, '')}` : text;
}

function extended({ entries, dropped }: Trail, entry: TrailEntry): Trail {
  const isFull = entries.length >= MOST_ENTRIES;
  return { entries: [...entries.slice(Number(isFull)), entry], dropped: dropped + Number(isFull) };
}
