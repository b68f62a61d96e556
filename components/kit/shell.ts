import { CouncilError } from '../../src/common/errors.ts';
import { filled, overlay } from '../text/layout.ts';
import { clip, gap, type Row, type Size, span } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';
import { errorDialog } from './dialogs/reader.ts';
import { footerRow, type Key } from './keys.ts';
import type { Controls, Device, Screen } from './screen.ts';

const SMALLEST: Size = { width: 59, height: 16 };
// Ink's cost is by the frame, however little changed, so this rate is what the room's CPU time follows.
const FLUSH_MS = 70;
const MESSAGE_MS = 5000;

/** Holds the screen, its dialog and the footer, and decides when to paint. */
export class Shell implements Controls {
  readonly device: Device;
  #screen: Screen | null = null;
  #dialog: Screen | null = null;
  #message: Row | null = null;
  #leave: (() => void) | undefined;
  #closed = false;
  #paintedAt = 0;
  #flush: NodeJS.Timeout | undefined;
  #expiry: NodeJS.Timeout | undefined;

  constructor(device: Device) {
    this.device = device;
  }

  show(screen: Screen): void {
    // The user may have quit while the screen was being prepared.
    if (this.#closed) return;
    this.#leave?.();
    this.#screen = screen;
    this.#dialog = null;
    this.#leave = screen.enter?.();
    this.#paint();
  }

  open(dialog: Screen | null): void {
    this.#dialog = dialog;
    this.#paint();
  }

  say(text: string, tone: 'good' | 'warn' = 'good'): void {
    this.#message = [span(tone === 'good' ? '✓ ' : '! ', tone, 'bold'), span(text, tone)];
    clearTimeout(this.#expiry);
    this.#expiry = setTimeout(() => {
      if (this.#message) this.refresh();
      this.#message = null;
    }, MESSAGE_MS).unref();
    this.#paint();
  }

  refresh(): void {
    this.#flush ??= setTimeout(() => this.#paint(), Math.max(0, this.#paintedAt + FLUSH_MS - performance.now()));
  }

  attempt(work: () => void | Promise<void>): void {
    const failed = (error: unknown): void =>
      error instanceof CouncilError ? this.open(errorDialog(this, error)) : this.device.quit(error);
    try {
      work()?.then(() => this.refresh(), failed);
    } catch (error) {
      failed(error);
    }
  }

  /** Keys that came together are painted once, and at once. */
  press(keys: readonly string[]): void {
    for (const key of keys) this.attempt(() => this.#dispatch(key));
    this.#paint();
  }

  paste(text: string): void {
    (this.#dialog ?? this.#screen)?.edit?.({ paste: text });
    this.#paint();
  }

  draw({ width, height }: Size): Row[] {
    if (width < SMALLEST.width || height < SMALLEST.height) {
      return filled(wrap([span('The room needs a larger window: 80×24 or more. Ctrl+C quits.')], width), height);
    }
    const size = { width, height: height - 1 };
    const back = filled(this.#screen?.draw(size) ?? [], size.height);
    const body = this.#dialog ? overlay(back, this.#dialog.draw(size), width) : back;
    const footer = this.#message ?? footerRow(this.#keys(), width - 2);
    return [...body, [gap(1), ...footer]].map((row) => clip(row, width));
  }

  close(): void {
    this.#closed = true;
    this.#leave?.();
    this.#screen = this.#dialog = null;
    this.#leave = undefined;
    clearTimeout(this.#flush);
    clearTimeout(this.#expiry);
  }

  #keys(): Key[] {
    return (this.#dialog ?? this.#screen)?.keys() ?? [];
  }

  #dispatch(key: string): void | Promise<void> {
    this.#message = null;
    if (key === 'ctrl+c') return this.device.quit();
    const binding = this.#keys().find(({ keys }) => keys.includes(key));
    if (!binding) return (this.#dialog ?? this.#screen)?.edit?.({ key });
    const refusal = binding.refusal?.();
    return refusal ? this.say(refusal, 'warn') : binding.run(undefined, key);
  }

  #paint(): void {
    clearTimeout(this.#flush);
    this.#flush = undefined;
    this.#paintedAt = performance.now();
    this.device.repaint();
  }
}
