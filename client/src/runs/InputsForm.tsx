import { createMemo, createSignal, For, type JSX, Match, Show, Switch } from 'solid-js';
import { rangeInWords } from '../../../server/src/library/input-rules.ts';
import { Button } from '../ui/Button.tsx';
import { Segmented } from '../ui/Choice.tsx';
import { type FieldProps, Select, TextArea, TextField } from '../ui/Field.tsx';
import { SecretField } from '../ui/SecretField.tsx';
import { createSecretNames, secretReference } from '../choosing/secret-names.ts';
import { Picker } from '../choosing/Picker.tsx';
import { type InputField, type InputsForm as Form, isSecretReference } from './inputs-form.ts';

const YES_OR_NO = [
  { value: 'true', label: 'Yes' },
  { value: 'false', label: 'No' },
];

/** A longer list is searched by typing. */
const MOST_IN_DROPDOWN = 20;

interface InputsFormProps {
  form: Form;
  /** A password can only name a vault secret, as in an automation. */
  secretsOnly?: boolean;
}

/** One control for each of a workflow's inputs. */
export function InputsForm(props: InputsFormProps): JSX.Element {
  return (
    <Show when={props.form.fields().length > 0}>
      <div class="stack">
        <For each={props.form.fields()}>{(field) => <Input {...props} field={field} />}</For>
      </div>
    </Show>
  );
}

function Input(props: InputsFormProps & { field: InputField }): JSX.Element {
  const control = {
    get label() {
      return props.field.label;
    },
    get value() {
      return props.form.textOf(props.field);
    },
    get error() {
      return props.form.errorOf(props.field);
    },
    get hint() {
      return hintFor(props.field);
    },
    onChange: (text: string) => props.form.edit(props.field, text),
  };
  // A single-line field would silently drop the line ends of a default.
  const isMultiline = control.value.includes('\n');
  const placeholder = (): string => (props.field.missing ? 'Required' : '');
  return (
    <Switch fallback={<TextField {...control} placeholder={placeholder()} />}>
      <Match when={props.field.type === 'password'}>
        <PasswordInput {...control} field={props.field} secretsOnly={props.secretsOnly} />
      </Match>
      <Match when={props.field.options}>
        {(options) => <OptionInput {...control} options={options()} />}
      </Match>
      <Match when={props.field.type === 'boolean'}>
        <Segmented {...control} showLabel options={YES_OR_NO} />
      </Match>
      <Match when={props.field.type === 'json' || isMultiline}>
        <TextArea {...control} mono placeholder={placeholder()} />
      </Match>
    </Switch>
  );
}

/** Without a description, what the rules ask for. */
function hintFor({ type, description, pattern, min, max }: InputField): string | undefined {
  const range = (min ?? max) === null ? undefined : `Enter ${rangeInWords(min, max)}.`;
  const form = type === 'json' ? 'JSON' : pattern && `It must match ${pattern}`;
  return [description ?? form, range].filter(Boolean).join(' ') || undefined;
}

function OptionInput(
  props: FieldProps & { options: string[]; value: string; onChange: (text: string) => void },
): JSX.Element {
  const choices = createMemo(() => props.options.map((value) => ({ value, label: value })));
  return (
    <Show when={props.options.length <= MOST_IN_DROPDOWN} fallback={<Picker {...props} extra={choices} />}>
      <Select
        {...props}
        options={choices()}
        placeholder={choices().length > 0 ? undefined : 'There is none to choose'}
      />
    </Show>
  );
}

interface PasswordInputProps {
  field: InputField;
  value: string;
  onChange: (text: string) => void;
  secretsOnly?: boolean;
}

function PasswordInput(props: PasswordInputProps): JSX.Element {
  const [prefersVault, setPrefersVault] = createSignal(isSecretReference(props.value) || !isSecureContext);
  const secrets = createSecretNames();
  const options = () => secrets().map((name) => ({ value: secretReference(name), label: name }));
  const hint = (): string =>
    [
      props.field.description,
      props.field.destinations.length > 0 && `Goes to ${props.field.destinations.join(', ')}.`,
    ]
      .filter(Boolean)
      .join(' ');
  const optional = (): string | undefined => (props.field.missing ? undefined : 'Optional');

  function switchSource(): void {
    props.onChange('');
    setPrefersVault(!prefersVault());
  }

  return (
    <div class="stack-sm">
      <Show
        when={props.secretsOnly || prefersVault()}
        fallback={
          <SecretField
            label={props.field.label}
            value={props.value}
            onChange={props.onChange}
            placeholder={optional() ?? 'Required'}
            hint={`${hint()} It is erased when the run ends.`}
          />
        }
      >
        <Select
          label={props.field.label}
          value={props.value}
          onChange={props.onChange}
          options={options()}
          placeholder={
            optional() ?? (options().length > 0 ? 'Choose a secret…' : 'The vault has no secrets yet')
          }
          hint={hint()}
        />
      </Show>
      <Show when={!props.secretsOnly && (options().length > 0 || prefersVault())}>
        <div>
          <Button size="sm" onClick={switchSource}>
            {prefersVault() ? 'Type it instead' : 'Use a vault secret'}
          </Button>
        </div>
      </Show>
    </div>
  );
}
