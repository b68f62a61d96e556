import { extname } from 'node:path';
import type { createLowlight } from 'lowlight';
import { plain } from '../../src/common/text.ts';
import type { Tone } from './paint.ts';
import { type Row, span } from './row.ts';

type Lowlight = ReturnType<typeof createLowlight>;
type Node = ReturnType<Lowlight['highlight']>['children'][number];

export type Highlighter = (code: string, path: string) => Row;

const LONGEST_LINE = 400;
const TONES: Record<string, Tone> = {
  'hljs-keyword': 'violet',
  'hljs-literal': 'warn',
  'hljs-number': 'warn',
  'hljs-string': 'good',
  'hljs-regexp': 'good',
  'hljs-subst': 'accent',
  'hljs-built_in': 'accent',
  'hljs-type': 'accent',
  'hljs-title': 'blue',
  'hljs-section': 'blue',
  'hljs-comment': 'muted',
};

export const unhighlighted: Highlighter = (code) => [span(code)];

/** The grammars are heavy, so code is drawn plain until they have loaded. */
export async function loadHighlighter(): Promise<Highlighter> {
  const { createLowlight: create, common } = await import('lowlight');
  const lowlight = create(common);
  return (code, path) => {
    const language = extname(path).slice(1).toLowerCase();
    if (code.length > LONGEST_LINE || !lowlight.registered(language)) return [span(code)];
    return spansOf(lowlight.highlight(language, plain(code)).children, []);
  };
}

function spansOf(nodes: Node[], tones: Tone[]): Row {
  return nodes.flatMap((node): Row => {
    if (node.type === 'text') return [span(node.value, ...tones)];
    if (node.type !== 'element') return [];
    const tone = TONES[String(node.properties.className).split(',')[0] ?? ''];
    return spansOf(node.children, tone ? [tone] : tones);
  });
}
