id: patch-server
name: Patch one server
description: Drains a Debian or Ubuntu server from HAProxy, upgrades and reboots it, and puts it back only if it is healthy. Otherwise it stays drained, and you are told.
folder: ops/patching
nodes:
  - { id: server, kind: input, label: "Server, named as in HAProxy's web backend" }
  - id: drain
    kind: script
    server: lb-1
    sudo: true
    repeatable: true
    env: { SERVER: "{{ inputs.server }}" }
    run: |
      # The name goes into a command for HAProxy, where a semicolon would start another.
      [[ $SERVER =~ ^[A-Za-z0-9_.:-]+$ ]] || { echo "Not a server name: $SERVER" >&2; exit 1; }
      haproxy() { echo "$1" | socat stdio /run/haproxy/admin.sock; }
      column() { haproxy "show stat" | awk -F, -v name="$SERVER" -v n="$1" '$1 == "web" && $2 == name { print $n }'; }
      # Someone took it out on purpose, and the last step would put it back.
      [[ $(column 18) != MAINT* ]] || { echo "$SERVER is in maintenance." >&2; exit 1; }
      # HAProxy answers with an empty line, unless it refuses.
      refusal=$(haproxy "set server web/$SERVER state drain")
      [ -z "$refusal" ] || { echo "$refusal" >&2; exit 1; }
      # Its open sessions get five minutes to end.
      while [[ $(column 5) -gt 0 && $SECONDS -lt 300 ]]; do sleep 2; done
  - id: patch
    kind: script
    server: "{{ inputs.server }}"
    withinTag: web
    sudo: true
    env: { DEBIAN_FRONTEND: noninteractive }
    run: |
      apt-get update >&2
      apt-get --yes -o Dpkg::Options::=--force-confold upgrade >&2
      sysctl -n kernel.random.boot_id
  - id: reboot
    kind: script
    server: "{{ inputs.server }}"
    withinTag: web
    sudo: true
    expectDisconnect: true
    run: systemctl reboot
  - id: await-boot
    kind: script
    server: "{{ inputs.server }}"
    withinTag: web
    sudo: true
    timeout: 2m
    retries: 40
    retryDelay: 15s
    env: { OLD_BOOT: "{{ nodes.patch.output }}" }
    run: |
      test "$(sysctl -n kernel.random.boot_id)" != "$OLD_BOOT"
      # Put your own health check here. The server goes back in service only if it passes.
      systemctl is-active nginx
  - id: undrain
    kind: script
    server: lb-1
    sudo: true
    retries: 2
    env: { SERVER: "{{ inputs.server }}" }
    run: |
      refusal=$(echo "set server web/$SERVER state ready" | socat stdio /run/haproxy/admin.sock)
      [ -z "$refusal" ] || { echo "$refusal" >&2; exit 1; }
  # `undoes` runs this after a failure or a cancel too. It also makes a re-run start from the drain, in case someone has
  # put the server back by hand since.
  - id: outcome
    kind: conditional
    undoes: drain
    branches:
      - { label: back, when: nodes.undrain.status == "succeeded" }
      - { label: drained, when: nodes.drain.status != "failed" }
  - { id: done, kind: tool, tool: set, args: { value: "{{ inputs.server }} is back in service" } }
  - id: warn
    kind: tool
    tool: notify
    always: true
    args:
      title: "{{ inputs.server }} stays drained"
      body: Its patch did not end with a passed health check. Repair it, then re-run from failure.
edges:
  - { from: drain, to: patch }
  - { from: patch, to: reboot }
  - { from: reboot, to: await-boot }
  - { from: await-boot, to: undrain }
  - { from: undrain, to: outcome }
  - { from: outcome, to: done, label: back }
  - { from: outcome, to: warn, label: drained }
