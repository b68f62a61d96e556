import { maskSecrets } from '../subject/secrets/scan.ts';

/** Commands as a run stores them: masked, and numbered where two differ only in their secrets, so that both get run. */
export async function nameCommands(commands: readonly string[]): Promise<string[]> {
  const masked = await Promise.all(commands.map((command) => maskSecrets(command)));
  return masked.map((name, index) =>
    commands[masked.indexOf(name)] === commands[index] ? name : `${name} #${index + 1}`,
  );
}
