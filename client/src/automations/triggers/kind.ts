// What the app knows of a kind of trigger. Each kind is one file here and one line in kinds.ts.
import type { JSX } from 'solid-js';
import type { VariablesOf } from '../../graphql/graphql.ts';
import type { Definition } from '../definition.ts';
import type { Choices } from '../form/choices.ts';
import type { Create } from '../mutations.ts';
import type { Summary } from '../summary.ts';

export type TriggerInput = NonNullable<VariablesOf<typeof Create>['input']['trigger']>;

export interface FieldsProps<Draft> {
  draft: Draft;
  /** Its fields are part of the whole form's draft, so kinds that name a field alike share its value. */
  set(change: Partial<Draft> & { kind?: Definition['trigger']['kind'] }): void;
  choices: Choices;
  /** Left out where no secret can be saved. */
  hasWebhookSecret?: boolean;
  isHeartbeat?: boolean;
}

export interface TriggerKind<Draft = object> {
  kind: Definition['trigger']['kind'];
  label: string;
  /** What its fields hold at first. */
  blank: Draft;
  Fields?(props: FieldsProps<Draft>): JSX.Element;
  /** Its fields in the form's Advanced part. */
  AdvancedFields?(props: FieldsProps<Draft> & { isEdit: boolean }): JSX.Element;
  inputOf(draft: Draft): TriggerInput;
  /** The reverse, for the fields that its input does not name as the draft does. */
  draftOf?(input: unknown): Partial<Draft>;
  /** What the API would read in another way than the person means. It blocks saving. */
  problemIn?(draft: Draft): string | undefined;
  /** Whether the form shows its next runs. */
  hasTicks?(draft: Draft): boolean;
  /** For the Details tab. Empty ones are left out. */
  factsOf?(draft: Draft): Record<string, string>;
  /** How to fire it. */
  Help?(props: { automation: Summary & Definition; draft: Draft }): JSX.Element;
}

export function defineTriggerKind<Draft extends object>(kind: TriggerKind<Draft>): TriggerKind<Draft> {
  return kind;
}
