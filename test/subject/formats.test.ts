import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { formatOf } from '../../src/subject/formats.ts';
import { SKIPPED } from '../../src/subject/skip.ts';
import { council } from '../support/cli.ts';
import { createRepo } from '../support/repo.ts';
import { opinion, scriptedSeats } from '../support/seats.ts';
import { diffOf, freeze, numbered, TOKEN } from '../support/subject.ts';

const bytes = (text) => Buffer.from(text, 'latin1');
const PDF = `%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n${numbered(20)}trailer\n%%EOF\n`;
const RTF = '{\\rtf1\\ansi The plan.\\par}\n';
const packed = gzipSync(numbered(3000));

test.each([
  [PDF, 'a PDF'],
  ['\n%PDF-1.7\r%\xe2\xe3\xcf\xd3\r', 'a PDF'],
  [RTF, 'an RTF document'],
  ['%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 1 1\n', 'a PostScript document'],
  ['PK\x03\x04\x14\x01[Content_Types].xml', 'an office document'],
  ['\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1', 'an office document'],
  ['<?xml version="1.0"?>\n<?mso-application progid="Word.Document"?>', 'an office document'],
  ['\x89PNG\r\n\x1a\nIHDR', 'an image'],
  ['\xff\xd8\xff\xe1abExif', 'an image'],
  ['GIF89a\x01\x01\x01\x01', 'an image'],
  ['PK\x03\x04\x14\x01a.txt', 'an archive'],
  [packed.toString('latin1'), 'an archive'],
  [packed.toString('latin1', 20).replaceAll('\0', ''), 'binary data'],
])('what is not text is known by its content (%#)', (content, name) => {
  expect(formatOf(bytes(content))?.name).toBe(name);
});

test.each([
  '%PDF-1.4 is what this macro writes\n\\def\\a{1}\n',
  '%PDF-1.4\n% is the header that we check\n-module(pdf).\n',
  '%!TEX root = main.tex\n',
  '%!PSEUDO code\n',
  '{\\rtfamily The plan}\n',
  `The header:\n${PDF}`,
  'BMW f\xfcr alle\n',
  'ID3 tags\n',
  'GIF89a is a format\n',
  'PK = 1\n',
  '<svg onload="run()"/>',
  '\x1b[31mfailed\x1b[0m\x07\n',
  '\x93\xfa\x96\x7b\x8c\xea\n',
  '',
])('%j is text', (content) => {
  expect(formatOf(bytes(content))).toBeNull();
});

test('a document in a change or a patch is named and scanned, and no first line hides a script', async () => {
  const repo = createRepo({ 'old.pdf': PDF });
  repo.write({ 'old.pdf': PDF.replace('trailer', 'xref'), spec: PDF, 'a.rtf': `${RTF}${TOKEN}\n`, 'run.sh': PDF });
  repo.git('add', '-A');
  const change = await freeze(repo.root);
  repo.write({ 'all.patch': `${repo.git('diff', '--cached')}\n` });
  for (const subject of [change, await freeze(repo.root, { kind: 'patch', path: 'all.patch' })]) {
    const { binary } = SKIPPED;
    expect(diffOf(subject)).toEqual({ 'old.pdf': binary, spec: binary, 'a.rtf': binary, 'run.sh': expect.any(Array) });
    expect(subject.notes.join('\n')).toMatch(/a PDF: old\.pdf, spec\. .*pdftotext.*\n.*RTF document: a\.rtf\./);
    expect(subject.hits.map(({ path }) => path)).toEqual(['a.rtf']);
  }
});

test('a PDF is refused however it is handed over, with the way to export it', async () => {
  const { root: cwd } = createRepo({ 'plan.pdf': PDF, 'plan.md': PDF });
  const seats = scriptedSeats({ one: { opinion: opinion() }, chair: {} });
  const run = (args, input) => council([...args, ...seats.args], { cwd, input });
  const results = await Promise.all([
    run(['--file', 'plan.md']),
    run(['--file', 'plan.pdf', '--max-bytes', '100']),
    run(['--patch', 'plan.pdf']),
    run(['Is plan.pdf sound?', '--preset', 'planning']),
    run(['Is this sound?'], PDF),
    run(['phase', 'init', '--plan', 'plan.pdf']),
  ]);
  for (const { exitCode, stderr } of results) {
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/it is a PDF[^]*pdftotext/)]);
  }
  expect(seats.calls('one')).toEqual([]);
});
