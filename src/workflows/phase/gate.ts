import type { SealedGit } from '../../builders/sealed-git.ts';
import { insideOf } from '../../common/paths.ts';
import { oneLine } from '../../common/text.ts';
import type { RunContext } from '../../engine/context.ts';
import { checkWork, requireSoundEnvironment } from '../../engine/work-checks.ts';
import { splitFields } from '../../git/run.ts';
import { SKIPPED } from '../../subject/skip.ts';
import type { Subject, SubjectFile } from '../../subject/subject.ts';
import { checkCommands, checkDispositions } from './checks/claims.ts';
import { checkFiles, findOutside, isByproduct, meantBy, namesOf } from './checks/files.ts';
import { findHidden } from './hidden.ts';
import type { Packet } from './packet.ts';
import type { Phase } from './plan/parse.ts';
import { type CommandResult, type PatchTarget, resultOf } from './ruling.ts';
import { type Baseline, type PhaseState, progressOf } from './state.ts';
import { PERMISSIONS } from './watch.ts';
import { checksOf, folderOf, freezeWork, openFrozen, openWork, type StepObserver } from './work.ts';

export interface SubmittedPhase {
  state: PhaseState;
  phase: Phase;
  outset: Baseline;
  packet: Packet;
  /** Absolute. */
  packetFile?: string;
}

export interface Inspection {
  subject: Subject;
  tree: string;
  commands: CommandResult[];
  /** Any of these is a bounce, and no model is asked. */
  targets: PatchTarget[];
  /** The carryforwards that `done_when` raises, and the ids of those that it settles. */
  carried: string[];
  cleared: string[];
  known: string[];
  /** For the reviewer and the user. */
  warnings: string[];
}

/** Everything that code can check: the packet against the real diff, the real commands and the last targets. */
export async function inspect(
  submitted: SubmittedPhase,
  context: RunContext,
  observer: StepObserver,
): Promise<Inspection> {
  const { state, phase, outset, packet } = submitted;
  const [whole, git] = await Promise.all([
    freezeWork(state, outset.base, `${phase.id}: ${phase.title}`, context),
    openFrozen(context),
  ]);
  const tree = whole.snapshot?.tree ?? '';
  const planAndPacket = await findPlanAndPacket(submitted, git);
  const isWork = ({ path }: { path: string | null }): boolean => !planAndPacket.includes(path ?? '');
  const files = whole.files.filter((file) => isWork(file) && !outset.unread.includes(file.digest));
  const subject = { ...whole, files, hits: whole.hits.filter(isWork) };

  const folder = folderOf(state);
  const where = { folder, cwd: state.worktree ? folder : context.folders.cwd };
  const work = { start: outset.base, work: whole.snapshot ?? outset.base, baseline: outset.baseline };
  const checked = await checkWork(work, checksOf(state, phase, context, observer), context);
  // A builder that is blocked calls a person anyway.
  if (packet.status !== 'blocked') requireSoundEnvironment(checked);
  // What the commands write here, they also wrote when the builder ran them, so it need not list these.
  const byCommands = new Set([...(outset.written ?? []), ...checked.flatMap((one) => one.written ?? [])]);
  const written = files.map(({ path }) => path).filter((path) => byCommands.has(path));
  const noted = state.rulings.slice(0, outset.rulings).flatMap(({ known }) => known);
  const hidden = (await findHidden(state)).map(({ path }) => path).filter((path) => !noted.includes(path));
  const isIgnored = ({ skipped }: SubjectFile): boolean => skipped === SKIPPED.ignored;
  const excused = [
    PERMISSIONS,
    ...planAndPacket,
    ...written,
    ...subject.files.filter(isIgnored).map(({ path }) => path),
    ...outset.drift,
    ...state.rulings.slice(outset.rulings).flatMap(({ known }) => known),
  ];
  const ignoredAmong = async (paths: string[]): Promise<string[]> => {
    const input = paths.map((path) => `${path}\0`).join('');
    if (input === '') return [];
    const { stdout } = await (await openWork(state)).run(['-C', folder, 'check-ignore', '-z', '--stdin'], { input });
    return splitFields(stdout.toString());
  };
  const misreported = await checkFiles(packet.files_touched, { ...where, files: subject.files, excused, ignoredAmong });
  const resolve = (entry: string, paths: string[]): string[] => meantBy(entry, paths, where);
  const unfixed = await checkDispositions(packet, progressOf(state).targets, {
    git,
    tree,
    ignored: planAndPacket,
    resolve,
  });

  const admitted = subject.files.filter(({ path }) => !misreported.some(({ file }) => file === path)).flatMap(namesOf);
  const outside = findOutside(
    subject.files.filter((file) => !isIgnored(file)),
    phase.allowed_paths,
    folder,
  );
  const warnings = [
    ...noteFiles('Changed outside the paths that the plan allows this phase', outside),
    ...noteDrift(outset),
    ...noteFiles('Kept out of the diff by an ignore rule that was added during this run', hidden),
    ...noteFiles('Written by the verification commands', written),
  ];
  const { targets: failing, ...standing } = checkCommands(packet, checked, phase, state.carryforwards);
  const targets = [...unfixed, ...misreported, ...failing];
  const known = [...admitted, ...written, ...hidden, ...planAndPacket];
  return { subject, tree, commands: checked.map(resultOf), targets, ...standing, known, warnings };
}

export function noteDrift({ drift, isDriftLeftOut }: Baseline): string[] {
  const fate = isDriftLeftOut ? 'too large to review with it' : 'reviewed with it';
  return noteFiles(
    `Changed before this phase began, and ${fate}`,
    drift.filter((path) => !isByproduct(path)),
  );
}

export function noteFiles(what: string, paths: readonly string[]): string[] {
  return paths.length > 0 ? [`${what}: ${oneLine(paths.join(', '), 1000)}`] : [];
}

/** The plan, which is watched on its own, and the packet, unless it took the place of a file of the project's. */
async function findPlanAndPacket({ state, outset, packetFile }: SubmittedPhase, git: SealedGit): Promise<string[]> {
  const plan = insideOf(state.root, state.plan.file);
  const packet = packetFile && insideOf(folderOf(state), packetFile);
  const before = packet ? await git.attempt(['cat-file', 'blob', `${outset.base}:${packet}`]) : null;
  const isPacket = packet && (before === null || /files_?touched/i.test(before) || before.trim() === '');
  return [plan, isPacket && packet].filter((path) => typeof path === 'string');
}
