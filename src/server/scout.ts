/** A short-lived thread that tells the extension whether the server is worth starting. */
import { parentPort, workerData } from 'node:worker_threads';
import { containsLogs } from '../workspace/containsLogs';

void containsLogs(workerData as string[]).then((found) => parentPort?.postMessage(found));
