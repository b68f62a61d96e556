import { realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import * as z from 'zod';
import { isPresent } from '../../common/paths.ts';

const paths = z.array(z.object({ path: z.string().optional() })).nullish();
const requestSchema = z.object({
  options: z.array(z.object({ optionId: z.string(), kind: z.string() })),
  toolCall: z.object({ kind: z.string().nullish(), locations: paths, content: paths }),
});

/** Refuses everything, except a builder's edits of files inside `worktree`. Undefined when no option fits. */
export function answerPermission(params: unknown, worktree: string | null): object | undefined {
  const request = requestSchema.safeParse(params).data;
  if (!request) return undefined;
  const { kind, locations, content } = request.toolCall;
  const files = [...(locations ?? []), ...(content ?? [])].flatMap(({ path }) => path ?? []);
  const isGranted =
    worktree !== null && kind === 'edit' && files.length > 0 && files.every((file) => isEditable(file, worktree));
  const option = request.options.find((offered) => offered.kind === (isGranted ? 'allow_once' : 'reject_once'));
  return option && { outcome: { outcome: 'selected', optionId: option.optionId } };
}

function isEditable(file: string, worktree: string): boolean {
  // Behind a link, `..` leads somewhere else than it seems to.
  if (file.split(/[\\/]/).includes('..')) return false;
  try {
    const inside = relative(realpathSync(worktree), followLinks(resolve(worktree, file)));
    return !isAbsolute(inside) && inside.split(sep).every((part) => part !== '..' && part.toLowerCase() !== '.git');
  } catch {
    return false;
  }
}

/** Where a write to a path would land, though the file may not exist yet. Throws for a dangling link. */
function followLinks(path: string): string {
  if (isPresent(path)) return realpathSync(path);
  return join(followLinks(dirname(path)), basename(path));
}
