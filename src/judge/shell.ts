// Enough of the shell's grammar to tell a program that is started from one that is only mentioned.

const SHELL = /^(?:\S*\/)?(?:ba|da|z)?sh\s+(?:-\w+\s+)*-\w*c\s+/;
const HEREDOC = /(?<!<)<<-?\s*['"\\]?([A-Za-z_]\w*)['"]?(.*)\n(?:[^]*?^\s*\1$|[^]*)/gm;
const SIMPLE_COMMAND = /(?:[^;&|()\n"'\\]+|\\[^]|'[^']*'|"(?:[^"\\]|\\[^])*"|["'])+/g;
const QUOTED = /'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])/g;
/** Variables, keywords, and programs that only start another, with their options. */
const LEAD =
  /^(?:\s|\\\n)*(?:(?:\w+=(?:"[^"]*"|'[^']*'|\S*)|if|then|else|do|while|until|[!{]|exec|env|time|timeout|nice|nohup|stdbuf|npx|-\S+|\d\S*)(?:\s|\\\n)+)*/;

const unquoted = (text: string): string =>
  text.replace(
    QUOTED,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped ?? '',
  );

/** Each command of a line, from its program's name on. The text of a here-document is no command. */
export function commandsIn(line: string): string[] {
  if (SHELL.test(line)) return commandsIn(unquoted(line.replace(SHELL, '')));
  const commands = line.replace(HEREDOC, '$2').match(SIMPLE_COMMAND) ?? [];
  return commands
    .map((command) => command.replace(LEAD, ''))
    .flatMap((command) => (SHELL.test(command) ? commandsIn(command) : command));
}
