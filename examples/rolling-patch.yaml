id: rolling-patch
name: Rolling patch and reboot
description: After approval, drains, patches, reboots and undrains the web servers one by one, and stops at the first failure, leaving that server drained.
folder: ops/patching
automationDefaults:
  trigger: { calendar: { times: ["09:00"], weekdays: [TUESDAY], timeZone: UTC } }
nodes:
  - { id: approve, kind: interrupt, approval: true, timeout: 8h, message: "Patch and reboot every web server, one at a time?" }
  - id: roll
    kind: map
    tag: web
    body: { kind: subgraph, workflow: patch-server, inputs: { server: "{{ item }}" } }
  - id: tell
    kind: tool
    tool: notify
    args:
      title: "Patched {{ nodes.roll.output.size }} web servers"
      body: '{{ nodes.roll.output | join: "\n" }}'
edges:
  - { from: approve, to: roll }
  - { from: roll, to: tell }
