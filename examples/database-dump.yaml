# The two servers need no trust in each other: the copy passes through Watchbill.
id: database-dump
name: Nightly database dump
description: Dumps a Postgres database with a password from the vault, copies it to a second server and checks it there, and then removes old dumps.
folder: ops/backups
automationDefaults:
  trigger: { calendar: { times: ["02:30"], timeZone: UTC } }
nodes:
  - { id: database, kind: input, default: app }
  - { id: user, kind: input, label: Database user, default: backup }
  - { id: password, kind: input, type: password, default: "{{ secrets.db-password }}" }
  - { id: days, kind: input, type: number, label: Days to keep, default: 14 }
  - id: dump
    kind: script
    server: db-1
    timeout: 4h
    repeatable: true
    env:
      PGDATABASE: "{{ inputs.database }}"
      PGUSER: "{{ inputs.user }}"
      PGPASSWORD: "{{ inputs.password }}"
    run: |
      umask 077
      mkdir -p "$HOME/dumps"
      file="$HOME/dumps/$PGDATABASE-$(date -u +%Y%m%dT%H%M%SZ).dump"
      # A dump gets its real name only when it is whole.
      trap 'rm -f "$file.part"' EXIT
      pg_dump --host localhost --no-password --format custom --file "$file.part"
      pg_restore --list "$file.part" > /dev/null
      mv "$file.part" "$file"
      echo "$file"
  - id: copy
    kind: file
    server: backup-1
    timeout: 4h
    repeatable: true
    from: { server: db-1, path: "{{ nodes.dump.output }}" }
    path: '{{ nodes.dump.output | split: "/" | last }}'
    validate: pg_restore --list "$FILE" > /dev/null
  - id: prune
    kind: script
    server: db-1
    repeatable: true
    env: { DATABASE: "{{ inputs.database }}", DAYS: "{{ inputs.days }}", NEWEST: "{{ nodes.dump.output }}" }
    run: |
      find "$HOME/dumps" -name "$DATABASE-????????T??????Z.dump" -mtime "+$DAYS" -delete
      echo "Wrote $NEWEST ($(du -h "$NEWEST" | cut -f 1))."
edges:
  - { from: dump, to: copy }
  - { from: copy, to: prune }
