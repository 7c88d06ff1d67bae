// Renders one attempt's templates, and decides where the secrets in the data may go.
//
// Templates always work on true values, so a condition, a key or a filter never meets a mask. What happens to the result
// depends on its destination (see `Destination`). Only data counts: text that the workflow's author wrote out, and names
// such as a tag's servers, may equal a secret and still go anywhere. So each value that needs care is *marked*, under
// the name that templates read it by, and a template that reads no marked value is rendered with no checks at all.

import type { Destination } from '../../agents/tool.ts';
import type { Reference } from '../../library/liquid/compile.ts';
import {
  evaluateCondition,
  referencesIn,
  render,
  type SecretFiller,
  type Watch,
} from '../../library/templates.ts';
import { templatesIn } from '../../library/validation/facts.ts';
import { AppError } from '../../platform/errors.ts';
import { asText, type Json } from '../../platform/json.ts';
import { followFilter } from '../../vault/filtered-secrets.ts';
import { MASK } from '../../vault/masker.ts';
import { bytesOf, type OutputRef } from '../ledger/outputs.ts';
import type { Marks } from './outputs.ts';
import type { Frame, Task } from './task.ts';

const MAX_READ_BYTES = 100 * 1024 * 1024;

export class Renderer {
  /** Once `load` has run, it has the value of every output that the node reads. */
  frame: Frame;
  /** The marks of all that was rendered for the run itself, such as a map's items. */
  carried: Marks = {};
  /** A password, or data with a secret in it, was rendered for a machine. */
  sentSecrets = false;
  readonly #task: Task;
  readonly #unloaded: [name: string, ref: OutputRef][] = [];

  constructor(task: Task) {
    this.#task = task;
    this.frame = task.frame;
    if (task.frame.stored.size === 0) return;
    const reads = task.execution.engine.outputsReadBy(task.node).map(nameOf);
    this.#unloaded = [...task.frame.stored].filter(([name]) => reads.some((read) => overlap(read, name)));
  }

  get hasOutputsToLoad(): boolean {
    return this.#unloaded.length > 0;
  }

  /** Fetches the stored outputs that the node reads, its body's included, and no others. */
  async load(): Promise<void> {
    if (this.#unloaded.reduce((sum, [, ref]) => sum + bytesOf(ref), 0) > MAX_READ_BYTES) {
      throw new AppError('output_too_large', 'A node reads at most 100 MB of outputs in all.', {
        final: true,
      });
    }
    let { templates } = this.frame;
    const marks = new Map(this.frame.marks);
    for (const [name, ref] of this.#unloaded) {
      const { value, ...own } = await this.#task.execution.outputs.load(ref);
      templates = withValueAt(templates, name.split('.'), value);
      if (own.secret || own.masks || own.lost) marks.set(name, own);
    }
    this.frame = { ...this.frame, templates, marks, stored: new Map() };
  }

  render(value: Json, destination: Destination | undefined): Json {
    const fill: SecretFiller = (group, name) => this.#password(group, name, destination);
    const rendered = render(value, this.frame.templates, fill, this.#watcher(destination));
    if (destination === 'run' && this.frame.marks.size > 0)
      this.carried = merged([this.carried, this.marksOf(value)]);
    return destination === 'people' ? this.#task.execution.masker.value(rendered) : rendered;
  }

  test(condition: string): boolean {
    return evaluateCondition(condition, this.frame.templates, this.#watcher('run'));
  }

  /** The marks of all that the templates in `value` read. */
  marksOf(value: Json): Marks {
    if (this.frame.marks.size === 0) return {};
    const references = [...templatesIn(value)].flatMap(([, source]) => referencesIn('template', source));
    return merged(this.#marked(references).map(([, marks]) => marks));
  }

  #marked(references: Reference[]): [name: string, marks: Marks][] {
    const reads = references.map(({ path }) => nameOf(path));
    return [...this.frame.marks].filter(([name]) => reads.some((read) => overlap(read, name)));
  }

  #watcher(destination: Destination | undefined): Watch | undefined {
    if (this.frame.marks.size === 0) return undefined;
    const { masker } = this.#task.execution;
    return (references) => {
      const marked = this.#marked(references);
      if (marked.length === 0) return undefined;
      if (destination !== 'people') refuseIfLost(marked);
      const { secret, shortSecrets, masks } = merged(marked.map(([, marks]) => marks));
      const names = marked.map(([name]) => `\`${name}\``).join(' or ');
      return {
        onFilter(input, result, filter) {
          if (shortSecrets?.includes(asText(input))) masker.add(asText(input));
          if (secret) followFilter(masker, input, result, filter);
          if (masks && asText(input).includes(MASK) && typeof result === 'string') refuseMask();
        },
        onValue: (value) => {
          if (shortSecrets?.includes(asText(value))) masker.add(asText(value));
          if (masks && asText(value).includes(MASK)) refuseMask();
          if (!secret || destination === 'people' || destination === 'run') return;
          if (masker.secretsIn(value).length === 0) return;
          if (destination !== 'machine') throw secretInData(names);
          this.sentSecrets = true;
        },
      };

      function refuseMask(): void {
        if (destination !== 'people' && destination !== 'run') throw maskInData(names);
      }
    };
  }

  /** Validation has seen to it that a template names a password only where one may go. */
  #password(
    group: 'inputs' | 'secrets',
    name: string,
    destination: Destination | undefined,
  ): string | undefined {
    const { passwords, vaults } = this.frame;
    if (group === 'inputs' && !passwords.has(name)) return undefined;
    if (destination === 'people') return MASK;
    if (destination === undefined) throw secretInData(`\`${group}.${name}\``);
    const secret = group === 'secrets' ? this.#task.execution.secret({ name, vaults }) : passwords.get(name);
    if (secret === undefined)
      throw new AppError('password_required', `The password "${name}" was not supplied.`);
    this.sentSecrets = true;
    return secret;
  }
}

function secretInData(names: string): AppError {
  return new AppError(
    'secret_in_data',
    `${names} has a secret in it, and this field cannot take one. It can go to a script's \`env\` or \`stdin\`, or ` +
      'in an `http_request` whose host is written out. If the secret is a common word, change the secret.',
    { final: true },
  );
}

function maskInData(names: string): AppError {
  return new AppError(
    'secret_in_data',
    `${names} has ${MASK} in place of a secret, because errors, models, events and workspace files have only the mask. ` +
      'Read the value from the node that made it.',
    { final: true },
  );
}

function refuseIfLost(marked: [name: string, marks: Marks][]): void {
  const [name] = marked.find(([, { lost }]) => lost) ?? [];
  if (name === undefined) return;
  const problem =
    `Only the masked form of \`${name}\` is left. It held a password that was typed for an earlier run, ` +
    'was restored without its master key, or was stored before true values were kept.';
  throw name.startsWith('previous.')
    ? new AppError('previous_erased', `${problem} The next occurrence has no \`previous\`.`, { final: true })
    : new AppError('output_erased', `${problem} Re-run, so that it is made again.`, { final: true });
}

function merged(all: Marks[]): Marks {
  return {
    secret: all.some(({ secret }) => secret),
    masks: all.some(({ masks }) => masks),
    shortSecrets: all.flatMap(({ shortSecrets }) => shortSecrets ?? []),
  };
}

/** As in `nodes.a.output`, up to the first key that is computed at run time. */
function nameOf(path: Reference['path']): string {
  return (path.includes(null) ? path.slice(0, path.indexOf(null)) : path).join('.');
}

/** Whether one name is the other, or lies inside it. */
function overlap(a: string, b: string): boolean {
  return a === b || a.startsWith(`${b}.`) || b.startsWith(`${a}.`);
}

function withValueAt<Owner>(owner: Owner, [key = '', ...rest]: string[], value: Json): Owner {
  const inner = rest.length > 0 ? withValueAt((owner as Record<string, unknown>)[key], rest, value) : value;
  return { ...owner, [key]: inner };
}
