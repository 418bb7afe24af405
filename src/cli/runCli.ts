import { existsSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';
import { CommanderError, Command as Program } from 'commander';
import { version } from '../../package.json';
import { Refusal } from '../refusal';
import { nearestNames } from '../study/nearestNames';
import { count } from '../text/phrases';
import { printable } from '../text/printable';
import type { CheckedDiagnostic } from './checkConfigs';
import { ANSWERS, OVERVIEW } from './commands/answers';
import { REPORT } from './commands/report';
import { EXPORT, RUNS } from './commands/runs';
import { JSON_FLAG, READING_FLAGS, statementsOf, type Command } from './flags';
import { printJson, printLines, type Output } from './output';

const CHECK: Command = {
  name: 'check',
  description: 'check training configs and ood-lens.yaml, against the logs where there are any',
  paths: ['<path...>', 'config files, log files or folders'],
  flags: [...READING_FLAGS, JSON_FLAG],
  async run(paths, flags, output) {
    // The parsers are loaded only here, so that other commands start quickly.
    const { checkConfigs } = await import('./checkConfigs');
    const { diagnostics, configs, runs } = await checkConfigs(paths, output, statementsOf(flags));
    if (diagnostics.some(({ severity }) => severity !== 'info')) output.exitCode = 1;
    if (flags.json) return printJson(output, { diagnostics });
    printLines(output, diagnostics.map(compilerLine));
    const found = count(diagnostics.length, 'diagnostic');
    output.err(`${found} in ${count(configs, 'config')}, with ${count(runs, 'run')} read.\n`);
  },
};

function compilerLine({ file, line, column, severity, message, code }: CheckedDiagnostic): string {
  const near = relative(process.cwd(), file);
  return `${near.startsWith('..') || isAbsolute(near) ? file : near}:${line}:${column}: ${severity}: ${message} [${code}]`;
}

const COMMANDS: readonly Command[] = [OVERVIEW, ...ANSWERS, RUNS, EXPORT, REPORT, CHECK];

/** A mistyped command must not pass for one more path. */
function checkIsPath(word: string): void {
  if (existsSync(word)) return;
  const names = COMMANDS.map(({ name }) => name);
  throw new Refusal(
    `"${word}" is neither a path nor a command, such as ${nearestNames(word, names)[0] ?? 'compare'}.`,
  );
}

/** Runs one command line, without the leading `node` and script, and returns its exit code. */
export async function runCli(argv: readonly string[], output: Output): Promise<number> {
  const program = new Program('ood-lens')
    .description('Check whether conclusions about robustness hold across OOD test sets.')
    .version(version)
    .exitOverride()
    .configureOutput({ writeOut: (text) => void output.out(text), writeErr: (text) => output.err(text) });
  for (const { name, description, paths, flags, run } of COMMANDS) {
    const isDefault = name === OVERVIEW.name;
    const command = program.command(name, { isDefault }).description(description);
    command.argument(...(paths ?? (['<path...>', 'log files or folders'] as const)));
    for (const flag of flags)
      if (!command.options.some(({ long }) => long === flag.long)) command.addOption(flag);
    if (isDefault) command.hook('preAction', () => checkIsPath(command.args[0]));
    command.action((given, parsed) => run(given, parsed, output));
  }
  try {
    if (argv.length === 0) program.help({ error: true });
    await program.parseAsync(argv, { from: 'user' });
    return output.exitCode ?? 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    if (!(error instanceof Error && error.name === 'Refusal')) throw error;
    output.err(`error: ${printable(error.message)}\n`);
    return 2;
  }
}
