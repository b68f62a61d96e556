import { existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { writeFileSync } from 'atomically';
import { z } from 'zod';
import { digest } from '../../common/hash.ts';
import { parseJson } from '../../common/json.ts';
import type { Repository } from '../../git/repository.ts';
import { existedAt, identityOf, isOnAnotherDisk, reflogOf, stateName, topOf } from './git-folder.ts';
import { listFolder, type Move, readOrEmpty, relocate, repairWorktrees, withMove, worktreesIn } from './moves.ts';
import { findFormerPlace } from './unclaimed.ts';

const OWNER_FILE = 'owner.json';
const MOST_CHECKOUTS = 50;

/** The repository that a state folder belongs to, as it was last seen. */
const ownerSchema = z.object({
  commonDir: z.string(),
  identity: z.string().nullable(),
  /** A digest of the first line of its reflog, which tells it from another clone where the identity is lost. */
  origin: z.string().nullable(),
  /** The top folder of each of its checkouts, by the identity of that checkout's git folder. */
  checkouts: z.record(z.string(), z.string()),
  moves: z.array(z.object({ from: z.string(), to: z.string() })),
});

type Owner = z.output<typeof ownerSchema>;

interface OwnedFolder {
  folder: string;
  owner: Owner;
}

/** A repository's state folder, which stays where it is when the repository moves, and the moves so far. */
export async function findStateFolder(
  home: string,
  repository: Repository,
): Promise<{ folder: string; moves: Move[] }> {
  const { folder, owner } = await locate(home, repository);
  const now = ownerNow(owner, repository);
  const text = `${JSON.stringify({ format: 1, ...now })}\n`;
  try {
    if (text !== readOrEmpty(join(folder, OWNER_FILE))) {
      // First, so that a command that is killed between the two does it again.
      if (digest(now.moves) !== digest(owner.moves)) repairWorktrees(folder, now.moves);
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(join(folder, OWNER_FILE), text, { mode: 0o600, timeout: 200 });
    }
  } catch {
    // A record that cannot be written can still be read, and whatever writes to it next names the cause.
  }
  return { folder, moves: now.moves };
}

async function locate(home: string, repository: Repository): Promise<OwnedFolder> {
  const { commonDir } = repository;
  const identity = identityOf(commonDir);
  const usual = join(home, stateName(commonDir));
  const isHere = (owner: Owner): boolean => owner.commonDir === commonDir;
  const usualOwner = readOwner(usual);
  if (usualOwner && isHere(usualOwner) && usualOwner.identity === identity) return { folder: usual, owner: usualOwner };

  const unclaimed: string[] = [];
  const owned: OwnedFolder[] = [];
  for (const folder of listFolder(home).map((name) => join(home, name))) {
    const owner = readOwner(folder) ?? (folder === usual ? ownerAt(commonDir) : null);
    if (owner) owned.push({ folder, owner });
    else unclaimed.push(folder);
  }
  const found =
    owned.find(({ owner }) => isHere(owner) && identity !== null && owner.identity === identity) ??
    owned.find(({ owner }) => hasMovedTo(owner, commonDir)) ??
    // As ever, a new clone in the place of a deleted one goes on with its record.
    owned.find((one) => isHere(one.owner) && !livesElsewhere(one));
  if (found) return found;
  for (const folder of unclaimed) {
    const former = await findFormerPlace(folder, repository);
    if (former) return { folder, owner: ownerAt(former) };
  }
  // By the list above: a folder that has appeared since is that of another command in this repository.
  const isTaken = owned.some(({ folder }) => folder === usual);
  return { folder: isTaken ? `${usual}-${digest(identity).slice(0, 6)}` : usual, owner: ownerAt(commonDir) };
}

function hasMovedTo({ commonDir: former, identity, origin }: Owner, commonDir: string): boolean {
  if (former === commonDir) return false;
  if (identity !== null && identity === identityOf(commonDir)) return identityOf(former) !== identity;
  if (origin === null || existsSync(former)) return false;
  return (identity === null || isOnAnotherDisk(commonDir, former)) && origin === originOf(commonDir);
}

/** Whether the owner has only made way for the repository that is now in its place. */
function livesElsewhere({ folder, owner: { commonDir, identity, moves } }: OwnedFolder): boolean {
  const top = topOf(commonDir);
  const siblings = listFolder(dirname(top)).map((name) => join(dirname(top), name, relative(top, commonDir)));
  if (identity !== null && siblings.some((sibling) => identityOf(sibling) === identity)) return true;
  return worktreesIn(folder).some(
    ({ gitDir, file }) => !existsSync(relocate(gitDir, moves)) && !existedAt(commonDir, statSync(file).mtimeMs),
  );
}

function ownerNow(before: Owner, { commonDir, gitDir, root }: Repository): Owner {
  const checkout = identityOf(gitDir) ?? gitDir;
  let { moves } = before;
  if (before.commonDir !== commonDir) moves = withMove(moves, { from: topOf(before.commonDir), to: topOf(commonDir) });
  const formerRoot = before.checkouts[checkout] ?? root;
  if (formerRoot !== root && relocate(formerRoot, moves) !== root)
    moves = withMove(moves, { from: formerRoot, to: root });
  const checkouts = Object.entries({ ...before.checkouts, [checkout]: root }).slice(-MOST_CHECKOUTS);
  return {
    commonDir,
    identity: identityOf(commonDir),
    origin: originOf(commonDir),
    checkouts: Object.fromEntries(checkouts),
    moves,
  };
}

function originOf(commonDir: string): string | null {
  const [first] = reflogOf(commonDir);
  return first === undefined ? null : digest(first);
}

function ownerAt(commonDir: string): Owner {
  return { commonDir, identity: null, origin: null, checkouts: {}, moves: [] };
}

function readOwner(folder: string): Owner | null {
  return ownerSchema.safeParse(parseJson(readOrEmpty(join(folder, OWNER_FILE)))).data ?? null;
}
