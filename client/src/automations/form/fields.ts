// A draft holds what is typed as text, where the API has numbers and nulls.

export const given = (text: string): string | undefined => text.trim() || undefined;
export const numberOf = (text: string): number | null => (text.trim() ? Number(text) : null);

/** Takes the fields that `blank` has, from anything that names them as it does. */
export function fieldsLike<Draft extends object>(blank: Draft, source: object): Partial<Draft> {
  const fields = Object.entries(source)
    .filter(([name, value]) => name in blank && value != null)
    .map(([name, value]) => [name, Array.isArray(value) ? [...(value as unknown[])] : String(value)]);
  return Object.fromEntries(fields) as Partial<Draft>;
}
