import { defineConfig } from 'vitest/config';
import { noSkips } from './test/support/no-skips.ts';

export default defineConfig({
  plugins: [noSkips],
  test: {
    include: ['test/install/**/*.test.ts'],
    // Not isolated from the start, as npm needs its own settings to reach the registry. Each file isolates council.
    testTimeout: 600_000,
    hookTimeout: 600_000,
    maxWorkers: 1,
  },
});
