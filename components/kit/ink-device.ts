import { setImmediate } from 'node:timers/promises';
import type { useApp } from 'ink';
import type { Device } from './screen.ts';

type App = ReturnType<typeof useApp>;

export interface Streams {
  stdin: NodeJS.ReadStream;
  stdout: NodeJS.WriteStream;
}

/** The terminal as Ink holds it. */
export class InkDevice implements Device {
  readonly quit: (error?: unknown) => void;
  readonly #stdin: NodeJS.ReadStream;
  readonly #stdout: NodeJS.WriteStream;
  readonly #listeners = new Set<() => void>();
  #frame = 0;
  #app: App | null = null;

  constructor({ stdin, stdout }: Streams, quit: (error?: unknown) => void) {
    this.#stdin = stdin;
    this.#stdout = stdout;
    this.quit = quit;
  }

  readonly frame = (): number => this.#frame;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  attach(app: App): void {
    this.#app = app;
  }

  repaint(): void {
    this.#frame += 1;
    for (const listener of this.#listeners) listener();
  }

  bell(): void {
    this.#stdout.write('\u0007');
  }

  /** OSC 52, which reaches the user's own clipboard through ssh too. */
  copy(text: string): void {
    this.#stdout.write(`\u001b]52;c;${Buffer.from(text).toString('base64')}\u0007`);
  }

  async lend(work: () => Promise<void>): Promise<void> {
    await this.#app?.suspendTerminal(async () => {
      // Ink stops listening, but Node would go on reading, and take the other program's keys.
      await setImmediate();
      this.#stdin.pause();
      await work();
    });
  }
}
