import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { CouncilError } from '../../common/errors.ts';
import { findFolders } from '../../config/folders.ts';
import { PIPELINES, type Pipeline, writePipeline } from '../../config/pipeline.ts';
import { createSettings, settingsFile } from '../../config/settings.ts';
import { writeSchema, writeStarter } from '../../config/starter.ts';
import { addConfigOptions, addExamples, choice, textOrJson } from '../options.ts';
import { print } from '../output/print.ts';
import { printWritten } from '../output/written.ts';

interface InitFlags {
  user?: boolean;
  schema?: boolean;
  ci?: Pipeline;
  from?: string;
  format: string;
}

export function define(command: Command): void {
  command
    .option('--user', 'create your own settings file, for all projects, and say where it is')
    .addOption(new Option('--schema', 'write only the JSON Schema for editors, as after an upgrade').conflicts('user'))
    .addOption(
      choice('--ci <service>', 'write only a pipeline that reviews each pull request', PIPELINES).conflicts([
        'user',
        'schema',
      ]),
    )
    .option('--from <url#commit>', 'where that pipeline gets council (default: where this copy came from)')
    .addOption(textOrJson())
    .action(init);
  addExamples(addConfigOptions(command), ['council init', 'council init --user', 'council init --ci github']);
}

async function init({ user, schema, ci, from, format }: InitFlags): Promise<void> {
  if (from !== undefined && !ci) throw new CouncilError('--from is for a pipeline.', 'Add --ci github or --ci gitlab.');
  const folders = await findFolders();
  if (user) {
    const settings = settingsFile(folders);
    if (!existsSync(settings)) await createSettings(folders);
    const text = `Your settings are in ${settings}\nIt takes the keys of council.config.yaml, as JSON.`;
    print({ format }, { settings }, () => [text]);
  } else if (ci) {
    const { path, steps } = writePipeline(folders, ci, from);
    printWritten(format, folders, [path], steps.join('\n'));
  } else if (schema) {
    printWritten(format, folders, [writeSchema(folders, 'config')], 'Commit it, so that every editor finds it.');
  } else {
    printWritten(format, folders, writeStarter(folders), 'Commit both. `council doctor` shows which seats are ready.');
  }
}
