/** The last step of `npm start`: opens the example with this checkout as the extension, if VS Code is on the PATH. */
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const checkout = fileURLToPath(new URL('../../..', import.meta.url));
const example = fileURLToPath(new URL('..', import.meta.url));

// On Windows `code` is a batch file, which only a shell can start.
const shell = process.platform === 'win32';
const quoted = (argument) => (shell ? `"${argument.replace(/\\$/, '')}"` : argument);
const code = (...args) => spawnSync('code', args.map(quoted), { shell, stdio: 'ignore' }).status === 0;

if (code('--version') && code(`--extensionDevelopmentPath=${checkout}`, example)) {
  console.log('\nOpening the example in VS Code.');
} else {
  console.log('\nTo see this in VS Code, run `npm run package` and install ood-lens.vsix.');
}
