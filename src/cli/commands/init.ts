import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { findFolders } from '../../config/folders.ts';
import { createSettings, settingsFile } from '../../config/settings.ts';
import { writeSchema, writeStarter } from '../../config/starter.ts';
import { addConfigOptions, addExamples, textOrJson } from '../options.ts';
import { print } from '../output/print.ts';
import { printWritten } from '../output/written.ts';

interface InitFlags {
  user?: boolean;
  schema?: boolean;
  format: string;
}

export function define(command: Command): void {
  command
    .option('--user', 'create your own settings file, for all projects, and say where it is')
    .addOption(new Option('--schema', 'write only the JSON Schema for editors, as after an upgrade').conflicts('user'))
    .addOption(textOrJson())
    .action(init);
  addExamples(addConfigOptions(command), ['council init', 'council init --user']);
}

async function init({ user, schema, format }: InitFlags): Promise<void> {
  const folders = await findFolders();
  if (user) {
    const settings = settingsFile(folders);
    if (!existsSync(settings)) await createSettings(folders);
    const text = `Your settings are in ${settings}\nIt takes the keys of council.config.yaml, as JSON.`;
    print({ format }, { settings }, () => [text]);
  } else if (schema) {
    printWritten(format, folders, [writeSchema(folders, 'config')], 'Commit it, so that every editor finds it.');
  } else {
    printWritten(format, folders, writeStarter(folders), 'Commit both. `council doctor` shows which seats are ready.');
  }
}
