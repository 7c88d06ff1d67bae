import { type JSX } from 'solid-js';
import { createEditForm } from '../editing/edit-form.tsx';
import { query } from '../graphql/client.ts';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { TextArea, TextField } from '../ui/Field.tsx';
import { splitEntries } from '../ui/format.ts';
import { NameAndIdFields, titleOf } from './NameAndId.tsx';
import { allows } from '../graphql/access.ts';

export const SkillFields = graphql(`
  fragment SkillFields on Skill {
    id
    etag
    name
    folder
    access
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
    resource: { kind: 'skill', id: props.skill?.id },
    formOf: (skill) => ({
      id: skill?.id ?? '',
      name: skill?.name ?? '',
      folder: skill?.folder ?? '',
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
      onSubmit={allows(props.skill, 'EDIT') ? save : undefined}
      pending={edit.pending}
      error={edit.error}
      notice={<edit.Notice />}
    >
      <NameAndIdFields form={form} onChange={setForm} saved={props.skill} noun="skill" />
      <TextArea
        label="Instructions"
        required
        rows={10}
        readOnly={!allows(props.skill, 'EDIT')}
        hint="Added to the system prompt of each agent that has this skill."
        value={form.instructions}
        onChange={(instructions) => setForm({ instructions })}
      />
      <TextField
        label="Event types"
        mono
        readOnly={!allows(props.skill, 'EDIT')}
        placeholder={allows(props.skill, 'EDIT') ? 'disk.triaged' : 'None'}
        hint="Emitted when the fire_skill tool fires it. Put commas between several."
        value={form.emits}
        onChange={(emits) => setForm({ emits })}
      />
    </Dialog>
  );
}
