import { CouncilError } from '../../../src/common/errors.ts';
import { filled, paragraphs } from '../../text/layout.ts';
import { joined, type Row, span } from '../../text/row.ts';
import { wrap } from '../../text/wrap.ts';
import { CHROME, drawBox } from '../box.ts';
import { type Binding, bindKeys } from '../keys.ts';
import type { Controls, Screen } from '../screen.ts';
import { cycled } from '../scroll.ts';
import { editText, textBox, textBoxRows, textOf } from '../text-box.ts';
import { closeKey, DIALOG } from './reader.ts';

export interface Prompt<Choice extends string> {
  title: string;
  /** What is being acted on, and what follows from it. */
  about: Row[];
  /** Tab moves through these, from `chosen` or else the first. */
  choices?: readonly Choice[];
  chosen?: Choice;
  /** What must be typed, such as "reason". */
  asks: string;
  text?: string;
  verb: string;
  submit(text: string, choice: Choice): void | Promise<void>;
}

const TEXT_ROWS = 4;

/** Asks for a text, and for one of some choices if there are any. If the action fails, the text is not lost. */
export function promptDialog<Choice extends string>(controls: Controls, prompt: Prompt<Choice>): Screen {
  const { choices = [], asks } = prompt;
  let box = textBox(prompt.text);
  let choice = (prompt.chosen ?? choices[0]) as Choice;
  const table: Binding<void>[] = [
    {
      keys: ['enter'],
      help: prompt.verb,
      group: DIALOG,
      hint: ['⏎', prompt.verb],
      async run() {
        const text = textOf(box).trim();
        if (text === '') return controls.say(`Type a ${asks} first, or press Esc to cancel.`, 'warn');
        controls.open(null);
        try {
          await prompt.submit(text, choice);
        } catch (error) {
          if (!(error instanceof CouncilError)) throw error;
          problem = `${error.message} ${error.remedy}`;
          controls.open(dialog);
        }
      },
    },
    {
      keys: ['tab', 'down', 'shift+tab', 'up'],
      help: 'choose',
      group: DIALOG,
      hint: ['tab', 'choose'],
      applies: () => choices.length > 1,
      run(_, key) {
        choice = cycled(choices, choices.indexOf(choice), key === 'tab' || key === 'down' ? 1 : -1) ?? choice;
      },
    },
    closeKey(controls, 'cancel'),
  ];
  let problem: string | null = null;
  const dialog: Screen = {
    keys: () => bindKeys(table, undefined),
    edit(edit) {
      box = editText(box, edit);
    },
    draw(size) {
      const width = Math.min(76, size.width - 4);
      const inner = width - CHROME.width;
      const options = choices.map((one) => [one === choice ? span(`● ${one}`, 'accent', 'bold') : span(`○ ${one}`)]);
      const typed = textBoxRows(box, inner, TEXT_ROWS, `Your ${asks}`);
      const body = paragraphs([
        prompt.about.flatMap((row) => wrap(row, inner).slice(0, 2)),
        options.length > 0 ? [joined(options, span('   '))] : [],
        problem ? wrap([span(problem, 'bad')], inner, [span('✗ ', 'bad')]) : [],
        filled(typed, Math.max(2, typed.length)),
      ]);
      const rows = [[], ...body];
      return drawBox({ width, height: rows.length + 2, title: [span(prompt.title, 'bold')], rows, focused: true });
    },
  };
  return dialog;
}
