import { formatBytes } from '../../platform/bytes.ts';
import { usageError } from './exit-codes.ts';
import type { Session } from './session.ts';
import { out } from './terminal.ts';

interface Storage {
  bytes: number;
  bytesPerDay: number | null;
  freeBytes: number | null;
  largestAutomations: { id: string; title: string; bytes: number }[];
}

const FIELDS = 'bytes bytesPerDay freeBytes largestAutomations { id title bytes }';

export async function showStorage({ api, show }: Session): Promise<void> {
  const { storage } = await api.request(`{ storage { ${FIELDS} } }`);
  show(storage, () => print(storage));
}

export async function freeSpace(
  { api, show }: Session,
  { keepDays, automation }: { keepDays: string; automation?: string },
): Promise<void> {
  if (!/^\d+$/.test(keepDays.trim())) throw usageError('--keep-days takes a whole number, such as 30.');
  const { storage } = await api.request(
    `mutation ($keepDays: Int!, $automation: ID) {
      storage: freeSpace(keepDays: $keepDays, automationId: $automation) { ${FIELDS} }
    }`,
    { keepDays: Number(keepDays), automation },
  );
  show(storage, () => print(storage));
}

export async function keepQuiet({ api, show }: Session, id: string, duration: string): Promise<void> {
  const keepQuietFor = duration.trim().toLowerCase() === 'all' ? null : duration;
  const { receipt } = await api.command(
    `mutation ($commandId: ID!, $id: ID!, $input: AutomationInput!) {
      receipt: reviseAutomation(commandId: $commandId, id: $id, input: $input) { automation { id title keepQuietFor } }
    }`,
    { id, input: { keepQuietFor } },
  );
  const period = keepQuietFor ? `for ${keepQuietFor}` : 'as long as the rest';
  show(receipt.automation, () =>
    out.line(`${receipt.automation.title} keeps its quiet successes ${period}.`),
  );
}

function print({ bytes, bytesPerDay, freeBytes, largestAutomations }: Storage): void {
  const growth =
    bytesPerDay !== null && bytesPerDay > 0 ? `, and grows by ${formatBytes(bytesPerDay)} a day` : '';
  const free = freeBytes === null ? '' : ` ${formatBytes(freeBytes)} is free.`;
  out.line(`The database takes ${formatBytes(bytes)}${growth}.${free}`);
  if (largestAutomations.length === 0) return;
  out.line();
  out.table(
    ['automation', 'title', 'about'],
    largestAutomations.map(({ id, title, bytes }) => [id, title, formatBytes(bytes)]),
  );
}
