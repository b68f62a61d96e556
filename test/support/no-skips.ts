/** With REFUSE_SKIPS set, as by .ci/run, a skipped test fails the run: a machine that lacks a tool must not pass unseen. */
export const noSkips = {
  name: 'no-skips',
  configureVitest({ vitest }) {
    if (process.env.REFUSE_SKIPS) vitest.config.reporters.push({ onTestRunEnd });
  },
};

function onTestRunEnd(modules) {
  for (const { fullName, module } of modules.flatMap(({ children }) => [...children.allTests('skipped')])) {
    console.error(`Skipped, which REFUSE_SKIPS forbids: ${module.relativeModuleId} > ${fullName}`);
    process.exitCode = 1;
  }
}
