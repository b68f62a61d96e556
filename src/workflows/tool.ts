import * as z from 'zod';
import { CouncilError } from '../common/errors.ts';
import type { ContextOptions } from '../engine/context.ts';
import type { Driver, News } from '../engine/driver.ts';

/**
 * What an agent can ask of a workflow over MCP. No argument waives, overrides, labels, trusts, resumes a HOLD or
 * names a configuration file, and an unknown one is refused.
 */
export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  /** It can change the user's files or branch. */
  destructive?: boolean;
  /** Gives its result, or a driver whose work the server follows to its end. */
  call(input: z.output<Input>, call: ToolCall): Promise<object | Driver>;
}

export interface ToolCall {
  /** A context that is opened with these ends with the call. */
  options: ContextOptions;
  /** Takes progress. */
  tell: (news: News) => void;
}

/** Lets the type of `input` reach `call`. */
export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool {
  return tool;
}

export function textArgument(description: string): z.ZodOptional<z.ZodString> {
  return z.string().min(1).describe(description).optional();
}

/** An argument that this step needs, though the tool's other steps do not. */
export function need<T extends { step: string }, K extends keyof T & string>(input: T, key: K): NonNullable<T[K]> {
  const value = input[key];
  if (value !== undefined && value !== null) return value;
  throw new CouncilError(`The step ${input.step} needs \`${key}\`.`, 'Call again with it.');
}
