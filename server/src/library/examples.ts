import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'yaml';
import { packageRoot } from '../platform/package-root.ts';
import type { WorkflowDocument } from './document.ts';

export interface Example {
  id: string;
  name: string;
  description: string;
  document: string;
}

/** Files in examples/, simplest first. */
const OFFERED = ['disk-check'];

export function readExamples(): Promise<Example[]> {
  return Promise.all(
    OFFERED.map(async (id) => {
      const document = await readFile(join(packageRoot, 'examples', `${id}.yaml`), 'utf8');
      const { name, description = '' } = parse(document) as WorkflowDocument;
      return { id, name, description, document };
    }),
  );
}
