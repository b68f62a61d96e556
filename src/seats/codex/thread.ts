import * as z from 'zod';
import { failure } from '../failure.ts';
import type { ConversationOptions } from '../seat.ts';
import { type Channel, inBackground } from '../stdio/conversation.ts';
import { SeatError } from '../stdio/program.ts';
import { systemPrompt } from '../stdio/system-prompt.ts';
import { followTurn } from './events.ts';
import { lockDown, PROFILE } from './lock-down.ts';
import type { CodexServer } from './server.ts';

const MAX_PROMPT = 2 ** 20;

const skillsReply = z.object({ data: z.array(z.object({ skills: z.array(z.object({ name: z.string() })) })) });
const threadReply = z.object({
  thread: z.object({ id: z.string() }),
  model: z.string(),
  sandbox: z.object({ type: z.string() }),
  activePermissionProfile: z.object({ id: z.string() }).nullish(),
});
const turnReply = z.object({ turn: z.object({ id: z.string() }) });

/** A conversation as one ephemeral thread. */
export function openThread(server: CodexServer, options: ConversationOptions): Channel {
  const { rpc, program, listeners } = server;
  const thread = inBackground(startThread(server, options));
  const tokens = { inputTokens: 0, cachedInputTokens: 0, outputTokens: 0 };
  let running: Promise<{ threadId: string; turnId: string }> | null = null;

  function interrupt(): void {
    if (running) void inBackground(running.then((ids) => rpc.request('turn/interrupt', ids, z.unknown())));
    running = null;
  }

  async function release(): Promise<void> {
    interrupt();
    const { threadId } = await thread;
    listeners.delete(threadId);
    // An interrupt leaves the thread's commands running.
    void inBackground(rpc.request('thread/backgroundTerminals/clean', { threadId }, z.unknown()));
    await rpc.request('thread/unsubscribe', { threadId }, z.unknown());
  }

  return {
    async send(prompt, turn, schema = options.schema) {
      const { threadId, ...facts } = await thread;
      if (turn.isOver()) return;
      if (prompt.length > MAX_PROMPT) return turn.fail(failure('too_long', 'Codex takes 1,048,576 characters at most'));
      turn.facts = facts;
      listeners.set(threadId, followTurn(turn, program, tokens));
      const params = { threadId, input: [{ type: 'text', text: prompt }], outputSchema: schema };
      running = rpc.request('turn/start', params, turnReply).then(({ turn: { id } }) => ({ threadId, turnId: id }));
      await running;
    },
    interrupt,
    ended: rpc.ended,
    close: async () => void inBackground(release()),
  };
}

async function startThread(
  { rpc, ready }: CodexServer,
  options: ConversationOptions,
): Promise<{ threadId: string; model: string; payer: string }> {
  const { folder, access, model } = options;
  const [setup, dependencies = []] = await Promise.all([ready, options.dependencies?.()]);
  const { data } = await rpc.request('skills/list', { cwds: [folder], forceReload: true }, skillsReply);
  const skills = data.flatMap((entry) => entry.skills.map(({ name }) => name));
  // Naming a `sandbox` here would silently replace the profile.
  const params = {
    cwd: folder,
    model,
    ephemeral: true,
    approvalPolicy: 'never',
    developerInstructions: systemPrompt(access, [], dependencies),
    config: lockDown(options, setup, skills, dependencies),
  };
  const started = await rpc.request('thread/start', params, threadReply);
  const sandbox = access === 'write' ? 'workspaceWrite' : 'readOnly';
  if (started.activePermissionProfile?.id !== PROFILE || started.sandbox.type !== sandbox) {
    const remedy = 'Update it with `npm install -g @openai/codex`, and check that no managed setting forces a sandbox.';
    throw new SeatError(failure('crashed', "Codex did not apply council's permission profile", remedy));
  }
  return { threadId: started.thread.id, model: started.model, payer: setup.payer };
}
