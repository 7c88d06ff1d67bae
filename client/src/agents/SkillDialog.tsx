import { type JSX } from 'solid-js';
import { createEditForm } from '../editing/edit-form.tsx';
import { query } from '../graphql/client.ts';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { can } from '../graphql/viewer.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { TextArea, TextField } from '../ui/Field.tsx';
import { splitEntries } from '../ui/format.ts';
import { NameAndIdFields, titleOf } from './NameAndId.tsx';

export const SkillFields = graphql(`
  fragment SkillFields on Skill {
    id
    etag
    name
    instructions
    emits
  }
`);

export type Skill = ResultOf<typeof SkillFields>;

const OneSkill = graphql(
  `
    query OneSkill($id: ID!) {
      skill(id: $id) {
        ...SkillFields
      }
    }
  `,
  [SkillFields],
);

const SaveSkill = graphql(`
  mutation SaveSkill($input: SkillInput!, $expectedEtag: String) {
    saveSkill(input: $input, expectedEtag: $expectedEtag) {
      id
    }
  }
`);

export function SkillDialog(props: { skill?: Skill; onClose: () => void }): JSX.Element {
  const edit = createEditForm({
    row: props.skill,
    formOf: (skill) => ({
      id: skill?.id ?? '',
      name: skill?.name ?? '',
      instructions: skill?.instructions ?? '',
      emits: skill?.emits.join(', ') ?? '',
    }),
    reread: async ({ id }) => (await query(OneSkill, { id })).skill,
    mutation: SaveSkill,
    success: 'Skill saved',
  });
  const { form, setForm } = edit;

  async function save(): Promise<void> {
    const input = { ...form, name: form.name.trim() || null, emits: splitEntries(form.emits) };
    if (await edit.save({ input })) props.onClose();
  }

  return (
    <Dialog
      title={titleOf('skill', props.skill)}
      size="lg"
      onClose={props.onClose}
      onSubmit={can('OPERATOR') ? save : undefined}
      pending={edit.pending}
      error={edit.error}
      notice={<edit.Notice />}
    >
      <NameAndIdFields form={form} onChange={setForm} isSaved={props.skill !== undefined} noun="skill" />
      <TextArea
        label="Instructions"
        required
        rows={10}
        readOnly={!can('OPERATOR')}
        hint="Added to the system prompt of each agent that has this skill."
        value={form.instructions}
        onChange={(instructions) => setForm({ instructions })}
      />
      <TextField
        label="Event types"
        mono
        readOnly={!can('OPERATOR')}
        placeholder={can('OPERATOR') ? 'disk.triaged' : 'None'}
        hint="Emitted when the fire_skill tool fires it. Put commas between several."
        value={form.emits}
        onChange={(emits) => setForm({ emits })}
      />
    </Dialog>
  );
}
