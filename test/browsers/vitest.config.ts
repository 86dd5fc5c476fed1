import { defineConfig } from 'vitest/config';

// Apart from the other tests, because these need Firefox as well as Chromium.
export default defineConfig({
  oxc: { target: 'es2022' },
  test: { include: ['test/browsers/*.check.ts'], hookTimeout: 900_000 },
});
