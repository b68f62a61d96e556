import type { ReactNode } from 'react';
import type { Preset } from '../../src/config/presets/preset.ts';
import { bar, paragraphs } from '../text/layout.ts';
import { titled } from '../text/marks.ts';
import type { Row } from '../text/row.ts';
import { fit, span } from '../text/row.ts';
import { wrap } from '../text/wrap.ts';
import { PickerDialog } from './picker-dialog.tsx';

const LABEL_WIDTH = 17;

interface PresetDialogProps {
  presets: Preset[];
  current: string | null;
  onPick: (name: string) => void | Promise<void>;
}

/** The presets, each with a preview of its roles and weights. */
export function PresetDialog({ presets, current, onPick }: PresetDialogProps): ReactNode {
  return (
    <PickerDialog
      title="Presets"
      items={presets}
      first={presets.findIndex(({ name }) => name === current)}
      rowOf={({ name }) => [span(name), ...(name === current ? [span(' ●', 'accent')] : [])]}
      previewOf={previewRows}
      onPick={({ name }) => onPick(name)}
    />
  );
}

function previewRows({ description, roles, chairman, dimensions, verdicts, gate, web }: Preset, width: number): Row[] {
  const label = (text: string): Row => fit([span(titled(text), 'muted')], LABEL_WIDTH);
  const total = dimensions.reduce((sum, { weight }) => sum + weight, 0);
  const heaviest = Math.max(...dimensions.map(({ weight }) => weight));
  const ending = [gate && 'PASS or FAIL', verdicts.map((verdict) => verdict.label).join(', ') || 'a grade'];
  return paragraphs([
    wrap([span(description, 'bold')], width),
    [
      ...roles.flatMap(({ persona, prefer, weight }) =>
        wrap([span(persona.title), span(weight > 1 ? ` ×${weight}` : '', 'accent')], width, label(prefer ?? 'member')),
      ),
      ...(chairman.title === 'chairman' ? [] : wrap([span(chairman.title)], width, label('chairman'))),
    ],
    dimensions.map(({ id, weight }) => [
      ...label(id),
      ...bar(weight / heaviest, Math.max(0, Math.min(20, width - LABEL_WIDTH - 5)), 'accent'),
      span(` ${Math.round((100 * weight) / total)}%`),
    ]),
    [
      ...wrap([span(ending.filter(Boolean).join(', and '))], width, label('ends in')),
      ...(web ? wrap([span('seats may search it')], width, label('web')) : []),
    ],
  ]);
}
