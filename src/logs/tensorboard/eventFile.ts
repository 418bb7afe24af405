import { posix } from 'node:path';
import { listOf } from '../../text/phrases';
import type { AppendedFormat, LogContent, LogProblem, LogReader, RunPart } from '../format';
import { flatten } from '../json/flatten';
import { parseJson } from '../json/parseJson';
import { asBuffer } from '../lines/encoding';
import { fileName } from '../paths';
import type { Scalar } from '../run';
import { packSeries } from '../seriesTable';
import { Events } from './events';
import { isHparamsFolder, placeScalars } from './placement';
import { holdsRecord, RecordFrames } from './recordFrames';

class EventFileReader implements LogReader {
  private readonly events = new Events();
  private readonly frames = new RecordFrames((cursor, end) => {
    this.built = undefined;
    this.events.read(cursor, end);
  });
  private built: { parts: RunPart[]; problems: LogProblem[] } | undefined;

  constructor(private readonly folder: string) {}

  read(bytes: Uint8Array): number {
    return this.frames.read(bytes);
  }

  content(tail?: Uint8Array): LogContent {
    const { parts, problems } = (this.built ??= this.build());
    return { format: 'tensorboard', parts, problems: [...this.frames.problems(tail), ...problems] };
  }

  private build(): { parts: RunPart[]; problems: LogProblem[] } {
    const { startedAt, trainerArguments, unreadTags } = this.events;
    const { series, problems } = this.events.series.build();
    const hparams = new Map([...trainerHparams(trainerArguments), ...this.events.hparams]);
    const { folder, keys } = placeScalars(this.folder, series.keys, trainerArguments !== undefined);
    const part = { folder, hparams, stepName: 'step', series: { ...series, keys }, startedAt };
    const parts = keys.length > 0 || hparams.size > 0 ? [part] : [];
    // The scores there stay a run of their own: one writer may call add_hparams once for each model of a sweep.
    if (hparams.size > 0 && isHparamsFolder(this.folder)) {
      parts.push({ ...part, folder: '..', series: packSeries(new Map()) });
    }
    if (unreadTags.size === 0) return { parts, problems };
    const message = `Values of ${listOf([...unreadTags])} were left out: they are not single 32- or 64-bit numbers.`;
    return { parts, problems: [...problems, { message }] };
  }
}

function trainerHparams(json: string | undefined): Map<string, Scalar> {
  const parsed = parseJson(json ?? '{}');
  return flatten(parsed.error === undefined ? parsed.value : {});
}

function isNamedAsEvents(path: string): boolean {
  return fileName(path).includes('tfevents');
}

export const tensorboardEvents: AppendedFormat = {
  mayHold: isNamedAsEvents,
  // A data set in TFRecord files has the same framing, so under another name the version event must show.
  recognises: ({ path, head }) =>
    isNamedAsEvents(path)
      ? holdsRecord(head)
      : asBuffer(head.subarray(0, 64)).includes('brain.Event:') && holdsRecord(head),
  open: ({ path }) => new EventFileReader(posix.dirname(path)),
};
