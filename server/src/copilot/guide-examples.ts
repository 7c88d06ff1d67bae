// A test saves each of these, so that the model is never taught a document that would be refused.

export const EXAMPLE_WORKFLOW: string = `id: disk-watch
name: Disk watch
nodes:
  - { id: threshold, kind: input, type: number, default: 90 }
  - id: usage
    kind: script
    server: web-1
    repeatable: true
    run: df -P / | awk 'NR == 2 { print $5 + 0 }'
  - id: check
    kind: conditional
    branches:
      - { label: full, when: nodes.usage.output > inputs.threshold }
  - { id: tell, kind: tool, tool: notify, args: { title: "web-1 is {{ nodes.usage.output }}% full" } }
edges:
  - { from: usage, to: check }
  - { from: check, to: tell, label: full }
`;

/** By the topic that shows it. */
export const EXAMPLES: Record<string, string> = {
  script: `id: roll
name: Restart the web servers
nodes:
  - id: restart
    kind: script
    tag: web & !canary
    batches: [1, "25%"]
    lock: "server:{{ server.name }}"
    sudo: true
    run: systemctl restart nginx
`,
  file: `id: motd
name: Write the message of the day
nodes:
  - { id: look, kind: file, tag: web, sudo: true, dryRun: true, path: /etc/motd, content: &text "This is {{ server.name }}.\\n" }
  - { id: ask, kind: interrupt, approval: true, message: Write these?, payload: "{{ nodes.look.output }}" }
  - { id: write, kind: file, tag: web, sudo: true, path: /etc/motd, content: *text, validate: test -s "$FILE" }
edges:
  - { from: look, to: ask }
  - { from: ask, to: write }
`,
  map: `id: check-units
name: Check some units
nodes:
  - id: each
    kind: map
    items: [nginx, cron]
    maxFailures: 1
    body: { kind: script, server: web-1, env: { UNIT: "{{ item }}" }, run: systemctl is-active "$UNIT" }
`,
  interrupt: `id: reboot
name: Reboot a server
nodes:
  - { id: host, kind: input, type: server, withinTag: web }
  - { id: ask, kind: interrupt, approval: true, notStarter: true, timeout: 4h, message: "Reboot {{ inputs.host }}?" }
  - { id: go, kind: script, server: "{{ inputs.host }}", withinTag: web, sudo: true, expectDisconnect: true, run: reboot }
edges:
  - { from: ask, to: go }
`,
  secrets: `id: clean-up
name: Clean up
nodes:
  - { id: token, kind: input, type: password, label: Cleanup token }
  - { id: clean, kind: script, server: web-1, env: { TOKEN: "{{ inputs.token }}" }, run: cleanup-tool --token-from-env TOKEN }
`,
  templates: `id: full-disks
name: Tell of disks that have newly filled
nodes:
  - { id: usage, kind: script, tag: web, maxFailures: "100%", repeatable: true, run: "df -P / | awk 'NR == 2 { print $5 + 0 }'" }
  - id: full
    kind: tool
    tool: set
    args:
      value: "{% for pair in nodes.usage.output %}{% if pair[1] > 90 %}{{ pair[0] }} {% endif %}{% endfor %}"
  - id: check
    kind: conditional
    branches:
      - { label: changed, when: nodes.full.output and nodes.full.output != previous.nodes.full.output }
  - { id: tell, kind: tool, tool: notify, args: { title: "Over 90%: {{ nodes.full.output }}" } }
edges:
  - { from: usage, to: full }
  - { from: full, to: check }
  - { from: check, to: tell, label: changed }
`,
};
