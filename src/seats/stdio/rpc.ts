import * as z from 'zod';
import type { Failure } from '../failure.ts';
import { type JsonLinesOptions, startJsonLines } from './json-lines.ts';
import { SeatError } from './program.ts';

const errorSchema = z.object({ code: z.number(), message: z.string(), data: z.unknown().optional() });
const messageSchema = z.object({
  id: z.union([z.number(), z.string()]).nullish(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: errorSchema.nullish(),
});

export type RpcError = z.infer<typeof errorSchema>;

export interface RpcOptions extends Omit<JsonLinesOptions, 'onMessage'> {
  /** Takes the program's notifications and requests. Undefined tells a request that its method is unknown. */
  onCall: (method: string, params: unknown) => object | undefined;
  explainError: (error: RpcError) => Failure;
}

export interface Rpc {
  /** Rejects with a SeatError when the program answers with an error, or ends. */
  request<T>(method: string, params: object, reply: z.ZodType<T>): Promise<T>;
  notify(method: string, params?: object): void;
  ended: Promise<Failure>;
  stop(): Promise<void>;
}

/** JSON-RPC with a program over its standard streams. */
export function startRpc({ onCall, explainError, ...options }: RpcOptions): Rpc {
  const waiting = new Map<unknown, (reply: z.infer<typeof messageSchema>) => void>();
  const lines = startJsonLines({ ...options, onMessage: receive });
  const send = (message: object): void => lines.send({ jsonrpc: '2.0', ...message });
  let lastId = 0;

  function receive(raw: unknown): void {
    const message = messageSchema.safeParse(raw).data;
    if (!message) return;
    const { id, method, params } = message;
    // Both sides count their requests from the start, so only the method tells a request from a reply.
    if (method === undefined) {
      waiting.get(id)?.(message);
      waiting.delete(id);
      return;
    }
    const result = onCall(method, params);
    if (id === undefined || id === null) return;
    send(result ? { id, result } : { id, error: { code: -32601, message: `council does not offer ${method}` } });
  }

  async function request<T>(method: string, params: object, schema: z.ZodType<T>): Promise<T> {
    const id = ++lastId;
    const reply = await new Promise<z.infer<typeof messageSchema>>((resolve, reject) => {
      waiting.set(id, resolve);
      void lines.ended.then((reason) => reject(new SeatError(reason)));
      send({ id, method, params });
    });
    if (reply.error) throw new SeatError(explainError(reply.error));
    const parsed = schema.safeParse(reply.result);
    if (!parsed.success) throw new Error(`${options.program.label} answered ${method} in an unknown form`);
    return parsed.data;
  }

  return {
    request,
    notify: (method, params) => send({ method, params }),
    ended: lines.ended,
    stop: () => lines.stop(),
  };
}
