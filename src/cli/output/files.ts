import { accessSync, constants, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { CouncilError, EXIT, messageOf } from '../../common/errors.ts';
import { EXTENSIONS, FORMATS, type Format } from '../../report/formats.ts';

interface OutputFile {
  format: Format;
  path: string;
}

/** A file with no `FORMAT=` takes the one of `--format`, else the one that its name stands for, else text. */
export function outputFiles({ format, output = [] }: { format?: Format; output?: string[] }): OutputFile[] {
  const files = output.map((text) => parseOutput(text, format));
  const twice = files.find(({ path }, index) => files.findIndex((file) => file.path === path) < index);
  if (twice) throw new CouncilError(`--output names ${twice.path} twice.`, 'Give each format a file of its own.');
  return files;
}

/** Leaves the file as it is. */
export function checkOutputFile(path: string): void {
  let nearest = path;
  while (!existsSync(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
  try {
    const isFolder = statSync(nearest).isDirectory();
    if (isFolder === (nearest === path)) throw new Error(isFolder ? 'it is a folder' : `${nearest} is not a folder`);
    accessSync(nearest, constants.W_OK);
  } catch (error) {
    throw new CouncilError(`Cannot write --output ${path}: ${messageOf(error)}.`, 'Name a file that can be written.');
  }
}

/** One file that fails does not cost the others. */
export function writeOutputFiles(files: OutputFile[], render: (format: Format) => string): void {
  const problems: string[] = [];
  for (const { format, path } of files) {
    const report = render(format);
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, report);
    } catch (error) {
      problems.push(`Cannot write --output ${path}: ${messageOf(error)}.`);
    }
  }
  if (problems.length === 0) return;
  throw new CouncilError(
    problems.join('\n'),
    '`council show --output FILE` writes the report again.',
    EXIT.inconclusive,
  );
}

function parseOutput(text: string, usual: Format | undefined): OutputFile {
  const [, name, file = text] = /^([a-z]+)=(.*)$/is.exec(text) ?? [];
  const named = FORMATS.find((format) => format === name?.toLowerCase());
  if (name !== undefined && !named) {
    throw new CouncilError(`--output ${text}: "${name}" is not a format.`, `Use one of: ${FORMATS.join(', ')}.`);
  }
  if (file === '' || file === '-') {
    throw new CouncilError(
      `--output "${text}" names no file.`,
      'Use --output [FORMAT=]FILE; --format sets what is printed.',
    );
  }
  return { format: named ?? usual ?? EXTENSIONS[extname(file).toLowerCase()] ?? 'text', path: resolve(file) };
}
