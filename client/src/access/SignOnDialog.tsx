import styles from './SignOn.module.css';
import Plus from 'lucide-solid/icons/plus';
import Trash from 'lucide-solid/icons/trash';
import { Index, type JSX } from 'solid-js';
import { Select, TextField } from '../ui/Field.tsx';
import { createEditForm } from '../editing/edit-form.tsx';
import { Section } from '../ui/Page.tsx';
import { SecretField } from '../ui/SecretField.tsx';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { query } from '../graphql/client.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { ROLE_OPTIONS } from './roles.tsx';
import type { Role } from '../graphql/viewer.ts';

export const SignOnQuery = graphql(`
  query SignOn {
    signInMethods {
      passwords
      redirectUri
    }
    signOn {
      etag
      name
      issuer
      clientId
      hasClientSecret
      scopes
      groupsClaim
      graceHours
      mappings {
        providerGroup
        role
        group
      }
    }
  }
`);
const SaveSignOn = graphql(`
  mutation SaveSignOn($input: SignOnInput!, $expectedEtag: String) {
    saveSignOn(input: $input, expectedEtag: $expectedEtag) {
      etag
    }
  }
`);

type Settings = NonNullable<ResultOf<typeof SignOnQuery>['signOn']>;

const blankMapping = (role: Role) => ({ providerGroup: '', role, group: '' });

export function SignOnDialog(props: {
  settings: Settings | null;
  redirectUri: string;
  onClose: () => void;
}): JSX.Element {
  const edit = createEditForm({
    row: props.settings,
    formOf: (saved) => ({
      name: saved?.name ?? '',
      issuer: saved?.issuer ?? '',
      clientId: saved?.clientId ?? '',
      clientSecret: '',
      scopes: saved?.scopes ?? '',
      groupsClaim: saved?.groupsClaim ?? '',
      graceHours: String(saved?.graceHours ?? ''),
      mappings: saved?.mappings.map((mapping) => ({ ...mapping, group: mapping.group ?? '' })) ?? [
        blankMapping('ADMIN'),
      ],
    }),
    reread: async () => (await query(SignOnQuery, {})).signOn,
    mutation: SaveSignOn,
    success: 'Single sign-on saved',
    writeOnly: ['clientSecret'],
    isSingle: true,
  });
  const { form, setForm } = edit;
  const bound = (name: Exclude<keyof typeof form, 'mappings'>) => ({
    get value() {
      return form[name];
    },
    onChange: (value: string) => setForm(name, value),
  });

  async function save(): Promise<void> {
    const mappings = form.mappings.map(({ providerGroup, role, group }) => ({
      providerGroup,
      role,
      group: group.trim() || null,
    }));
    const input = {
      ...form,
      mappings,
      clientSecret: form.clientSecret || undefined,
      graceHours: form.graceHours ? Number(form.graceHours) : null,
    };
    if (await edit.save({ input })) props.onClose();
  }

  return (
    <Dialog
      title="Single sign-on"
      size="lg"
      description={`Register Watchbill with your provider as a web application, with the redirect address ${props.redirectUri}`}
      onClose={props.onClose}
      onSubmit={save}
      pending={edit.pending}
      error={edit.error}
      notice={<edit.Notice />}
    >
      <div class="columns">
        <TextField
          label="Name"
          required
          placeholder="Okta"
          hint="For the sign-in button."
          {...bound('name')}
        />
        <TextField label="Issuer" mono required placeholder="https://example.okta.com" {...bound('issuer')} />
      </div>
      <div class="columns">
        <TextField label="Client ID" mono required {...bound('clientId')} />
        <SecretField
          label="Client secret"
          hint={props.settings?.hasClientSecret && 'Leave it empty to keep the stored one.'}
          {...bound('clientSecret')}
        />
      </div>
      <div class="columns">
        <TextField label="Groups claim" mono placeholder="groups" {...bound('groupsClaim')} />
        <TextField label="Scopes" mono placeholder="Found by discovery" {...bound('scopes')} />
        <TextField
          label="Grace, in hours"
          type="number"
          min={1}
          max={720}
          placeholder="24"
          hint="While the provider is unreachable."
          {...bound('graceHours')}
        />
      </div>
      <Section
        title="Who gets in"
        description="Someone in none of these groups gets no access. Several rows give the highest role, and every group."
      >
        <Index each={form.mappings}>
          {(mapping, index) => (
            <div class={styles.mapping} role="group" aria-label={`Mapping ${index + 1}`}>
              <TextField
                label="Group at the provider"
                hideLabel={index > 0}
                mono
                required
                value={mapping().providerGroup}
                onChange={(value) => setForm('mappings', index, 'providerGroup', value)}
              />
              <Select
                label="Role"
                hideLabel={index > 0}
                options={ROLE_OPTIONS}
                value={mapping().role}
                onChange={(role) => setForm('mappings', index, 'role', role)}
              />
              <TextField
                label="Group here"
                hideLabel={index > 0}
                placeholder="None"
                value={mapping().group}
                onChange={(value) => setForm('mappings', index, 'group', value)}
              />
              <IconButton
                icon={Trash}
                label="Remove"
                onClick={() => setForm('mappings', (all) => all.toSpliced(index, 1))}
              />
            </div>
          )}
        </Index>
        <div>
          <Button
            size="sm"
            icon={Plus}
            onClick={() => setForm('mappings', form.mappings.length, blankMapping('MEMBER'))}
          >
            Add a mapping
          </Button>
        </div>
      </Section>
    </Dialog>
  );
}
