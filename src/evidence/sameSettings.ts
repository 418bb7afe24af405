import { bucketsOf } from '../buckets';
import type { Run } from '../logs/run';
import type { StudyRun } from '../study/study';
import type { RunLink } from './evidence';

/** What a run's record of its settings says of a config. It "agrees" if it has the config's model, and nothing against. */
type Likeness = 'other model' | 'other settings' | 'unknown' | 'agrees';

/** Settings that say what is trained. */
const OF_THE_MODEL = /model|arch|backbone|method|algorithm|experiment/i;
/** These repeat, place or watch a training, so they vary among a config's runs. The Trainer records epochs rounded. */
const INCIDENTAL =
  /seed|^hydra|^paths|logg|callback|ckpt|resume|early_?stop|patience|monitor|best|better|eval\w*_(strategy|steps|interval)|val_(check|every)|num_train_epochs|(^|\.)checkpoint|model_checkpoint\.|(^|[._])(save|log|output|root_dir|fold|devices?|gpus|workers|nodes|accelerator|tags|report_to)($|[._])/i;

const sectionOf = (name: string): string => name.slice(0, name.lastIndexOf('.') + 1);
const leafOf = (name: string): string => name.slice(name.lastIndexOf('.') + 1);

export const variesAmongRuns = (name: string): boolean => INCIDENTAL.test(name);

export function likenessTo(link: RunLink): (run: StudyRun) => Likeness {
  const byLeaf = bucketsOf(link.settings, ({ name }) => leafOf(name));
  // A logger may record `model.init_args.depth` as `depth`.
  const otherSpelling = (name: string): string =>
    byLeaf.get(leafOf(name))?.length === 1 ? leafOf(name) : name;
  const known = link.settings
    .filter(({ values }) => values.length > 0)
    .map(({ name, values }) => ({
      name,
      values,
      leaf: otherSpelling(name),
      isOfModel: OF_THE_MODEL.test(name),
    }))
    .sort((a, b) => Number(b.isOfModel) - Number(a.isOfModel));
  return (run) => {
    // A key that holds one value, as a learning rate may, was not recorded as a setting.
    const { hparams } = run.inTable ? run : run.log;
    let likeness: Likeness = 'unknown';
    for (const { name, values, leaf, isOfModel } of known) {
      const recorded = (hparams.get(name) ?? hparams.get(leaf))?.toString();
      if (recorded === undefined || recorded.includes('${')) continue;
      // The Lightning CLI records a class by its whole path.
      const isSame = (value: string): boolean =>
        value === recorded ||
        Number(value) === Number(recorded) ||
        (name.endsWith('class_path') && recorded.endsWith(`.${value}`));
      if (!values.some(isSame)) return isOfModel ? 'other model' : 'other settings';
      if (isOfModel || link.isWhole) likeness = 'agrees';
    }
    return link.isWhole && hasOtherNames(link, hparams) ? 'other settings' : likeness;
  };
}

/** Loggers add settings to each run alike, so a run that has more than the others is of an experiment that adds some. */
export function withFewestAdded({ isWhole, settings }: RunLink, runs: StudyRun[]): StudyRun[] {
  if (!isWhole) return runs;
  const stated = new Set(settings.map(({ name }) => name));
  const isAdded = (name: string): boolean => !stated.has(name) && !variesAmongRuns(name);
  // The probe and the scorer add their own, to some runs only.
  const added = runs.map(({ log }) =>
    log.hints.sets?.size ? NaN : [...log.hparams.keys()].filter(isAdded).length,
  );
  const fewest = added.reduce((least, each) => (each < least ? each : least), Infinity);
  return runs.filter((_, at) => !(added[at] > fewest));
}

/**
 * Hydra saves the whole config, so in a section that both have, a setting that one lacks is a difference. So is
 * a section that the experiment alone has.
 */
function hasOtherNames({ settings }: RunLink, hparams: Run['hparams']): boolean {
  const recorded = [...hparams.keys()].filter((name) => !variesAmongRuns(name));
  const stated = settings.map(({ name }) => name);
  const sharesSection = (name: string, others: string[]): boolean =>
    name.includes('.') && others.some((other) => sectionOf(other) === sectionOf(name));
  return (
    settings.some(
      ({ name, values, isOfExperiment }) =>
        values.length > 0 && !hparams.has(name) && (sharesSection(name, recorded) || isOfExperiment),
    ) || recorded.some((name) => !stated.includes(name) && sharesSection(name, stated))
  );
}
