import { findPlace } from '../../src/config/place.ts';
import { loadProject } from '../../src/config/project.ts';
import { freezeSubject } from '../../src/subject/freeze.ts';
import { resolveTarget } from '../../src/subject/target.ts';

/** A repository's change as a subject, with its place and its trusted project. */
export async function freezeRepo(repo, flags = {}, selection = { kind: 'uncommitted' }) {
  const place = await findPlace(repo.root);
  const project = await loadProject({ place, trust: true, flags });
  const target = await resolveTarget(selection, place);
  return { place, project, subject: await freezeSubject(target, { place, config: project.config }) };
}
