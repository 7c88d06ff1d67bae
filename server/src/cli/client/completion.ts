// Shell completion. The script holds the whole tree of commands, so that a Tab starts no program.
import { Argument, type Command } from 'commander';

/** The words that may follow each path of commands, options last. */
type Tree = [path: string, offered: string[]][];

const SCRIPTS: Record<string, (tree: Tree) => string> = {
  bash: (tree) => `_watchbill() {
${findOffered(tree, '"${COMP_WORDS[@]:1:COMP_CWORD-1}"', '${COMP_WORDS[COMP_CWORD]}')}
  COMPREPLY=($(compgen -W "$offered" -- "$word"))
}
complete -o default -F _watchbill watchbill
`,
  zsh: (tree) => `_watchbill() {
${findOffered(tree, '"${(@)words[2,CURRENT-1]}"', '$PREFIX')}
  compadd -- \${=offered} || _files
}
(( $+functions[compdef] )) || { autoload -U compinit && compinit; }
compdef _watchbill watchbill
`,
  fish: (tree) => `function __watchbill_is_at
  set -l at ''
  for word in (commandline -opc)[2..]
    set -l next (string trim -- "$at $word")
    contains -- $next ${tree.map(([path]) => `'${path}'`).join(' ')}; and set at $next
  end
  test "$at" = "$argv[1]"
end
${tree.flatMap(fishRules).join('\n')}
`,
};

/** Lines for bash and zsh alike, which set `offered` from the words before the cursor and the one under it. */
function findOffered(tree: Tree, typedWords: string, currentWord: string): string {
  return `  local at= next word offered
  for word in '' ${typedWords}; do
    next="$at\${at:+ }$word"
    case $next in
${tree.map(([path, offered]) => `      '${path}') at=$next offered='${offered.join(' ')}' ;;`).join('\n')}
    esac
  done
  word=${currentWord}
  # With no dash typed, offering only options would hide the names of files.
  case $word in -*) ;; *) offered=\${offered%%--*} ;; esac`;
}

function fishRules([path, offered]: Tree[number]): string[] {
  const rule = `complete -c watchbill -n '__watchbill_is_at "${path}"'`;
  return offered.map((word) => `${rule} ${word.startsWith('--') ? `-l ${word.slice(2)}` : `-f -a ${word}`}`);
}

export function addCompletionCommand(program: Command): void {
  program
    .command('completion')
    .description('print a script that completes commands and options')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .action((shell: string) => void process.stdout.write(SCRIPTS[shell]?.(wordsAfter(program, '')) ?? ''));
}

function wordsAfter(command: Command, path: string): Tree {
  const options = command.options.flatMap(({ long, hidden }) => (!hidden && long) || []);
  const children = command.commands.flatMap((child) =>
    [child.name(), ...child.aliases()].map((name) => ({ name, child })),
  );
  return [
    [path, [...children.map(({ name }) => name), ...options, '--help']],
    ...children.flatMap(({ name, child }) => wordsAfter(child, `${path} ${name}`.trim())),
  ];
}
