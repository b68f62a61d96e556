import { dirname } from 'node:path';
import type { Config, SeatSettings, SeatType } from '../config/config.ts';
import type { Folders } from '../config/folders.ts';
import { seatsNamedIn } from '../config/trust/grants.ts';
import { geminiSeat } from './acp/gemini.ts';
import { acpSeat } from './acp/seat.ts';
import { CATALOGUE, definedSeats, describeSeat, type SeatDescription } from './catalogue.ts';
import { claudeSeat } from './claude/seat.ts';
import { codexSeat } from './codex/seat.ts';
import { locateCommand } from './command/locate.ts';
import { commandSeat } from './command/seat.ts';
import { lookForSeat } from './doctor/presence.ts';
import { ollamaSeat } from './ollama/seat.ts';
import { openaiSeat } from './openai/seat.ts';
import type { Seat, SeatRegistry } from './seat.ts';
import { UNKNOWN_VENDOR } from './seat.ts';

const MAKERS: Record<SeatType, (name: string, settings: SeatSettings) => Seat> = {
  gemini: geminiSeat,
  codex: codexSeat,
  claude: claudeSeat,
  acp: acpSeat,
  command: commandSeat,
  openai: openaiSeat,
  ollama: ollamaSeat,
};

/** Two members and a chairman. */
const FULL_COUNCIL = 3;

/** `folders` are where a command's relative file names are sought: see `scriptFolders`. */
export function createSeatRegistry(
  config: Pick<Config, 'seats'> & Partial<Config>,
  folders: readonly string[] = [process.cwd()],
): SeatRegistry {
  const made = new Map<string, Seat>();

  function seat(name: string): Seat {
    const { type, label, settings } = locateSeat(name, config, folders);
    const found = made.get(name) ?? Object.assign(MAKERS[type](name, settings), { label });
    made.set(name, found);
    return found;
  }

  async function isPresent(name: string): Promise<boolean> {
    const described = locateSeat(name, config, folders);
    if (described.type !== 'ollama') return (await lookForSeat(described)).status === 'ok';
    await seat(name).survey?.(null);
    if (seat(name).models.length === 0) return false;
    return !described.settings.model || (await lookForSeat(described)).status === 'ok';
  }

  /** The vendors' CLIs, then the user's own seats, of which those that have no role yet come first, then Ollama. */
  async function detect(): Promise<string[]> {
    const builtIn = [...CATALOGUE.keys()].filter((name) => describeSeat(name, config.seats).setup);
    const hasRole = (name: string): number => Number(seatsNamedIn(config).some((ref) => ref.seat === name));
    const own = definedSeats(config).sort((one, other) => hasRole(one) - hasRole(other));
    const names = [...new Set([...builtIn.filter((name) => name !== 'ollama'), ...own])];
    const found = await Promise.all(names.map(isPresent));
    const present = names.filter((_, index) => found[index]);
    const vendors = new Set(present.map((name) => (seat(name).vendor === UNKNOWN_VENDOR ? name : seat(name).vendor)));
    const needsOllama = vendors.size < FULL_COUNCIL && !names.includes('ollama');
    return needsOllama && (await isPresent('ollama')) ? [...present, 'ollama'] : present;
  }

  return {
    seat,
    detect,
    async close() {
      await Promise.all([...made.values()].map((one) => one.close()));
    },
  };
}

/** Beside the `--config` file, else at the top of the checkout, else where the user stands. */
export function scriptFolders({ cwd, repository }: Folders, configFile: string | null): string[] {
  return [...(configFile ? [dirname(configFile)] : []), ...(repository ? [repository.root] : []), cwd];
}

/** A seat's description, with the run's effort, and a command that works from any folder. */
export function locateSeat(
  name: string,
  { seats, effort }: Pick<Config, 'seats' | 'effort'>,
  folders: readonly string[],
): SeatDescription {
  const described = describeSeat(name, seats);
  const { command } = described.settings;
  const located = command && { command: locateCommand(command, folders) };
  return { ...described, settings: { ...described.settings, ...located, ...(effort && { effort }) } };
}
