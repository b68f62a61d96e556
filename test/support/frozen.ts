import { findFolders } from '../../src/config/folders.ts';
import { loadProject } from '../../src/config/project.ts';
import { freezeSubject } from '../../src/subject/freeze.ts';
import { resolveTarget } from '../../src/subject/target.ts';

/** A repository's change as a subject, with its place and its trusted project. */
export async function freezeRepo(repo, flags = {}, selection = { kind: 'uncommitted' }) {
  const folders = await findFolders(repo.root);
  const project = await loadProject({ folders, trust: true, flags });
  const target = await resolveTarget(selection, folders);
  return { folders, project, subject: await freezeSubject(target, { folders, config: project.config }) };
}
