import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/chaos/**/*.test.ts'],
    setupFiles: ['test/support/isolate.ts'],
    provide: { chaosSeeds: 200, killMoments: 40 },
    // Removing 200 repositories takes a while.
    hookTimeout: 120_000,
    // Most of the time goes in waiting for deadlines.
    maxConcurrency: 6,
  },
});
