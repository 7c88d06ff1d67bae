# Prometheus alerts about Watchbill itself. They expect it to be scraped as the job `watchbill`.
groups:
  - name: watchbill
    rules:
      - alert: WatchbillDown
        expr: absent(up{job="watchbill"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations: { summary: No Watchbill server answers. }
      - alert: WatchbillHasNoWorker
        expr: max(watchbill_workers) == 0
        for: 2m
        labels: { severity: critical }
        annotations: { summary: 'Watchbill has no worker, so nothing runs.' }
      - alert: WatchbillIsLate
        expr: max(watchbill_schedule_lag_seconds) > 60 or max(watchbill_job_wait_seconds) > 300
        for: 5m
        labels: { severity: warning }
        annotations: { summary: Work is waiting for Watchbill's workers. }
      - alert: WatchbillIsOnHold
        expr: max(watchbill_on_hold) == 1
        for: 30m
        labels: { severity: warning }
        annotations: { summary: 'Watchbill was restored, and nobody has released its hold.' }
      - alert: WatchbillCannotNotify
        expr: max(watchbill_channels_failing) > 0
        for: 15m
        labels: { severity: critical }
        annotations: { summary: Notices are not reaching one of Watchbill's channels. }
      - alert: WatchbillAutomationIsOverdue
        expr: max by (automation) (watchbill_automation_health{health="overdue"})
        labels: { severity: warning }
        annotations: { summary: '{{ $labels.automation }} has not succeeded in the time that it should.' }
