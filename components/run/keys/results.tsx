import { writeFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { CouncilError, codeOf, messageOf } from '../../../src/common/errors.ts';
import { count } from '../../../src/common/text.ts';
import { toFix } from '../../../src/findings/finding.ts';
import { renderFixBrief } from '../../../src/report/brief.ts';
import { EXTENSIONS } from '../../../src/report/formats.ts';
import { renderReport } from '../../../src/report/render.ts';
import { rememberReport } from '../../../src/subject/reports.ts';
import { PromptDialog } from '../../dialogs/prompt-dialog.tsx';
import type { Binding } from '../../keys/binding.ts';
import { span } from '../../text/row.ts';
import type { RunKeyContext } from '../context.ts';

const group = 'Results';

export const RESULT_KEYS: readonly Binding<RunKeyContext>[] = [
  {
    keys: ['y'],
    help: 'Copy a brief for a coding agent',
    group,
    hint: ['y', 'copy'],
    hinted: (context) => accepted(context) > 0,
    refusal: (context) => (toFix(context.state.findings).length > 0 ? null : 'There is no finding to copy.'),
    async run(context) {
      context.controls.device.copy(renderFixBrief(context.state));
      const what = accepted(context) > 0 ? count(accepted(context), 'accepted finding') : 'every finding that counts';
      context.controls.say(`Sent ${what} to the terminal's clipboard.`);
    },
  },
  {
    keys: ['w'],
    help: 'Write the report to a file',
    group,
    hint: ['w', 'write'],
    refusal: ({ state }) =>
      state.status === 'running' ? 'The report can be written once the seats have finished.' : null,
    run: (context) =>
      context.controls.open(
        <PromptDialog
          title="Write the report"
          about={[[span(`The name's ending chooses the format: ${Object.keys(EXTENSIONS).join(' ')}`, 'muted')]]}
          asks="file name"
          text={`council-${context.state.id}.md`}
          verb="write"
          onSubmit={(path) => writeReport(context, path)}
        />,
      ),
  },
];

function accepted({ state }: RunKeyContext): number {
  return toFix(state.findings).filter(({ triage }) => triage.accepted).length;
}

async function writeReport({ session, controls }: RunKeyContext, path: string): Promise<void> {
  const format = EXTENSIONS[extname(path).toLowerCase()] ?? 'markdown';
  await writeFile(path, renderReport(format, session.run, {}), { flag: 'wx' }).catch((error: unknown) => {
    const cause = codeOf(error) === 'EEXIST' ? 'it exists already' : messageOf(error);
    throw new CouncilError(`Could not write ${path}: ${cause}.`, 'Choose another name.');
  });
  rememberReport(session.context.folders, path, session.id);
  controls.say(`Wrote ${path}.`);
}
