import type { Evidence } from '../analyses/configEvidence/evidence';
import { readStudyFile } from '../study/file/readStudyFile';
import { isStudyFile } from '../text/configMarkers';
import type { Config } from './config';
import type { Diagnostic } from './diagnostic';
import { wrongDirection } from './rules/direction';
import { pickFindings, selectionOnTest } from './rules/picking';
import { fewCheckpoints } from './rules/schedule';
import { singleSeed } from './rules/seeds';
import { noInDomain, singleOod } from './rules/sets';
import { studyFileDiagnostics } from './rules/studyFile';
import { unknownMetric } from './rules/unknownMetric';
import { silencerOf, silencingFix } from './silencing';

type Severities = Readonly<Record<string, string>>;

const RULES: readonly ((config: Config, evidence: Evidence) => Diagnostic[])[] = [
  unknownMetric,
  wrongDirection,
  selectionOnTest,
  pickFindings,
  singleOod,
  noInDomain,
  fewCheckpoints,
  singleSeed,
];

const LEVELS = ['error', 'warning', 'info'] as const;

/** A config's diagnostics, in the order of the text. The user's `severities` override the study file's. */
export function diagnose(config: Config, evidence: Evidence, severities: Severities = {}): Diagnostic[] {
  const { document } = config;
  const { found, saved } = applyRules(config, evidence);
  const chosen = new Map([saved, severities].flatMap((each) => Object.entries(each)));
  const isSilenced = silencerOf(document);
  // Aliases can lead several settings to one place.
  const unique = new Map(found.map((each) => [`${each.span.start} ${each.code} ${each.message}`, each]));
  return [...unique.values()]
    .filter((diagnostic) => chosen.get(diagnostic.code) !== 'off' && !isSilenced(diagnostic))
    .map((diagnostic) => ({
      ...diagnostic,
      severity: LEVELS.find((level) => level === chosen.get(diagnostic.code)) ?? diagnostic.severity,
      fixes: [
        ...(diagnostic.fixes ?? []),
        ...(diagnostic.code === 'study-file' ? [] : silencingFix(document, diagnostic)),
      ],
    }))
    .sort((a, b) => a.span.start - b.span.start);
}

function applyRules(config: Config, evidence: Evidence): { found: Diagnostic[]; saved: Severities } {
  const { document } = config;
  if (!isStudyFile(document.path)) {
    const found = document.fault ? [] : RULES.flatMap((rule) => rule(config, evidence));
    return { found, saved: evidence.logged.severities };
  }
  const { file, problems } = readStudyFile(document.path, document.text);
  const found = studyFileDiagnostics(document, { content: file.content, faults: problems }, evidence);
  return { found, saved: file.content.diagnostics ?? {} };
}
