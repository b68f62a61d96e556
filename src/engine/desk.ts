import type { Folders } from '../config/folders.ts';
import { onShutdown } from '../process/shutdown.ts';
import { shareSecrets } from '../subject/secrets/scope.ts';
import type { Subject, Workspace } from '../subject/subject.ts';
import { openWorkspace } from '../subject/workspace/open.ts';

/** Holds the workspace of the subject in hand, so that runs on the same subject share it. */
export class Desk {
  readonly #folders: Folders;
  #held: { key: string; subject: Subject; workspace: Promise<Workspace>; forget: () => void } | null = null;

  constructor(folders: Folders) {
    this.#folders = folders;
  }

  workspaceOf(subject: Subject): Promise<Workspace> {
    const key = `${subject.id}/${subject.snapshot?.tree}`;
    if (this.#held?.key !== key) {
      const workspace = this.clear().then(() => openWorkspace(subject, this.#folders));
      this.#held = { key, subject, workspace, forget: onShutdown(() => this.clear()) };
    }
    const held = this.#held;
    return held.workspace.finally(() => shareSecrets(held.subject, subject));
  }

  async clear(): Promise<void> {
    const held = this.#held;
    this.#held = null;
    held?.forget();
    await held?.workspace.then(
      (workspace) => workspace.release(),
      () => {},
    );
  }
}
