import { bare, type PlanLine } from './lines.ts';

export type Field = 'goal' | 'paths' | 'verification' | 'acceptance' | 'nonGoals';

interface OpenField {
  field: Field;
  label: PlanLine;
  filled: boolean;
}

const NAMES: [Field, RegExp][] = [
  ['nonGoals', /^(non[- ]?goals?|out[- ]of[- ]scope|not in scope|do not|what we(['’]re| are) not doing)$/],
  ['goal', /^(goals?|objectives?|purpose|aim)$/],
  [
    'paths',
    /^(((allowed|affected|target|key|new|modified|changed) )?(files?|paths?)( (to .+|touched|changed|affected|allowed|in scope))?|scope|touches)$/,
  ],
  [
    'verification',
    /^((automated )?(verification|validation|verify|validate|tests?|testing|checks?)( (commands?|steps?|plan|with|and acceptance))?|commands?|run|how to (verify|test))$/,
  ],
  [
    'acceptance',
    /^(acceptance( tests?)?|((acceptance|success|exit|done) )?criteria|done( when)?|definition of done|independent test|checkpoint|manual (verification|testing))$/,
  ],
];

/** The field that a sub-heading or a label such as `Files:` opens, with what follows it on the line. */
export function labelOf({ kind, text }: PlanLine): { field: Field; rest: string } | null {
  if (kind === 'code' || kind === 'fence') return null;
  const [, name = '', mark, rest = ''] =
    /^(?:\*\*|__)?([^:：*]{1,60}?)(?:([:：](?:\*\*|__)?|(?:\*\*|__)\s*[:：–—-]?)\s*(.*))?$/.exec(text) ?? [];
  if (mark === undefined && kind !== 'heading') return null;
  const words = bare(name)
    .toLowerCase()
    .replace(/^[\d.]+\s+|\s*\(.*\)|\.$/g, '')
    .replaceAll('_', ' ');
  const field = NAMES.find(([, pattern]) => pattern.test(words))?.[0];
  return field ? { field, rest } : null;
}

/** The lines that stand under each field's label. */
export function sortIntoFields(lines: readonly PlanLine[]): Record<Field | 'other', PlanLine[]> {
  const fields: Record<Field | 'other', PlanLine[]> = {
    goal: [],
    paths: [],
    verification: [],
    acceptance: [],
    nonGoals: [],
    other: [],
  };
  let open: OpenField | null = null;
  for (const [index, line] of lines.entries()) {
    const check = fields.verification.at(-1);
    if (check?.number === line.number - 1 && check.text.endsWith('`') && /^Expected:/i.test(bare(line.text))) {
      fields.verification.splice(-1, 1, { ...check, text: `${check.text} ${bare(line.text)}` });
      continue;
    }
    const label = labelOf(line);
    // "- Test: `tests/a.py`" in a list of files names a file.
    const isEntry = open?.field === 'paths' && line.kind === 'item' && /^`[^`\s]+`$/.test(label?.rest ?? '');
    if (label && !(isEntry && open && !endsField(open, line, lines[index - 1]))) {
      open = { field: label.field, label: line, filled: label.rest !== '' };
      if (label.rest) fields[label.field].push({ ...line, kind: 'item', text: label.rest });
      continue;
    }
    if (open && endsField(open, line, lines[index - 1])) open = null;
    if (line.kind === 'blank' || line.kind === 'heading') continue;
    fields[open?.field ?? 'other'].push(line);
    if (open) open.filled = true;
  }
  return fields;
}

function endsField({ field, label, filled }: OpenField, line: PlanLine, previous?: PlanLine): boolean {
  if (line.kind === 'heading') return line.level <= label.level;
  if (label.kind === 'heading' || !['bold', 'item', 'text'].includes(line.kind)) return false;
  if (label.kind === 'item') return line.indent <= label.indent;
  if (line.kind === 'item') return field === 'goal' && labelOf(label)?.rest !== '' && previous?.kind === 'blank';
  return line.kind === 'bold' || (filled && (previous?.kind === 'blank' || /^[\w -]{1,30}:(\s|$)/.test(line.text)));
}
