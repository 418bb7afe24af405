import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const VSIX = process.env.OOD_LENS_VSIX ?? fileURLToPath(new URL('../../../ood-lens.vsix', import.meta.url));

const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'chat.disableAIFeatures': true,
  'extensions.ignoreRecommendations': true,
  'git.enabled': false,
  'json.schemaDownload.enable': false,
  'security.workspace.trust.startupPrompt': 'never',
};

/** A program named by an environment variable, or found on the PATH. */
export function findProgram(name, variable) {
  const onPath = process.env.PATH!.split(delimiter).map((folder) => join(folder, name));
  const found = process.env[variable] ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error(`The editor suite needs ${name}. Put it on the PATH, or set ${variable}.`);
  return found;
}

/** Real VS Code in a clean profile, with the packaged extension installed. */
export async function startCodeServer({ settings = {}, trusted = true }) {
  const program = findProgram('code-server', 'OOD_LENS_CODE_SERVER');
  const profile = mkdtempSync(join(tmpdir(), 'ood-lens-profile-'));
  mkdirSync(join(profile, 'data', 'User'), { recursive: true });
  writeFileSync(
    join(profile, 'data', 'User', 'settings.json'),
    JSON.stringify({ ...QUIET_SETTINGS, ...settings }),
  );
  const env = {
    ...process.env,
    PATH: dirname(program) + delimiter + process.env.PATH,
    EXTENSIONS_GALLERY: '{}',
  };
  const places = [
    '--config',
    join(profile, 'config.yaml'),
    '--user-data-dir',
    join(profile, 'data'),
    '--extensions-dir',
    join(profile, 'extensions'),
  ];
  execFileSync(program, [...places, '--install-extension', VSIX], { env, stdio: 'pipe' });

  const flags = [
    '--auth',
    'none',
    '--bind-addr',
    '127.0.0.1:0',
    '--disable-telemetry',
    '--disable-update-check',
  ];
  if (trusted) flags.push('--disable-workspace-trust');
  const child = spawn(program, [...places, ...flags], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on('data', (text) => {
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(String(text));
      if (address) resolve(address[1]);
    });
    child.once('exit', (code) => reject(new Error(`code-server ended with ${code}.`)));
  });

  return {
    url,
    /** The ids of this profile's OOD Lens language servers. */
    languageServers() {
      return execFileSync('ps', ['-eww', '-o', 'pid=,args='], { encoding: 'utf8' })
        .split('\n')
        .filter((line) => line.includes(profile) && line.includes(join('dist', 'server.js')))
        .map((line) => parseInt(line));
    },
    async stop() {
      process.kill(-child.pid!, 'SIGKILL');
      await once(child, 'exit');
      rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
