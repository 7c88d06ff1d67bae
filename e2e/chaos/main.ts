import { parseArgs } from 'node:util';
import { runChaos, SHORT } from './chaos.ts';

const { values } = parseArgs({
  allowNegative: true,
  options: {
    seed: { type: 'string', default: '1' },
    runs: { type: 'string', default: '10000' },
    faults: { type: 'string', default: '100' },
    short: { type: 'boolean', default: false },
    only: { type: 'string', default: '' },
    notify: { type: 'boolean', default: true },
    'break-fencing': { type: 'boolean', default: false },
  },
});

const { violations, summary } = await runChaos({
  ...(values.short ? SHORT : { runs: Number(values.runs), faults: Number(values.faults) }),
  seed: Number(values.seed),
  only: values.only,
  notify: values.notify,
  breakFencing: values['break-fencing'],
  say: console.log,
});
console.log(summary);
for (const violation of violations.slice(0, 30)) console.log(`VIOLATION ${violation}`);
console.log(`${violations.length} violations`);
process.exit(violations.length > 0 ? 1 : 0);
