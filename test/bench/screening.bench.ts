import { maskAgain, screenFile } from '../../src/subject/floor/screen.ts';
import { renderShard } from '../../src/subject/shards/render.ts';
import { shardSubject } from '../../src/subject/shards/split.ts';
import { fileOf, subjectOf } from '../support/hunks.ts';

const MB = 1_000_000;
const SHAPES = {
  code: (index) => `+  const someRatherLongVariableName${index} = await compute(token, ${index});`,
  'short lines': (index) => `+x = ${index % 10};`,
  'a password on each line': (index) => `+password = "aB3${index}dE5fG7hJ9"`,
  'minified lines': () => `+${'password=a;token="://a:'.repeat(40_000)}`,
};

/** Masking, sharding and rendering: how time grows with size, and what the gutter adds to each member's prompt. */
export async function measure() {
  const rows = [];
  for (const [shape, lineAt] of Object.entries(SHAPES)) {
    const small = await prepare(lineAt, 2 * MB);
    const large = await prepare(lineAt, 20 * MB);
    const growth = large.ms / small.ms;
    rows.push(
      {
        what: `CPU time for 20 MB of ${shape}`,
        value: `${Math.round(large.ms)} ms, ${growth.toFixed(1)} times`,
        baseline: `${Math.round(small.ms)} ms for 2 MB`,
        target: 'at most 20 times',
        met: growth <= 20,
      },
      {
        what: `Rendered size of 2 MB of ${shape}`,
        value: `${small.share.toFixed(2)} times`,
        baseline: 'the raw diff',
        target: 'at most 1.15 times',
        met: small.share <= 1.15,
      },
    );
  }
  return rows;
}

async function prepare(lineAt, bytes) {
  const lines = [];
  let size = 0;
  while (size < bytes) {
    lines.push(lineAt(lines.length));
    size += lines.at(-1).length + 1;
  }
  const before = process.cpuUsage();
  const { file } = await screenFile(fileOf('src/big.ts', lines), { secrets: { allow: [] } });
  const subject = subjectOf([maskAgain(file)]);
  const rendered = shardSubject(subject.files, 200_000).map((shard) => renderShard(subject, shard).length);
  const { user, system } = process.cpuUsage(before);
  return { ms: (user + system) / 1000, share: rendered.reduce((sum, length) => sum + length, 0) / size };
}
