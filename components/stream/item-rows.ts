import { fieldOf } from '../../src/engine/answers/words.ts';
import { type Evidence, locationOf } from '../../src/findings/finding.ts';
import { inline, markdownRows } from '../text/markdown.ts';
import { evidenceMark, scoreTone, severityBadge, stanceOf } from '../text/marks.ts';
import { gap, joined, type Row, span } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';

/** What code has made of an item, once it has checked it. */
export interface CheckedItem {
  id?: string;
  evidence: Evidence | null;
}

/** An element of one of an answer's lists. While it streams nothing has validated it, so any shape must do. */
export function itemRows(list: string, item: unknown, width: number, checked?: CheckedItem): Row[] {
  const field = (name: string): string => textOf(item, name);
  const place = placeRows(field('path'), field('line'), checked?.evidence ?? null, width);
  if (list === 'findings') {
    const id = checked?.id ? [span(`${checked.id} `, 'bold')] : [];
    const title = [severityBadge(field('severity')), gap(1), ...id, ...inline(field('title'), 'bold')];
    return [...wrap(title, width, [span('◆ ', 'muted')]), ...place, ...markdownRows(field('detail'), width, 2)];
  }
  if (list === 'responses') {
    const { mark, verb, tone } = stanceOf(field('stance'));
    const text = [span(`${verb} ${field('finding')}:`, tone, 'bold'), gap(1), ...inline(field('reason'))];
    return [...wrap(text, width, [span(`${mark} `, tone, 'bold')]), ...place];
  }
  if (list !== 'recommendations') return [];
  const aside = (label: string, name: string): Row[] =>
    field(name) ? wrap([span(`${label}: `, 'muted'), ...inline(field(name))], width, [gap(2)]) : [];
  return [
    ...wrap(inline(field('action')), width, [span('→ ', 'accent', 'bold')]),
    ...aside('Tradeoff', 'tradeoff'),
    ...aside('Ask', 'question'),
  ];
}

/** "security 40 · style 85". */
export function scoresRows(scores: readonly unknown[], width: number): Row[] {
  const parts = scores.map((score) => [
    span(`${textOf(score, 'dimension')}\u00a0`, 'muted'),
    span(textOf(score, 'score'), scoreTone(Number(textOf(score, 'score'))), 'bold'),
  ]);
  return parts.length > 0 ? wrap(joined(parts, span('  ')), width) : [];
}

function placeRows(path: string, line: string, evidence: Evidence | null, width: number): Row[] {
  const place = evidence ? locationOf(evidence) : path && line ? `${path}:${line}` : path;
  if (place === '') return [];
  const problem = evidence?.problem ? [span(` ${evidence.problem}`, 'warn')] : [];
  return wrap([span(place, 'blue'), ...(evidence ? [gap(1), evidenceMark(evidence)] : []), ...problem], width, [
    gap(2),
  ]);
}

function textOf(item: unknown, name: string): string {
  const value: unknown = typeof item === 'object' && item !== null ? fieldOf(item, name) : null;
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}
