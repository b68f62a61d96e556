import { setImmediate } from 'node:timers/promises';
import type { AppProps } from 'ink';
import { oneLine } from '../../src/common/text.ts';
import type { Device } from './controls.ts';

export interface Streams {
  stdin: NodeJS.ReadStream;
  stdout: NodeJS.WriteStream;
}

const MOUSE = { on: '\u001b[?1000h\u001b[?1006h', off: '\u001b[?1006l\u001b[?1000l' };
const TITLE = { save: '\u001b[22;2t', restore: '\u001b[23;2t' };
const LONGEST_LABEL = 120;

/** What the room asks of a terminal beyond the frames that Ink draws. */
export class Terminal implements Device {
  readonly #streams: Streams;
  readonly #app: Pick<AppProps, 'exit' | 'suspendTerminal'>;
  #title = 'council';
  #hasMouse = false;
  #isHeld = false;

  constructor(streams: Streams, app: Pick<AppProps, 'exit' | 'suspendTerminal'>) {
    this.#streams = streams;
    this.#app = app;
  }

  /** Sets the room's modes, and returns the way to take them back. */
  hold(): () => void {
    this.#setModes(true);
    // Before Ink's own listener, which would meet a lower window by erasing the user's scrollback.
    this.#streams.stdout.prependListener('resize', this.#redraw);
    return () => {
      this.#streams.stdout.off('resize', this.#redraw);
      this.#setModes(false);
    };
  }

  notify(text: string): void {
    if (!this.#streams.stdout.isTTY) return;
    const label = labelOf(text);
    // One code or the other, since a terminal that knows both would show the message twice.
    const isRxvt = process.env.VTE_VERSION !== undefined || /^(rxvt|foot)/.test(process.env.TERM ?? '');
    this.#streams.stdout.write(`\u0007\u001b]${isRxvt ? '777;notify;council;' : '9;council: '}${label}\u001b\\`);
  }

  setTitle(text: string): void {
    this.#title = labelOf(text);
    if (this.#isHeld) this.#streams.stdout.write(`\u001b]2;${this.#title}\u001b\\`);
  }

  setMouse(isOn: boolean): void {
    this.#hasMouse = isOn;
    if (this.#isHeld) this.#streams.stdout.write(isOn ? MOUSE.on : MOUSE.off);
  }

  /** OSC 52, which reaches the user's own clipboard through ssh too. */
  copy(text: string): void {
    this.#streams.stdout.write(`\u001b]52;c;${Buffer.from(text).toString('base64')}\u0007`);
  }

  lend(work: () => Promise<void>): Promise<void> {
    return this.#suspend(async () => {
      // Ink stops listening, but Node would go on reading, and take the other program's keys.
      await setImmediate();
      this.#streams.stdin.pause();
      await work();
    });
  }

  quit(error?: unknown): void {
    // Not from within the key handler or the effect that asked for it.
    queueMicrotask(() => this.#app.exit(error));
  }

  /** A terminal moves its rows as it resizes. After a suspension Ink draws afresh, and React has had its turn by then. */
  readonly #redraw = (): void => {
    if (this.#isHeld) this.#suspend(() => setImmediate()).catch((error: unknown) => this.quit(error));
  };

  async #suspend(work: () => Promise<void>): Promise<void> {
    const { stdout } = this.#streams;
    this.#setModes(false);
    await this.#app.suspendTerminal(() =>
      work().finally(() => {
        toFirstColumn(stdout);
        // The room may have ended meanwhile.
        this.#setModes(stdout.listeners('resize').includes(this.#redraw));
      }),
    );
  }

  #setModes(isHeld: boolean): void {
    if (isHeld === this.#isHeld || !this.#streams.stdout.isTTY) return;
    this.#isHeld = isHeld;
    this.#streams.stdout.write(isHeld ? TITLE.save : MOUSE.off + TITLE.restore);
    this.setTitle(this.#title);
    this.setMouse(this.#hasMouse);
  }
}

/** Ink begins to draw wherever the cursor stands, and the echo of an early key has moved it. */
export function toFirstColumn(stdout: NodeJS.WriteStream): void {
  stdout.write('\r');
}

function labelOf(text: string): string {
  return oneLine(text, LONGEST_LABEL).replaceAll(';', ',');
}
