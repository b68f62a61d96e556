import * as z from 'zod';
import { orNull } from '../errors.ts';
import type { Comment, Pull, ThreadDraft } from '../host.ts';
import type { GitLabClient } from './client.ts';

const identified = z.object({ id: z.number() });
const mergeRequest = z.object({
  sha: z.string(),
  web_url: z.string(),
  // GitLab works these out some time after a push.
  diff_refs: z.object({ base_sha: z.string().nullable(), start_sha: z.string(), head_sha: z.string() }).nullish(),
});
const diff = z.object({ old_path: z.string(), new_path: z.string(), diff: z.string().nullish() });
const note = identified.extend({
  body: z.string(),
  author: identified,
  resolved: z.boolean().nullish(),
  position: z.object({ new_path: z.string().nullish() }).nullish(),
});
const discussion = z.object({ id: z.string(), notes: z.array(note) });
const anything = z.object({});

/** Versions before 18 fail on a larger page of diffs. */
const DIFFS_A_PAGE = 30;

export async function openMergeRequest(client: GitLabClient, path: string): Promise<Pull> {
  const { sha: head, web_url: url, diff_refs: refs } = await client.call('GET', path, mergeRequest);
  const user = await client.call('GET', '/user', identified);
  const commentOf = ({ id, body }: z.infer<typeof note>): Comment => ({ id, body, url: `${url}#note_${id}` });
  const edit = async ({ id }: Comment, body: string): Promise<void> => {
    await client.call('PUT', `${path}/notes/${id}`, anything, { body });
  };
  return {
    head,
    url,
    blobsUrl: url.replace(/merge_requests\/\d+$/, 'blob'),
    async files() {
      if (refs?.head_sha !== head) return null;
      const diffs = await client.list(`${path}/diffs`, diff, DIFFS_A_PAGE);
      return diffs.map(({ new_path, old_path, diff }) => ({ path: new_path, oldPath: old_path, patch: diff ?? '' }));
    },
    async ownComments() {
      const notes = await client.list(`${path}/notes`, note);
      return notes.filter(({ author, position }) => author.id === user.id && !position).map(commentOf);
    },
    addComment: async (body) => commentOf(await client.call('POST', `${path}/notes`, note, { body })).url,
    editComment: edit,
    async ownThreads() {
      return (await client.list(`${path}/discussions`, discussion)).flatMap(({ id, notes: [first] }) =>
        first?.author.id === user.id && first.position?.new_path
          ? { ...commentOf(first), threadId: id, path: first.position.new_path, resolved: first.resolved ?? false }
          : [],
      );
    },
    async addThreads(drafts) {
      const taken = [];
      for (const draft of drafts) {
        const thread = { body: draft.body, position: { ...refs, ...positionOf(draft) } };
        if (await orNull(client.call('POST', `${path}/discussions`, anything, thread), 400)) taken.push(draft);
      }
      return taken;
    },
    editThread: edit,
    setResolved: async ({ threadId }, resolved) =>
      (await orNull(client.call('PUT', `${path}/discussions/${threadId}`, anything, { resolved }), 403)) !== null,
  };
}

/** A changed line is named on its own side alone, and an unchanged one on both. */
function positionOf({ path, oldPath, side, last, opposite }: ThreadDraft): object {
  const [old_line, new_line] = side === 'old' ? [last, opposite ?? undefined] : [opposite ?? undefined, last];
  return { position_type: 'text', old_path: oldPath, new_path: path, old_line, new_line };
}
