#!/usr/bin/env node
import { version } from '../../package.json';

// Answered before anything else loads, since scripts call it to see whether council is there.
if (process.argv.length === 3 && process.argv[2] === '--version') {
  process.stdout.write(`${version}\n`);
} else {
  const { main } = await import('./program.ts');
  await main(process.argv.slice(2));
}
