import { setTimeout as sleep } from 'node:timers/promises';
import { useEffect, useEffectEvent, useMemo, useState } from 'react';
import { NO_WORK, type Work, watchWork } from '../../src/builders/read-work.ts';
import type { Worktree } from '../../src/builders/worktree.ts';
import { messageOf } from '../../src/common/errors.ts';
import { oneLine } from '../../src/common/text.ts';
import type { Folders } from '../../src/config/folders.ts';
import type { Run } from '../../src/engine/run.ts';
import type { RunState } from '../../src/engine/state.ts';
import { withSecretsOf } from '../../src/subject/secrets/scope.ts';
import type { SubjectFile } from '../../src/subject/subject.ts';

/** Where a builder works. */
export interface WorkSite {
  folders: Folders;
  worktree: Worktree | null;
  /** The commit that the work is measured from, if not the worktree's start. */
  since?: string | null;
  /** The builder's runs, oldest first. */
  runs: readonly Run[];
  /** A new value has the files looked at again, as after a commit by hand. */
  version?: string;
}

export interface LiveWork extends Work {
  /** The files, with the one that changed last first. */
  recent: readonly SubjectFile[];
  isGrowing: boolean;
  /** Why the latest look failed. */
  problem: string | null;
  /** What the builder has said of it, newest first. */
  explanation: string;
}

const LOOK_MS = 1000;
// In a large repository the looks come less often, so that they take a small share of the machine.
const REST_PER_LOOK = 5;
const NOTHING = { ...NO_WORK, recent: NO_WORK.files };

/** A builder's diff. It is looked at again and again only during the builder's turn, and once after it. */
export function useWork({ folders, worktree, since, runs, version }: WorkSite, isAtWork: boolean): LiveWork {
  const latest = runs.at(-1)?.state;
  const isGrowing = isAtWork && latest?.status === 'running' && latest.turns.at(-1)?.status === 'running';
  // A workflow reads its worktree anew at each step, and it is still the same one.
  const [kept, keep] = useState(worktree);
  if (kept?.folder !== worktree?.folder) keep(worktree);
  const look = useMemo(() => kept && watchWork(kept, since ?? kept.start, folders), [kept, since, folders]);
  const [seen, setSeen] = useState({ look, work: NOTHING });
  const [problem, setProblem] = useState<string | null>(null);
  const lookOnce = useEffectEvent(async (signal: AbortSignal): Promise<void> => {
    if (!look) return;
    try {
      const work = await (latest ? withSecretsOf(latest.subject, look) : look());
      if (signal.aborted) return;
      setProblem(null);
      setSeen((before) =>
        before.work.files === work.files
          ? before
          : { look, work: { ...work, recent: recentFirst(work.files, before.work.recent) } },
      );
    } catch (error) {
      // Git trips over a file that goes while it reads, and the next look may well succeed.
      if (!signal.aborted) setProblem(`The diff cannot be read. ${oneLine(messageOf(error), 300)}`);
    }
  });
  useEffect(() => {
    const stop = new AbortController();
    const keepLooking = async (): Promise<void> => {
      do {
        const began = performance.now();
        await lookOnce(stop.signal);
        const rest = Math.max(LOOK_MS, (performance.now() - began) * REST_PER_LOOK);
        if (isGrowing) await sleep(rest, null, { signal: stop.signal, ref: false });
      } while (isGrowing);
    };
    keepLooking().catch(() => {});
    return () => stop.abort();
  }, [look, isGrowing, latest?.turns.length, version]);
  const explanation = explanationOf(runs.map(({ state }) => state));
  return { ...(seen.look === look ? seen.work : NOTHING), isGrowing, explanation, problem };
}

export function explanationOf(runs: readonly RunState[]): string {
  const summaries = runs.flatMap(({ turns }) => turns.flatMap(({ answer }) => answer?.summary || []));
  return [...new Set(summaries)].reverse().join('\n\n');
}

function recentFirst(files: readonly SubjectFile[], before: readonly SubjectFile[]): SubjectFile[] {
  const [now, known] = [new Set(files), new Set(before)];
  return [...files.filter((file) => !known.has(file)), ...before.filter((file) => now.has(file))];
}
