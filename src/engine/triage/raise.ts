import { CouncilError } from '../../common/errors.ts';
import { oneLine } from '../../common/text.ts';
import type { Folders } from '../../config/folders.ts';
import { createChecker } from '../../findings/evidence/checker.ts';
import type { Evidence, Source } from '../../findings/finding.ts';
import { appendDrafts, draftFinding } from '../../findings/identity.ts';
import { maskSecrets } from '../../subject/secrets/scan.ts';
import type { Subject } from '../../subject/subject.ts';
import { readFrozenText } from '../../subject/workspace/frozen-text.ts';
import { changedFindings } from '../changed-findings.ts';
import type { RaiseIntent } from '../intents.ts';
import { type Act, entryFor } from './act.ts';

const ORIGIN = { seat: '@user', index: 0, round: 0, shard: 0, dimension: 'manual', fix: null, rubricId: null };

/** Adds the user's own finding. */
export async function raiseFinding({ run, folders, by, audit }: Act, intent: RaiseIntent): Promise<void> {
  const [first = '', ...rest] = (await maskSecrets(intent.text)).trim().split(/\r\n?|\n/);
  const title = oneLine(first);
  if (title === '') throw new CouncilError('The finding has no title.', 'Say on its first line what is wrong.');
  const evidence = await evidenceFor(run.state.subject, folders, intent);
  const source: Source = { ...ORIGIN, title, detail: rest.join('\n').trim(), severity: intent.severity, evidence };
  const history = run.state.findings.some((finding) => finding.history !== null) ? ('new' as const) : null;
  const draft = { ...draftFinding(source, { floor: null, sources: [source], raisedBy: by }), history };
  const findings = changedFindings(run.state, appendDrafts(run.state.findings, [draft]), []);
  for (const finding of findings) {
    await audit({ ...entryFor(null, finding), line: evidence.line });
    run.emit({ type: 'acted', action: { type: 'raise', finding: finding.id }, findings });
  }
}

async function evidenceFor(subject: Subject, folders: Folders, { path, ...lines }: RaiseIntent): Promise<Evidence> {
  const text = await reviewedText(subject, folders, path);
  const evidence = createChecker(subject, { read: () => text, paths: () => [] }).at(path, lines);
  if (evidence) return evidence;
  throw new CouncilError(`The reviewed ${oneLine(path, 200)} has no line ${lines.line}.`, 'Choose a line of the diff.');
}

/** The whole file, masked. Where the snapshot is gone, the hunks serve. */
async function reviewedText(subject: Subject, folders: Folders, path: string): Promise<string | null> {
  try {
    return await readFrozenText(subject, folders, path);
  } catch (error) {
    if (error instanceof CouncilError) return null;
    throw error;
  }
}
