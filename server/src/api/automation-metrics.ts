import { Gauge, Registry } from 'prom-client';
import type { Vitals } from '../automations/health/overview.ts';

/** A registry for one scrape, since each token may see other automations. */
export function automationMetrics(vitals: Vitals[]): Registry {
  const registry = new Registry();
  const lastSuccess = new Gauge({
    name: 'watchbill_automation_last_success_timestamp_seconds',
    help: 'When the automation last succeeded, or 0 if it never has.',
    labelNames: ['automation'],
    registers: [registry],
  });
  const current = new Gauge({
    name: 'watchbill_automation_health',
    help: 'Always 1. Its label is the health that the automation has now.',
    labelNames: ['automation', 'health'],
    registers: [registry],
  });
  for (const { id: automation, health, lastSuccessAt } of vitals) {
    lastSuccess.set({ automation }, +(lastSuccessAt ?? 0) / 1000);
    current.set({ automation, health: health.toLowerCase() }, 1);
  }
  return registry;
}
