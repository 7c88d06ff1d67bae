import { once } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { parseJson } from '../../platform/json.ts';
import { MAX_DOCUMENT_BYTES } from '../document.ts';
import { readSource, type Source, unreadable } from './source.ts';

/** Below this, starting a thread costs more than the usual document does. */
const LONG_TEXT = 200_000;
const WORKER_FILE = new URL(`source-worker${extname(import.meta.filename)}`, import.meta.url);
const resourceLimits = { maxOldGenerationSizeMb: 640 };
const oneAtATime = pLimit(1);

/** The densest megabyte of YAML takes seconds and 500 MB to parse, so a long text gets a thread and heap of its own. */
export async function readSourceAside(text: string): Promise<Source> {
  if (text.length < LONG_TEXT || text.length > MAX_DOCUMENT_BYTES) return readSource(text);
  return oneAtATime(async () => {
    try {
      const [message] = await once(new Worker(WORKER_FILE, { workerData: text, resourceLimits }), 'message');
      const { json, ...rest } = message as Omit<Source, 'value'> & { json?: string };
      return { ...rest, value: json === undefined ? undefined : parseJson(json) };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      return unreadable("It has too many values for this server's memory. Pass long lists as inputs.");
    }
  });
}
