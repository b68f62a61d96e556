import * as z from 'zod';
import type { DependencySource } from '../../subject/subject.ts';
import type { ConversationOptions } from '../seat.ts';
import { type JsonLines, startJsonLines } from '../stdio/json-lines.ts';
import { explain, loggedOut, SeatError } from '../stdio/program.ts';
import { systemPrompt } from '../stdio/system-prompt.ts';
import type { Account } from './account.ts';
import { lockDown } from './lock-down.ts';

export interface Greeting {
  payer: string;
  models: { value: string; resolvedModel?: string }[];
}

export interface ClaudeProcess extends JsonLines {
  /** Resolves once it can take a prompt, with who pays and which models it has. */
  ready: Promise<Greeting>;
}

const loginSchema = z
  .object({ tokenSource: z.string(), apiKeySource: z.string(), apiProvider: z.string(), subscriptionType: z.string() })
  .partial();
const modelsSchema = z.array(z.object({ value: z.string(), resolvedModel: z.string().optional() })).catch([]);
const controlSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('control_response'),
    response: z.object({
      request_id: z.literal('hello'),
      error: z.string().optional(),
      response: z.object({ account: loginSchema.optional(), models: modelsSchema }).optional(),
    }),
  }),
  z.object({
    type: z.literal('control_request'),
    request_id: z.string(),
    request: z.object({ tool_name: z.string().optional(), input: z.record(z.string(), z.unknown()).optional() }),
  }),
]);

export function startClaude(
  account: Account,
  options: ConversationOptions,
  dependencies: readonly DependencySource[],
  onEvent: (event: unknown) => void,
): ClaudeProcess {
  const { program } = account;
  const commands = options.access === 'write' ? (options.commands ?? []) : [];
  let greet: (greeting: Greeting) => void = () => {};
  const { permissions, ...launch } = lockDown(account, options, dependencies);
  const lines = startJsonLines({ program, cwd: options.folder, ...launch, onMessage: receive });
  const ready = new Promise<Greeting>((resolve, reject) => {
    greet = resolve;
    void lines.ended.then((reason) => reject(new SeatError(reason)));
  });

  function receive(message: unknown): void {
    const control = controlSchema.safeParse(message).data;
    if (!control) return onEvent(message);
    if (control.type === 'control_response') {
      const { error, response } = control.response;
      if (error) throw new SeatError(explain(program, error));
      const name = payerOf(response?.account ?? {});
      if (!name) throw new SeatError(loggedOut(program, 'Claude is not logged in'));
      return greet({ payer: name, models: response?.models ?? [] });
    }
    const { tool_name, input } = control.request;
    const command = commands.find((trusted) => tool_name === 'Bash' && trusted === input?.command);
    const response = command
      ? { behavior: 'allow', updatedInput: { command, timeout: input?.timeout } }
      : { behavior: 'deny', message: systemPrompt(options.access, commands) };
    lines.send({
      type: 'control_response',
      response: { subtype: 'success', request_id: control.request_id, response },
    });
  }

  // One bad value among the user's settings voids the whole settings file, and council's rules in it.
  const rules = { subtype: 'apply_flag_settings', settings: { permissions } };
  lines.send({ type: 'control_request', request_id: 'rules', request: rules });
  // Claude refuses the `$schema` of recent drafts.
  const { $schema: _, ...jsonSchema } = options.schema;
  const system = [systemPrompt(options.access, commands, dependencies), `The working folder is ${options.folder}`];
  lines.send({
    type: 'control_request',
    request_id: 'hello',
    request: { subtype: 'initialize', jsonSchema, systemPrompt: system },
  });
  return { ...lines, ready };
}

function payerOf({
  apiProvider,
  apiKeySource,
  tokenSource,
  subscriptionType,
}: z.infer<typeof loginSchema>): string | null {
  if (apiProvider && apiProvider !== 'firstParty') return `Claude through ${apiProvider}`;
  if (apiKeySource && apiKeySource !== 'none') return apiKeySource;
  if (tokenSource === 'none' && !subscriptionType) return null;
  return !tokenSource || /^(none|claude\.ai)$/.test(tokenSource) ? 'Claude login' : tokenSource;
}
