import { isDeepStrictEqual } from 'node:util';
import { bucketsOf } from '../../buckets';
import { memo } from '../../memo';
import { PathReader, type FileContent } from '../../reading/pathReader';
import { holdsOnlyExamples } from '../examples';
import { parentOf } from '../paths';
import { type Log } from '../rows';
import type { Scalar } from '../run';
import { traitsOf } from '../traits';
import { attachExamples } from './attachments';
import { foldCopies } from './copies';
import { compareText, draftsIn, hasSteps, hasValues, isFromTable, mergeMaps, type Draft } from './draft';
import { joinTables } from './joinTables';
import { mergeDrafts } from './mergeDrafts';
import { joinRelaunches } from './relaunches';
import { placesUnder, withIds, type Id } from './runIds';

/** The hyperparameters that files beside a log give, by path, in rising order of authority. A broken file gives none. */
export type Sidecars = Map<string, ReadonlyMap<string, Scalar> | undefined>;

/** Makes runs of what the files hold. Each step is cached, so a run that no change touched stays the same object. */
export class Assembler {
  private readonly paths = new PathReader();
  private readonly byFile = new Map<string, Draft[]>();
  private readonly placeOf: (folder: string) => string;

  /** `roots` are the folders that ids are relative to. */
  constructor(
    roots: readonly string[],
    private readonly sidecarsOf: (runFolder: string, log: string) => Promise<Sidecars>,
  ) {
    this.placeOf = placesUnder(roots);
  }

  /** Replaces all that a file held. Without content, the file is forgotten. */
  setFile(file: FileContent): void {
    this.paths.update(file);
  }

  /** Takes in the files that were set. */
  private settle(): void {
    for (const { path, content, modifiedAt } of this.paths.settle()) {
      const before = bucketsOf(this.byFile.get(path) ?? [], keyOf);
      // A file that is parsed whole gives new objects even for the runs in it that did not change.
      const drafts = (content ? draftsIn(path, content, modifiedAt) : []).map(
        (draft) =>
          before.get(keyOf(draft))?.find((old) => isDeepStrictEqual({ ...old, modifiedAt }, draft)) ?? draft,
      );
      if (drafts.length > 0) this.byFile.set(path, drafts);
      else this.byFile.delete(path);
    }
  }

  /** The runs and tables by id, the drafts behind them, and the files of examples that have to be read because no log has their scores. */
  async assemble(
    pause: () => Promise<void>,
  ): Promise<{ logs: Log[]; named: [Draft, Id[]][]; unread: string[] }> {
    this.settle();
    const kinds = bucketsOf(withoutRepeatingSummaries([...this.byFile.values()].flat()), (draft) =>
      holdsOnlyExamples(draft) ? 'examples' : isFromTable(draft) ? 'tables' : 'logs',
    );
    const merged: (readonly Draft[])[] = [];
    for (const drafts of bucketsOf(kinds.get('logs') ?? [], keyOf).values()) {
      merged.push(drafts.length > 1 ? mergeLogs(drafts) : mergeDrafts(drafts));
      if (drafts.length > 1) await pause();
    }
    for (const tables of bucketsOf(kinds.get('tables') ?? [], ({ folder }) => folder).values())
      merged.push(joinTables(tables));
    const distinct = foldCopies(joinRelaunches(await this.described(merged.flat())));
    const { runs, ownerless, unread } = attachExamples(distinct, kinds.get('examples') ?? [], this.byFile);
    const named = withIds(runs.concat(await this.described(ownerless)), this.placeOf);
    named.sort(([, [a]], [, [b]]) => compareText(a.id, b.id));
    return { logs: named.map((each) => finish(...each)), named, unread };
  }

  private async described(drafts: Draft[]): Promise<Draft[]> {
    for (const [at, draft] of drafts.entries()) {
      // A folder's hyperparameters are not those of every model that a file in it lists.
      if (!hasSteps(draft) && (draft.name !== undefined || draft.rows)) continue;
      const sidecars = await this.sidecarsOf(draft.folder, draft.files[0]);
      if (sidecars.size > 0) drafts[at] = withSidecars(draft, sidecars);
    }
    return drafts;
  }
}

const keyOf = ({ folder, name }: Draft): string => (name === undefined ? folder : `${folder}\0${name}`);

/** A tracker's summary gives way to any log of its folder. */
function withoutRepeatingSummaries(drafts: Draft[]): Draft[] {
  const isSummary = ({ format }: Draft): boolean => traitsOf(format).repeatsHistory === true;
  if (!drafts.some(isSummary)) return drafts;
  const logs = drafts.filter((draft) => hasValues(draft) && !isSummary(draft));
  const logged = new Set(logs.flatMap(({ folder, files }) => [folder, parentOf(files[0])]));
  return drafts.filter((draft) => !isSummary(draft) || !logged.has(draft.folder));
}

const mergeLogs = memo(mergeDrafts, (drafts) => ({ owner: drafts[0], inputs: drafts }));

const withSidecars = memo(
  (draft: Draft, sidecars: Sidecars): Draft => ({
    ...draft,
    sidecars: [...sidecars.keys()],
    hparams: mergeMaps([...sidecars.values(), draft.hparams]) ?? draft.hparams,
  }),
  (draft, sidecars) => ({ owner: draft, inputs: [...sidecars].flat() }),
);

const finish = memo(
  (draft: Draft, ids: Id[]): Log => {
    const { format, files, folder, hparams, stepName, series, hints, reading, modifiedAt, examples, rows } =
      draft;
    const common = { format, files, folder, hparams, stepName, series, hints, reading, modifiedAt };
    return rows
      ? { rows, ids: ids.map(({ id }) => id), idParts: ids.map(({ idParts }) => idParts), ...common }
      : { ...ids[0], ...common, ...(examples && { examples }) };
  },
  (draft, ids) => ({ owner: draft, inputs: ids.map(({ id }) => id) }),
);
