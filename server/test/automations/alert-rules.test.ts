import { execFileSync } from 'node:child_process';
import { mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { testTool } from '../../../scripts/test-tools.ts';
import { ADMIN_TOKEN } from '../support/api-client.ts';
import { createAutomation, QUICK } from '../support/automations.ts';
import { startTestApp } from '../support/test-app.ts';

const FILE = join(import.meta.dirname, '../../../docs/alert-rules.yaml');
const { rules } = parse(readFileSync(FILE, 'utf8')).groups[0];

/** By alert: a series, its value while all is well, and one that must fire. */
const SERIES = {
  WatchbillDown: ['up{job="watchbill"}', 1, 0],
  WatchbillHasNoWorker: ['watchbill_workers', 2, 0],
  WatchbillIsLate: ['watchbill_schedule_lag_seconds', 1, 90],
  WatchbillIsOnHold: ['watchbill_on_hold', 0, 1],
  WatchbillCannotNotify: ['watchbill_channels_failing', 0, 1],
  WatchbillAutomationIsOverdue: ['watchbill_automation_health{automation="a",health="overdue"}', '_', 1],
};

test('promtool finds each rule quiet while all is well, and firing when it is not', () => {
  const tests = rules.map(({ alert }) => {
    const [series, well, ill] = SERIES[alert];
    const expr = `count(ALERTS{alertname="${alert}",alertstate="firing"}) or vector(0)`;
    return {
      interval: '1m',
      input_series: [{ series, values: `${`${well} `.repeat(60)}${ill}x60` }],
      promql_expr_test: [0, 1].map((value) => ({
        expr,
        eval_time: `${55 + 60 * value}m`,
        exp_samples: [{ labels: '{}', value }],
      })),
    };
  });
  using folder = mkdtempDisposableSync(join(tmpdir(), 'watchbill-rules-'));
  writeFileSync(join(folder.path, 'tests.yaml'), JSON.stringify({ rule_files: [FILE], tests }));
  const printed = execFileSync(testTool('promtool'), ['test', 'rules', join(folder.path, 'tests.yaml')], {
    encoding: 'utf8',
  });
  expect(printed).toContain('SUCCESS');
});

test('the rules read only metrics that the server has', async () => {
  const app = await startTestApp();
  onTestFinished(() => app.close());
  const id = await createAutomation(app, { workflow: QUICK });
  const text = await (
    await fetch(`${app.url}/metrics`, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } })
  ).text();
  for (const name of rules.flatMap(({ expr }) => expr.match(/watchbill_\w+/g) ?? []))
    expect(text).toContain(`# TYPE ${name} `);
  expect(text).toContain(`watchbill_automation_last_success_timestamp_seconds{automation="${id}"} 0`);
});
