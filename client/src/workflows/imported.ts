/** A file's text on its way from the list to the editor, which takes it once. */
let waiting: string | undefined;

export function offerImport(text: string): void {
  waiting = text;
}

export function takeImport(): string | undefined {
  const text = waiting;
  waiting = undefined;
  return text;
}
