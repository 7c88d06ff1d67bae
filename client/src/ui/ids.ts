const LONGEST_STEM = 60;

/** A valid id for any name. A name that Latin letters cannot spell gets a tag of its own, so that two do not clash. */
export function idFromName(name: string, noun: string): string {
  const plain = name.normalize('NFKD').replaceAll(/\p{M}/gu, '').toLowerCase();
  const stem =
    plain
      .match(/[a-z0-9]+(?:[_.][a-z0-9]+)*/g)
      ?.join('-')
      .slice(0, LONGEST_STEM) ?? '';
  // `/workflows/new` is a page.
  const isFaithful = stem !== '' && stem !== 'new' && !/(?![a-z])\p{L}/u.test(plain);
  if (isFaithful || name.trim() === '') return stem;
  const tag = new TextEncoder().encode(plain).reduce((hash, byte) => (hash * 31 + byte) % 36 ** 5, 7);
  return `${stem || noun}-${tag.toString(36)}`;
}
