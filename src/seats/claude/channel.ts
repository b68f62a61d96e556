import type { Failure } from '../failure.ts';
import type { ConversationOptions } from '../seat.ts';
import { type Channel, inBackground } from '../stdio/conversation.ts';
import type { LoginQueue } from '../stdio/login-queue.ts';
import type { Account } from './account.ts';
import { followTurn } from './events.ts';
import { type ClaudeProcess, startClaude } from './process.ts';

/** What the conversations of one seat share, so that they do not race to renew its login. */
export interface LoginGuard {
  loginQueue: LoginQueue;
  /** When the API last answered any of them, on the clock of `performance.now`. */
  provenAt: number;
}

/** Claude renews a login some minutes before it runs out, so one that has just worked needs no renewing. */
const PROOF_LASTS_MS = 60_000;

/** A conversation as one whole process. */
export function openChannel(account: Account, options: ConversationOptions, guard: LoginGuard): Channel {
  const isSafe = (): boolean => account.hasKey || performance.now() - guard.provenAt < PROOF_LASTS_MS;
  const guarded: LoginQueue = (step) => (isSafe() ? step() : guard.loginQueue(step));
  let listener: (event: unknown) => void = () => {};
  let onEnd: (reason: Failure) => void = () => {};
  let claude: ClaudeProcess | undefined;
  let isClosed = false;

  const ended = new Promise<Failure>((resolve) => {
    onEnd = resolve;
  });
  const payer = inBackground(
    guarded(async () => {
      const dependencies = (await options.dependencies?.()) ?? [];
      if (isClosed) return undefined;
      claude = startClaude(account, options, dependencies, (event) => listener(event));
      void claude.ended.then(onEnd);
      return (await claude.ready).payer;
    }),
  );

  return {
    async send(prompt, turn) {
      turn.facts.payer = await payer;
      await guarded(async () => {
        if (turn.isOver()) return;
        await new Promise<unknown>((release) => {
          const onReply = (): void => {
            guard.provenAt = performance.now();
            release(null);
          };
          listener = followTurn(turn, { program: account.program, folder: options.folder, onReply });
          // Without `client_composed`, an `@path` in a diff attaches that file and a leading `/` runs a command.
          claude?.send({ type: 'user', client_composed: true, message: { role: 'user', content: prompt } });
          void turn.result.then(release);
          if (isSafe()) release(null);
        });
      });
    },
    interrupt: () => claude?.send({ type: 'control_request', request_id: 'stop', request: { subtype: 'interrupt' } }),
    ended,
    async close() {
      isClosed = true;
      await claude?.stop();
    },
  };
}
