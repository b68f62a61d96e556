import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { type SealedGit, sealGit } from '../../builders/sealed-git.ts';
import { splitFields } from '../../git/run.ts';
import { readText } from '../../record/files.ts';
import { isByproduct } from './checks/files.ts';
import type { PhaseState } from './state.ts';
import { folderOf, openWork } from './work.ts';

/** An ignored file or folder, and the rule that keeps it out of every diff. */
interface Ignored {
  path: string;
  rule: string;
  /** The `.gitignore` that holds the rule. Null for git's own exclude files, which no reviewer sees. */
  source: string | null;
}

/** The ignore rules in force, to be fixed at the start of a run. */
export async function readIgnoreRules(root: string, commonDir: string): Promise<string[]> {
  const git = await sealGit(root);
  const [listed, ignored, personal] = await Promise.all([
    git.text(['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ':(glob)**/.gitignore']),
    listIgnored(git, root),
    git.attempt(['config', '--path', 'core.excludesFile']),
  ]);
  const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'ignore');
  const rulesIn = (file: string, source: string | null): string[] =>
    (readText(resolve(root, file)) ?? '').split('\n').map((rule) => keyOf({ rule, source }));
  return [
    ...new Set([
      ...splitFields(listed).flatMap((file) => rulesIn(file, file)),
      ...[join(commonDir, 'info', 'exclude'), personal || usual].flatMap((file) => rulesIn(file, null)),
      ...ignored.map(keyOf),
    ]),
  ];
}

/** What rules that were added since the run started keep out of the diff. */
export async function findHidden(state: PhaseState): Promise<Ignored[]> {
  if (!existsSync(folderOf(state))) return [];
  const ignored = await listIgnored(await openWork(state), folderOf(state));
  const known = new Set(state.ignoreRules);
  return ignored.filter((entry) => !known.has(keyOf(entry)) && !isByproduct(entry.path));
}

async function listIgnored(git: SealedGit, folder: string): Promise<Ignored[]> {
  const input = await git.text(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  if (input === '') return [];
  const { stdout } = await git.run(['-C', folder, 'check-ignore', '-v', '-z', '--stdin'], { input });
  const fields = splitFields(stdout.toString());
  const ignored: Ignored[] = [];
  for (let at = 0; at < fields.length; at += 4) {
    const [source = '', , rule = '', path = ''] = fields.slice(at, at + 4);
    const isProjects = /(^|\/)\.gitignore$/.test(source) && path.startsWith(source.slice(0, -'.gitignore'.length));
    ignored.push({ path, rule, source: isProjects ? source : null });
  }
  return ignored;
}

function keyOf({ source, rule }: Omit<Ignored, 'path'>): string {
  return `${source ?? ''}:${rule.trim()}`;
}
