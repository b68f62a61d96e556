import type { TextRange } from './sighting.ts';

const SHORTEST = 8;
const SECRET_VARIABLE =
  /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|_PASS|_PAT|_JWT)(_V?\d+)?$|^AWS_(ACCESS_KEY_ID|BEARER_TOKEN)/i;
const PATH = /^([~.]?\/[\w.-]+\/[\w./-]*\.\w+|[A-Z]:\\.*)$/;

/** Values that are masked wherever they appear. They are held in memory alone. */
export class KnownSecrets {
  readonly #values = new Set<string>();
  // One pass over a text finds any number of values: a rolling hash of their endings says where to look.
  readonly #lengthsByEnding = new Map<number, Set<number>>();
  readonly #outer: KnownSecrets | undefined;

  /** `outer` learns whatever this one does, and tells it nothing. */
  constructor(outer?: KnownSecrets) {
    this.#outer = outer;
  }

  /** A value that could be an ordinary word or number is left out. */
  add(value: string): void {
    const isDistinct = value.length >= 16 || (/[a-z]/i.test(value) && /[^a-z_.-]/i.test(value));
    if (value.length < SHORTEST || !isDistinct || this.#values.has(value)) return;
    this.#values.add(value);
    let ending = 0;
    for (let at = value.length - SHORTEST; at < value.length; at++) ending = roll(ending, value.charCodeAt(at));
    this.#lengthsByEnding.set(ending, (this.#lengthsByEnding.get(ending) ?? new Set<number>()).add(value.length));
    this.#outer?.add(value);
  }

  addAll(other: KnownSecrets): void {
    for (const value of other.#values) this.add(value);
  }

  addEnvironment(): void {
    for (const name of Object.keys(process.env)) {
      // GIT_CONFIG_KEY_0 and its like name a setting.
      if (!SECRET_VARIABLE.test(name) || name.startsWith('GIT_CONFIG_')) continue;
      for (const line of process.env[name]?.split('\n') ?? []) {
        if (!PATH.test(line) && !line.startsWith('-----')) this.add(line.trim());
      }
    }
  }

  find(text: string): TextRange[] {
    const spans: TextRange[] = [];
    if (this.#values.size === 0) return spans;
    let ending = 0;
    for (let end = 1; end <= text.length; end++) {
      ending = roll(ending, text.charCodeAt(end - 1));
      const lengths = this.#lengthsByEnding.get(ending);
      if (!lengths) continue;
      for (const length of lengths) {
        if (length <= end && this.#values.has(text.slice(end - length, end))) spans.push({ start: end - length, end });
      }
    }
    return spans;
  }
}

// Eight shifts push a character out of 32 bits, so the hash depends on the last eight alone.
function roll(hash: number, code: number): number {
  return (hash << 4) ^ code;
}
