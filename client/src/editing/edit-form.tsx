import type { AnyVariables, TypedDocumentNode } from '@urql/core';
import { batch, createEffect, createSignal, Match, on, Switch, type JSX } from 'solid-js';
import { createStore, reconcile, unwrap, type SetStoreFunction } from 'solid-js/store';
import { NEW } from '../../../server/src/platform/etag.ts';
import { asText as print, copyJson, type Json } from '../../../server/src/platform/json.ts';
import { fieldsOf, isEqual, isFields } from '../graph/data.ts';
import type { ApiError } from '../graphql/errors.ts';
import { createMutation } from '../graphql/mutation.ts';
import { sentenceCase } from '../ui/format.ts';
import { Callout } from '../ui/States.tsx';
import { ConflictNotice, DeletedNotice } from './ConflictNotice.tsx';
import { merge } from './merge.ts';
import { ManagedNotice, type ResourceName } from './ManagedNotice.tsx';

interface EditFormOptions<Row, Form, Data, Variables> {
  /** What the form opens on. Left out for something new. */
  row: Row | null | undefined;
  /** The form stays on screen after a save, and follows `row` for as long as nothing is typed. */
  stays?: boolean;
  formOf: (row: Row | undefined) => Form;
  /** Reads what the form names, as it is now. */
  reread: (form: Form) => Promise<Row | null | undefined>;
  /** It takes `$expectedEtag: String`. */
  mutation: TypedDocumentNode<Data, Variables>;
  success?: string;
  /** Fields that are never read back. They are empty unless typed in, and no comparison shows them. */
  writeOnly?: string[];
  /** There is only one, as of a setting, so one that someone else has made meanwhile is the same thing. */
  isSingle?: boolean;
  /** For something that files can manage. */
  resource?: ResourceName;
}

export interface EditForm<Form, Data, Variables> {
  form: Form;
  setForm: SetStoreFunction<Form>;
  /** The form as it would be with nothing typed. */
  readonly base: Form;
  readonly dirty: boolean;
  /** Saving would make it, for the first time or because it has been deleted. */
  readonly isNew: boolean;
  /** Undefined when it was not saved. `error` or the notice then says why, and the form is as it was. */
  save(variables: Omit<Variables, 'expectedEtag' | 'commandId'>): Promise<Data | undefined>;
  readonly pending: boolean;
  readonly error: ApiError | undefined;
  Notice(): JSX.Element;
}

/** A form that saves only over what it has seen, and otherwise offers to merge. */
export function createEditForm<
  Row extends { etag: string },
  Form extends object,
  Data,
  Variables extends AnyVariables,
>(options: EditFormOptions<Row, Form, Data, Variables>): EditForm<Form, Data, Variables> {
  const { writeOnly = [] } = options;
  // Rows come from live stores, which go on changing under an open form.
  const snapshotOf = (row: Row | undefined) => ({
    etag: row?.etag ?? NEW,
    form: copyOf(options.formOf(row)),
  });
  const [base, setBase] = createSignal(snapshotOf(options.row ?? undefined));
  const [form, setForm] = createStore(copyOf(base().form));
  const [rival, setRival] = createSignal<{ etag: string; form: Form }>();
  const [note, setNote] = createSignal<'deleted' | 'settled'>();
  const [pending, setPending] = createSignal(false);
  const saving = createMutation(options.mutation, { inlineError: true, success: options.success });
  let replyWasLost = false;

  const dirty = (): boolean => !isEqual(form, base().form);
  const typesSecret = (): boolean => writeOnly.some((field) => fieldsOf(form)[field]);
  const looksUnchanged = (theirs: Form): boolean => isEqual(theirs, base().form);

  async function save(variables: object): Promise<Data | undefined> {
    const sent = copyOf(form);
    const data = await saving.run({ ...variables, expectedEtag: base().etag } as unknown as Variables);
    replyWasLost = !data && (replyWasLost || saving.error?.code === 'unreachable');
    if (data && options.stays) await catchUp(sent);
    if (saving.error?.code !== 'version_conflict') return data;
    // A new thing whose name is taken needs another name, unless the lost save may be what took it.
    if (!options.row && !options.isSingle && base().etag === NEW && !replyWasLost) return undefined;

    const row = await options.reread(sent).catch(() => false as const);
    if (row === false) return undefined;
    const theirs = snapshotOf(row ?? undefined);
    if (row && theirs.etag !== base().etag && isEqual(theirs.form, sent)) {
      // What is stored is what was sent, so there is nothing to undo.
      setBase(theirs);
      return save(variables);
    }
    batch(() => {
      saving.reset();
      setRival(row ? theirs : undefined);
      setNote(row ? undefined : 'deleted');
      if (!row) setBase({ ...base(), etag: NEW });
    });
    return undefined;
  }

  /** After its own save, the form shows what the server made of it, unless more has been typed since. */
  async function catchUp(sent: Form): Promise<void> {
    const row = await options.reread(sent).catch(() => undefined);
    const saved = row ? snapshotOf(row) : { ...base(), form: sent };
    goOn(saved, merge(sent, copyOf(form), saved.form) ?? form);
  }

  if (options.stays) {
    createEffect(
      on(
        () => snapshotOf(options.row ?? undefined),
        (latest) => !pending() && !dirty() && goOn(latest, latest.form),
      ),
    );
  }

  function goOn(from: { etag: string; form: Form }, content: Form, nextNote?: 'settled'): void {
    const next = copyOf(content);
    batch(() => {
      setBase(from);
      setForm(reconcile(next));
      setRival(undefined);
      setNote(nextNote);
    });
  }

  function asText(content: Form): string {
    const shown = { ...fieldsOf(content) };
    for (const field of writeOnly) if (shown[field]) shown[field] = '(a new value)';
    return linesOf(shown).join('\n');
  }

  return {
    form,
    setForm,
    get base() {
      return base().form;
    },
    get isNew() {
      return base().etag === NEW;
    },
    get dirty() {
      return dirty();
    },
    save(variables) {
      setPending(true);
      return save(variables).finally(() => setPending(false));
    },
    get pending() {
      return pending();
    },
    get error() {
      return saving.error;
    },
    Notice: () => (
      <>
        {options.resource && <ManagedNotice {...options.resource} />}
        <Switch>
          <Match when={rival()} keyed>
            {(theirs) => (
              <ConflictNotice
                title={
                  replyWasLost
                    ? 'This was saved meanwhile, perhaps by your own last try'
                    : 'Someone saved this while you were editing'
                }
                base={base().form}
                mine={form}
                theirs={theirs.form}
                asText={asText}
                unseen={
                  looksUnchanged(theirs.form)
                    ? 'They changed only what this form cannot show, such as a stored secret.'
                    : undefined
                }
                overlaps={looksUnchanged(theirs.form) && typesSecret()}
                onSettle={(content) => goOn(theirs, content, 'settled')}
              />
            )}
          </Match>
          <Match when={note() === 'deleted'}>
            <DeletedNotice />
          </Match>
          <Match when={note() === 'settled' && dirty()}>
            <Callout>Not saved yet. Check the form, then save again.</Callout>
          </Match>
        </Switch>
      </>
    ),
  };
}

function copyOf<Form>(form: Form): Form {
  return copyJson(unwrap(form) as Json) as Form;
}

/** A line for each field, list member and line of text, so that a diff shows just the ones that changed. */
function linesOf(fields: object, within = ''): string[] {
  return Object.entries(fields).flatMap(([key, value]: [string, Json]) => {
    const label = within + sentenceCase(key.replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' '));
    if (isFields(value)) return linesOf(value, `${label} › `);
    const lines = Array.isArray(value) ? value.map(print) : print(value).split('\n');
    return lines.length > 1 || Array.isArray(value)
      ? [`${label}:`, ...lines.map((line) => `  ${line}`)]
      : `${label}: ${lines[0]}`;
  });
}
