import * as z from 'zod';
import type { Effort } from '../../config/effort.ts';
import { failure } from '../failure.ts';
import type { ConversationOptions } from '../seat.ts';
import { inBackground } from '../stdio/conversation.ts';
import { SeatError } from '../stdio/program.ts';
import { systemPrompt } from '../stdio/system-prompt.ts';
import { confinedTo, PROFILE, withoutExtensions } from './lock-down.ts';
import { effortFor } from './models.ts';
import type { CodexServer } from './server.ts';

/** Why Codex cannot be confined to a folder. */
export interface Obstacle {
  cause: string;
  remedy: string;
}

export interface ThreadTerms {
  effort?: Effort;
  /** One that is known before Codex starts. */
  obstacle: Obstacle | null;
  notices: Set<string>;
}

export const ON_WINDOWS: Obstacle = {
  cause: 'on Windows its sandbox cannot limit what it reads',
  remedy: 'Run council in WSL to give it files.',
};
const PROFILE_REFUSED: Obstacle = {
  cause: "it did not apply council's permission profile",
  remedy: `Update Codex, or have your organisation's requirements.toml allow the profile \`${PROFILE}\`.`,
};

const skillsReply = z.object({ data: z.array(z.object({ skills: z.array(z.object({ name: z.string() })) })) });
const threadReply = z.object({
  thread: z.object({ id: z.string() }),
  model: z.string(),
  sandbox: z.object({ type: z.string() }),
  activePermissionProfile: z.object({ id: z.string() }).nullish(),
});
type Started = z.infer<typeof threadReply>;

export function promptOnlyNotice({ cause, remedy }: Obstacle): string {
  return `Codex reviews from the prompt alone, without files or a shell: ${cause}. ${remedy}`;
}

/** A thread that is confined to its folder. Where that cannot be had, a reviewer gets one that has no files at all. */
export async function startThread(
  { rpc, ready, sandboxFault }: CodexServer,
  options: ConversationOptions,
  { effort, obstacle: known, notices }: ThreadTerms,
): Promise<{ threadId: string; model: string; payer: string }> {
  const { folder, access, model } = options;
  const [setup, dependencies = []] = await Promise.all([ready, options.dependencies?.()]);
  const { data } = await rpc.request('skills/list', { cwds: [folder], forceReload: true }, skillsReply);
  const skills = data.flatMap((entry) => entry.skills.map(({ name }) => name));
  const reasoning = effort && { model_reasoning_effort: await effortFor(rpc, model ?? setup.model, effort) };
  const config = { ...withoutExtensions(options, setup, skills), ...reasoning };
  const start = (params: object): Promise<Started> =>
    rpc.request(
      'thread/start',
      { cwd: folder, model, ephemeral: true, approvalPolicy: 'never', ...params },
      threadReply,
    );

  async function startConfined(): Promise<Started | Obstacle> {
    // Naming a `sandbox` here would silently replace the profile.
    const started = await start({
      developerInstructions: systemPrompt(access, [], dependencies),
      config: { ...config, ...confinedTo(options, setup, dependencies) },
    });
    const sandbox = access === 'write' ? 'workspaceWrite' : 'readOnly';
    const isApplied = started.activePermissionProfile?.id === PROFILE && started.sandbox.type === sandbox;
    const fault = await sandboxFault;
    if (isApplied && !fault) return started;
    void inBackground(rpc.request('thread/unsubscribe', { threadId: started.thread.id }, z.unknown()));
    return fault ? sandboxObstacle(fault) : PROFILE_REFUSED;
  }

  async function startWithoutFiles(obstacle: Obstacle): Promise<Started> {
    const refusal = new SeatError(
      failure('not_installed', `Codex has no usable sandbox: ${obstacle.cause}`, obstacle.remedy),
    );
    if (access === 'write') throw refusal;
    // With no environment, every tool for files or commands fails, even where a managed setting turns the shell on.
    const started = await start({
      environments: [],
      developerInstructions: systemPrompt(access === 'read' ? 'none' : access),
      config: { ...config, default_permissions: ':read-only', 'features.shell_tool': false },
    });
    if (started.sandbox.type !== 'readOnly') throw refusal;
    if (access === 'read') notices.add(promptOnlyNotice(obstacle));
    return started;
  }

  const outcome = known ?? (await startConfined());
  const started = 'cause' in outcome ? await startWithoutFiles(outcome) : outcome;
  return { threadId: started.thread.id, model: started.model, payer: setup.payer };
}

function sandboxObstacle(fault: string): Obstacle {
  return { cause: `its sandbox cannot start here (${fault})`, remedy: '`codex sandbox -- true` shows when it can.' };
}
