/** How long a process that is told to end waits for `shutDown`. */
export const SHUTDOWN_LIMIT_MS = 5000;

export type Cleanup = () => Promise<void> | void;

const cleanups = new Set<Cleanup>();

/** Runs `cleanup` when the command ends, however it ends. Returns a function that takes it off the list. */
export function onShutdown(cleanup: Cleanup): () => void {
  cleanups.add(cleanup);
  return () => cleanups.delete(cleanup);
}

export function shutDown(): Promise<void> {
  return runCleanups(cleanups);
}

/** Runs every cleanup once, newest first. One that fails does not stop the others. */
export async function runCleanups(pending: Set<Cleanup>): Promise<void> {
  for (const cleanup of [...pending].reverse()) {
    if (!pending.delete(cleanup)) continue;
    await Promise.resolve()
      .then(cleanup)
      .catch(() => {});
  }
}
