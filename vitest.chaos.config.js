import { defineConfig } from 'vitest/config';
import { noSkips } from './test/support/no-skips.ts';

export default defineConfig({
  plugins: [noSkips],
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
