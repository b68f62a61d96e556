import { dirname } from 'node:path';
import type { Config, SeatSettings, SeatType } from '../config/config.ts';
import type { Folders } from '../config/folders.ts';
import { findProgram } from '../process/find-program.ts';
import { geminiSeat } from './acp/gemini.ts';
import { acpSeat } from './acp/seat.ts';
import { CATALOGUE, describeSeat, type SeatDescription } from './catalogue.ts';
import { claudeSeat } from './claude/seat.ts';
import { codexSeat } from './codex/seat.ts';
import { locateCommand } from './command/locate.ts';
import { commandSeat } from './command/seat.ts';
import { ollamaSeat } from './ollama/seat.ts';
import { openaiSeat } from './openai/seat.ts';
import type { Seat, SeatRegistry } from './seat.ts';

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
  config: Pick<Config, 'seats'>,
  folders: readonly string[] = [process.cwd()],
): SeatRegistry {
  const made = new Map<string, Seat>();

  function seat(name: string): Seat {
    const { type, label, settings } = locateSeat(name, config, folders);
    const found = made.get(name) ?? Object.assign(MAKERS[type](name, settings), { label });
    made.set(name, found);
    return found;
  }

  async function detect(): Promise<string[]> {
    const present: string[] = [];
    for (const name of CATALOGUE.keys()) {
      const { type, setup, settings } = locateSeat(name, config, folders);
      if (!setup) continue;
      if (type !== 'ollama') {
        if (findProgram(settings.command?.[0] ?? type)) present.push(name);
      } else if (new Set(present.map((other) => seat(other).vendor)).size < FULL_COUNCIL) {
        await seat(name).survey?.(null);
        if (seat(name).models.length > 0) present.push(name);
      }
    }
    return present;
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

/** A seat's description, with a command that works from any folder. */
export function locateSeat(
  name: string,
  { seats }: Pick<Config, 'seats'>,
  folders: readonly string[],
): SeatDescription {
  const described = describeSeat(name, seats);
  const { command } = described.settings;
  return command
    ? { ...described, settings: { ...described.settings, command: locateCommand(command, folders) } }
    : described;
}
