kind: subtle
defect: The permission check is not awaited, and a promise is always truthy.
path: server/projects.js
message: Let owners archive a project
change: |2
   import { db } from './db.js';
   import { ForbiddenError } from './errors.js';

   async function hasRole(userId, projectId, role) {
     const member = await db('members').where({ user_id: userId, project_id: projectId }).first();
     return member?.role === role;
   }

   export async function renameProject(user, projectId, name) {
     if (!(await hasRole(user.id, projectId, 'owner'))) throw new ForbiddenError();
     await db('projects').where({ id: projectId }).update({ name });
   }
  +
  +export async function archiveProject(user, projectId) {
  !  const isOwner = hasRole(user.id, projectId, 'owner');
  =  const isOwner = await hasRole(user.id, projectId, 'owner');
  ~  if (!isOwner) throw new ForbiddenError();
  +  await db('projects').where({ id: projectId, archived_at: null }).update({ archived_at: db.fn.now() });
  +}
