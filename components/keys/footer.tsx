import { Box } from 'ink';
import { type ReactNode, useContext } from 'react';
import { MessageContext } from '../app/layer.ts';
import { Ends, Lines } from '../text/lines.tsx';
import { joined, type Row, span, widthOf } from '../text/row.ts';
import { GENERAL, type Key } from './binding.ts';

/** A message, or else the keys that can act now: as many as fit, in the table's order. */
export function Footer({ keys, width }: { keys: readonly Key[]; width: number }): ReactNode {
  const message = useContext(MessageContext);
  const room = width - 2;
  const usable = keys.filter((key) => key.hint && key.hinted?.() && !key.refusal?.());
  const right = hintsOf(usable.filter(({ group }) => group === GENERAL).sort((a, b) => placeOf(a) - placeOf(b)));
  const left = usable
    .filter(({ group }) => group !== GENERAL)
    .sort((a, b) => Number(b.urgent ?? false) - Number(a.urgent ?? false));
  while (left.length > 0 && widthOf(hintsOf(left)) + widthOf(right) + 2 > room) left.pop();
  return (
    <Box paddingX={1}>
      {message ? <Lines rows={[message]} width={room} /> : <Ends left={hintsOf(left)} right={right} width={room} />}
    </Box>
  );
}

/** Help and quit keep their places on every screen. */
function placeOf({ keys: [key] }: Key): number {
  return ['?', 'q', 'ctrl+c'].indexOf(key ?? '');
}

function hintsOf(keys: readonly Key[]): Row {
  return joined(
    keys.map(({ hint: [key, word] = ['', ''] }) => [span(key, 'accent', 'bold'), span(` ${word}`, 'muted')]),
    span('  '),
  );
}
