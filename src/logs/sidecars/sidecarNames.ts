import { childOf, foldersAbove, parentOf, fileName, fileStem } from '../paths';

/** In rising order of authority: a model's config.json says less of a run than its hparams.yaml. */
const STEMS = ['config', 'params', 'opt', 'args', 'hparams'];
const SIDECAR = new RegExp(`^(${STEMS.join('|')})(?:[_-](.+))?\\.(?:ya?ml|json)$`);
const MLFLOW_PARAM = /^(.*\/[0-9a-f]{32})\/params\/(.+)$/;
/** Hydra's folder lies at the top of a job's output, with loggers' folders such as csv/version_0 below. */
const HYDRA_DEPTH = 3;

/** What a file's place says about the runs that it describes. */
export interface SidecarPlace {
  /** The folder of those runs. */
  folder: string;
  /** `NAME` of `args_NAME.yaml`: it describes only the log with that name. */
  name?: string;
  /** The one hyperparameter that the whole file is the value of, in MLflow's file store. */
  key?: string;
  /** Whether it also describes runs a few folders down. */
  inherited: boolean;
  authority: number;
}

export function sidecarPlace(path: string): SidecarPlace | undefined {
  const param = path.includes('/params/') ? MLFLOW_PARAM.exec(path) : null;
  if (param) return { folder: param[1], key: param[2], inherited: false, authority: STEMS.length };
  const match = SIDECAR.exec(fileName(path));
  if (!match) return undefined;
  const [, stem, name] = match;
  const parent = parentOf(path);
  const inherited = stem === 'config' && parent.endsWith('/.hydra');
  const inWandbFiles = stem === 'config' && /run[^/]*\/files$/.test(parent);
  return {
    folder: inherited || inWandbFiles ? parentOf(parent) : parent,
    name,
    inherited,
    authority: inherited ? -1 : STEMS.indexOf(stem) + (name ? STEMS.length : 0),
  };
}

/** The folders whose sidecars may describe a run, the run's own last. */
export function describingFolders(runFolder: string): string[] {
  return [runFolder, ...foldersAbove(runFolder).slice(0, HYDRA_DEPTH)].reverse();
}

export function hydraConfigIn(folder: string): string {
  return childOf(folder, '.hydra/config.yaml');
}

/** `args_res50.yaml` goes with `summary_res50.csv` and `res50.csv`, but not with `summary_big_res50.csv`. */
export function namesLog(name: string, logFile: string): boolean {
  const stem = fileStem(logFile);
  return (
    stem === name || stem.replace(/^[a-z]+[_-]/i, '') === name || stem.replace(/[_-][a-z]+$/i, '') === name
  );
}
