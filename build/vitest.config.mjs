import { defineConfig } from 'vitest/config';
import { projectDir } from './paths.mjs';

export default defineConfig({
  root: projectDir,
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/require-scratch.mjs'],
    setupFiles: ['test/support/require-scratch.mjs'],
    // Limits for a hang only: speed is measured by the benchmark.
    testTimeout: 180_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 15_000 } },
    maxWorkers: 2,
  },
});
