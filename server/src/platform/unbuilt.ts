import { AppError } from './errors.ts';

/** Stands in for the members of a part that does not exist yet. */
export function unbuilt<Part extends object>(name: string, present: Partial<Part> = {}): Part {
  return new Proxy(present as Part, {
    get: (target, key) =>
      key in target || key === 'then'
        ? Reflect.get(target, key)
        : () => {
            throw new AppError('unbuilt', `${name}.${String(key)} does not exist yet.`);
          },
  });
}
