import { type ReactNode, useState } from 'react';
import { CouncilError } from '../../src/common/errors.ts';
import { useControls } from '../app/controls.ts';
import type { Binding } from '../keys/binding.ts';
import { cycled } from '../keys/scroll.ts';
import { filled, paragraphs } from '../text/layout.ts';
import { Lines } from '../text/lines.tsx';
import type { Row } from '../text/row.ts';
import { joined, span } from '../text/row.ts';
import { editText, textBox, textBoxRows, textOf } from '../text/text-box.ts';
import { wrap } from '../text/wrap.ts';
import { closeKey, DIALOG, Dialog, useDialogSize } from './dialog.tsx';

interface PromptProps<Choice extends string> {
  title: string;
  /** What is being acted on, and what follows from it. */
  about: Row[];
  /** Tab moves through these, from `chosen` or else the first. */
  choices?: readonly Choice[];
  chosen?: Choice;
  /** What must be typed, such as "reason". */
  asks: string;
  text?: string;
  /** Ready-made texts. While nothing is typed, a digit submits one. */
  offers?: readonly string[];
  /** Why the last try failed. */
  problem?: string;
  verb: string;
  onSubmit: (text: string, choice: Choice) => void | Promise<void>;
}

const TEXT_ROWS = 4;

/** Asks for a text, and for one of some choices if there are any. If the action fails, the text is not lost. */
export function PromptDialog<Choice extends string>(props: PromptProps<Choice>): ReactNode {
  const { choices = [], offers = [], asks, verb, problem } = props;
  const controls = useControls();
  const { width, height } = useDialogSize(76);
  const [box, setBox] = useState(textBox(props.text));
  const [choice, setChoice] = useState((props.chosen ?? choices[0]) as Choice);

  const submit = async (text: string): Promise<void> => {
    if (text === '') return controls.say(`Type a ${asks} first, or press Esc to cancel.`, 'warn');
    controls.open(null);
    try {
      await props.onSubmit(text, choice);
    } catch (error) {
      if (!(error instanceof CouncilError)) throw error;
      controls.open(
        <PromptDialog {...props} text={text} chosen={choice} problem={`${error.message} ${error.remedy}`} />,
      );
    }
  };
  const isOffering = offers.length > 0 && textOf(box) === '';
  const keys: Binding<void>[] = [
    { keys: ['enter'], help: verb, group: DIALOG, hint: ['⏎', verb], run: () => submit(textOf(box).trim()) },
    {
      keys: offers.map((_, index) => String(index + 1)),
      help: 'pick',
      group: DIALOG,
      hint: [`1…${offers.length}`, `${verb} with that ${asks}`],
      applies: () => isOffering,
      run: (_, key) => submit(offers[Number(key) - 1] ?? ''),
    },
    {
      keys: ['tab', 'down', 'shift+tab', 'up'],
      help: 'choose',
      group: DIALOG,
      hint: ['tab', 'choose'],
      applies: () => choices.length > 1,
      run: (_, key) =>
        setChoice(cycled(choices, choices.indexOf(choice), key === 'tab' || key === 'down' ? 1 : -1) ?? choice),
    },
    closeKey(controls, 'cancel'),
  ];

  const options = choices.map((one) => [one === choice ? span(`● ${one}`, 'accent', 'bold') : span(`○ ${one}`)]);
  const typed = textBoxRows(
    box,
    width,
    TEXT_ROWS,
    isOffering ? `Press a number, or type your ${asks}` : `Your ${asks}`,
  );
  const body = paragraphs([
    props.about.flatMap((row) => wrap(row, width).slice(0, 2)),
    options.length > 0 ? [joined(options, span('   '))] : [],
    offers.map((text, index) => [
      span(`${index + 1} `, isOffering ? 'accent' : 'muted', 'bold'),
      isOffering ? span(text) : span(text, 'muted'),
    ]),
    problem ? wrap([span(problem, 'bad')], width, [span('✗ ', 'bad')]) : [],
    filled(typed, Math.max(2, typed.length)),
  ]);
  const rows = [[], ...body].slice(-height);
  return (
    <Dialog
      title={[span(props.title, 'bold')]}
      keys={keys}
      onEdit={(edit) => setBox(editText(box, edit))}
      width={width}
      height={rows.length}
    >
      <Lines rows={rows} width={width} />
    </Dialog>
  );
}
