import { readFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { CouncilError } from '../../../common/errors.ts';
import { digest } from '../../../common/hash.ts';
import { isFile } from '../../../common/paths.ts';
import { oneLine } from '../../../common/text.ts';
import { describeGrants, type Grant } from '../../../config/trust/grants.ts';
import { rememberTrust } from '../../../config/trust/store.ts';
import type { RunContext } from '../../../engine/context.ts';
import { requireText } from '../../../subject/formats.ts';
import { maskSecrets } from '../../../subject/secrets/scan.ts';
import { readInput } from '../../../subject/stdin.ts';
import { type Profile, shippedCommands } from '../profile.ts';
import { type ParsedPlan, parsePlan } from './parse.ts';

export interface Plan extends ParsedPlan {
  /** Absolute. */
  file: string;
  digest: string;
}

/** Asks a person whether these commands may run. */
export type AskTrust = (commands: string) => Promise<boolean>;

const LARGEST_PLAN = 256 * 1024;

/** The plan with its secrets masked, once every command that the gate would run is trusted. */
export async function loadPlan(path: string, profile: Profile, context: RunContext, ask?: AskTrust): Promise<Plan> {
  const file = resolve(context.folders.cwd, path);
  const name = oneLine(relative(context.folders.cwd, file));
  if (!isFile(file)) throw new CouncilError(`There is no plan at ${name}.`, 'Name a Markdown file with --plan.');
  const bytes = await readInput(file);
  requireText(name, bytes);
  if (bytes.length > LARGEST_PLAN) throw new CouncilError(`${name} is over 256 KB.`, 'Split it into several plans.');

  const text = bytes.toString();
  const plan = parsePlan(await maskSecrets(text), name);
  const secretive = plan.phases.flatMap(({ verification }) => verification).find(isMaskedIn(text, name));
  if (secretive) {
    throw new CouncilError(`A command in ${name} holds a secret: ${oneLine(secretive)}`, 'Move it out of the plan.');
  }
  const unchecked = plan.phases.filter(({ verification }) => verification.length === 0);
  for (const phase of unchecked) phase.verification = profile.verification;
  if (unchecked.length > 0 && profile.verification.length === 0) {
    plan.notes.push(`No verification command was found for ${unchecked.map(({ id }) => id).join(', ')}.`);
  }
  await requireTrusted(plan, profile, context, ask);
  return { ...plan, file, digest: digestText(text) };
}

/** Equal to the plan's own digest for as long as the file says the same. */
export function digestPlanFile(file: string): string {
  return isFile(file) ? digestText(readFileSync(file, 'utf8')) : 'no file';
}

/** Ticking a checkbox, or saving with other line ends, changes nothing. */
function digestText(text: string): string {
  return digest(
    text
      .replace(/^\uFEFF|\r/g, '')
      .replaceAll(/\[x\]/gi, '[ ]')
      .trim(),
  );
}

function isMaskedIn(text: string, name: string): (command: string) => boolean {
  const written = new Set(parsePlan(text, name).phases.flatMap(({ verification }) => verification));
  return (command) => !written.has(command);
}

async function requireTrusted(
  plan: ParsedPlan,
  profile: Profile,
  { folders, project }: RunContext,
  ask?: AskTrust,
): Promise<void> {
  const shipped = shippedCommands(profile.name);
  const untrusted = [...new Set(plan.phases.flatMap(({ verification }) => verification))]
    .filter((command) => !shipped.includes(command))
    .map((value): Grant => ({ key: 'verification', value, seat: null }))
    .filter((grant) => !project.isTrusted(grant))
    .concat(project.untrusted.filter(({ seat }) => seat === null));
  if (untrusted.length === 0) return;
  if (await ask?.(describeGrants(untrusted))) return rememberTrust(folders, untrusted);
  throw new CouncilError(
    `The gate would run commands that you have not trusted:\n${describeGrants(untrusted)}`,
    'Nothing has run. If they are safe, add --trust, or say yes when `phase init` or `phase resume --amend` asks on a terminal.',
  );
}
