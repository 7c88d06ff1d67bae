import type { JsonObject } from '../platform/json.ts';
import type { Language } from '../ssh/languages.ts';
import type { WorkflowDocument } from './document.ts';

/** A valid workflow with the versions of all its subgraphs and scripts, and its variables, fixed. Plain JSON, and never changed. */
export interface Plan {
  /** A hash of the rest. */
  id: string;
  /** The key in `workflows` of the one to run. */
  root: string;
  workflows: Record<
    string,
    {
      version: number;
      document: WorkflowDocument;
      /** The values of the variables that it reads, by the names that it writes. */
      variables?: JsonObject;
    }
  >;
  scripts: Record<string, { version: number; language: Language; source: string }>;
}
