import { For, Show, type JSX } from 'solid-js';
import { Section } from '../ui/Page.tsx';
import { plural } from '../ui/format.ts';
import { Checkbox } from '../ui/Choice.tsx';

export interface Ticks {
  change: string[];
  remove: string[];
}

interface Preview {
  servers: {
    name: string;
    losesTrust: boolean;
    changes: { field: string; before: string | null; after: string | null }[];
  }[];
  gone: { name: string; host: string }[];
}

const ROWS_SHOWN = 200;

/** What importing again would change or delete, each to be ticked. */
export function ImportChanges(props: {
  preview: Preview;
  ticks: Ticks;
  onTick: (ticks: Partial<Ticks>) => void;
}): JSX.Element {
  const changed = () =>
    props.preview.servers
      .filter(({ changes }) => changes.length > 0)
      .map(({ name, changes, losesTrust }) => ({
        name,
        lines: [
          ...changes.map(({ field, before, after }) => `${field}: ${before ?? 'none'} → ${after ?? 'none'}`),
          ...(losesTrust ? ['Its host key must be trusted again.'] : []),
        ],
      }));

  function Choices(list: {
    title: string;
    verb: string;
    kind: keyof Ticks;
    rows: { name: string; lines: string[] }[];
  }): JSX.Element {
    const names = () => props.ticks[list.kind];
    const tick = (next: string[]) => props.onTick({ [list.kind]: next });
    return (
      <Show when={list.rows.length > 0}>
        <Section
          title={`${list.title} (${list.rows.length.toLocaleString()})`}
          actions={
            <Checkbox
              label={`${list.verb} all`}
              checked={names().length === list.rows.length}
              onChange={(isOn) => tick(isOn ? list.rows.map(({ name }) => name) : [])}
            />
          }
        >
          <For each={list.rows.slice(0, ROWS_SHOWN)}>
            {({ name, lines }) => (
              <Checkbox
                label={`${list.verb} ${name}`}
                hint={<span class="prewrap">{lines.join('\n')}</span>}
                checked={names().includes(name)}
                onChange={(isOn) =>
                  tick(isOn ? [...names(), name] : names().filter((other) => other !== name))
                }
              />
            )}
          </For>
          <Show when={list.rows.length > ROWS_SHOWN}>
            <p class="muted small">And {plural(list.rows.length - ROWS_SHOWN, 'other')}.</p>
          </Show>
        </Section>
      </Show>
    );
  }

  return (
    <>
      <Choices title="Different in the file" verb="Change" kind="change" rows={changed()} />
      <Choices
        title="Gone from the file"
        verb="Delete"
        kind="remove"
        rows={props.preview.gone.map(({ name, host }) => ({ name, lines: [host] }))}
      />
    </>
  );
}
