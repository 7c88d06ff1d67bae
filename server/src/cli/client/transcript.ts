import type { DataOf } from './documents.ts';
import { STATUS_FIELDS, statusText } from './run-status.ts';
import { out } from './terminal.ts';
import { revealInvisible } from '../../platform/diff.ts';

const PREVIEW = 'preview { name ready inputs blockers { code message } targets { path servers } }';

export const ENTRY_FIELDS = `type: __typename id
  ... on CopilotMessage { text streaming }
  ... on ToolActivity { summary running error { code message } }
  ... on ThreadNote { text error { code message } }
  ... on PreviewCard { ${PREVIEW} }
  ... on OfferCard { offer { id status summary reason source servers ${PREVIEW} } }
  ... on ProposalCard { proposal { id status diff affectedAutomations { title } brokenAutomations { title message } } }
  ... on RunCard { run { id name ${STATUS_FIELDS} } }
  ... on HistoryCard { runs { id name ${STATUS_FIELDS} } }` as const;

type Update = DataOf<`subscription { threadChanged(threadId: "") { entries { ${typeof ENTRY_FIELDS} } } }`>;
export type Entry = Update['threadChanged']['entries'][number];
type Preview = Extract<Entry, { type: 'PreviewCard' }>['preview'];

/** Prints a thread's entries. The server sends an entry again whenever it changes, and only what is new is printed. */
export class Transcript {
  readonly #printed = new Map<string, string>();
  #midLine = false;

  print(entry: Entry): void {
    const text = textOf(entry);
    const before = this.#printed.get(entry.id) ?? '';
    if (text && text !== before) {
      this.#printed.set(entry.id, text);
      const continues = before !== '' && entry.type === 'CopilotMessage' && text.startsWith(before);
      if (!continues) this.endLine();
      if (entry.type === 'ProposalCard') out.diff(text);
      else out.write(continues ? text.slice(before.length) : text);
      this.#midLine = !text.endsWith('\n');
    }
    if (text && (entry.type !== 'CopilotMessage' || !entry.streaming)) this.endLine();
  }

  endLine(): void {
    if (this.#midLine) out.line();
    this.#midLine = false;
  }
}

function textOf(entry: Entry): string {
  switch (entry.type) {
    case 'PersonMessage':
      return '';
    case 'CopilotMessage':
      return entry.text;
    case 'ToolActivity':
      return entry.running
        ? ''
        : out.paint('dim', `· ${entry.summary}${entry.error ? `: ${entry.error.message}` : ''}`);
    case 'ThreadNote':
      return out.paint(entry.error ? 'red' : 'dim', entry.text || (entry.error?.message ?? ''));
    case 'PreviewCard':
      return [
        out.paint('bold', `Preview of ${entry.preview.name}: ${entry.preview.ready ? 'ready' : 'not ready'}`),
        ...linesOf(entry.preview),
      ].join('\n');
    case 'OfferCard': {
      const { status, summary, reason, source, servers, preview } = entry.offer;
      if (status !== 'PENDING') return `Offer ${status.toLowerCase()}.`;
      const script =
        source === null ? [] : [`  on ${servers.join(', ')}`, source.trimEnd().replaceAll(/^/gm, '  │ ')];
      const why = reason && `  ${reason.replaceAll(/\s+/g, ' ')}`;
      return [out.paint('bold', `Offer: ${summary}`), why, ...script, ...(preview ? linesOf(preview) : [])]
        .filter(Boolean)
        .join('\n');
    }
    case 'ProposalCard': {
      const { status, diff, affectedAutomations, brokenAutomations } = entry.proposal;
      if (status !== 'PENDING') return `Proposal ${status.toLowerCase()}.`;
      const affected = affectedAutomations.map(({ title }) => title).join(', ');
      const broken = brokenAutomations.map(({ title, message }) =>
        out.paint('yellow', `\n"${title}" would need an edit: ${message}`),
      );
      return `${diff}${affected && `It affects these automations: ${affected}`}${broken.join('')}`;
    }
    case 'RunCard':
      return entry.run ? describeRun(entry.run) : '';
    case 'HistoryCard':
      return entry.runs.map(describeRun).join('\n');
  }
}

function describeRun({
  id,
  name,
  ...standing
}: Extract<Entry, { type: 'HistoryCard' }>['runs'][number]): string {
  return `${name} ${statusText(out, standing)} ${out.paint('dim', id)}`;
}

function linesOf({ inputs, targets, blockers }: Preview): string[] {
  return [
    ...Object.entries(inputs ?? {}).map(
      ([name, value]) => `  ${name} = ${revealInvisible(JSON.stringify(value))}`,
    ),
    ...targets.map(
      ({ path, servers }) => `  ${path} on ${servers.join(', ') || 'a server decided at run time'}`,
    ),
    ...blockers.map(({ message }) => `  ${message}`),
  ];
}
