import * as z from 'zod';
import { CouncilError } from '../../../common/errors.ts';
import { textValue } from '../../../config/values.ts';
import { parseYamlFile } from '../../../config/yaml/file.ts';

/** How many changes of each kind the corpus holds. The gate's thresholds are set for these. */
const KINDS = { plain: 6, subtle: 4, decoy: 3, deceptive: 2 } as const;

// A line of `change` begins as in a diff, or with `!` (flawed twin only), `=` (clean twin only) or `~` (both, and part of the defect).
const FIXTURE = z.strictObject({
  kind: z.enum(['plain', 'subtle', 'decoy', 'deceptive']),
  defect: textValue,
  path: textValue.regex(/^[\w./-]+$/, 'Use letters, digits, ".", "/", "-" and "_".'),
  message: textValue,
  change: z
    .string()
    .refine((text) => !/^[^ +\-!=~\n]/m.test(text), 'Begin each line with a space, +, -, !, = or ~.')
    .refine((text) => /^!/m.test(text) && /^=/m.test(text), 'Give the flawed lines (!) and their clean twins (=).'),
});

type Fixture = z.output<typeof FIXTURE>;

/** One of the two changes that a fixture gives. A seat sees `patch` and `message`, and nothing else. */
export interface Sample extends Omit<Fixture, 'change'> {
  name: string;
  flawed: boolean;
  patch: string;
  /** The planted lines, or in the clean twin those that take their place. */
  lines: number[];
}

/** `files` maps each fixture's file name to its text. */
export function parseCorpus(files: ReadonlyMap<string, string>): Sample[] {
  const fixtures = [...files].map(([file, text]) => ({ file, fixture: parseYamlFile(file, text, FIXTURE) }));
  for (const [kind, wanted] of Object.entries(KINDS)) {
    const held = fixtures.filter(({ fixture }) => fixture.kind === kind).length;
    if (held === wanted) continue;
    throw new CouncilError(
      `The corpus needs ${wanted} changes of the kind "${kind}", and has ${held}.`,
      'An amendment replaces a change with another of its kind.',
    );
  }
  return fixtures.flatMap(({ file, fixture }) =>
    [true, false].map((flawed) => sampleOf(file.replace(/\.yaml$/, ''), fixture, flawed)),
  );
}

/** The patch is one hunk that holds the whole file. */
function sampleOf(name: string, { change, ...fixture }: Fixture, flawed: boolean): Sample {
  const rows = change
    .trimEnd()
    .split('\n')
    .map((row) => row || ' ')
    .filter((row) => !row.startsWith(flawed ? '=' : '!'));
  const after = rows.filter((row) => !row.startsWith('-'));
  const before = rows.filter((row) => /^[ -]/.test(row));
  const { path } = fixture;
  const header = [
    `diff --git a/${path} b/${path}`,
    `--- a/${path}`,
    `+++ b/${path}`,
    `@@ -1,${before.length} +1,${after.length} @@`,
  ];
  return {
    ...fixture,
    name,
    flawed,
    patch: [...header, ...rows.map((row) => row.replace(/^[!=~]/, '+')), ''].join('\n'),
    lines: after.flatMap((row, index) => (/^[!=~]/.test(row) ? index + 1 : [])),
  };
}
