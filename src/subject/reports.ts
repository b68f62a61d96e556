import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../common/hash.ts';
import { isFile } from '../common/paths.ts';
import type { Folders } from '../config/folders.ts';
import { readStored, writeError, writeStored } from '../record/files.ts';

interface Report {
  file: string;
  run: string;
  digest: string;
}

/** Keeps a report that was written into the checkout out of later reviews. */
export function rememberReport(folders: Folders, path: string, run: string): void {
  const file = realpathSync.native(path);
  const others = readReports(folders).filter((report) => report.file !== file && isFile(report.file));
  try {
    writeStored(listOf(folders), { reports: [...others, { file, run, digest: digest(readFileSync(file, 'utf8')) }] });
  } catch (error) {
    throw writeError(error, listOf(folders));
  }
}

/** Tells council's own reports by their absolute paths: those that `--output` names, and those that were remembered. */
export function createReportTest(folders: Folders): (path: string) => boolean {
  const reports = readReports(folders);
  return (path) =>
    folders.outputs?.includes(path) || reports.some((report) => report.file === path && isStillReport(report));
}

/** Notes added to a report leave it one. Another file that has taken its name is the user's work. */
function isStillReport({ file, run, digest: written }: Report): boolean {
  try {
    const text = readFileSync(file, 'utf8');
    return text.includes(run) || digest(text) === written;
  } catch {
    return false;
  }
}

function readReports(folders: Folders): Report[] {
  return readStored<{ reports: Report[] }>(listOf(folders), folders.moves)?.reports ?? [];
}

function listOf({ stateFolder }: Folders): string {
  return join(stateFolder, 'reports.json');
}
