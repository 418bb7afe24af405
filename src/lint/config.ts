import type { RunLink } from '../evidence/evidence';
import { variesAmongRuns } from '../evidence/sameSettings';
import { isStudyFile, looksLikeConfig } from '../text/configMarkers';
import { trainingData } from './frameworks/dataNames';
import { axolotl, llamaFactory, trainer } from './frameworks/huggingFace';
import { lightning } from './frameworks/lightning';
import { fairseq, hydra, llmFoundry, lmEvalGroup, olmo, openOod, wandbSweep } from './frameworks/others';
import { plainLists } from './frameworks/plainLists';
import { recordedAs } from './frameworks/settings';
import type { Picker, Training } from './frameworks/training';
import { allNodes, allPaths, type ConfigDocument, type Files, type Path } from './syntax/node';
import { parseConfig } from './syntax/parseConfig';

/** Several may read one file, and the first that finds sets is believed. Each has a key in text/configMarkers.ts. */
const FRAMEWORKS: readonly ((document: ConfigDocument) => Training | Training[])[] = [
  llamaFactory,
  axolotl,
  trainer,
  lightning,
  hydra,
  fairseq,
  wandbSweep,
  olmo,
  llmFoundry,
  lmEvalGroup,
  openOod,
  plainLists,
];

const MOST_SETTINGS = 500;
/** The callbacks of "Add OOD Sets" and of the probe score sets of their own, at a pace of their own. */
const OWN_SCORING = /^[^#\n]*\b(ScoreSets|ProbeCallback)\(/m;

/** The choices that a config makes, whatever its framework. */
export interface Config extends Pick<Training, 'evaluation' | 'schedule' | 'grid'> {
  document: ConfigDocument;
  link: RunLink;
  pickers: Picker[];
  /** The names of the data that it trains on. */
  trainedOn: string[];
}

/** Null for a file that is no training config. `path` is absolute. Without `files`, it is read alone. */
export function readConfig(path: string, text: string, files?: Files): Config | null {
  return looksLikeConfig(path, text) ? configOf(parseConfig(path.replaceAll('\\', '/'), text, files)) : null;
}

export function configOf(document: ConfigDocument): Config {
  const found = (isStudyFile(document.path) ? [] : FRAMEWORKS).flatMap((read) => read(document));
  const parameters = found.flatMap((each) => each.parameters ?? []);
  const settings = parameters.length > 0 ? parameters : settingsOf(document);
  const pickers = found.flatMap((each) => each.pickers ?? []);
  const [evaluation] = found.flatMap((each) => each.evaluation ?? []);
  const hasOwnScoring = document.language === 'python' && OWN_SCORING.test(document.text);
  if (hasOwnScoring) evaluation?.sets.push(null);
  return {
    document,
    link: {
      config: document.path,
      folders: [...new Set(found.flatMap(({ folders = [] }) => folders))],
      names: found.flatMap(({ runNames = [] }) => runNames),
      parameters: parameters.map(({ name }) => name),
      settings: settings.filter(({ name }) => !variesAmongRuns(name)),
      isWhole: document.composed !== undefined && !document.isPartial,
      picked: [...new Set(pickers.flatMap(({ keys }) => keys))],
    },
    pickers,
    evaluation,
    trainedOn: trainingData(document),
    schedule: hasOwnScoring ? undefined : found.find(({ schedule }) => schedule)?.schedule,
    grid: found.flatMap(({ grid = [] }) => grid),
  };
}

function settingsOf({ root, path: file, composed }: ConfigDocument): RunLink['settings'] {
  const isOwn = (name: string): boolean =>
    allNodes(root?.entries?.get(name)).every(({ span }) => !span.source);
  // A script's settings stand in the list of its calls.
  const isSetting = (path: Path): boolean =>
    path.every((step, at) => typeof step === 'string' || path[at - 1] === 'calls');
  return allPaths(isStudyFile(file) ? undefined : root)
    .filter(({ node, path }) => !node.entries && node.value !== null && isSetting(path))
    .slice(0, MOST_SETTINGS)
    .map(({ node, path }) => ({
      name: path.join('.'),
      values: recordedAs(node),
      isOfExperiment: composed?.isExperiment && isOwn(String(path[0])),
    }));
}
