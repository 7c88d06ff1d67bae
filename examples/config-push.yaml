# Each server's `workers` comes from its variables. The YAML anchor keeps the preview and the write the same.
id: config-push
name: Push the nginx config
description: Shows what a new nginx.conf would change on the web servers, writes it once you approve and nginx accepts it, and reloads only where it changed.
folder: ops/config
nodes:
  - id: preview
    kind: file
    tag: web
    sudo: true
    dryRun: true
    path: /etc/nginx/nginx.conf
    content: &config |
      user www-data;
      worker_processes {{ server.vars.workers | default: "auto" }};
      events { worker_connections 1024; }
      http {
        include mime.types;
        include sites-enabled/*;
      }
  - id: approve
    kind: interrupt
    approval: true
    timeout: 8h
    message: Write these changes, and reload nginx?
    payload: "{{ nodes.preview.output }}"
  - id: write
    kind: file
    tag: web
    sudo: true
    lock: "server:{{ server.name }}"
    path: /etc/nginx/nginx.conf
    content: *config
    validate: nginx -t -q -c "$FILE"
  - id: reload
    kind: script
    tag: web
    sudo: true
    batches: [1, "25%"]
    lock: "server:{{ server.name }}"
    env: { CHANGED: "{{ nodes.write.output[server.name].changed }}" }
    run: if [ "$CHANGED" = true ]; then systemctl reload nginx; fi
edges:
  - { from: preview, to: approve }
  - { from: approve, to: write }
  - { from: write, to: reload }
