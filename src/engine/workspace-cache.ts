import type { Folders } from '../config/folders.ts';
import type { Lifetime } from '../process/lifetime.ts';
import { shareSecrets } from '../subject/secrets/scope.ts';
import type { Subject, Workspace } from '../subject/subject.ts';
import { openWorkspace } from '../subject/workspace/open.ts';

/** Holds the workspace of the subject in hand, so that runs on the same subject share it. */
export class WorkspaceCache {
  readonly #folders: Folders;
  #held: { key: string; subject: Subject; workspace: Promise<Workspace> } | null = null;

  constructor(folders: Folders, lifetime: Lifetime) {
    this.#folders = folders;
    lifetime.onEnd(() => this.#release());
  }

  /** The workspace of any other subject goes, so no seat may still be reading that. */
  workspaceOf(subject: Subject): Promise<Workspace> {
    const key = `${subject.id}/${subject.snapshot?.tree}`;
    if (this.#held?.key !== key) {
      const workspace = this.#release().then(() => openWorkspace(subject, this.#folders));
      this.#held = { key, subject, workspace };
    }
    const held = this.#held;
    return held.workspace.finally(() => shareSecrets(held.subject, subject));
  }

  async #release(): Promise<void> {
    const held = this.#held;
    this.#held = null;
    await held?.workspace.then(
      (workspace) => workspace.release(),
      () => {},
    );
  }
}
