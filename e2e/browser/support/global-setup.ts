import { build } from 'vite';
import startPostgres from '../../../server/test/support/global-setup.ts';

/** Builds the app that the tests' servers serve, unless SKIP_BUILD says that it is current. */
export default async function setup() {
  if (!process.env.SKIP_BUILD) await build({ root: 'client', logLevel: 'error' });
  return startPostgres();
}
