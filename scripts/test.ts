// Runs every test, after getting whatever the machine lacks for them.
import { resolve } from 'node:path';
import { buildClient, generate, run } from './steps.ts';
import { provideTestTools } from './test-tools.ts';

const env = {
  ...(await provideTestTools()),
  SKIP_BUILD: '1',
  // The tests start the server many times over.
  NODE_COMPILE_CACHE: resolve('node_modules/.cache/compiled'),
};

generate();
buildClient();
run('vitest', ['run'], env);
run('playwright', ['test'], env);
