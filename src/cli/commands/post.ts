import type { Command } from 'commander';
import { INLINE_LEVELS } from '../../config/config.ts';
import { findFolders } from '../../config/folders.ts';
import { readRun } from '../../engine/store/store.ts';
import { ForbiddenError } from '../../hosts/errors.ts';
import { reportToActions, warnInActions, wasReportedToActions } from '../../hosts/github/actions.ts';
import { inActions } from '../../hosts/github/environment.ts';
import { maskedResult, type PostOptions, planPost } from '../../hosts/post/plan.ts';
import { sendPost } from '../../hosts/post/send.ts';
import { postedLines, previewPost } from '../../hosts/post/words.ts';
import { HOST_IDS } from '../../hosts/registry.ts';
import { pickRun, reviewOfRun } from '../../workflows/stored-runs.ts';
import { addConfigOptions, addExamples, choice, textOrJson, WHICH_RUN, wholeNumber } from '../options.ts';
import { type FormatFlag, print } from '../output/print.ts';

type PostFlags = Omit<PostOptions, 'folders' | 'onWait'> & FormatFlag & { dryRun?: boolean };

export function define(command: Command): void {
  command
    .argument('[run]', WHICH_RUN)
    .option('--dry-run', 'show what would be posted, and post nothing')
    .option('--accepted', 'post only the findings that you accepted')
    .addOption(
      choice('--inline <severity>', 'the least that gets a comment on its line (default: medium)', INLINE_LEVELS),
    )
    .option('--pr <number>', "the pull or merge request (default: the job's, or the reviewed commit's)", wholeNumber)
    .option('--repo <owner/name>', "its repository (default: the job's, or the remote)")
    .addOption(choice('--host <service>', "where that is (default: the job's, or the remote's)", HOST_IDS))
    .addOption(textOrJson())
    .action(post);
  addExamples(addConfigOptions(command), [
    'council post --dry-run           the latest run, with your token or the login of gh or glab',
    'council --pr 42 && council post',
    'council post mz3k9x --accepted --host gitlab --repo GROUP/NAME --pr 42',
  ]);
}

async function post(id: string | undefined, flags: PostFlags): Promise<void> {
  const folders = await findFolders();
  const { state } = readRun(folders, await reviewOfRun(folders, pickRun(folders, id ?? null)));
  const onWait = (seconds: number): void => void process.stderr.write(`Asking again in ${seconds}s…\n`);
  const options = { ...flags, folders, onWait };
  if (flags.dryRun) {
    const plan = await planPost(state, options);
    return print(flags, { dry_run: true, ...plan }, () => [
      ...previewPost(plan, { inFull: true }),
      '',
      'Nothing was posted.',
    ]);
  }
  // The job's own summary comes first, so that a refusal loses nothing.
  const result = inActions() && (await maskedResult(state));
  if (result && !wasReportedToActions(result)) reportToActions(result);
  try {
    const posted = await sendPost(await planPost(state, options), onWait);
    print(flags, posted, () => postedLines(posted));
  } catch (error) {
    if (!inActions() || !(error instanceof ForbiddenError)) throw error;
    warnInActions("The token may not comment: it is a fork's, or lacks `pull-requests: write`. See the job summary.");
    print(flags, { run: state.id, summary: 'refused' }, () => [
      'The token may not comment. The job summary has the review.',
    ]);
  }
}
