// The thread that `source-thread.ts` starts.
import { parentPort, workerData } from 'node:worker_threads';
import { readSource } from './source.ts';

const { value, ...rest } = readSource(workerData as string);
// The value goes as text, because a Numeral cannot be cloned.
parentPort?.postMessage({ ...rest, json: JSON.stringify(value) });
