import type { Command } from 'commander';
import { EXIT } from '../../common/errors.ts';
import { findFolders } from '../../config/folders.ts';
import { checkSandbox } from '../../proof/sandbox.ts';
import { renderDiagnosis } from '../../report/diagnosis.ts';
import { diagnose } from '../../seats/doctor/diagnose.ts';
import type { Health } from '../../seats/doctor/health.ts';
import { addConfigOptions, addExamples, type ConfigFlags, textOrJson } from '../options.ts';
import { overdueSwitches } from '../overdue-switches.ts';

interface DoctorFlags extends ConfigFlags {
  live?: boolean;
  format: 'text' | 'json';
}

export function define(command: Command): void {
  command.option('--live', 'also make one tiny call to each seat, which may cost a little').addOption(textOrJson());
  addConfigOptions(command).action(async ({ config, trust, live = false, format }: DoctorFlags) => {
    if (process.stderr.isTTY) process.stderr.write(live ? 'Calling each seat…\n' : 'Checking…\n');
    const folders = await findFolders();
    const [diagnosis, proofs] = await Promise.all([
      diagnose({ folders, configFile: config, trust }, live),
      checkProofs(),
    ]);
    diagnosis.checks.push(proofs, ...(await overdueSwitches(folders)));
    process.stdout.write(format === 'json' ? `${JSON.stringify(diagnosis, null, 2)}\n` : renderDiagnosis(diagnosis));
    process.exitCode = diagnosis.ok ? EXIT.pass : EXIT.fail;
  });
  addExamples(command, ['council doctor', 'council doctor --live', 'council doctor --format json']);
}

/** A review does without proofs, so a missing sandbox is nothing to fix. */
async function checkProofs(): Promise<Health> {
  const problem = await checkSandbox();
  return problem
    ? { name: 'proofs', status: 'absent', detail: `cannot run. ${problem.reason}`, fix: problem.remedy }
    : { name: 'proofs', status: 'ok', detail: 'the sandbox passed its self-test; --prove turns them on', fix: null };
}
