import { type CalendarTrigger, LAST_DAY_OF_MONTH, type Trigger, WEEKDAYS } from './trigger.ts';

const UNITS: Record<string, string> = { s: 'second', m: 'minute', h: 'hour', d: 'day' };
const list = new Intl.ListFormat('en-GB');

/** A trigger in words, such as "Every 5 minutes". */
export function cadenceOf(trigger: Trigger): string {
  switch (trigger.kind) {
    case 'MANUAL':
      return 'Only by Run now';
    case 'INTERVAL': {
      const count = Number.parseInt(trigger.every);
      const unit = UNITS[trigger.every.slice(-1)];
      return count === 1 ? `Every ${unit}` : `Every ${count} ${unit}s`;
    }
    case 'ONCE':
      return `Once at ${trigger.at.slice(0, 16).replace('T', ' ')} UTC`;
    case 'CALENDAR':
      return `${daysOf(trigger)} at ${list.format(trigger.times)} (${trigger.timeZone})`;
    case 'EVENT':
      return `On the event ${trigger.type}`;
    case 'SKILL':
      return `When the skill ${trigger.skillId} fires`;
    case 'WEBHOOK':
      return 'On a webhook';
  }
}

function daysOf({ weekdays, daysOfMonth }: CalendarTrigger): string {
  if (daysOfMonth.length > 0) {
    const numbered = daysOfMonth.filter((day) => day !== LAST_DAY_OF_MONTH).map((day) => `day ${day}`);
    const last = daysOfMonth.includes(LAST_DAY_OF_MONTH) ? ['the last day'] : [];
    return `Monthly on ${list.format([...numbered, ...last])}`;
  }
  if (weekdays.length === 0 || weekdays.length === WEEKDAYS.length) return 'Daily';
  if (weekdays.join() === WEEKDAYS.slice(0, 5).join()) return 'Weekdays';
  return list.format(weekdays.map((day) => day.charAt(0) + day.slice(1, 3).toLowerCase()));
}
