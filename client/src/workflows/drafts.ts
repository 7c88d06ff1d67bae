export function draftKeyOf(id: string): string {
  return `workflow.${id}`;
}

/** Each starting point has a draft of its own, so that opening an example never buries other unsaved work. */
export function newDraftKeyOf(origin: { example?: string; copy?: string; import?: string }): string {
  return ['new-workflow', origin.example, origin.copy, origin.import].join('.');
}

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
