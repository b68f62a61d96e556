import type { RunSummary } from '../../src/record/summary.ts';
import type { Selection } from '../../src/subject/subject.ts';
import type { Preview } from '../../src/workflows/council/room-api.ts';
import { clamp, scrolled } from '../keys/scroll.ts';
import type { TextBox, TextEdit } from '../text/text-box.ts';
import { editText, textBox, textOf } from '../text/text-box.ts';
import { USUAL_REQUEST } from './request-box.tsx';

const PAGE = 10;

export interface Start {
  box: TextBox;
  /** The user's own choices, which win over the words. */
  preset: string | null;
  subject: Selection | null;
  preview: Omit<Preview, 'route'> | null;
  runs: RunSummary[] | null;
  /** The cursor among the recent runs; null while the request box has the keys. */
  cursor: number | null;
  /** How far back in the history the box is, and what had been typed before going there. */
  recalled: { steps: number; draft: string } | null;
  /** What the user is waiting for. */
  busy: string | null;
}

export type StartChange =
  | { type: 'set'; to: Partial<Start> }
  | { type: 'edit'; edit: TextEdit }
  | { type: 'recall'; by: number }
  | { type: 'move'; key: string };

export function newStart(request: string, preset: string | null): Start {
  return {
    box: textBox(request),
    preset,
    subject: null,
    preview: null,
    runs: null,
    cursor: null,
    recalled: null,
    busy: null,
  };
}

export function requestOf({ box }: Start): string {
  return textOf(box).trim() || USUAL_REQUEST;
}

export function reduceStart(start: Start, change: StartChange): Start {
  const runs = start.runs ?? [];
  switch (change.type) {
    case 'set':
      return { ...start, ...change.to };
    case 'edit':
      return start.cursor === null || 'paste' in change.edit
        ? { ...start, cursor: null, box: editText(start.box, change.edit) }
        : start;
    case 'move':
      return { ...start, cursor: scrolled(start.cursor ?? 0, change.key, PAGE, runs.length - 1) };
    case 'recall': {
      const draft = start.recalled?.draft ?? textOf(start.box);
      const history = [draft, ...new Set(runs.flatMap(({ kind, request }) => (kind === 'council' && request) || []))];
      const steps = clamp((start.recalled?.steps ?? 0) + change.by, history.length - 1);
      return { ...start, box: textBox(history[steps]), recalled: steps > 0 ? { steps, draft } : null };
    }
  }
}
