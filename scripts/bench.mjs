// Runs the benchmarks in test/bench, or those named on the command line, and prints one Markdown table.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { root } from './install.mjs';

const all = readdirSync(join(root, 'test/bench')).flatMap((file) => file.match(/^(.+)\.bench\.ts$/)?.[1] ?? []);
const wanted = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = wanted.filter((name) => !all.includes(name));
if (unknown.length > 0) {
  console.error(`No benchmark is named ${unknown.join(', ')}. There are: ${all.join(', ')}.`);
  process.exit(2);
}

// Modules find their neighbours through import.meta.url, so each keeps its own inside the bundle.
const keepOwnUrl = {
  name: 'keep-own-url',
  setup(bundler) {
    bundler.onLoad({ filter: /\.tsx?$/ }, ({ path }) => {
      const source = readFileSync(path, 'utf8');
      return {
        contents: source.replaceAll('import.meta.url', JSON.stringify(pathToFileURL(path).href)),
        loader: 'default',
      };
    });
  },
};

console.log(`Node ${process.version}, ${availableParallelism()} cores (${cpus()[0]?.model.trim()})\n`);
console.log('| What | Measured | Baseline | Target | Met |\n|---|---|---|---|---|');
for (const name of wanted) {
  const outfile = join(root, '.bench', `${name}.mjs`);
  const contents = `
    import { isolate } from './test/support/environment.ts';
    const restore = isolate();
    try {
      const { measure } = await import('./test/bench/${name}.bench.ts');
      for (const { what, value, baseline, target = '', met } of await measure()) {
        console.log('| ' + [what, value, baseline, target, { true: 'yes', false: '**no**' }[met] ?? ''].join(' | ') + ' |');
      }
    } finally {
      restore();
    }
    process.exit();`;
  const options = { bundle: true, packages: 'external', format: 'esm', platform: 'node', plugins: [keepOwnUrl] };
  await build({ stdin: { contents, resolveDir: root }, outfile, ...options });
  const env = { ...process.env, NODE_ENV: 'production' };
  if (spawnSync(process.execPath, ['--expose-gc', outfile], { stdio: 'inherit', env }).status !== 0)
    process.exitCode = 1;
}
