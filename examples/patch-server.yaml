id: patch-server
name: Patch one server
description: Drains a Debian or Ubuntu server from HAProxy, upgrades and reboots it, and always puts it back.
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
      # HAProxy answers with an empty line, unless it refuses.
      refusal=$(echo "set server web/$SERVER state drain" | socat stdio /run/haproxy/admin.sock)
      [ -z "$refusal" ] || { echo "$refusal" >&2; exit 1; }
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
      systemctl is-active nginx
  - id: undrain
    kind: script
    undoes: drain
    server: lb-1
    sudo: true
    retries: 2
    env: { SERVER: "{{ inputs.server }}" }
    run: |
      refusal=$(echo "set server web/$SERVER state ready" | socat stdio /run/haproxy/admin.sock)
      [ -z "$refusal" ] || { echo "$refusal" >&2; exit 1; }
      echo "$SERVER is back in service"
edges:
  - { from: drain, to: patch }
  - { from: patch, to: reboot }
  - { from: reboot, to: await-boot }
  - { from: await-boot, to: undrain }
