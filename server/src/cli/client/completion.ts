// Shell completion. The script holds the whole tree of commands, so that a Tab starts no program.
import { Argument, type Command } from 'commander';

const SCRIPTS: Record<string, (words: Map<string, string[]>) => string> = {
  bash: (words) => `_watchbill() {
  local at= next word words
  for word in '' "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    next="$at\${at:+ }$word"
    case $next in
${[...words].map(([path, offered]) => `      '${path}') at=$next words='${offered.join(' ')}' ;;`).join('\n')}
    esac
  done
  word=\${COMP_WORDS[COMP_CWORD]}
  # With no dash typed, offering only options would hide the names of files.
  case $word in -*) ;; *) words=\${words%%--*} ;; esac
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _watchbill watchbill
`,
  zsh: (words) => `autoload -U +X bashcompinit && bashcompinit\n${SCRIPTS.bash?.(words)}`,
  fish: (words) =>
    [...words]
      .flatMap(([path, offered]) => {
        const seen = path
          ? path
              .split(' ')
              .map((word) => `__fish_seen_subcommand_from ${word}`)
              .join('; and ')
          : '__fish_use_subcommand';
        return offered.map(
          (word) =>
            `complete -c watchbill -n '${seen}' ${word.startsWith('--') ? `-l ${word.slice(2)}` : `-f -a ${word}`}\n`,
        );
      })
      .join(''),
};

export function addCompletionCommand(program: Command): void {
  program
    .command('completion')
    .description('print a script that completes commands and options')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .action(
      (shell: string) => void process.stdout.write(SCRIPTS[shell]?.(new Map(wordsAfter(program, ''))) ?? ''),
    );
}

function wordsAfter(command: Command, path: string): [string, string[]][] {
  const options = command.options.flatMap(({ long, hidden }) => (!hidden && long) || []);
  const children = command.commands.flatMap((child) =>
    [child.name(), ...child.aliases()].map((name) => ({ name, child })),
  );
  return [
    [path, [...children.map(({ name }) => name), ...options, '--help']],
    ...children.flatMap(({ name, child }) => wordsAfter(child, `${path} ${name}`.trim())),
  ];
}
