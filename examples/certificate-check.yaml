id: certificate-check
name: Certificate check
description: Watches when a site's TLS certificate expires, and speaks only when its state changes. It does not check the name or the chain.
folder: ops/health
automationDefaults:
  trigger: { interval: { every: 8h } }
nodes:
  - { id: site, kind: input, label: Host name, default: example.com }
  - { id: days, kind: input, type: number, label: Days of warning, default: 21 }
  - id: certificate
    kind: script
    server: web-1
    timeout: 1m
    repeatable: true
    parse: json
    env: { SITE: "{{ inputs.site }}", DAYS: "{{ inputs.days }}" }
    run: |
      pem=$(openssl s_client -connect "$SITE:443" -servername "$SITE" < /dev/null | openssl x509)
      lasts() { openssl x509 -noout -checkend "$1" <<< "$pem" > /dev/null; }
      if ! lasts 0; then state=expired; elif ! lasts $((DAYS * 86400)); then state=expiring; else state=valid; fi
      end=$(openssl x509 -noout -enddate <<< "$pem")
      printf '{"state": "%s", "until": "%s"}\n' "$state" "${end#notAfter=}"
  - id: compare
    kind: conditional
    branches:
      # `previous` is nil on the first run, which then speaks only if something is wrong.
      - label: changed
        when: 'nodes.certificate.output.state != (previous.nodes.certificate.output.state | default: "valid")'
    default: unchanged
  - id: tell
    kind: tool
    tool: notify
    args:
      title: "The certificate of {{ inputs.site }} is {{ nodes.certificate.output.state }}"
      body: "It ends on {{ nodes.certificate.output.until }}."
edges:
  - { from: certificate, to: compare }
  - { from: compare, to: tell, label: changed }
