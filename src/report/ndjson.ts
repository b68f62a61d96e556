import type { RunEvent } from '../engine/events.ts';
import { toJson } from './json.ts';

/** An event a line. Prompts and what they are made of stay in the record: they are large, and the reader has the diff. */
export function renderEvents(run: string, events: readonly RunEvent[]): string {
  return events.map((event) => toJson({ format: 1, run, type: event.type, ...withoutBulk(event) }, 0)).join('');
}

function withoutBulk(event: RunEvent): object {
  if (event.type === 'turn-started') return { ...event, prompt: undefined };
  if (event.type !== 'started') return event;
  const { subject, rules } = event;
  return {
    ...event,
    subject: { ...subject, files: subject.files.map((file) => ({ ...file, hunks: undefined })) },
    rules: { ...rules, guidelines: rules.guidelines.map(({ path }) => ({ path })) },
  };
}
