import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder, writeFiles } from './repo.ts';

/** The variables and files that a runner gives a job on pull request 7. `step()` makes those of its next step. */
export function actionsJob() {
  const temp = tempFolder();
  writeFiles(temp, { 'event.json': JSON.stringify({ pull_request: { number: 7 } }) });
  const job = { GITHUB_ACTIONS: 'true', RUNNER_TEMP: temp, GITHUB_EVENT_PATH: join(temp, 'event.json') };
  const read = (file) => (existsSync(file) ? readFileSync(file, 'utf8') : '');
  return {
    step() {
      const folder = tempFolder();
      const env = { ...job, GITHUB_STEP_SUMMARY: join(folder, 'summary'), GITHUB_OUTPUT: join(folder, 'outputs') };
      return {
        env,
        summary: () => read(env.GITHUB_STEP_SUMMARY),
        outputs: () =>
          Object.fromEntries(Array.from(read(env.GITHUB_OUTPUT).matchAll(/^(\w+)=(.*)$/gm), (match) => match.slice(1))),
      };
    },
  };
}
