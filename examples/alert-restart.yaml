# Point an Alertmanager webhook receiver at this automation's URL, with its secret as the bearer token.
# An alert's `instance` label names the server, and its `service` label the systemd unit.
id: alert-restart
name: Diagnose an alert and restart
description: Takes each of Alertmanager's alerts, has an agent read the service's logs, and restarts it once you approve. An alert that resolves withdraws its approval.
folder: ops/incidents
automationDefaults:
  trigger:
    webhook:
      splitBy: trigger.payload.alerts
      dedupeKey: "{{ trigger.payload.labels.service }} on {{ trigger.payload.labels.instance }}"
      resolveWhen: trigger.payload.status == "resolved"
      maxParallel: 10
      maxAge: 30m
nodes:
  - id: alert
    kind: tool
    tool: set
    args:
      value:
        name: "{{ trigger.payload.labels.alertname }}"
        server: '{{ trigger.payload.labels.instance | split: ":" | first }}'
        service: "{{ trigger.payload.labels.service }}"
  - id: gather
    kind: script
    server: "{{ nodes.alert.output.server }}"
    withinTag: web
    sudo: true
    repeatable: true
    env: { SERVICE: "{{ nodes.alert.output.service }}" }
    run: |
      # The name comes from outside, and systemctl would take a pattern or any kind of unit.
      [[ $SERVICE =~ ^[A-Za-z0-9][A-Za-z0-9_.@-]*$ ]] || { echo "Not a service name: $SERVICE" >&2; exit 1; }
      systemctl status --no-pager "$SERVICE.service" || true
      journalctl --no-pager --lines 100 --unit "$SERVICE.service"
      df -h /
  - id: diagnose
    kind: agent
    prompt: |
      The alert {{ nodes.alert.output.name }} is firing for {{ nodes.alert.output.service }}.
      In at most five lines, give the likely cause, and say whether a restart would help.

      {{ nodes.gather.output }}
  - id: approve
    kind: interrupt
    approval: true
    timeout: 4h
    message: |
      Restart {{ nodes.alert.output.service }} on {{ nodes.alert.output.server }}?

      {{ nodes.diagnose.output }}
  - id: restart
    kind: script
    server: "{{ nodes.alert.output.server }}"
    withinTag: web
    sudo: true
    env: { SERVICE: "{{ nodes.alert.output.service }}" }
    run: |
      systemctl restart "$SERVICE.service"
      echo "$SERVICE is $(systemctl is-active "$SERVICE.service")"
      systemctl is-active --quiet "$SERVICE.service"
edges:
  - { from: alert, to: gather }
  - { from: gather, to: diagnose }
  - { from: diagnose, to: approve }
  - { from: approve, to: restart }
