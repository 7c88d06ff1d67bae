import { createEffect, createSignal, onCleanup, type Accessor } from 'solid-js';
import { fieldsOf, valueAt, type Fields, type Path } from '../../graph/data.ts';
import type { Problem } from '../editor/validation.ts';
import type { Suggestion } from '../model/scope.ts';

/** What a form edits: one node, or the workflow's own fields. */
export interface FormSubject {
  read(): unknown;
  write(path: Path, value: unknown): void;
  problems(): Problem[];
  /** What a template at this path may name. */
  scope(path: Path, options: { secrets: boolean }): Suggestion[];
  disabled(): boolean;
  /** The node's id, or nothing for the workflow. */
  name(): string;
}

/** One place in the subject's data, which a control reads and writes. */
export interface Slot {
  form: FormSubject;
  path(): Path;
  value(): unknown;
  /** Undefined removes the field. */
  set(value: unknown): void;
  /** This mapping's fields that suit a new option of `choice`. The rest are set aside until an option suits them. */
  only(keeps: (field: string) => boolean, choice: string): Fields;
  setAside(choice: string): Fields;
  /** Given a function, the slot follows a key that changes. */
  at(key: string | number | Accessor<string>): Slot;
  /** The problems at or under this place. The control that asks is taken to show them. */
  claimError(): Accessor<string | undefined>;
}

export interface Form {
  root: Slot;
  /** The problems that no control on screen has claimed. */
  unclaimed: Accessor<Problem[]>;
}

export function createForm(form: FormSubject, shelf: Map<string, Fields>): Form {
  const [claims, setClaims] = createSignal<Accessor<string>[]>([]);
  const placeOf = (path: Path, choice: string): string => [form.name(), ...path, choice].join();

  const slotAt = (path: Accessor<Path>): Slot => ({
    form,
    path,
    value: () => valueAt(form.read(), path()),
    set: (value) => form.write(path(), value),
    only(keeps, choice) {
      const place = placeOf(path(), choice);
      const all = Object.entries({ ...shelf.get(place), ...fieldsOf(valueAt(form.read(), path())) });
      shelf.set(place, Object.fromEntries(all.filter(([field]) => !keeps(field))));
      return Object.fromEntries(all.filter(([field]) => keeps(field)));
    },
    setAside: (choice) => shelf.get(placeOf(path(), choice)) ?? {},
    at: (key) => slotAt(() => [...path(), typeof key === 'function' ? key() : key]),
    claimError() {
      const claim = (): string => fieldText(path());
      createEffect(() => {
        setClaims((all) => [...all, claim]);
        onCleanup(() => setClaims((all) => all.filter((other) => other !== claim)));
      });
      return () =>
        form
          .problems()
          .filter((problem) => isUnder(problem, claim()))
          .map(({ message }) => message)
          .join(' ') || undefined;
    },
  });

  return {
    root: slotAt(() => []),
    unclaimed: () =>
      form.problems().filter((problem) => !claims().some((claim) => isUnder(problem, claim()))),
  };
}

/** A path as the validator writes it, such as `branches[0].when`. */
function fieldText(path: Path): string {
  return path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`))
    .join('')
    .slice(1);
}

function isUnder({ field }: Problem, place: string): boolean {
  return field !== null && field.startsWith(place) && /^($|[.[])/.test(field.slice(place.length));
}
