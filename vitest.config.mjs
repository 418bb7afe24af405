import { defineConfig } from 'vitest/config';

// Generous limits: no test asserts a speed, and a busy machine must not fail one.
const patient = { testTimeout: 120_000, hookTimeout: 240_000 };

export default defineConfig({
  cacheDir: '.cache/vite',
  test: {
    projects: [
      {
        test: {
          ...patient,
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/corpus/**', 'test/editor/**'],
        },
      },
      { test: { ...patient, name: 'corpus', include: ['test/corpus/**/*.test.ts'] } },
      { test: { ...patient, name: 'editor', include: ['test/editor/**/*.test.ts'] } },
    ],
  },
});
