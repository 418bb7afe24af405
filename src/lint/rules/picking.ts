import type { Evidence, LoggedRuns } from '../../analyses/configEvidence/evidence';
import { metricTraits } from '../../study/keys/metrics';
import { parseKey } from '../../study/keys/parseKey';
import type { SetName } from '../../study/keys/setNames';
import { listOf } from '../../text/phrases';
import type { Config } from '../config';
import { fixBy, fromFinding, type Diagnostic, type Fix } from '../diagnostic';
import type { Pick } from '../frameworks/framework';
import { identityOf, loggedKeyOf, whereLogged } from '../keyFacts';
import { placeOf } from '../syntax/node';
import { changesToPickBy } from './direction';
import { judgeSets } from './setRoles';

const ADVICE = 'Pick by an in-domain validation score.';

const CODE_TESTS = /unit[\W_]?test|test[\W_]?(cases?|pass|suite)/i;
/** In a metric's name these are as likely to mean an output of the model as a domain. */
const VAGUE_MARKER = /^(target|tgt|out)$/;

/** A validation split of OOD data is there to be picked by. */
function isTestSet({ split }: SetName, isOod: boolean): boolean {
  return split === 'test' || (isOod && split !== 'val' && split !== 'train');
}

/** Picks by an in-domain validation score that is logged, or that the config's sets will give. */
function pickInDomain({ document, evaluation }: Config, pick: Pick, logged: LoggedRuns): Fix[] {
  const metric = parseKey(pick.name ?? '').metric;
  const isAlike = (other: string): number =>
    Number(metricTraits(other).kind === metricTraits(metric ?? '').kind);
  const [key] = logged.keys
    .filter(
      ({ role, key }) =>
        role === 'in-domain' && parseKey(key).name.split !== 'test' && pick.naming.settingFor(key),
    )
    .sort((a, b) => isAlike(b.metric) - isAlike(a.metric) || Number(b.compared) - Number(a.compared));
  const set = judgeSets(evaluation, logged).find(
    ({ role, parsed }) => role === 'in-domain' && parsed.split !== 'test',
  );
  const declared = evaluation?.keyPrefixes && set && metric ? `eval_${set.name}_${metric}` : null;
  const name = key ? pick.naming.settingFor(key.key) : declared;
  return name ? fixBy(document, `Pick by ${name}`, changesToPickBy(pick, name, key)) : [];
}

export function selectionOnTest(config: Config, { logged }: Evidence): Diagnostic[] {
  const { evaluation } = config;
  const sets = judgeSets(evaluation, logged);
  const common = { code: 'selection-on-test', severity: 'warning' } as const;
  const onPicks = config.picks.flatMap((pick): Diagnostic[] => {
    if (pick.name === undefined || CODE_TESTS.test(pick.name)) return [];
    const span = placeOf(pick.node);
    const { name, nonScore } = parseKey(pick.name);
    if (evaluation?.pooled && name.words.length === 0) {
      const tests = sets.filter((set) => isTestSet(set.parsed, set.role === 'ood')).map((set) => set.name);
      const message = `${pick.name} ${pick.purpose}, and is scored on ${listOf(tests)}, so a result on that data is no longer held out. ${ADVICE}`;
      return tests.length > 0 ? [{ ...common, span, message }] : [];
    }
    const key = loggedKeyOf(pick, logged);
    const declared = sets.find(({ parsed }) => identityOf(parsed) === identityOf(name));
    const isMarked = name.marker === 'ood' && !VAGUE_MARKER.test(name.words.join(''));
    const isOod = key ? key.role === 'ood' : isMarked || declared?.role === 'ood';
    if (nonScore?.kind === 'measure' || key?.role === 'measure' || !isTestSet(name, isOod)) return [];
    return [
      {
        ...common,
        span,
        message: `${pick.name} ${pick.purpose}, so the score on this ${isOod ? 'OOD' : 'test'} set is no longer held out and will flatter the model. ${ADVICE}`,
        related: whereLogged([key]),
        destination: key && { view: 'selection' },
        fixes: pickInDomain(config, pick, logged),
      },
    ];
  });
  const tuned = evaluation?.tunedOn;
  if (!tuned) return onPicks;
  const message = `Settings are tuned on the same examples as ${tuned.name} is tested on, so its score is no longer held out. Tune on a separate list.`;
  return [...onPicks, { ...common, span: tuned.span, message }];
}

/** The set that picks conflicts with another, or the measure that picks reverses under shift. */
export function pickFindings(config: Config, { logged, conclusions }: Evidence): Diagnostic[] {
  return config.picks.flatMap((pick) => {
    const key = loggedKeyOf(pick, logged)?.key;
    return conclusions.picks
      .filter((each) => each.key === key)
      .map(({ finding, details }) => {
        const diagnostic = fromFinding(finding, placeOf(pick.node));
        const message = `${pick.name} ${pick.purpose}. ${diagnostic.message}`;
        return { ...diagnostic, message, details, fixes: pickInDomain(config, pick, logged) };
      });
  });
}
