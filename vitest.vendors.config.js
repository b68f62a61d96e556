import { defineConfig } from 'vitest/config';
import { noSkips } from './test/support/no-skips.ts';

export default defineConfig({
  plugins: [noSkips],
  test: {
    include: ['test/vendors/**/*.test.ts'],
    setupFiles: ['test/support/isolate.ts'],
    testTimeout: 120_000,
    hookTimeout: 60_000,
    // Much of the time goes in waiting for a CLI's retries.
    maxWorkers: 3,
  },
});
