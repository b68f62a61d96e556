import type { Folders } from '../config/folders.ts';
import { onShutdown } from '../process/shutdown.ts';
import type { Subject, Workspace } from '../subject/subject.ts';
import { openWorkspace } from '../subject/workspace/open.ts';

/** Holds the workspace of the subject in hand, so that runs on the same subject share it. */
export class Desk {
  readonly #folders: Folders;
  #held: { key: string; workspace: Promise<Workspace>; forget: () => void } | null = null;

  constructor(folders: Folders) {
    this.#folders = folders;
  }

  workspaceOf(subject: Subject): Promise<Workspace> {
    const key = `${subject.id}/${subject.snapshot?.tree}`;
    if (this.#held?.key !== key) {
      const workspace = this.clear().then(() => openWorkspace(subject, this.#folders));
      this.#held = { key, workspace, forget: onShutdown(() => this.clear()) };
    }
    return this.#held.workspace;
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
