import { digest } from '../common/hash.ts';
import { oneLine } from '../common/text.ts';
import type { Config } from '../config/config.ts';
import { openObjects } from '../git/objects.ts';
import { noteBulk } from './bulk.ts';
import { draftChange } from './change.ts';
import { maskAgain, screenFile, screenHistory, screenNotebook } from './floor/screen.ts';
import { requireWithin, sizeOf } from './limits.ts';
import { narrow } from './narrowing.ts';
import { noteNotebooks } from './notebook.ts';
import { maskSecrets } from './secrets/scan.ts';
import { collectSecrets } from './secrets/scope.ts';
import { WAIVER_FILE } from './skip.ts';
import type { FloorHit, Subject, SubjectFile, UnscreenedSubject } from './subject.ts';
import { draftSupplied } from './supplied.ts';
import { isChange, type ResolvedSelection } from './target.ts';
import { fetchSurroundings, noteUnfetched } from './unfetched.ts';
import type { Setting } from './working-tree.ts';
import { openSnapshotObjects } from './workspace/stored-tree.ts';

/** Takes the subject as it is now. Whatever the user does afterwards, the run sees this. */
export function freezeSubject(target: ResolvedSelection, setting: Setting): Promise<Subject> {
  return collectSecrets(() => takeSubject(target, setting));
}

async function takeSubject(target: ResolvedSelection, setting: Setting): Promise<Subject> {
  const { folders, config } = setting;
  const { paths = [] } = target;
  const whole =
    isChange(target.selection) && target.range && folders.repository
      ? await draftChange(openObjects(folders.repository, folders.stateFolder), target.range, { ...setting, paths })
      : await draftSupplied(target, setting);
  const { history = [], ...draft } = narrow(whole, paths);
  requireWithin(config.max_bytes, draft.files.filter(({ skipped }) => !skipped).map(sizeOf));
  const screened = await screenFiles(draft.files, config);
  const earlier = await screenHistory(history, screened, config);
  const files = [...screened.files, ...earlier.files].map(maskAgain);
  const hits = [...screened.hits, ...earlier.hits];
  const background = await Promise.all(
    draft.background.map(async ({ title, text }) => ({ title, text: await maskSecrets(text) })),
  );
  const unfetched = draft.snapshot ? await fetchSurroundings(openSnapshotObjects(folders), draft.snapshot.tree) : [];
  const description = oneLine(draft.description);
  return {
    ...draft,
    description,
    id: identify(whole, paths),
    background,
    files,
    hits,
    notes: [...draft.notes, ...noteBulk(files), ...noteNotebooks(files), ...noteUnfetched(unfetched)],
  };
}

/** Of the whole change even where it is narrowed, as seats and checks read the part within all of it. */
function identify({ kind, snapshot, files }: UnscreenedSubject, paths: string[]): string {
  const digests = files.filter(({ path, oldPath }) => path !== WAIVER_FILE || oldPath).map((file) => file.digest);
  return digest([kind, kind === 'change' ? snapshot?.base : null, digests.sort(), ...paths]);
}

async function screenFiles(unmasked: SubjectFile[], config: Config): Promise<Pick<Subject, 'files' | 'hits'>> {
  const files: SubjectFile[] = [];
  const hits: FloorHit[][] = [];
  for (const { jsonHunks, ...file } of unmasked) {
    const screened = file.hunks.length > 0 ? await screenFile(file, config) : { file, hits: [] };
    files.push(file.skipped ? { ...screened.file, hunks: [] } : screened.file);
    hits.push(jsonHunks ? await screenNotebook(file, jsonHunks, screened.hits, config) : screened.hits);
  }
  return { files, hits: hits.flat() };
}
