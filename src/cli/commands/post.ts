import type { Command } from 'commander';
import { findFolders } from '../../config/folders.ts';
import { readRun } from '../../engine/store/store.ts';
import type { PostResult } from '../../github/post.ts';
import { postRun } from '../../github/post.ts';
import type { PullFlags } from '../../github/pull.ts';
import { pickRun, reviewOfRun } from '../../workflows/stored-runs.ts';
import { addConfigOptions, addExamples, textOrJson, WHICH_RUN, wholeNumber } from '../options.ts';
import { type FormatFlag, print } from '../output/print.ts';

export function define(command: Command): void {
  command
    .argument('[run]', WHICH_RUN)
    .option('--pr <number>', "the pull request (default: the workflow's, or the reviewed commit's)", wholeNumber)
    .option('--repo <owner/name>', 'its repository (default: GITHUB_REPOSITORY, or the remote)')
    .addOption(textOrJson())
    .action(async (id: string | undefined, flags: PullFlags & FormatFlag) => {
      const folders = await findFolders();
      const { state } = readRun(folders, await reviewOfRun(folders, pickRun(folders, id ?? null)));
      const posted = await postRun(state, folders, flags);
      print(flags, posted, () => linesOf(posted));
    });
  addExamples(addConfigOptions(command), [
    'council post                     the latest run, with GITHUB_TOKEN or the login of gh',
    'council --pr 42 && council post',
    'council post mz3k9x --repo OWNER/NAME --pr 42',
  ]);
}

function linesOf(result: PostResult): string[] {
  if (result.summary === 'refused') return ['The token may not comment. The job summary has the review.'];
  const lists = {
    'New comments': result.posted,
    'Posted before': result.already_posted,
    'In the summary only': result.summary_only,
  };
  return [
    `Summary ${result.summary} on pull request #${result.pull_request}: ${result.url}`,
    ...(result.stale ? ['This run did not review its latest commit, so no line got a comment.'] : []),
    ...Object.entries(lists).flatMap(([label, ids]) => (ids.length > 0 ? `${label}: ${ids.join(', ')}` : [])),
  ];
}
