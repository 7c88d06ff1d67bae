export { formatBytes } from '../../../server/src/platform/bytes.ts';

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const dateTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
const dateOnly = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const relative = new Intl.RelativeTimeFormat('en', { style: 'narrow' });

export function formatDateTime(at: string | number | Date): string {
  return dateTime.format(new Date(at));
}

/** "5m ago", "in 2h", or the date once it is more than a month away. */
export function formatRelative(at: string | number | Date, now: number): string {
  const offset = new Date(at).getTime() - now;
  const distance = Math.abs(offset);
  if (offset > -5 * SECOND && offset < SECOND) return 'just now';
  if (distance < MINUTE) return relative.format(Math.trunc(offset / SECOND), 'second');
  if (distance < HOUR) return relative.format(Math.trunc(offset / MINUTE), 'minute');
  if (distance < DAY) return relative.format(Math.trunc(offset / HOUR), 'hour');
  if (distance < 30 * DAY) return relative.format(Math.trunc(offset / DAY), 'day');
  return dateOnly.format(new Date(at));
}

/** The two largest units: "240ms", "3.2s", "4m 05s", "2h 10m". */
export function formatDuration(ms: number): string {
  const pair = (large: number, largeUnit: string, small: number, smallUnit: string): string =>
    `${Math.floor(ms / large)}${largeUnit} ${String(Math.floor((ms % large) / small)).padStart(2, '0')}${smallUnit}`;
  if (ms < SECOND) return `${Math.max(0, Math.floor(ms))}ms`;
  if (ms < 10 * SECOND) return `${Math.floor(ms / 100) / 10}s`;
  if (ms < MINUTE) return `${Math.floor(ms / SECOND)}s`;
  if (ms < HOUR) return pair(MINUTE, 'm', SECOND, 's');
  if (ms < DAY) return pair(HOUR, 'h', MINUTE, 'm');
  return pair(DAY, 'd', HOUR, 'h');
}

/** "1 node", "2,000 nodes". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

/** TOOL_APPROVAL becomes "Tool approval". */
export function sentenceCase(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).toLowerCase().replaceAll('_', ' ');
}

/** Entries typed one to a line, or with commas, semicolons or spaces between them. */
export function splitEntries(text: string): string[] {
  return text.split(/[\s,;]+/).filter(Boolean);
}
