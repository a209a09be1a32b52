import type { Command } from 'commander';
import { print } from '../output.ts';

// Each script follows the typed words to a place, such as `locus memory list` or `locus run --sandbox`,
// and offers that place's words. Where a place has none, the shell completes file names.

interface Place {
  path: string;
  /** Each way to get here: the parent's path and one more word. */
  entrances: string[];
  /** Set for the value of a flag: the place that the next word returns to. */
  returnsTo?: string;
  offers: { word: string; hint: string }[];
}

const unexplained = (word: string): Place['offers'][number] => ({ word, hint: '' });

function placesOf(command: Command, parent?: string): Place[] {
  const path = parent ? `${parent} ${command.name()}` : command.name();
  const help = command.createHelp();
  const commands = help.visibleCommands(command);
  const flags = help.visibleOptions(command);
  const offers = [
    ...commands.map((child) => ({ word: child.name(), hint: child.description() })),
    ...command.registeredArguments.flatMap(({ argChoices = [] }) => argChoices.map(unexplained)),
    ...flags.flatMap(({ long, description }) => (long ? { word: long, hint: description } : [])),
  ];
  const values = flags
    .filter(({ required }) => required)
    .map(({ long, short, argChoices = [] }) => ({
      path: `${path} ${long ?? short}`,
      entrances: [long, short].flatMap((flag) => (flag ? `${path} ${flag}` : [])),
      returnsTo: path,
      offers: argChoices.map(unexplained),
    }));
  const entrances = parent ? [command.name(), ...command.aliases()].map((name) => `${parent} ${name}`) : [];
  const inner = command.commands
    .filter((child) => commands.includes(child))
    .flatMap((child) => placesOf(child, path));
  return [{ path, entrances, offers }, ...values, ...inner];
}

const quote = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** The loop body that bash and zsh share. */
function walk(places: Place[]): string {
  const steps = places.flatMap(({ path, entrances, returnsTo }) => [
    ...entrances.map((entrance) => `      ${quote(entrance)}) place=${quote(path)} ;;`),
    ...(returnsTo ? [`      ${quote(`${path} `)}*) place=${quote(returnsTo)} ;;`] : []),
  ]);
  return `    case "$place $word" in\n${steps.join('\n')}\n    esac`;
}

function offering(places: Place[], render: (offer: Place['offers'][number]) => string): string {
  const cases = places.map(
    ({ path, offers }) =>
      `    ${quote(path)}) offers=(${offers.map((offer) => quote(render(offer))).join(' ')}) ;;`,
  );
  return `  case "$place" in\n${cases.join('\n')}\n  esac`;
}

const bash = (places: Place[]): string => `_locus() {
  local place=locus word offers=()
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word == = ]] && continue
${walk(places)}
  done
${offering(places, ({ word }) => word)}
  COMPREPLY=($(compgen -W "\${offers[*]}" -- "\${2#=}"))
}
complete -o default -F _locus locus`;

const zsh = (places: Place[]): string => `#compdef locus
_locus() {
  local place=locus word
  local -a offers
  for word in "\${(@)words[2,CURRENT-1]}"; do
${walk(places)}
  done
${offering(places, ({ word, hint }) => (hint ? `${word}:${hint}` : word))}
  _describe locus offers || _files
}
if [[ $funcstack[1] == _locus ]]; then _locus; else compdef _locus locus; fi`;

function fish(places: Place[]): string {
  const steps = places.flatMap(({ path, entrances, returnsTo }) => [
    ...entrances.map((entrance) => `      case ${quote(entrance)}; set place ${quote(path)}`),
    ...(returnsTo ? [`      case ${quote(`${path} *`)}; set place ${quote(returnsTo)}`] : []),
  ]);
  const offers = places.flatMap(({ path, offers: words }) =>
    words.map(
      ({ word, hint }) =>
        `complete -c locus -f -n ${quote(`__locus_at "${path}"`)} -a ${quote(word)} -d ${quote(hint)}`,
    ),
  );
  return `function __locus_at
  set -l place locus
  for word in (commandline -opc)[2..]
    switch "$place $word"
${steps.join('\n')}
    end
  end
  test "$place" = "$argv[1]"
end
${offers.join('\n')}`;
}

export function completion(program: Command, shell: 'bash' | 'zsh' | 'fish'): void {
  print({ bash, zsh, fish }[shell](placesOf(program)));
}
