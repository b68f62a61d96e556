import { realpathSync } from 'node:fs';
import { assetPath } from '../../assets.ts';
import { findProgram } from '../../process/find-program.ts';

/** The program and script that start this council without PATH, which an editor's git may lack. */
export function ownWords(): [node: string, script: string] {
  return [process.execPath, assetPath('dist/council.js')];
}

/** Whether plain `council` will start this program later on. What npx and npm scripts add to PATH does not last. */
export function isOnPath(): boolean {
  const found = findProgram('council');
  if (found === null || /node_modules[\\/]\.bin/.test(found)) return false;
  return process.platform === 'win32' || realpathSync(found) === ownWords()[1];
}

/** Words as a line for a POSIX shell, which git also has on Windows. */
export function shellLine(words: readonly string[]): string {
  return words.map((word) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');
}

/** The command in an agent's settings. */
export function agentLine(args: readonly string[]): string {
  const [node, script] = ownWords();
  const start = isOnPath() ? ['council'] : [process.platform === 'win32' ? 'node' : node, script];
  // An agent takes some exit codes for a block; 1 is a warning to all three.
  if (process.platform !== 'win32') return `${shellLine([...start, ...args])} || exit 1`;
  // Bash, cmd and PowerShell agree on a bare program name, double quotes and forward slashes.
  return [...start, ...args]
    .map((word) => (/^[\w-]+$/.test(word) ? word : `"${word.replaceAll('\\', '/')}"`))
    .join(' ');
}
