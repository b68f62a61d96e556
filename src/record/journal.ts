import { closeSync, ftruncateSync, openSync, rmSync, writeSync } from 'node:fs';
import { CouncilError } from '../common/errors.ts';
import type { World } from '../common/world.ts';
import type { Folders } from '../config/folders.ts';
import { FORMAT, parseLine, readFrom, replaceFile, requireFormat, writeError, writeStored } from './files.ts';
import { holderOf, tryLock, withLock } from './lock.ts';
import type { RunPaths } from './runs.ts';
import { findRun, pathsOf, reserveRun, runsFolder } from './runs.ts';
import type { RunSummary } from './summary.ts';

/** All that it takes to write to the record. */
export interface RecordSite {
  folders: Folders;
  world: World;
}

/** What a kind of run keeps in its log. */
export interface JournalKind<Event, State> {
  /** The log is NAME.jsonl in the run's folder. */
  name: string;
  /** `before` is what the events before these came to. It must stay as it is. */
  fold(events: readonly Event[], before?: State): State;
  summarize(state: State): RunSummary;
}

/**
 * A run's log, and the state that it folds to. The file is JSON Lines: a line with the format, then an event a line.
 * Only a line with its line feed counts, so a killed writer loses no more than the one that it was writing.
 */
export class Journal<Event extends object, State> {
  readonly id: string;
  readonly events: Event[] = [];
  state: State;
  readonly #kind: JournalKind<Event, State>;
  readonly #paths: RunPaths;
  readonly #file: string;
  readonly #moves: Folders['moves'];
  /** The bytes that have been read or written. */
  #size = 0;
  #unwritten = Buffer.alloc(0);
  #summary = '';
  #release: (() => void) | null = null;

  /** Reads the run that an id or its start names, even while another process writes it. */
  constructor(kind: JournalKind<Event, State>, folders: Folders, idOrPrefix: string | null) {
    this.id = findRun(folders, idOrPrefix, kind.name);
    this.#kind = kind;
    this.#moves = folders.moves;
    this.#paths = pathsOf(folders, this.id);
    this.#file = this.#paths.log(kind.name);
    const events = this.#readOn();
    if (events.length === 0) throw damaged(this.#file, 2);
    this.state = kind.fold(events);
  }

  /** Stores a new run, whose first event `first` makes from its id. It is held, unless the caller has `reserved` and holds it. */
  static create<Event extends object, State>(
    kind: JournalKind<Event, State>,
    site: RecordSite,
    first: (id: string) => Event,
    reserved?: string,
  ): Journal<Event, State> {
    const id = reserved ?? reserveRun(site);
    const paths = pathsOf(site.folders, id);
    try {
      replaceFile(paths.log(kind.name), lineOf({ format: FORMAT }) + lineOf(first(id)));
      const journal = new Journal(kind, site.folders, id);
      if (reserved === undefined) journal.hold();
      journal.#summarize();
      return journal;
    } catch (error) {
      rmSync(paths.folder, { recursive: true, force: true });
      throw writeError(error, runsFolder(site.folders));
    }
  }

  /** Makes this process the one that works on the run, until `release`. Refuses while another does. */
  hold(): this {
    this.#release = tryLock(this.#paths.lock);
    if (!this.#release) {
      throw new CouncilError(
        `Run ${this.id} is open in process ${holderOf(this.#paths.lock)}.`,
        `Act on it there, or end that command first. \`council show ${this.id}\` reads it meanwhile.`,
      );
    }
    this.refresh();
    return this;
  }

  release(): void {
    this.#release?.();
    this.#release = null;
  }

  /** Takes in what other processes have appended, and says whether there was anything. */
  refresh(): boolean {
    const events = this.#readOn();
    if (events.length === 0) return false;
    this.state = this.#kind.fold(events, this.state);
    this.#summary = '';
    return true;
  }

  /** For the run's holder. Throws when the disk refuses; the event is then written with the next one that gets through. */
  append(event: Event): void {
    this.#take(event);
    this.#unwritten = Buffer.concat([this.#unwritten, Buffer.from(lineOf(event))]);
    this.#write();
    this.#summarize();
  }

  /** For a log that any process adds to: decides on the latest state and appends, under a lock held for no longer. */
  change(decide: (state: State) => Event | null): Promise<State> {
    return withLock(`${this.#file}.lock`, () => {
      this.refresh();
      const event = decide(this.state);
      if (!event) return this.state;
      const size = this.#size;
      this.#unwritten = Buffer.from(lineOf(event));
      try {
        this.#write();
      } catch (error) {
        // Another writer may come next, and it drops the part that got through.
        this.#size = size;
        throw error;
      }
      this.#take(event);
      this.#summarize();
      return this.state;
    });
  }

  #take(event: Event): void {
    this.events.push(event);
    this.state = this.#kind.fold([event], this.state);
  }

  #readOn(): Event[] {
    const bytes = readFrom(this.#file, this.#size);
    const whole = bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
    const lines = whole.toString().split('\n').slice(0, -1);
    if (this.#size === 0) {
      const header = parseLine<{ format: number }>(lines.shift() ?? '');
      if (!header) throw damaged(this.#file, 1);
      requireFormat(header.format, this.#file);
    }
    const events = lines.map((line, index) => {
      const event = parseLine<Event>(line, this.#moves);
      if (!event) throw damaged(this.#file, this.events.length + index + 2);
      return event;
    });
    this.#size += whole.length;
    for (const event of events) this.events.push(event);
    return events;
  }

  #write(): void {
    let file: number | undefined;
    try {
      file = openSync(this.#file, 'r+');
      ftruncateSync(file, this.#size);
      while (this.#unwritten.length > 0) {
        const written = writeSync(file, this.#unwritten, 0, this.#unwritten.length, this.#size);
        this.#size += written;
        this.#unwritten = this.#unwritten.subarray(written);
      }
    } catch (error) {
      throw writeError(error, this.#paths.folder);
    } finally {
      if (file !== undefined) closeSync(file);
    }
  }

  #summarize(): void {
    const summary = this.#kind.summarize(this.state);
    const text = JSON.stringify(summary);
    if (text === this.#summary) return;
    try {
      writeStored(this.#paths.summary, summary);
    } catch (error) {
      throw writeError(error, this.#paths.folder);
    }
    this.#summary = text;
  }
}

function lineOf(value: object): string {
  return `${JSON.stringify(value)}\n`;
}

function damaged(path: string, line: number): CouncilError {
  return new CouncilError(`Line ${line} of ${path} is damaged.`, 'Restore the file, or review again with --fresh.');
}
