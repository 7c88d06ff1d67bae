// How the engine's cost grows with the size of the work.
import { createTestDatabase } from '../../server/test/support/postgres.ts';
import { interleaved, millis, times, whole } from './support/figures.ts';
import { startSide } from './support/side.ts';

export async function measure() {
  const database = await createTestDatabase();
  const ours = await startSide('./watchbill-side.ts', database.url);
  try {
    const map = await interleaved(
      { warmUps: 1, rounds: 3 },
      { small: () => ours.call('map', 10_000, 100), large: () => ours.call('map', 100_000, 100) },
    );
    const megabytes = await ours.call('peakMegabytes');
    const alone = await interleaved({ rounds: 3 }, { ms: () => ours.call('chains', 1000, 10) });
    const parking = await ours.call('park', 10_000);
    const jobs = await ours.call('jobCount');
    const beside = await interleaved({ rounds: 3 }, { ms: () => ours.call('chains', 1000, 10) });
    return [
      {
        work: 'Map of 100,000 items against 10,000, 100 at a time',
        ours: `${millis(map.large)} against ${millis(map.small)}`,
        result: times(map.large / map.small),
        target: 'at most 12×',
        met: map.large <= 12 * map.small,
      },
      {
        work: 'Peak memory of that worker',
        ours: `${whole(megabytes)} MB`,
        target: 'under 1 GB',
        met: megabytes < 1024,
      },
      {
        work: '10,000 runs parked on a wait',
        ours: millis(parking),
        result: `${jobs} jobs`,
        target: 'no worker slot',
        met: jobs === 0,
      },
      {
        work: '1,000 runs beside those, against alone',
        ours: `${millis(beside.ms)} against ${millis(alone.ms)}`,
      },
    ];
  } finally {
    await ours.stop();
    await database.drop();
  }
}
