// A log is JSON Lines: a line with the format, then an event a line. Only a line with its line feed counts.
import { closeSync, ftruncateSync, openSync, readFileSync, writeSync } from 'node:fs';
import { CouncilError } from '../common/errors.ts';
import { FORMAT, parseLine, readText, replaceFile, requireFormat } from './files.ts';

export interface LogWriter<Event> {
  /** Throws when the disk refuses. The event is then kept, and written with the next one that gets through. */
  append(event: Event): void;
  close(): void;
}

/** The log appears with its first event or not at all. */
export function createLog(path: string, first: object): void {
  replaceFile(path, lineOf({ format: FORMAT }) + lineOf(first));
}

export function readLog<Event>(path: string): Event[] {
  const [header = '', ...lines] = (readText(path) ?? '').split('\n').slice(0, -1);
  requireFormat((parseLine<{ format: number }>(header) ?? damaged(path, 1)).format, path);
  if (lines.length === 0) damaged(path, 2);
  return lines.map((line, index) => parseLine<Event>(line) ?? damaged(path, index + 2));
}

/** For the holder of the run's lock. It drops the half-written line that a killed writer may have left. */
export function appendToLog<Event>(path: string): LogWriter<Event> {
  const file = openSync(path, 'r+');
  let size = readFileSync(file).lastIndexOf('\n') + 1;
  let unwritten = Buffer.alloc(0);
  ftruncateSync(file, size);
  return {
    append(event) {
      unwritten = Buffer.concat([unwritten, Buffer.from(lineOf(event))]);
      while (unwritten.length > 0) {
        const written = writeSync(file, unwritten, 0, unwritten.length, size);
        size += written;
        unwritten = unwritten.subarray(written);
      }
    },
    close: () => closeSync(file),
  };
}

function lineOf(value: unknown): string {
  return `${JSON.stringify(value)}\n`;
}

function damaged(path: string, line: number): never {
  throw new CouncilError(`Line ${line} of ${path} is damaged.`, 'Restore the file, or review again with --fresh.');
}
