id: daily-digest
name: Daily digest
description: Gathers load, disk use and errors from the web servers each morning, and has an agent say what changed.
folder: ops/health
automationDefaults:
  trigger: { calendar: { times: ["08:00"], timeZone: UTC } }
  # The agent sees its earlier digests, so it can tell news from what it has already said.
  context: GROWING
nodes:
  - id: facts
    kind: script
    tag: web
    # A server that cannot be reached belongs in the digest. If none can, the run fails.
    maxFailures: 1000
    # Otherwise journalctl shows only this account's errors.
    sudo: true
    repeatable: true
    timeout: 2m
    run: |
      uptime
      df -h /
      systemctl --failed --no-legend
      journalctl --no-pager --since -24h --priority err --lines 30
  - id: digest
    kind: agent
    prompt: |
      Write today's digest of our web servers in at most ten lines. Start with whatever needs a person,
      then say what changed since your last digest. A server whose facts are null could not be checked.

      {{ nodes.facts.output }}
  - { id: send, kind: tool, tool: notify, args: { title: Daily digest, body: "{{ nodes.digest.output }}" } }
  - { id: answer, kind: tool, tool: set, args: { value: "{{ nodes.digest.output }}" } }
edges:
  - { from: facts, to: digest }
  - { from: digest, to: send }
  - { from: send, to: answer }
