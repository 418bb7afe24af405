import type { RunLink } from '../analyses/configEvidence/evidence';
import { isStudyFile, looksLikeConfig } from '../text/configMarkers';
import type { Evaluation, Framework, OneSeed, Pick, Schedule } from './frameworks/framework';
import { FRAMEWORKS } from './frameworks/frameworks';
import { at, textOf, type ConfigDocument, type ConfigNode } from './syntax/node';
import { parseConfig } from './syntax/parseConfig';

/** The choices that a config makes, whatever its framework. */
export interface Config {
  document: ConfigDocument;
  link: RunLink;
  picks: Pick[];
  /** Every key under which the metrics of `picks` may be logged. */
  pickedKeys: string[];
  evaluation: Evaluation | undefined;
  schedule(loggedSteps: number | undefined): Schedule | undefined;
  oneSeed: OneSeed | undefined;
}

/** Null for a file that is no training config. `path` is absolute. */
export function readConfig(path: string, text: string): Config | null {
  if (!looksLikeConfig(path, text)) return null;
  const document = parseConfig(path.replaceAll('\\', '/'), text);
  const scopes = (isStudyFile(path) ? [] : FRAMEWORKS).flatMap((framework) =>
    framework.scopes(document).map((scope) => ({ framework, scope })),
  );
  const gather = <Item>(
    read: (framework: Framework, scope: ConfigNode) => Item | Item[] | undefined,
  ): Item[] => scopes.flatMap(({ framework, scope }) => read(framework, scope) ?? []);
  const textsAt = (field: 'outputFolders' | 'runNames'): string[] => [
    ...new Set(
      gather((framework, scope) => framework[field]?.flatMap((place) => textOf(at(scope, place)) ?? [])),
    ),
  ];
  const picks = gather((framework, scope) => framework.picks?.(scope, document));
  return {
    document,
    link: {
      config: document.path,
      folders: textsAt('outputFolders'),
      names: textsAt('runNames'),
      parameters: gather((framework, scope) => framework.parameters?.(scope)),
      identity: scopes.flatMap(({ framework, scope }) =>
        (framework.identity ?? []).flatMap((name): RunLink['identity'] => {
          const value = textOf(at(scope, name));
          return value ? [[name, value]] : [];
        }),
      ),
    },
    picks,
    pickedKeys: [...new Set(picks.flatMap(({ name, naming }) => (name ? naming.loggedAs(name) : [])))],
    evaluation: gather((framework, scope) => framework.evaluation?.(scope, document)).at(0),
    schedule: (loggedSteps) => gather((framework, scope) => framework.schedule?.(scope, loggedSteps)).at(0),
    oneSeed: gather((framework, scope) => framework.oneSeed?.(scope)).at(0),
  };
}
