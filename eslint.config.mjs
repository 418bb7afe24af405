import { existsSync, readFileSync } from 'node:fs';
import js from '@eslint/js';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** What the two front ends, the server and the command line, are built on. */
const ENGINE = [
  'text',
  'logs',
  'reading',
  'study',
  'page',
  'render',
  'analyses',
  'evidence',
  'lint',
  'report',
  'workspace',
];
/** Each layer of src/, with the layers that it may import. docs/architecture.md gives the reasons. */
const LAYERS = {
  text: [],
  stats: [],
  benchmarks: ['text', 'reading'],
  logs: ['text', 'benchmarks', 'reading'],
  reading: ['text', 'benchmarks', 'logs'],
  study: ['text', 'stats', 'benchmarks', 'logs', 'reading'],
  page: ['text', 'study'],
  render: ['text', 'page'],
  analyses: ['text', 'stats', 'benchmarks', 'logs', 'reading', 'study', 'page'],
  evidence: ['text', 'stats', 'benchmarks', 'logs', 'study', 'analyses'],
  lint: ['text', 'benchmarks', 'page', 'logs', 'reading', 'study', 'analyses', 'evidence'],
  report: ['text', 'logs', 'study', 'page', 'render', 'analyses'],
  workspace: ['text', 'logs', 'reading', 'study'],
  server: ENGINE,
  cli: ENGINE,
  extension: ['text'],
};
const MAY_READ_NAMES = ['reading', 'benchmarks'];
const READ_CONFIGS = ['lint', 'evidence'];
const MAY_TOUCH_FILES = ['workspace', 'cli'];

/** Each folder of src/analyses that the registry lists. What two of them need lies in shared/, or further down. */
const ANALYSES = [...readFileSync('src/analyses/registry.ts', 'utf8').matchAll(/from '\.\/(\w+)'/g)]
  .map(([, name]) => `src/analyses/${name}`)
  .filter((folder) => existsSync(folder));
const ANALYSIS_ZONES = [...ANALYSES, 'src/analyses/shared'].map((target) => ({
  target,
  from: [...ANALYSES.filter((other) => other !== target), 'src/logs', 'src/reading'],
  message: 'An analysis reads the study, and imports no reader and no other analysis.',
}));

const NETWORK = { regex: '^(node:)?(https?|http2|net|dgram|dns|tls)$', message: 'No network calls.' };
const PROCESSES = { regex: '^(node:)?(child_process|vm)$', message: 'No workspace code is run.' };
const FILES = { regex: '^(node:)?fs(/promises)?$', message: 'File access belongs in src/workspace.' };
const EDITOR = { regex: '^vscode$', message: 'Only src/extension imports vscode.' };

const EDITOR_LIBRARIES = { regex: '^vscode-', message: 'The command line loads nothing of VS Code.' };
const LEXICON = { regex: '/lexicon/', message: 'Guess in src/reading, and ask it for the result.' };
const WORDS = { regex: '/text/words$', message: 'Names are taken apart in src/reading.' };
const TOOLKIT = { regex: '^@vscode/webview-ui-toolkit', message: 'Import the toolkit in toolkit.ts alone.' };

const ASKS_FOR_STEPS = {
  selector:
    "BinaryExpression[right.raw='null']:matches([left.name='stepName'], [left.property.name='stepName'])",
  message: 'Ask the facts: factsOf(run).hasSteps.',
};
const CUTS_AN_ID = {
  selector:
    "CallExpression > MemberExpression[property.name=/^(split|match|matchAll|replace|replaceAll|lastIndexOf)$/]:matches([object.name='id'], [object.property.name='id'])",
  message: 'An id is only a label. Read its idParts.',
};
const READS_A_LOG = {
  selector:
    'MemberExpression[property.name=/^(series|inTable|hints|format|reading|stepName)$/]:matches([object.name=/^(run|log)$/], [object.property.name=/^(run|log)$/])',
  message: 'An analysis reads scores from a ScoreTable, and all else of a log from factsOf(run).',
};

function layerRules([layer, allowed]) {
  const forbidden = Object.keys(LAYERS).filter((other) => other !== layer && !allowed.includes(other));
  const patterns = [
    NETWORK,
    PROCESSES,
    {
      regex: `^(\\.\\./)+(${forbidden.join('|')})(/|$)`,
      message: `src/${layer} may not import this layer.`,
      // The extension passes the engine's messages along, so it may know their types.
      allowTypeImports: layer === 'extension',
    },
    ...(MAY_TOUCH_FILES.includes(layer) ? [] : [FILES]),
    ...(layer === 'extension' ? [] : [EDITOR]),
    ...(['extension', 'server'].includes(layer) ? [] : [EDITOR_LIBRARIES]),
    ...(MAY_READ_NAMES.includes(layer) ? [] : [LEXICON]),
    ...([...MAY_READ_NAMES, ...READ_CONFIGS].includes(layer) ? [] : [WORDS]),
  ];
  return {
    files: [`src/${layer}/**`],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
  };
}

export default tseslint.config(
  { ignores: ['dist/', '.cache/', 'test/fixtures/logs/'] },
  js.configs.recommended,
  tseslint.configs.strict,
  { languageOptions: { globals: globals.node } },
  { rules: { eqeqeq: 'error', 'no-eval': 'error', 'no-new-func': 'error' } },
  {
    files: ['src/**/*.ts', 'webview/**/*.{ts,tsx}'],
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      'no-restricted-globals': ['error', 'fetch', 'WebSocket', 'XMLHttpRequest'],
      // The layers and the webview replace this with rules of their own.
      '@typescript-eslint/no-restricted-imports': [
        'error',
        { patterns: [NETWORK, PROCESSES, FILES, EDITOR] },
      ],
    },
  },
  {
    // An analysis would hold up the language server, so only the worker runs them.
    files: ['src/server/**'],
    ignores: ['src/server/worker.ts', 'src/server/queries.ts'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex: '/(analyses|report)/|^\\.\\.?/queries$',
              allowTypeImports: true,
              message: 'Ask the worker.',
            },
          ],
        },
      ],
    },
  },
  { files: ['src/reading/apply/**'], rules: { 'no-restricted-imports': ['error', { patterns: [LEXICON] }] } },
  ...Object.entries(LAYERS).map(layerRules),
  {
    files: ['src/**/*.ts', 'webview/**/*.{ts,tsx}'],
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts', '.tsx'],
      'import-x/resolver-next': [createNodeResolver({ extensions: ['.ts', '.tsx', '.js', '.json'] })],
    },
    rules: {
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
      'import-x/no-restricted-paths': ['error', { zones: ANALYSIS_ZONES }],
    },
  },
  {
    files: ['src/**/*.ts'],
    ignores: ['src/logs/**', 'src/reading/**', 'src/study/facts/**'],
    rules: { 'no-restricted-syntax': ['error', ASKS_FOR_STEPS, CUTS_AN_ID] },
  },
  {
    files: [...ANALYSES, 'src/analyses/shared'].map((folder) => `${folder}/**`),
    rules: { 'no-restricted-syntax': ['error', ASKS_FOR_STEPS, CUTS_AN_ID, READS_A_LOG] },
  },
  {
    files: ['webview/**'],
    rules: {
      '@typescript-eslint/no-restricted-imports': [
        'error',
        {
          patterns: [
            NETWORK,
            PROCESSES,
            FILES,
            EDITOR,
            {
              regex: '/src/(?!text/|page/|render/charts/|protocol$)',
              allowTypeImports: true,
              message: 'The webview computes nothing: ask the server.',
            },
          ],
        },
      ],
      'no-restricted-syntax': [
        'error',
        {
          selector: ':matches(Identifier, JSXIdentifier)[name=/^(innerHTML|dangerouslySetInnerHTML)$/]',
          message: 'Text from logs stays text.',
        },
      ],
    },
  },
  {
    files: ['webview/**'],
    ignores: ['webview/toolkit.ts'],
    rules: { 'no-restricted-imports': ['error', { patterns: [TOOLKIT] }] },
  },
  {
    files: ['test/**'],
    rules: { '@typescript-eslint/no-non-null-assertion': 'off', '@typescript-eslint/no-explicit-any': 'off' },
  },
);
