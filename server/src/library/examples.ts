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
  /** Its subgraphs, which must be saved before it. */
  needs: Example[];
}

/** Files in examples/, simplest first. */
const OFFERED = [
  'disk-check',
  'certificate-check',
  'database-dump',
  'daily-digest',
  'alert-restart',
  'rolling-patch',
];
const SUBGRAPHS: Record<string, string[]> = { 'rolling-patch': ['patch-server'] };

export function readExamples(): Promise<Example[]> {
  return Promise.all(OFFERED.map(readExample));
}

async function readExample(id: string): Promise<Example> {
  const document = await readFile(join(packageRoot, 'examples', `${id}.yaml`), 'utf8');
  const { name, description = '' } = parse(document) as WorkflowDocument;
  const needs = await Promise.all((SUBGRAPHS[id] ?? []).map(readExample));
  return { id, name, description, document, needs };
}
