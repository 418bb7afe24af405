import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';

const { outdir } = parseArgs({ options: { outdir: { type: 'string', default: 'dist' } } }).values;
const common = { outdir, bundle: true, minify: true, logLevel: 'warning' };

await Promise.all([
  build({
    ...common,
    entryPoints: {
      cli: 'src/cli/main.ts',
      extension: 'src/extension/main.ts',
      server: 'src/server/main.ts',
      worker: 'src/server/worker.ts',
      scout: 'src/server/scout.ts',
    },
    platform: 'node',
    target: 'node20',
    external: ['vscode'],
    // jsonc-parser's CommonJS build requires its parts at run time, which a bundle can't serve.
    mainFields: ['module', 'main'],
  }),
  build({ ...common, entryPoints: { webview: 'webview/main.tsx' }, target: 'es2022' }),
]);
await copyFile('node_modules/sql.js/dist/sql-wasm.wasm', join(outdir, 'sql-wasm.wasm'));
