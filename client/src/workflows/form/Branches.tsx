import ArrowUp from 'lucide-solid/icons/arrow-up';
import Plus from 'lucide-solid/icons/plus';
import X from 'lucide-solid/icons/x';
import { Index, Show, type JSX } from 'solid-js';
import { fieldsOf, listOf, textOf } from '../../graph/data.ts';
import { branchesOf } from '../../graph/diagram.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import type { Schema } from '../model/schema.ts';
import { Control } from './controls.tsx';
import styles from './form.module.css';
import { NameField } from './NameField.tsx';
import type { Slot } from './slot.ts';

/** A conditional's branches in order, and its default. Edges follow a label that is renamed. */
export function Branches(props: { node: Slot; schema: Schema }): JSX.Element {
  const { node } = props;
  const slot = node.at('branches');
  const branches = (): unknown[] => listOf(slot.value());
  const labels = (): string[] => branchesOf(fieldsOf(node.value()));
  const whenTaken = (label: string): string | undefined =>
    labels().includes(label) ? 'Another branch has that label.' : undefined;

  function add(): void {
    let number = branches().length + 1;
    while (labels().includes(`branch_${number}`)) number++;
    slot.at(branches().length).set({ label: `branch_${number}` });
  }

  return (
    <>
      <fieldset class="field">
        <legend class={`field-label ${styles.legend}`}>Branches</legend>
        <Index each={branches()}>
          {(branch, index) => (
            <div class={styles.box}>
              <div class={styles.boxHeader}>
                <NameField
                  hideLabel
                  label={`Label of branch ${index + 1}`}
                  value={textOf(fieldsOf(branch()).label)}
                  refuse={(label) => (label === '' ? 'Give it a label.' : whenTaken(label))}
                  onRename={slot.at(index).at('label').set}
                  disabled={slot.form.disabled()}
                />
                <Show when={!slot.form.disabled() && branches().length > 1}>
                  <IconButton
                    icon={ArrowUp}
                    label={`Try the branch ${textOf(fieldsOf(branch()).label)} earlier`}
                    disabled={index === 0}
                    onClick={() =>
                      slot.set(branches().toSpliced(index - 1, 2, branch(), branches()[index - 1]))
                    }
                  />
                  <IconButton
                    icon={X}
                    label={`Remove the branch ${textOf(fieldsOf(branch()).label)}`}
                    onClick={() => slot.at(index).set(undefined)}
                  />
                </Show>
              </div>
              <Control
                hideLabel
                label={`Condition of branch ${index + 1}`}
                slot={slot.at(index).at('when')}
                schema={{ condition: true }}
              />
            </div>
          )}
        </Index>
        <Show when={!slot.form.disabled()}>
          <Button class={styles.add} size="sm" icon={Plus} onClick={add}>
            Add branch
          </Button>
        </Show>
        <div class="field-note" data-tone="neutral">
          The first that is true is taken. Compare with <code>{'== != < >'}</code>, <code>contains</code> or{' '}
          <code>matches</code>.
        </div>
      </fieldset>
      <NameField
        label="Otherwise"
        hint={props.schema.properties?.default?.description}
        value={textOf(node.at('default').value())}
        refuse={whenTaken}
        onRename={(label) => node.at('default').set(label || undefined)}
        disabled={slot.form.disabled()}
      />
    </>
  );
}
