import { defineConfig } from 'vitest/config';

// Apart from the other tests, because these build the whole package twice and need the npm registry.
export default defineConfig({
  test: { include: ['test/package/*.check.ts'], testTimeout: 300_000, hookTimeout: 900_000 },
});
