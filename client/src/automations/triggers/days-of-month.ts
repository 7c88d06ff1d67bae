import { splitEntries } from '../../ui/format.ts';

const LAST_DAY = { word: 'last', number: -1 };
const DAY_OR_RANGE = /^(\d{1,2})(?:st|nd|rd|th)?(?:-(\d{1,2})(?:st|nd|rd|th)?)?$/;

/** Reads days, ranges and `last`, such as `1-5, 15th, last`. An entry that is none of these is named, never guessed at. */
export function readDaysOfMonth(text: string): { days: number[]; problem?: string } {
  const days = new Set<number>();
  for (const entry of splitEntries(text.toLowerCase().replaceAll(/\s*[-–]\s*/g, '-'))) {
    const [, from = 0, to = from] = DAY_OR_RANGE.exec(entry) ?? [];
    const [first, last] = [Number(from), Number(to)];
    if (entry === LAST_DAY.word) days.add(LAST_DAY.number);
    else if (first >= 1 && first <= last && last <= 31)
      for (let day = first; day <= last; day++) days.add(day);
    else
      return {
        days: [],
        problem: `"${entry}" is not a day of the month. Write 1 to 31, a range such as 1-5, or last.`,
      };
  }
  return { days: [...days] };
}

export function writeDaysOfMonth(days: readonly number[]): string {
  return days.map((day) => (day === LAST_DAY.number ? LAST_DAY.word : day)).join(', ');
}
