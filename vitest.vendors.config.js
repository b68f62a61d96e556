import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/vendors/**/*.test.ts'],
    setupFiles: ['test/support/isolate.ts'],
    testTimeout: 120_000,
    hookTimeout: 60_000,
    // Much of the time goes in waiting for a CLI's retries.
    maxWorkers: 3,
  },
});
