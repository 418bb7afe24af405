import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import type { LogContent } from '../logs/format';
import { FORMATS } from '../logs/formats';
import type { Problem, Run } from '../logs/run';
import { seriesOf } from '../logs/seriesTable';
import { packSeries } from '../logs/seriesTable';
import { errorMessage } from '../text/phrases';
import type { LogSnapshot } from './snapshot';

async function contentOf(file: string, named: boolean): Promise<LogContent | undefined> {
  const formats = FORMATS.filter((format) => named || format.mayHold(file));
  if (formats.length === 0) return undefined;
  const bytes = readFileSync(file);
  const log = { path: file, head: bytes.subarray(0, 65536) };
  const format = formats.find((candidate) => candidate.recognises(log));
  if (!format) return undefined;
  if ('parse' in format) return format.parse(log, bytes, new Map());
  const reader = format.open(log);
  return reader.content(bytes.subarray(reader.read(bytes)));
}

function joined(earlier: Run, later: Run): Run {
  const keys = new Set([...earlier.series.keys, ...later.series.keys]);
  const columns = [...keys].map((key) => {
    const points = new Map<number, number>();
    for (const { steps, values } of [seriesOf(earlier.series, key), seriesOf(later.series, key)])
      steps.forEach((step, index) => points.set(step, values[index]));
    const steps = [...points.keys()].sort((a, b) => a - b);
    return [key, { steps, values: steps.map((step) => points.get(step) as number) }] as const;
  });
  return { ...earlier, files: [...earlier.files, ...later.files], series: packSeries(new Map(columns)) };
}

/** Reads files and folders once, taking every writer to have stopped. */
export async function readLogs(paths: string[]): Promise<LogSnapshot> {
  const runs = new Map<string, Run>();
  const problems: Problem[] = [];
  const studyFiles: { path: string; text: string }[] = [];
  for (const root of paths.map((given) => path.resolve(given))) {
    try {
      const named = !statSync(root).isDirectory();
      const files = named ? [root] : readdirSync(root, { recursive: true }).map((name) => `${root}/${name}`);
      for (const file of files.sort().filter((found) => statSync(found).isFile())) {
        if (file.endsWith('/ood-lens.yaml'))
          studyFiles.push({ path: file, text: readFileSync(file, 'utf8') });
        const content = await contentOf(file, named);
        if (!content) continue;
        problems.push(...content.problems.map((problem) => ({ ...problem, file })));
        for (const part of content.parts) {
          const folder = path.resolve(path.dirname(file), part.folder ?? '.');
          const place = path.relative(named ? path.dirname(root) : root, folder);
          const id = [place, part.name].filter(Boolean).join('/') || path.basename(folder);
          const run = {
            hints: {},
            ...part,
            id,
            folder,
            format: content.format,
            files: [file],
            modifiedAt: 0,
          };
          const earlier = runs.get(id);
          runs.set(id, earlier ? joined(earlier, run) : run);
        }
      }
    } catch (error) {
      problems.push({ file: root, message: errorMessage(error) });
    }
  }
  return { runs: [...runs.values()], studyFiles, problems, files: [] };
}
