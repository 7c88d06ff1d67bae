import type { JsonObject } from '../platform/json.ts';
import type { Resource } from '../platform/usage.ts';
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
  /** Its workflows, agents and skills that were saved by right of a grant. Left out when there are none. */
  granted?: Granted[];
  /** For a plan with an agent, the vaults and tools that it uses: what the model's answers could steer. */
  reach?: Resource[];
}

/** Something that may run only while the person who saved it can reach all that it uses. */
export interface Granted extends Resource {
  granteeId: string;
  uses: Resource[];
}
