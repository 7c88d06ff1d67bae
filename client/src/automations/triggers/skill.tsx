import { Select } from '../../ui/Field.tsx';
import { optionsOf } from '../form/choices.ts';
import { bind } from '../form/parts.tsx';
import { arrivalFactsOf, ArrivalFields, arrivalInputOf, BLANK_ARRIVALS } from './arrivals.tsx';
import { defineTriggerKind } from './kind.ts';

export const skill = defineTriggerKind<typeof BLANK_ARRIVALS & { skillId: string }>({
  kind: 'SKILL',
  label: 'When a skill fires',
  blank: { skillId: '', ...BLANK_ARRIVALS },
  Fields: (props) => (
    <>
      <Select label="Skill" required options={optionsOf(props.choices.skills)} {...bind(props, 'skillId')} />
      <ArrivalFields {...props} />
    </>
  ),
  inputOf: (draft) => ({ skill: { id: draft.skillId, whenBusy: draft.whenBusy, ...arrivalInputOf(draft) } }),
  draftOf: (input) => ({ skillId: (input as { id?: string } | null)?.id ?? '' }),
  factsOf: arrivalFactsOf,
});
