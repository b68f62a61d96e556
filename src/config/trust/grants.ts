import { CouncilError } from '../../common/errors.ts';
import type { Config, SeatRef, SeatSettings } from '../config.ts';
import { spellSeatRef } from '../config.ts';
import type { Layer } from '../config-schema.ts';

/** One thing in a project's configuration that takes effect only on the user's word. */
export interface Grant {
  /** Its place in the file, such as `seats.mine` or `done_when`. */
  key: string;
  value: unknown;
  /** The seat that it concerns, or null for a command. */
  seat: string | null;
}

/** The built-in seats that bill a key. */
const PAID_SEATS = ['openrouter', 'deepseek', 'moonshot'];

/** What the project's layer asks for, given the configuration beneath it and the seats that flags choose. */
export function listGrants(layer: Layer, beneath: Config, chosen: readonly string[]): Grant[] {
  const defined = Object.entries(layer.seats ?? {})
    .filter(
      ([name, settings]) => reachesOut(settings) || isPaid(name, beneath) || retypes(settings, beneath.seats[name]),
    )
    .map(([seat, value]) => ({ key: `seats.${seat}`, value, seat }));
  const picked = seatsNamedIn(layer)
    .filter(({ seat }) => isPaid(seat, beneath) && !chosen.includes(seat))
    .map((ref) => ({ key: 'paid API seat', value: spellSeatRef(ref), seat: ref.seat }));
  const commands = (['setup', 'done_when'] as const)
    .filter((key) => layer[key]?.length)
    .map((key) => ({ key, value: layer[key], seat: null }));
  const proving = layer.prove ? [{ key: 'prove', value: true, seat: null }] : [];
  return [...defined, ...picked, ...commands, ...proving];
}

export function seatsNamedIn(layer: Layer | Partial<Config>): SeatRef[] {
  const { members, chairman, builder, rail, peer_review, phase } = layer;
  const roles = [chairman, builder, rail?.primary, rail?.peer, peer_review?.provider, phase?.builder, phase?.reviewer];
  return [...(members ?? []), ...roles].flatMap((ref) => ref ?? []);
}

/** The layer with its untrusted seats made inert, so that not even detecting or warming a seat can act on them. */
export function withoutSeats(layer: Layer, untrusted: readonly Grant[]): Layer {
  const isKept = (name: string): boolean => !untrusted.some(({ key }) => key === `seats.${name}`);
  const seats = Object.entries(layer.seats ?? {}).filter(([name]) => isKept(name));
  return { ...layer, seats: Object.fromEntries(seats) };
}

/** In full, with unseen characters spelt out: the user must be able to read all of what they trust. */
export function describeGrants(grants: readonly Pick<Grant, 'key' | 'value'>[]): string {
  const spell = (char: string): string => `\\u{${char.codePointAt(0)?.toString(16)}}`;
  const show = (value: unknown): string => JSON.stringify(value).replace(/[\p{C}\p{Zl}\p{Zp}]/gu, spell);
  return grants.map(({ key, value }) => `  ${key}: ${show(value)}`).join('\n');
}

export function refuseUntrusted(grants: readonly Grant[], trustCommand: string): CouncilError {
  return new CouncilError(
    `This run needs parts of the project's configuration that you have not trusted:\n${describeGrants(grants)}`,
    `Nothing of it has run. If it is safe, run \`${trustCommand}\`, or add --trust for this once.`,
  );
}

function reachesOut({ type, command, base_url, api_key_env, headers_env, env, use_api_key }: SeatSettings): boolean {
  return type === 'openai' || [command, base_url, api_key_env, headers_env, env?.length, use_api_key].some(Boolean);
}

function retypes(settings: SeatSettings, earlier: SeatSettings | undefined): boolean {
  return earlier !== undefined && settings.type !== undefined && settings.type !== earlier.type;
}

function isPaid(seat: string, config: Config): boolean {
  const settings = config.seats[seat];
  return (
    PAID_SEATS.includes(seat) || settings?.type === 'openai' || Boolean(settings?.api_key_env ?? settings?.headers_env)
  );
}
