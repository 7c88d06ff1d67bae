import type { Check } from '../health/warnings.ts';
import { holdSetting } from '../platform/hold.ts';
import type { Platform } from '../platform/platform.ts';
import { readLostSecrets } from './lost-secrets.ts';

const PAGE = '/restore';

/** The app's banners for what a restore left to do. */
export function restoreChecks({ db }: Platform): Check[] {
  // Only a restore loses secrets, so once none is left there is no need to look again.
  let lostCount = Infinity;
  return [
    {
      code: 'on_hold',
      title: 'Watchbill is on hold',
      link: PAGE,
      find: async () =>
        (await holdSetting.read(db)) !== null &&
        'It was restored from a backup. Nothing fires or goes on until an admin releases it.',
    },
    {
      code: 'secrets_lost',
      title: 'Secrets are missing',
      link: PAGE,
      async find() {
        if (lostCount > 0) lostCount = (await readLostSecrets(db)).filter(({ ownerId }) => !ownerId).length;
        return (
          lostCount > 0 &&
          `A backup was restored without its master key. Secrets to enter again: ${lostCount}.`
        );
      },
    },
  ];
}
