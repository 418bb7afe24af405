import { expect, it } from 'vitest';
import type { LogSnapshot } from '../../src/workspace/logIndex';
import { seededRandom } from '../bench/calibration/simulate';
import { Writer } from '../bench/soak/writer';
import { folderWith } from '../support/cli';
import { readLogs } from '../support/readLogs';
import { following, range } from './following';

const timeless = ({ logs, files, problems, studyFiles }: LogSnapshot) => ({
  ...{ files, problems, studyFiles },
  logs: logs.map((log) => ({ ...log, modifiedAt: 0 })),
});

it('whatever simulated writers do, the followed state comes to equal a fresh read', async () => {
  const root = folderWith({});
  const random = seededRandom('writers').uniform;
  const writers = range(0, 3).map((index) => new Writer(root, index, random));
  const { rescanned, until } = await following(root, { pollMs: 2, quietMs: 1 });
  for (let round = 1; round <= 100; round++) {
    for (const writer of writers) writer.act();
    await rescanned();
    if (round % 5 > 0) continue;
    const fresh = timeless(await readLogs([root]));
    await until((snapshot) => expect(timeless(snapshot)).toEqual(fresh));
  }
});
