// Liquid's date filters. Its own go through the process's zone, so two workers could render one template differently.
import { type Context, toValue } from 'liquidjs';
import { Temporal } from 'temporal-polyfill';
import { excerpt, numberIn, textOf } from './comparisons.ts';

type Time = Temporal.ZonedDateTime;
type This = { context: Context };

const DEFAULT_FORMAT = '%A, %B %-e, %Y at %-l:%M %P %z';
const DIRECTIVE = /%([-_0^#:]*)(\d*)[EO]?(.)/g;
/** A zone that `Date.parse` knows, by name or as an offset after the time of day. */
const NAMES_ZONE = /(\d|\b)(Z|UTC?|GMT|[ECMP][SD]T)\b|:\d\d(\.\d+)?\s*([AP]M\s*)?[+-]\d/i;

const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
const WEEKDAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');

const monthOf = (time: Time) => MONTHS[time.month - 1] ?? '';
const weekdayOf = (time: Time) => WEEKDAYS[time.dayOfWeek - 1] ?? '';
const clockHourOf = (time: Time) => time.hour % 12 || 12;
const weekOf = (time: Time, daysIntoWeek: number) => Math.floor((time.dayOfYear + 6 - daysIntoWeek) / 7);
const offsetOf = (time: Time) => time.offset.slice(0, 6);

/** For each letter of strftime: its value, the width that it is padded to, and the padding if that is not 0. */
const FIELDS: Record<string, [value: (time: Time) => string | number, width?: number, pad?: string]> = {
  a: [(time) => weekdayOf(time).slice(0, 3), 0, ' '],
  A: [weekdayOf, 0, ' '],
  b: [(time) => monthOf(time).slice(0, 3), 0, ' '],
  B: [monthOf, 0, ' '],
  C: [(time) => Math.floor(time.year / 100), 2],
  d: [(time) => time.day, 2],
  e: [(time) => time.day, 2, ' '],
  g: [(time) => (time.yearOfWeek ?? 0) % 100, 2],
  G: [(time) => time.yearOfWeek ?? 0, 4],
  H: [(time) => time.hour, 2],
  I: [clockHourOf, 2],
  j: [(time) => time.dayOfYear, 3],
  k: [(time) => time.hour, 2, ' '],
  l: [clockHourOf, 2, ' '],
  L: [(time) => time.millisecond, 3],
  m: [(time) => time.month, 2],
  M: [(time) => time.minute, 2],
  p: [(time) => (time.hour < 12 ? 'AM' : 'PM'), 0, ' '],
  P: [(time) => (time.hour < 12 ? 'am' : 'pm'), 0, ' '],
  q: [({ day }) => (day > 3 && day < 21 ? 'th' : (['th', 'st', 'nd', 'rd'][day % 10] ?? 'th'))],
  s: [(time) => Math.floor(time.epochMilliseconds / 1000)],
  S: [(time) => time.second, 2],
  u: [(time) => time.dayOfWeek],
  U: [(time) => weekOf(time, time.dayOfWeek % 7), 2],
  V: [(time) => time.weekOfYear ?? 0, 2],
  w: [(time) => time.dayOfWeek % 7],
  W: [(time) => weekOf(time, time.dayOfWeek - 1), 2],
  y: [(time) => time.year % 100, 2],
  Y: [(time) => time.year, 4],
  z: [offsetOf],
  Z: [(time) => time.timeZoneId],
  t: [() => '\t'],
  n: [() => '\n'],
  '%': [() => '%'],
};

const SHORTHANDS: Record<string, string> = {
  c: '%x, %X',
  D: '%m/%d/%y',
  F: '%Y-%m-%d',
  h: '%b',
  r: '%I:%M:%S %p',
  R: '%H:%M',
  T: '%H:%M:%S',
  x: '%-m/%-d/%Y',
  X: '%-I:%M:%S %p',
};

/** What is no time passes through unchanged, as in any Liquid. */
function date(this: This, input: unknown, format?: unknown, zone?: unknown): unknown {
  const epochMs = epochMsOf(toValue(input));
  if (Number.isNaN(epochMs)) return input;
  return strftime(
    inZone(epochMs, toValue(zone)),
    toValue(format) == null ? DEFAULT_FORMAT : textOf(format),
    this.context,
  );
}

function inWords(month: string) {
  return function (this: This, input: unknown, type?: unknown, style?: unknown): unknown {
    const ordinal = style === 'US' ? `${month} %-d%q, %Y` : `%-d%q ${month} %Y`;
    return date.call(this, input, type === 'ordinal' ? ordinal : `%d ${month} %Y`);
  };
}

function withFormat(format: string) {
  return function (this: This, input: unknown): unknown {
    return date.call(this, input, format);
  };
}

export const dateFilters = {
  date,
  date_to_xmlschema: withFormat('%FT%T%:z'),
  date_to_rfc822: withFormat('%a, %d %b %Y %T %z'),
  date_to_string: inWords('%b'),
  date_to_long_string: inWords('%B'),
};

/** A number counts seconds. Text that names no zone is in UTC. */
function epochMsOf(value: unknown): number {
  const seconds = numberIn(value);
  if (seconds !== undefined) return new Date(Math.round(Number(seconds) * 1000)).getTime();
  if (typeof value !== 'string') return NaN;
  const text = value.trim();
  if (text === 'now' || text === 'today') return Date.now();
  return Date.parse(NAMES_ZONE.test(text) ? text : text + (/\dT\d/i.test(text) ? 'Z' : ' UTC'));
}

/** A zone is an IANA name, or minutes west of UTC. */
function inZone(epochMs: number, zone: unknown): Time {
  const instant = Temporal.Instant.fromEpochMilliseconds(epochMs);
  const minutesWest = Number(numberIn(zone ?? 0));
  try {
    if (Number.isNaN(minutesWest)) return instant.toZonedDateTimeISO(textOf(zone));
    const size = new Date(Math.abs(minutesWest) * 60_000).toISOString().slice(11, 16);
    return instant.toZonedDateTimeISO((minutesWest > 0 ? '-' : '+') + size);
  } catch {
    throw new Error(`${excerpt(zone)} is not a time zone. Write one such as "Europe/Berlin".`);
  }
}

function strftime(time: Time, format: string, context: Context): string {
  return format.replaceAll(DIRECTIVE, (directive, flags: string, digits: string, letter: string) => {
    context.memoryLimit.use(Number(digits) + directive.length);
    if (letter === 'N') {
      const width = Number(digits) || 9;
      return String(time.millisecond).padStart(3, '0').padEnd(width, '0').slice(0, width);
    }
    const shorthand = SHORTHANDS[letter];
    const [valueOf, width = 0, pad = '0'] = shorthand
      ? [() => strftime(time, shorthand, context), 0, ' ']
      : (FIELDS[letter] ?? []);
    if (!valueOf) return directive;
    const value = String(valueOf(time));
    // An offset has its colon only on request, as in `%:z`.
    const text = inCase(/z/i.test(letter) && !flags.includes(':') ? value.replace(':', '') : value, flags);
    if (flags.includes('-')) return text;
    return text.padStart(
      Number(digits) || width,
      flags.includes('_') ? ' ' : flags.includes('0') ? '0' : pad,
    );
  });
}

/** `^` asks for upper case, and `#` for the other case. */
function inCase(text: string, flags: string): string {
  if (!/[#^]/.test(flags)) return text;
  return flags.includes('^') || /[a-z]/.test(text) ? text.toUpperCase() : text.toLowerCase();
}
