id: rolling-patch
name: Rolling patch and reboot
description: After approval, drains, patches, reboots and undrains one web server, then the rest a quarter at a time, and stops at the first failure, leaving that server drained.
folder: ops/patching
automationDefaults:
  trigger: { calendar: { times: ["09:00"], weekdays: [TUESDAY], timeZone: UTC } }
nodes:
  - { id: approve, kind: interrupt, approval: true, timeout: 8h, message: "Patch and reboot every web server, starting with one?" }
  - id: roll
    kind: map
    tag: web
    batches: [1, "25%"]
    body:
      kind: subgraph
      workflow: patch-server
      inputs: { server: "{{ item }}" }
      # Any other workflow that takes this lock waits until the server is back.
      lock: "server:{{ item }}"
  - id: tell
    kind: tool
    tool: notify
    args:
      title: "Patched {{ nodes.roll.output.size }} web servers"
      body: '{{ nodes.roll.output | join: "\n" }}'
edges:
  - { from: approve, to: roll }
  - { from: roll, to: tell }
