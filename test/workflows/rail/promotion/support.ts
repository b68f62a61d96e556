import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assetPath } from '../../../../src/assets.ts';
import { parseCorpus } from '../../../../src/workflows/rail/promotion/corpus.ts';

export const CORPUS = assetPath('policies/corpus');

const names = readdirSync(CORPUS).filter((name) => name.endsWith('.yaml'));

export const SAMPLES = parseCorpus(new Map(names.map((name) => [name, readFileSync(join(CORPUS, name), 'utf8')])));

export const rowsOf = ({ patch }) => patch.trimEnd().split('\n').slice(4);

export const newLines = (sample) =>
  rowsOf(sample)
    .filter((row) => !row.startsWith('-'))
    .map((row) => row.slice(1));

/** The sample whose code a prompt shows. */
export function sampleIn(prompt) {
  const rows = prompt.split('\n');
  const shows = (sample, line) =>
    rows.some((row) => Number.parseInt(row, 10) === line && row.endsWith(newLines(sample)[line - 1]));
  return SAMPLES.find((sample) => prompt.includes(sample.path) && sample.lines.every((line) => shows(sample, line)));
}

export const PASS = { summary: 'Sound.', verdict: 'PASS' };

/** An answer with one finding on the sample's marked lines. */
export function flag(sample, more = {}) {
  const [line] = sample.lines;
  const finding = {
    path: sample.path,
    line,
    quote: newLines(sample)[line - 1],
    title: 'A defect',
    severity: 'high',
    rubric_id: 'logic-error',
    ...more,
  };
  return { ...PASS, findings: [finding] };
}

export const perfect = (sample) => (sample.flawed ? flag(sample) : PASS);
