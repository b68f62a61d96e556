import { defineConfig } from 'vitest/config';
import { noSkips } from './test/support/no-skips.ts';

export default defineConfig({
  plugins: [noSkips],
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    exclude: ['test/vendors/**', 'test/install/**', 'test/chaos/kills.test.ts'],
    setupFiles: ['test/support/isolate.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Loading the source anew for each file would take a third of the time. Each still gets an environment of its own.
    isolate: false,
    restoreMocks: true,
    maxWorkers: 3,
  },
});
