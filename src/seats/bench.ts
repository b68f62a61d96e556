import { CouncilError } from '../common/errors.ts';
import type { Config, SeatSettings, SeatType } from '../config/config.ts';
import { findProgram } from '../process/find-program.ts';
import { CATALOGUE } from './catalogue.ts';
import { locateCommand } from './command/locate.ts';
import { commandSeat } from './command/seat.ts';
import type { Bench, Seat } from './seat.ts';

const MAKERS: Partial<Record<SeatType, (name: string, settings: SeatSettings) => Seat>> = { command: commandSeat };

/** `folders` are where a command's relative file names are sought. */
export function createBench(config: Pick<Config, 'seats'>, folders: readonly string[] = [process.cwd()]): Bench {
  const made = new Map<string, Seat>();
  const settingsOf = (name: string): SeatSettings => {
    const settings = { ...CATALOGUE.get(name)?.settings, ...config.seats[name] };
    return settings.command ? { ...settings, command: locateCommand(settings.command, folders) } : settings;
  };
  return {
    seat(name) {
      const settings = settingsOf(name);
      const make = settings.type && MAKERS[settings.type];
      if (!make) throw new CouncilError(`There is no seat named "${name}".`, 'Define it under `seats`.');
      const seat = made.get(name) ?? make(name, settings);
      made.set(name, seat);
      return seat;
    },
    detect: async () =>
      [...CATALOGUE.keys()].filter((name) => {
        const { type, command } = settingsOf(name);
        return type && MAKERS[type] && findProgram(command?.[0] ?? name);
      }),
    async close() {
      await Promise.all([...made.values()].map((seat) => seat.close()));
    },
  };
}
